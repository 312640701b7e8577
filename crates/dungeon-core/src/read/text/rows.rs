//! The rows of one dungeon.

use super::body::{Body, SeenEnds};
use super::cells::{is_binary, is_cell, marker};
use super::cursor::RowCursor;
use super::parser::{Gap, Parser, untidy};
use super::tidy::{Taken, tidy_lines};
use super::{Case, Markers};
use crate::bits::OutOfMemory;
use crate::bits::vectors::{Block, dispatch};
use crate::bits::words::low_bits;
use crate::grid::GridWriter;
use crate::read::source::{Mark, SLACK};
use crate::{End, Error, Fault, FaultKind, Grid, Position, Size};

/// More digits than any side has, with room for what follows.
const LONGEST_NUMBER: usize = 32;

impl<const IS_LENIENT: bool> Parser<'_, '_, IS_LENIENT> {
    #[inline(always)]
    pub(super) fn rows(
        &mut self,
        size: Size,
        header: Mark,
        required: Markers,
        spare: &mut Grid,
    ) -> Result<Case, Error> {
        let grid = GridWriter::reusing(size, spare)?;
        let mut body = Body { grid, ends: SeenEnds::default(), cursor: RowCursor::new(size) };
        self.state.rows_expected = size.levels() * size.rows();
        while !body.cursor.is_complete() {
            self.skip_gap()?;
            body.cursor.begin_row(self.source.line());
            if IS_LENIENT && self.tidy_rows(&mut body)? {
                continue;
            }
            if !self.row(&mut body)? {
                break;
            }
        }

        if IS_LENIENT {
            self.source.finish_line();
        }

        for end in body.ends.missing(required) {
            self.report(FaultKind::MissingEnd { end }, header)?;
        }
        if let Some(kind) = body.cursor.finding() {
            self.report(kind, header)?;
        }
        if !IS_LENIENT {
            return Ok(Case::blank());
        }
        Ok(body.ends.case(self.state.cases, header.location.line, body.grid.finish()?))
    }

    /// Reads the rows that are here and tidy. False if there are none.
    #[inline(always)]
    fn tidy_rows(&mut self, Body { grid, ends, cursor }: &mut Body) -> Result<bool, OutOfMemory> {
        let window = self.source.window();
        let here = self.source.mark().location;
        let columns = grid.size().columns();
        if window.len() - SLACK <= columns || here.column != 1 {
            return Ok(false);
        }
        // A division would cost a tiny dungeon more than this overestimate does a large one.
        let mut rows = grid.rows(cursor.next_row(), window.len() >> columns.ilog2())?;
        let Taken { bytes, lines } =
            tidy_lines(self.settings.instruction_set, &mut rows, ends, cursor, window, here.line);
        if bytes > 0 {
            self.source.advance_lines(bytes, lines);
        }
        Ok(bytes > 0)
    }

    /// Reads one row in any form. False if strict parsing meets the next header instead.
    #[inline(never)]
    fn row(&mut self, body: &mut Body) -> Result<bool, Error> {
        let expected = self.state.rows_expected;
        let found = body.cursor.rows_read();
        if self.source.peek().is_some_and(|byte| byte.is_ascii_digit()) && self.at_header() {
            self.report_here(FaultKind::TooFewRows { expected, found })?;
            return Ok(false);
        }
        let columns = body.grid.size().columns();
        let first = body.cursor.next_row();
        let line = self.source.line();
        let second_in_line = found > 0 && body.cursor.last_line() == line;
        let mut column = 0;
        let mut unknown_seen = false;
        while column < columns {
            self.skip_spaces()?;
            let here = Position::new(first.level(), first.row(), column);
            match self.source.peek() {
                None => {
                    let kind = FaultKind::EndsEarly { expected, found };
                    return Err(self.fault(kind, self.source.mark()).into());
                }
                Some(b'\n' | b'\r') => {
                    let kind = match second_in_line {
                        true => FaultKind::CellsLeftOver { expected: columns, found: column },
                        false => FaultKind::ShortRow { expected: columns, found: column },
                    };
                    self.report_here(kind)?;
                    break;
                }
                Some(b'.' | b'#') => column += self.plain_cells(body, here, columns - column)?,
                Some(byte) => {
                    match marker(byte) {
                        Some(end) => self.marker(body, end, here)?,
                        // One report a row is enough.
                        None if unknown_seen && !is_binary(byte) => {}
                        None => {
                            self.unknown_character()?;
                            unknown_seen = true;
                        }
                    }
                    self.source.advance_char();
                    column += 1;
                }
            }
        }
        body.cursor.end_rows(1, line);
        self.end_row(body)?;
        Ok(true)
    }

    /// Reads up to `most` of `.` and `#`, and at least one.
    #[inline]
    fn plain_cells(
        &mut self,
        body: &mut Body,
        first: Position,
        most: usize,
    ) -> Result<usize, Error> {
        let window = self.source.window();
        let (open, other) = dispatch!(self.settings.instruction_set, simd => {
            let block = Block::load(simd, window);
            (block.equal(b'.'), block.other())
        });
        let count = most.min(window.len() - SLACK).min(other.trailing_zeros() as usize);
        if IS_LENIENT {
            body.grid.open_run(first, open & low_bits(count))?;
        }
        self.source.advance(count);
        Ok(count)
    }

    fn marker(&mut self, body: &mut Body, end: End, here: Position) -> Result<(), Error> {
        let mark = self.source.mark();
        if self.source.peek().is_some_and(|byte| byte.is_ascii_lowercase()) {
            self.report_here(untidy("lower-case letter; expected `S` or `E`"))?;
        }
        if let Err(first) = body.ends.place(end, here, mark.location) {
            self.report(FaultKind::SecondEnd { end, first }, mark)?;
        }
        if IS_LENIENT {
            body.grid.open_run(here, 1)?;
        }
        Ok(())
    }

    /// A row must end at white space, and the last one must not be followed by a cell.
    fn end_row(&mut self, body: &Body) -> Result<(), Error> {
        self.state.next_gap =
            if body.cursor.next_row().row() == 0 { Gap::BlankLine } else { Gap::LineEnd };
        let spaced = self.source.at_space();
        self.skip_spaces()?;
        let surplus_cell = self.source.peek().is_some_and(is_cell);
        if self.source.at_line_end() || (spaced && !(surplus_cell && body.cursor.is_complete())) {
            return Ok(());
        }
        if surplus_cell {
            self.report_here(FaultKind::LongRow { expected: body.grid.size().columns() })?;
        } else {
            self.unknown_character()?;
        }
        self.source.skip_line();
        Ok(())
    }

    /// Whether the digit that is next begins a number of its own, not a row of wrong characters.
    #[cold]
    fn at_header(&mut self) -> bool {
        let line = self.source.peek_line(LONGEST_NUMBER);
        let after_number = line.iter().find(|byte| !byte.is_ascii_digit());
        after_number.is_some_and(|byte| !byte.is_ascii_graphic() || *byte == b',')
    }

    #[cold]
    fn unknown_character(&mut self) -> Result<(), Fault> {
        if self.source.peek().is_some_and(is_binary) {
            return Err(self.fault(FaultKind::Binary, self.source.mark()));
        }
        let found = self.source.peek_char().map_or(char::REPLACEMENT_CHARACTER, |(found, _)| found);
        self.report_here(FaultKind::UnknownCharacter { found })
    }
}
