//! The parser's state, its top rule, and white space.
//!
//! A fault that the grammar could go on from goes to `report`, and the mode decides. One that
//! it cannot go on from is returned as the error.

use super::mode::{Response, response};
use super::{Case, Markers};
use crate::bits::vectors::InstructionSet;
use crate::read::source::{Mark, Source, is_line_end};
use crate::{DEFAULT_MAX_CELLS, Error, Fault, FaultKind, Grid};

/// The white space that the problem statement has before the next token.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Gap {
    #[default]
    Nothing,
    Space,
    LineEnd,
    BlankLine,
    /// After a fault, which would otherwise be reported twice.
    Unknown,
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub instruction_set: InstructionSet,
    pub max_cells: u64,
    pub max_side: usize,
    pub interactive: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            instruction_set: InstructionSet::new(),
            max_cells: DEFAULT_MAX_CELLS,
            max_side: usize::MAX,
            interactive: false,
        }
    }
}

/// What is remembered from one dungeon to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct ParserState {
    /// Dungeons begun so far.
    pub cases: u64,
    /// The dungeon that a fault belongs to.
    pub case: Option<u64>,
    /// The rows in all levels of the last dungeon.
    pub rows_expected: usize,
    pub next_gap: Gap,
    pub met_carriage_return: bool,
}

pub(super) struct Parser<'a, 'input, const IS_LENIENT: bool> {
    pub source: &'a mut Source<'input>,
    pub settings: &'a Settings,
    pub state: &'a mut ParserState,
    pub note: &'a mut dyn FnMut(Fault),
}

impl<const IS_LENIENT: bool> Parser<'_, '_, IS_LENIENT> {
    /// If there is one, it may take the memory of `spare`.
    pub fn dungeon(&mut self, required: Markers, spare: &mut Grid) -> Result<Option<Case>, Error> {
        self.skip_gap()?;
        let title = if self.state.cases == 0 { self.skip_title()? } else { None };
        let header = self.header();
        match (title, &header) {
            (Some(title), Ok(None)) => return Err(title.with_kind(FaultKind::NoDungeon).into()),
            // Also before an error, since what was skipped may have been meant as the header.
            (Some(title), _) if response(IS_LENIENT, title.kind()) == Response::Note => {
                (self.note)(title)
            }
            _ => {}
        }
        match header? {
            Some((size, mark)) if self.source.may_hold(size.cells()) => {
                self.rows(size, mark, required, spare).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Skips white space, which should be `next_gap`.
    #[inline(always)]
    pub fn skip_gap(&mut self) -> Result<(), Fault> {
        // Nearly always it is just line feeds.
        while IS_LENIENT && let Some(byte) = self.source.peek() {
            match byte {
                b'\n' => self.source.advance_line_end(),
                b'!'..=b'~' => return Ok(()),
                _ => break,
            };
        }
        self.skip_any_gap()
    }

    #[inline(never)]
    fn skip_any_gap(&mut self) -> Result<(), Fault> {
        let expected = std::mem::replace(&mut self.state.next_gap, Gap::Nothing);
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
            self.skip_spaces()?;
            let Some(byte) = self.source.peek().filter(|&byte| is_line_end(byte)) else { break };
            let mark = self.source.mark();
            if byte == b'\r' && !self.state.met_carriage_return {
                self.state.met_carriage_return = true;
                let problem = "carriage return; expected LF line ends (only the first is reported)";
                self.report(untidy(problem), mark)?;
            }
            if self.source.advance_line_end() {
                if line_ends == line_ends_expected && expected != Gap::Unknown {
                    let problem = match expected {
                        Gap::Space => "the header is split; expected it on one line",
                        _ => "stray blank line; expected one only after each level",
                    };
                    self.report(untidy(problem), mark)?;
                }
                line_ends += 1;
            }
        }
        if line_ends < line_ends_expected {
            let problem = match line_ends {
                0 => "no line end; expected one here",
                _ => "no blank line after the level; expected one above this line",
            };
            self.report_here(untidy(problem))?;
        }
        Ok(())
    }

    /// Skips white space within a line, where the problem statement has none.
    #[inline(always)]
    pub fn skip_spaces(&mut self) -> Result<(), Fault> {
        if self.source.at_space() {
            let problem = match self.source.peek_char() {
                Some(('\u{feff}', _)) => "byte order mark; expected plain ASCII",
                _ => "stray white space; expected only single spaces, inside a header",
            };
            self.report_here(untidy(problem))?;
            self.source.skip_spaces();
        }
        Ok(())
    }

    /// Fails if the mode stops at this kind of fault.
    #[inline(always)]
    pub fn report(&mut self, kind: FaultKind, mark: Mark) -> Result<(), Fault> {
        match response(IS_LENIENT, &kind) {
            Response::Overlook => {}
            Response::Note => {
                let fault = self.fault(kind, mark);
                (self.note)(fault);
            }
            Response::Stop => return Err(self.fault(kind, mark)),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn report_here(&mut self, kind: FaultKind) -> Result<(), Fault> {
        self.report(kind, self.source.mark())
    }

    #[cold]
    pub fn fault(&mut self, kind: FaultKind, mark: Mark) -> Fault {
        self.source.fault(kind, mark, self.state.case)
    }
}

#[inline(always)]
pub(super) fn untidy(problem: &'static str) -> FaultKind {
    FaultKind::Untidy { problem }
}
