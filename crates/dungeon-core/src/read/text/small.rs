//! A tidy dungeon whose every level fits one block, read in one go.
//!
//! For such a dungeon the grammar's bookkeeping costs three times its cells, and where `S` and `E`
//! fall would be mispredicted. This keeps no books and takes no branch on the text. If anything at
//! all is unusual, it leaves the whole dungeon to the grammar.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::Case;
use super::mode::LENIENT;
use super::parser::Parser;
use super::tidy::{PATTERNS, tidy_header};
use crate::bits::vectors::{Block, dispatch};
use crate::bits::words::low_bits;
use crate::read::source::{SLACK, is_line_end};
use crate::{Position, Size};

/// Reaches past one blank line.
const LONGEST_GAP: usize = 3;

/// Where one of the markers was seen.
#[derive(Default)]
struct Sightings {
    count: u32,
    /// Of the last: 64 times its level, plus its byte in that.
    place: usize,
}

impl Sightings {
    #[inline(always)]
    fn note(&mut self, level: usize, bits: u64) {
        self.count += bits.count_ones();
        let place = level * 64 + bits.trailing_zeros() as usize;
        self.place = select_unpredictable(bits != 0, place, self.place);
    }

    #[inline(always)]
    fn only(&self, pitch: usize) -> Option<Position> {
        let byte = (self.place % 64) as u8;
        let pitch = pitch as u8;
        let position = Position::new(self.place / 64, (byte / pitch).into(), (byte % pitch).into());
        (self.count == 1).then_some(position)
    }
}

impl Parser<'_, '_, LENIENT> {
    /// Overwrites `case`. If the dungeon is not for this path, `case` may be left with any cells.
    pub(super) fn small_dungeon(&mut self, case: &mut Case) -> bool {
        dispatch!(self.settings.instruction_set, simd => self.read_small(simd, case).is_some())
    }

    #[inline(always)]
    fn read_small<S: Simd>(&mut self, simd: S, case: &mut Case) -> Option<()> {
        if !self.source.is_after_line_feed() {
            return None;
        }
        let window = self.source.window();
        let gap = window[..LONGEST_GAP].iter().position(|&byte| !is_line_end(byte))?;
        let (blank_lines, window) = match window.split_at(gap) {
            (_, rest) if rest.len() < SLACK => return None,
            (b"", rest) => (0, rest),
            (b"\n" | b"\r\n", rest) => (1, rest),
            _ => return None,
        };
        let ([levels, rows, columns], header) = tidy_header(window)?;
        let size = Size::new(levels, rows, columns);
        let line_end = if window[header] == b'\r' { 2 } else { 1 };
        let pitch = columns + line_end;
        // Each level is taken with the line end before it: the header's, or a blank line.
        let level_bytes = line_end.saturating_add(rows.saturating_mul(pitch));
        let is_small =
            level_bytes <= line_end + 64 && (1..=self.settings.max_cells).contains(&size.cells());
        if !is_small || (window.len() - SLACK - header) < levels.saturating_mul(level_bytes) {
            return None;
        }

        let pattern = &PATTERNS[line_end - 1][pitch];
        let rock = Block::load(simd, &pattern.text);
        let span = low_bits(rows * pitch);
        let cells = pattern.cells & span;
        case.start = None;
        case.exit = None;
        let mut all_rows = case.grid.rewrite(size)?;
        let mut start = Sightings::default();
        let mut exit = Sightings::default();
        let mut wrong = 0;
        for level in 0..levels {
            let text = &window[header + level * level_bytes..][..line_end + 64];
            let block = Block::load(simd, &text[line_end..]);
            let starts = block.equal(b'S') & cells;
            let exits = block.equal(b'E') & cells;
            let open = block.equal(b'.') & cells | starts | exits;
            wrong |= !(block.same_as(rock) | open) & span;
            wrong |= u64::from((text[0] != window[header]) | (text[line_end - 1] != b'\n'));
            start.note(level, starts);
            exit.note(level, exits);
            all_rows.cursor(Position::new(level, 0, 0)).write_short(open, rows, pitch);
        }
        if wrong != 0 {
            return None;
        }
        let start = start.only(pitch)?;
        let exit = exit.only(pitch)?;

        case.line = self.source.line() + blank_lines;
        let lines = blank_lines + (levels * (rows + 1)) as u64;
        self.source.advance_lines(gap + header + levels * level_bytes, lines);
        self.state.cases += 1;
        self.state.case = Some(self.state.cases);
        self.state.rows_expected = levels * rows;
        case.number = self.state.cases;
        case.start = Some(start);
        case.exit = Some(exit);
        Some(())
    }
}
