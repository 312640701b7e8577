//! What can be asked of a grid, and what comes back.

mod field;
mod length_field;
mod moves;
mod progress;
mod route;
mod selection;

pub use field::Field;
pub use length_field::LengthField;
pub use moves::{Connectivity, Corners, Moves};
pub use progress::Progress;
pub(crate) use progress::Watcher;
pub use route::{Positions, Route};
pub use selection::Selection;
