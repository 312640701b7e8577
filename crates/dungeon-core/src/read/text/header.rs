//! The header `L R C`, and the `0 0 0` that ends the input.

use super::cells::{is_binary, is_cell};
use super::parser::{Gap, Parser, untidy};
use super::tidy::tidy_header;
use super::title::{LINE_SAMPLE, is_number, tokens};
use crate::read::source::{Mark, is_line_end};
use crate::{Fault, FaultKind, Size};

const HEADER: FaultKind =
    FaultKind::Expected { what: "a header of three whole numbers `L R C`, or `0 0 0`" };

impl<const IS_LENIENT: bool> Parser<'_, '_, IS_LENIENT> {
    /// The size and place of the next dungeon, or `None` at the end of the input.
    #[inline(always)]
    pub(super) fn header(&mut self) -> Result<Option<(Size, Mark)>, Fault> {
        while self.state.cases > 0 && self.source.peek().is_some_and(is_cell) {
            self.report_here(FaultKind::TooManyRows { expected: self.state.rows_expected })?;
            self.source.skip_line();
            self.state.next_gap = Gap::Unknown;
            self.skip_gap()?;
        }
        if self.source.peek().is_none() {
            self.state.case = None;
            self.report_here(untidy("the file ends early; expected `0 0 0` as its last line"))?;
            return Ok(None);
        }

        self.state.case = Some(self.state.cases + 1);
        let mark = self.source.pin();
        let (size, first_stands_alone) = match tidy_header(self.source.window()) {
            Some((sides, length)) if IS_LENIENT => {
                self.source.advance(length);
                (Size::from(sides), false)
            }
            _ => {
                let (Size([levels, rows, columns]), first_stands_alone) = self.sides()?;
                (Size::new(levels, rows, columns), first_stands_alone)
            }
        };
        self.state.next_gap = Gap::LineEnd;
        if size.levels() | size.rows() | size.columns() == 0 {
            self.state.case = None;
            self.skip_rest()?;
            return Ok(None);
        }
        if self.state.cases == 0 && self.fourth_number_follows(first_stands_alone)? {
            return Err(self.fault(FaultKind::CaseCount, mark));
        }
        if size.cells() == 0 {
            return Err(self.fault(FaultKind::ZeroSide, mark));
        }
        let side = size.levels().max(size.rows()).max(size.columns());
        if side > self.settings.max_side {
            self.report(FaultKind::SideTooLong { side, limit: self.settings.max_side }, mark)?;
        }
        if size.cells() > self.settings.max_cells {
            return Err(
                self.fault(FaultKind::TooManyCells { size, limit: self.settings.max_cells }, mark)
            );
        }
        self.state.cases += 1;
        Ok(Some((size, mark)))
    }

    /// Reads a header in any form. Also says whether its first number has a line to itself.
    #[inline(never)]
    fn sides(&mut self) -> Result<(Size, bool), Fault> {
        let line = self.source.line();
        let levels = self.side()?;
        self.skip_separator()?;
        let first_stands_alone = self.source.line() != line;
        let rows = self.side()?;
        self.skip_separator()?;
        let columns = self.side()?;
        if self.source.peek() == Some(b',') {
            self.report_here(untidy("comma; expected a line end"))?;
            self.skip_commas();
        }
        Ok((Size::new(levels, rows, columns), first_stands_alone))
    }

    fn side(&mut self) -> Result<usize, Fault> {
        let mark = self.source.mark();
        let sign = self.source.peek().filter(|byte| matches!(byte, b'+' | b'-'));
        self.source.advance(usize::from(sign.is_some()));
        let Some(first_digit @ b'0'..=b'9') = self.source.peek() else {
            return Err(self.no_header());
        };
        if sign == Some(b'-') {
            return Err(self.fault(FaultKind::NegativeSide, mark));
        }
        let Some(side) = self.source.digits() else {
            return Err(self.fault(FaultKind::NumberTooLarge, mark));
        };
        if !(self.source.at_space()
            || self.source.at_line_end()
            || self.source.peek() == Some(b','))
        {
            return Err(self.no_header());
        }
        let length = self.source.mark().location.column - mark.location.column;
        if sign.is_some() || (first_digit == b'0' && length > 1) {
            self.report(untidy("a sign or a leading zero; expected a plain number"), mark)?;
        }
        Ok(side)
    }

    fn skip_separator(&mut self) -> Result<(), Fault> {
        self.state.next_gap = Gap::Space;
        self.skip_gap()?;
        while self.source.peek() == Some(b',') {
            self.report_here(untidy("comma; expected a single space"))?;
            self.skip_commas();
            self.state.next_gap = Gap::Unknown;
            self.skip_gap()?;
        }
        Ok(())
    }

    #[cold]
    fn no_header(&mut self) -> Fault {
        let is_binary = self.source.peek().is_some_and(is_binary);
        self.fault(if is_binary { FaultKind::Binary } else { HEADER }, self.source.mark())
    }

    #[cold]
    fn skip_commas(&mut self) {
        while self.source.peek() == Some(b',') || self.source.at_space() {
            self.source.advance_char();
        }
    }

    /// A count before the header shows as a number too many. The next line is only awaited if
    /// the count had a line to itself, so that a bad header is refused at once.
    #[cold]
    fn fourth_number_follows(&mut self, look_past_line: bool) -> Result<bool, Fault> {
        self.skip_spaces()?;
        if look_past_line {
            self.skip_gap()?;
        }
        Ok(self.source.peek().is_some_and(|byte| byte.is_ascii_digit()))
    }

    /// Only further `0 0 0` may follow the first without a word.
    #[cold]
    fn skip_rest(&mut self) -> Result<(), Fault> {
        if self.settings.interactive {
            return Ok(());
        }
        self.skip_gap()?;
        let mut mark = self.source.pin();
        let mut zeros = 0;
        while IS_LENIENT && self.source.peek() == Some(b'0') {
            self.source.advance(1);
            zeros = (zeros + 1) % 3;
            self.skip_separator()?;
            if zeros == 0 {
                mark = self.source.pin();
            }
        }
        if zeros != 0 || self.source.peek().is_some() {
            let is_joined = IS_LENIENT && self.dungeon_follows(zeros);
            let kind = if is_joined { FaultKind::DungeonAfterEnd } else { FaultKind::TextAfterEnd };
            self.report(kind, mark)?;
        }
        Ok(())
    }

    /// Whether three numbers and then cells stand anywhere further on. `numbers` were just read.
    fn dungeon_follows(&mut self, mut numbers: usize) -> bool {
        while self.source.peek().is_some() {
            let line = String::from_utf8_lossy(self.source.peek_line(LINE_SAMPLE));
            for token in tokens(&line) {
                if numbers >= 3 && token.bytes().all(is_cell) {
                    return true;
                }
                numbers = if is_number(token) { numbers + 1 } else { 0 };
            }
            self.source.skip_line();
            if self.source.peek().is_some_and(is_line_end) {
                self.source.advance_line_end();
            }
        }
        false
    }
}
