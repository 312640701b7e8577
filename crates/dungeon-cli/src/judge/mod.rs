//! Running someone's solution, judging its output, and shrinking what breaks it.

mod build;
mod campaign;
mod capture;
mod cause;
mod compare;
mod crafted;
mod entry;
mod error_log;
mod failure;
#[cfg(target_os = "linux")]
mod family;
mod finding;
mod language;
mod limits;
mod line_ends;
mod locate;
#[cfg(target_os = "linux")]
mod memory;
mod outcome;
mod outline;
mod parts;
mod process;
mod program;
mod replay;
mod roster;
mod rules;
mod sanitizer;
mod series;
mod shrink;
mod simplify;
mod submission;
mod suite;
mod tokens;
mod trial;
mod verdict;

pub use build::CompileError;
pub use campaign::Campaign;
pub use cause::limit_note;
pub use compare::Comparison;
pub use failure::Failure;
pub use language::read_text;
pub use limits::{Limits, MEGABYTE, Usage};
pub use outcome::Outcome;
pub use process::Unstartable;
pub use program::{Program, Task, prepare};
pub use replay::{Replays, steadiest};
pub use rules::{Feeding, Rules};
pub use shrink::shrink;
pub use submission::{Lineup, NothingToRun, Submission, names_a_program};
pub use suite::suite;
pub use trial::{Counterexample, Trial};
pub use verdict::{Risk, Verdict};
