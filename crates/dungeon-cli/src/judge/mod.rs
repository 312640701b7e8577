//! Running someone's solution, judging its output, and shrinking what breaks it.

mod campaign;
mod cause;
mod compare;
mod crafted;
mod error_log;
mod language;
mod locate;
#[cfg(target_os = "linux")]
mod memory;
mod process;
mod program;
mod replay;
mod shrink;
mod simplify;
#[cfg(target_os = "linux")]
mod strays;
mod suite;
mod trial;
mod verdict;

pub use campaign::Campaign;
pub use cause::limit_note;
pub use compare::Comparison;
pub use language::CompileError;
pub use process::{Limits, MEGABYTE, Unstartable, Usage};
pub use program::{Program, names_a_program};
pub use replay::{Replays, steadiest};
pub use shrink::shrink;
pub use suite::suite;
pub use trial::{Counterexample, Trial};
pub use verdict::Failure;
