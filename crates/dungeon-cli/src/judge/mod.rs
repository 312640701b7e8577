//! Running someone's solution, judging its output, and shrinking what breaks it.

mod campaign;
mod capture;
mod cause;
mod compare;
mod crafted;
mod error_log;
mod failure;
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
mod submission;
mod suite;
mod trial;

pub use campaign::Campaign;
pub use cause::limit_note;
pub use compare::Comparison;
pub use failure::Failure;
pub use language::CompileError;
pub use process::{Limits, MEGABYTE, Unstartable, Usage};
pub use program::Program;
pub use replay::{Replays, steadiest};
pub use rules::{Feeding, Rules};
pub use shrink::shrink;
pub use submission::{names_a_program, submissions};
pub use suite::suite;
pub use trial::{Counterexample, Trial};
