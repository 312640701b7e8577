//! Contest text. One grammar serves both [`Reader`] and [`check`]:
//!
//! ```text
//! input    = title? dungeon* ("0" "0" "0")?
//! dungeon  = header row*           L × R rows
//! header   = L R C                 commas count as white space
//! row      = cell*                 C cells on one line, then white space
//! cell     = "#" | "." | "S" | "E" | "s" | "e"
//! ```
//!
//! White space between tokens means nothing, as it does to a contest program.

mod body;
mod case;
mod cells;
mod check;
mod cursor;
#[cfg(any(unix, windows))]
mod file_text;
mod header;
#[cfg(any(unix, windows))]
mod levels;
mod mode;
mod parser;
#[cfg(any(unix, windows))]
mod parts;
mod reader;
mod rows;
mod small;
mod tidy;
mod title;

pub use case::{Case, Markers};
pub use check::check;
#[cfg(any(unix, windows))]
pub use parts::{Part, Parts};
pub use reader::Reader;
