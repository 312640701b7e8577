//! Running someone's solution, judging its output, and shrinking what breaks it.

mod campaign;
mod crafted;
mod program;
mod shrink;
mod simplify;
#[cfg(target_os = "linux")]
mod strays;
mod trial;
mod verdict;

pub use campaign::Campaign;
pub use program::{Program, Unstartable};
pub use shrink::shrink;
pub use trial::{Counterexample, Trial};
pub use verdict::{Failure, compare};
