//! What a judge says of a program, and what only some judges would hold against it.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    CompileError,
    /// What was handed in holds no program.
    NothingToRun,
}

/// What some judge may reject in a program whose answers are right. The gravest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    OldStandard,
    /// A sanitizer's finding.
    FaultyLine,
    /// Spaces at the end of a line of output, or blank lines after the last answer.
    StraySpace,
    /// It fails only if the input's lines end in CRLF, or in spaces.
    LineEnds,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::CompileError => "CE",
            Self::NothingToRun => "none",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Risk {
    /// In reports, tables and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::OldStandard => "old standard",
            Self::FaultyLine => "faulty line",
            Self::StraySpace => "stray space",
            Self::LineEnds => "input line ends",
        }
    }

    /// For where it is the failure.
    pub fn strict_note(self) -> String {
        format!("this is only the risk `{}`, which --strict makes a failure", self.name())
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::OldStandard => "a judge with a newer compiler will not build it",
            Self::FaultyLine => {
                "the output was right here, but that is luck, and it may fail at the judge"
            }
            Self::StraySpace => {
                "the answers are right, but remove this white space: some judges allow none"
            }
            Self::LineEnds => {
                "it is right on clean input, but a judge's lines may end in CRLF or in spaces"
            }
        }
    }
}
