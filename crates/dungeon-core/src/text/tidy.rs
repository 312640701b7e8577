//! The fast path: plain headers, and rows that are exactly their cells and an LF or CRLF, with or
//! without a blank line between levels.
//!
//! It reports nothing; what it cannot read, it leaves to the general rule.

use fearless_simd::Simd;

use super::body::{Body, Ends};
use super::cells::marker;
use crate::error::OutOfMemory;
use crate::grid::Rows;
use crate::source::{SLACK, is_line_end};
use crate::vectors::Block;
use crate::words::{low_bits, ones};
use crate::{Location, Position};

#[derive(Clone, Copy)]
struct LinesInBlock {
    /// How many whole lines fit.
    lines: usize,
    /// A bit at the end of each.
    line_feeds: u64,
}

/// For lines of each length.
const LINES_IN_BLOCK: [LinesInBlock; 65] = {
    let mut table = [LinesInBlock { lines: 0, line_feeds: 0 }; 65];
    let mut length = 1;
    while length <= 64 {
        let entry = &mut table[length];
        while (entry.lines + 1) * length <= 64 {
            entry.lines += 1;
            entry.line_feeds |= 1 << (entry.lines * length - 1);
        }
        length += 1;
    }
    table
};

/// How much text was read.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Taken {
    pub bytes: usize,
    pub lines: u64,
}

/// The sides of a header that is exactly `L R C` before a line end, and its length.
#[inline(always)]
pub(super) fn tidy_header(window: &[u8]) -> Option<([usize; 3], usize)> {
    // Too short for any side to overflow.
    let text = window.first_chunk::<12>().filter(|_| window.len() >= 12 + SLACK)?;
    let (mut sides, mut at) = ([0; 3], 0);
    for (axis, side) in sides.iter_mut().enumerate() {
        let first = at;
        while text.get(at)?.is_ascii_digit() && at - first < 9 {
            (*side, at) = (*side * 10 + usize::from(text[at] - b'0'), at + 1);
        }
        if at == first || !(if axis < 2 { text[at] == b' ' } else { is_line_end(text[at]) }) {
            return None;
        }
        at += 1;
    }
    Some((sides, at - 1))
}

/// Reads from `window`, which begins at `first`.
#[inline(always)]
pub(super) fn tidy_rows<S: Simd>(
    simd: S,
    body: &mut Body,
    window: &[u8],
    first: Location,
) -> Result<Taken, OutOfMemory> {
    let columns = body.grid.size().columns();
    if window.len() - SLACK <= columns || first.column != 1 {
        return Ok(Taken::default());
    }
    match window[columns] {
        b'\n' => levels::<S, 1>(simd, body, window, first.line),
        b'\r' => levels::<S, 2>(simd, body, window, first.line),
        _ => Ok(Taken::default()),
    }
}

/// `LINE_END` is the length of a line end.
#[inline(always)]
fn levels<S: Simd, const LINE_END: usize>(
    simd: S,
    body: &mut Body,
    window: &[u8],
    first_line: u64,
) -> Result<Taken, OutOfMemory> {
    let Body { grid, ends, progress } = body;
    // A division would cost a tiny dungeon more than this overestimate does a large one.
    let most_rows = window.len() >> grid.size().columns().ilog2();
    let rows = grid.rows(progress.next_row(), most_rows)?;
    let mut lines = Lines::<S, LINE_END> { simd, rows, ends, window, at: 0, line: first_line };
    loop {
        let first = progress.next_row();
        let count = if lines.pitch() <= 64 { lines.short(first) } else { lines.long(first) };
        if count == 0 {
            break;
        }
        progress.end_rows(count, lines.line - 1);
        if progress.next_row().row() != 0 || progress.is_complete() {
            break;
        }
        if lines.ends_line(lines.at) {
            lines.pass(LINE_END, 1);
            // This line may be blank as well, but then the row is later still.
            progress.begin_row(lines.line);
        }
    }
    Ok(Taken { bytes: lines.at, lines: lines.line - first_line })
}

struct Lines<'a, S, const LINE_END: usize> {
    simd: S,
    rows: Rows<'a>,
    ends: &'a mut Ends,
    window: &'a [u8],
    at: usize,
    line: u64,
}

impl<S: Simd, const LINE_END: usize> Lines<'_, S, LINE_END> {
    /// The bytes in a line.
    #[inline(always)]
    fn pitch(&self) -> usize {
        self.rows.size().columns() + LINE_END
    }

    #[inline(always)]
    fn ends_line(&self, at: usize) -> bool {
        at + LINE_END + SLACK <= self.window.len()
            && self.window[at..at + LINE_END] == b"\r\n"[2 - LINE_END..]
    }

    #[inline(always)]
    fn pass(&mut self, bytes: usize, lines: usize) {
        self.at += bytes;
        self.line += lines as u64;
    }

    /// Reads rows of one level from `first` on, as many to a block as fit. Returns their number.
    #[inline(always)]
    fn short(&mut self, first: Position) -> usize {
        let (height, pitch) = (self.rows.size().rows(), self.pitch());
        let LinesInBlock { lines, line_feeds } = LINES_IN_BLOCK[pitch];
        let mut row = first.row();
        'blocks: while row < height {
            let count = lines.min(height - row);
            let bytes = count * pitch;
            if self.at + bytes + SLACK > self.window.len() {
                break;
            }
            let block = Block::load(self.simd, &self.window[self.at..]);
            let span = !0 >> (64 - bytes);
            let mut line_ends = line_feeds & span;
            let mut missing = line_ends & !block.equal(b'\n');
            if LINE_END == 2 {
                missing |= line_ends >> 1 & !block.equal(b'\r');
                line_ends |= line_ends >> 1;
            }
            if missing != 0 {
                break;
            }
            let mut open = block.equal(b'.') & span;
            for offset in ones(block.other() & span & !line_ends) {
                let down = (line_feeds & low_bits(offset)).count_ones() as usize;
                let cell = Position::new(first.level(), row + down, offset - down * pitch);
                if !place(self.ends, self.window[self.at + offset], cell, self.line + down as u64) {
                    break 'blocks;
                }
                open |= 1 << offset;
            }
            self.rows.write_short(Position::new(first.level(), row, 0), open, count, pitch);
            row += count;
            self.pass(bytes, count);
        }
        row - first.row()
    }

    /// Reads rows of one level from `first` on, a word to a block. Returns their number.
    #[inline(always)]
    fn long(&mut self, first: Position) -> usize {
        let (height, columns) = (self.rows.size().rows(), self.rows.size().columns());
        let blocks = columns.div_ceil(64);
        let last_span = !0 >> (blocks * 64 - columns);
        let mut row = first.row();
        'rows: while row < height && self.ends_line(self.at + columns) {
            let (text, _) = self.window[self.at..][..blocks * 64].as_chunks::<64>();
            let words = self.rows.long_row(Position::new(first.level(), row, 0));
            let (mut earlier_others, mut last_others) = (0, 0);
            for (word, bytes) in words.iter_mut().zip(text) {
                let block = Block::load(self.simd, bytes);
                *word = block.equal(b'.');
                earlier_others |= last_others;
                last_others = block.other();
            }
            words[blocks - 1] &= last_span;
            if earlier_others | last_others & last_span != 0 {
                for (nth, bytes) in text.iter().enumerate() {
                    let span = if nth + 1 == blocks { last_span } else { !0 };
                    for offset in ones(Block::load(self.simd, bytes).other() & span) {
                        let cell = Position::new(first.level(), row, nth * 64 + offset);
                        if !place(self.ends, bytes[offset], cell, self.line) {
                            // The general rule adds its bits to these.
                            words.fill(0);
                            break 'rows;
                        }
                        words[nth] |= 1 << offset;
                    }
                }
            }
            row += 1;
            self.pass(self.pitch(), 1);
        }
        row - first.row()
    }
}

/// Takes `byte` as the first `S` or `E`, if that is what it is.
#[inline(always)]
fn place(ends: &mut Ends, byte: u8, cell: Position, line: u64) -> bool {
    let location = Location { line, column: cell.column() as u64 + 1 };
    marker(byte).is_some_and(|end| ends.place(end, cell, location).is_ok())
}
