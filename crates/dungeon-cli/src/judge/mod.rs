//! Running someone's solution, judging its output, and shrinking what breaks it.

mod campaign;
mod capture;
mod cause;
mod compare;
mod crafted;
mod error_log;
#[cfg(target_os = "linux")]
mod family;
mod finding;
mod language;
mod locate;
#[cfg(target_os = "linux")]
mod memory;
mod process;
mod program;
mod replay;
mod rules;
mod sanitizer;
mod series;
mod shrink;
mod simplify;
mod submissions;
mod suite;
mod trial;
mod verdict;

pub use campaign::Campaign;
pub use cause::limit_note;
pub use compare::Comparison;
pub use language::CompileError;
pub use process::{Limits, MEGABYTE, Unstartable, Usage};
pub use program::Program;
pub use replay::{Replays, steadiest};
pub use rules::{Feeding, Rules};
pub use shrink::shrink;
pub use submissions::{names_a_program, submissions};
pub use suite::suite;
pub use trial::{Counterexample, Trial};
pub use verdict::Failure;
