//! The parser's state, its top rule, white space, and what it does about a fault.

use std::io::Read;

use super::{Case, Markers};
use crate::source::{Mark, Source, is_line_end};
use crate::vectors::InstructionSet;
use crate::{Error, Fault, FaultKind};

/// Lenient parsing stops at the first error and overlooks untidiness. Strict parsing reports
/// both and goes on.
pub(crate) trait Mode {
    const STRICT: bool;

    fn report(&mut self, fault: Fault);
}

#[derive(Default)]
pub(crate) struct Lenient {
    pub warnings: Vec<Fault>,
}

impl Mode for Lenient {
    const STRICT: bool = false;

    fn report(&mut self, fault: Fault) {
        self.warnings.push(fault);
    }
}

/// The white space that the problem statement has before the next token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    Nothing,
    Space,
    LineEnd,
    BlankLine,
    /// After a fault, which would otherwise be reported twice.
    Unknown,
}

pub(crate) struct Parser<R, M> {
    pub(super) source: Source<R>,
    pub mode: M,
    pub instruction_set: InstructionSet,
    pub max_cells: u64,
    pub max_side: usize,
    pub interactive: bool,
    /// Dungeons begun so far.
    pub cases: u64,
    /// The dungeon that a fault belongs to.
    pub(super) case: Option<u64>,
    /// The rows in all levels of the last dungeon.
    pub(super) rows_expected: usize,
    pub(super) next_gap: Gap,
    reported_carriage_return: bool,
    finished: bool,
}

impl<R: Read, M: Mode> Parser<R, M> {
    pub fn new(input: R, mode: M, max_cells: u64) -> Self {
        Self {
            source: Source::new(input, !M::STRICT),
            mode,
            instruction_set: InstructionSet::new(),
            max_cells,
            max_side: usize::MAX,
            interactive: false,
            cases: 0,
            case: None,
            rows_expected: 0,
            next_gap: Gap::Nothing,
            reported_carriage_return: false,
            finished: false,
        }
    }

    #[inline(always)]
    pub fn next_case(&mut self, required: Markers) -> Result<Option<Case>, Error> {
        if self.finished {
            return Ok(None);
        }
        let result = self.dungeon(required);
        let result = self.source.outcome(result);
        self.finished = !matches!(result, Ok(Some(_)));
        result
    }

    #[inline(always)]
    fn dungeon(&mut self, required: Markers) -> Result<Option<Case>, Error> {
        self.skip_gap();
        let title = if self.cases == 0 { self.skip_title()? } else { None };
        let header = self.header();
        match (title, &header) {
            (Some(title), Ok(None)) => return Err(title.with_kind(FaultKind::NoDungeon).into()),
            // Also before an error, since what was skipped may have been meant as the header.
            (Some(title), _) if !M::STRICT => self.mode.report(title),
            _ => {}
        }
        header?.map(|(size, mark)| self.rows(size, mark, required)).transpose()
    }

    /// Skips white space, which should be `next_gap`.
    #[inline(always)]
    pub(super) fn skip_gap(&mut self) {
        // Nearly always it is just line feeds.
        while !M::STRICT
            && let Some(byte) = self.source.peek()
        {
            match byte {
                b'\n' => self.source.advance_line_end(),
                b'!'..=b'~' => return,
                _ => break,
            };
        }
        self.skip_any_gap();
    }

    #[inline(never)]
    fn skip_any_gap(&mut self) {
        let expected = std::mem::replace(&mut self.next_gap, Gap::Nothing);
        let line_ends_expected = match expected {
            Gap::Nothing | Gap::Space | Gap::Unknown => 0,
            Gap::LineEnd => 1,
            Gap::BlankLine => 2,
        };
        if expected == Gap::Space && self.source.peek() == Some(b' ') {
            self.source.advance(1);
        }
        let mut line_ends: u64 = 0;
        loop {
            self.skip_spaces();
            let Some(byte) = self.source.peek().filter(|&byte| is_line_end(byte)) else { break };
            if M::STRICT
                && byte == b'\r'
                && !std::mem::replace(&mut self.reported_carriage_return, true)
            {
                self.untidy("carriage return; expected LF line ends (only the first is reported)");
            }
            let mark = self.source.mark();
            if self.source.advance_line_end() {
                if line_ends == line_ends_expected && expected != Gap::Unknown {
                    let problem = match expected {
                        Gap::Space => "the header is split; expected it on one line",
                        _ => "stray blank line; expected one only after each level",
                    };
                    self.untidy_at(problem, mark);
                }
                line_ends += 1;
            }
        }
        if line_ends < line_ends_expected {
            self.untidy(match line_ends {
                0 => "no line end; expected one here",
                _ => "no blank line after the level; expected one above this line",
            });
        }
    }

    /// Skips white space within a line, where the problem statement has none.
    #[inline(always)]
    pub(super) fn skip_spaces(&mut self) {
        if self.source.at_space() {
            if M::STRICT {
                let problem = match self.source.peek_char() {
                    Some(('\u{feff}', _)) => "byte order mark; expected plain ASCII",
                    _ => "stray white space; expected only single spaces, inside a header",
                };
                self.untidy(problem);
            }
            while self.source.at_space() {
                self.source.advance_char();
            }
        }
    }

    /// An error that ends the parse.
    #[cold]
    pub(super) fn fatal(&mut self, kind: FaultKind, mark: Mark) -> Error {
        self.source.fault(kind, mark, self.case).into()
    }

    /// An error that ends the parse, here. A control character is the better explanation.
    #[cold]
    pub(super) fn fatal_here(&mut self, kind: FaultKind) -> Error {
        let binary = self.source.peek().is_some_and(is_binary);
        self.fatal(if binary { FaultKind::Binary } else { kind }, self.source.mark())
    }

    /// An error that strict parsing can go on from.
    #[cold]
    pub(super) fn error(&mut self, kind: FaultKind, mark: Mark) -> Result<(), Error> {
        if !M::STRICT {
            return Err(self.fatal(kind, mark));
        }
        self.warn(kind, mark);
        Ok(())
    }

    #[cold]
    pub(super) fn warn(&mut self, kind: FaultKind, mark: Mark) {
        let fault = self.source.fault(kind, mark, self.case);
        self.mode.report(fault);
    }

    #[inline(always)]
    pub(super) fn untidy(&mut self, problem: &'static str) {
        self.untidy_at(problem, self.source.mark());
    }

    #[inline(always)]
    pub(super) fn untidy_at(&mut self, problem: &'static str, mark: Mark) {
        if M::STRICT {
            self.warn(FaultKind::Untidy { problem }, mark);
        }
    }
}

/// A control character that no text has. Escape is left out: it comes with pasted colours.
pub(super) fn is_binary(byte: u8) -> bool {
    matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f)
}
