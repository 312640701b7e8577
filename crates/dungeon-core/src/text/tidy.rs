//! The fast path: plain headers, and rows that are exactly their cells and an LF or CRLF, with or
//! without a blank line between levels.
//!
//! It reports nothing; what it cannot read, it leaves to the general rule.

use fearless_simd::Simd;

use super::body::{Body, Ends};
use super::cells::marker;
use crate::block::Block;
use crate::error::OutOfMemory;
use crate::grid::Layout;
use crate::source::{SLACK, is_line_end};
use crate::words::{low_bits, ones, set_bits};
use crate::{Location, Position};

/// No layout has more bits than this for a byte of text.
const MOST_BITS_A_BYTE: usize = 9;

/// For lines of each length: how many fit in a block, and a bit at the end of each.
const LINES_IN_BLOCK: [(usize, u64); 65] = {
    let mut table = [(0, 0); 65];
    let mut length = 1;
    while length <= 64 {
        while (table[length].0 + 1) * length <= 64 {
            table[length].0 += 1;
            table[length].1 |= 1 << (table[length].0 * length - 1);
        }
        length += 1;
    }
    table
};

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

/// Reads from `window`, which begins at `first`. Returns the bytes and the lines that it took.
#[inline(always)]
pub(super) fn tidy_rows<S: Simd>(
    simd: S,
    body: &mut Body,
    window: &[u8],
    first: Location,
) -> Result<(usize, u64), OutOfMemory> {
    let columns = body.builder.layout().size.columns();
    if window.len() - SLACK <= columns || first.column != 1 {
        return Ok((0, 0));
    }
    match window[columns] {
        b'\n' => levels::<S, 1>(simd, body, window, first.line),
        b'\r' => levels::<S, 2>(simd, body, window, first.line),
        _ => Ok((0, 0)),
    }
}

/// `LINE_END` is the length of a line end.
#[inline(always)]
fn levels<S: Simd, const LINE_END: usize>(
    simd: S,
    body: &mut Body,
    window: &[u8],
    first_line: u64,
) -> Result<(usize, u64), OutOfMemory> {
    let Body { builder, ends, progress } = body;
    let layout = *builder.layout();
    let length = window.len() - SLACK;
    let words =
        builder.room_for(layout.index(progress.next_row()) + length * MOST_BITS_A_BYTE + 512)?;
    let mut rows =
        Rows::<S, LINE_END> { simd, layout, words, ends, window, at: 0, line: first_line };
    loop {
        let first = progress.next_row();
        let count = if rows.stride() <= 64 { rows.short(first) } else { rows.long(first) };
        if count == 0 {
            break;
        }
        progress.end_rows(count, rows.line - 1);
        if progress.next_row().row() != 0 || progress.is_complete() {
            break;
        }
        if rows.ends_line(rows.at) {
            (rows.at, rows.line) = (rows.at + LINE_END, rows.line + 1);
            // This line may be blank as well, but then the row is later still.
            progress.begin_row(rows.line);
        }
    }
    Ok((rows.at, rows.line - first_line))
}

struct Rows<'a, S, const LINE_END: usize> {
    simd: S,
    layout: Layout,
    words: &'a mut [u64],
    ends: &'a mut Ends,
    window: &'a [u8],
    at: usize,
    line: u64,
}

impl<S: Simd, const LINE_END: usize> Rows<'_, S, LINE_END> {
    /// The bytes in a line.
    #[inline(always)]
    fn stride(&self) -> usize {
        self.layout.size.columns() + LINE_END
    }

    #[inline(always)]
    fn ends_line(&self, at: usize) -> bool {
        at + LINE_END + SLACK <= self.window.len()
            && self.window[at..at + LINE_END] == b"\r\n"[2 - LINE_END..]
    }

    /// Takes `byte` as the first `S` or `E`, if that is what it is.
    #[inline(always)]
    fn place(&mut self, byte: u8, cell: Position, line: u64) -> bool {
        let location = Location { line, column: cell.column() as u64 + 1 };
        marker(byte).is_some_and(|end| self.ends.place(end, cell, location).is_ok())
    }

    /// Reads rows of one level from `first` on, as many to a block as fit. Returns their number.
    #[inline(always)]
    fn short(&mut self, first: Position) -> usize {
        let (layout, stride) = (self.layout, self.stride());
        let (in_block, line_feeds) = LINES_IN_BLOCK[stride];
        let row_mask = low_bits(layout.size.columns());
        let (mut row, mut index) = (first.row(), layout.index(first));
        'blocks: while row < layout.size.rows() {
            let count = in_block.min(layout.size.rows() - row);
            let bytes = count * stride;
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
                let cell = Position::new(first.level(), row + down, offset - down * stride);
                if !self.place(self.window[self.at + offset], cell, self.line + down as u64) {
                    break 'blocks;
                }
                open |= 1 << offset;
            }
            if layout.row_stride == stride {
                // Each LF has become its row's guard bit.
                set_bits(self.words, index, open);
            } else if layout.row_stride == 64 {
                // Aligned rows are at least 16 cells long, so a block has at most three.
                for down in (0..3).filter(|&down| down < count) {
                    self.words[index / 64 + down] = open >> (down * stride) & row_mask;
                }
            } else {
                let closed_up = (0..count).fold(0, |bits, down| {
                    bits | (open >> (down * stride) & row_mask) << (down * layout.row_stride)
                });
                set_bits(self.words, index, closed_up);
            }
            (row, index) = (row + count, index + count * layout.row_stride);
            (self.at, self.line) = (self.at + bytes, self.line + count as u64);
        }
        row - first.row()
    }

    /// Reads rows of one level from `first` on, a word to a block. Returns their number.
    #[inline(always)]
    fn long(&mut self, first: Position) -> usize {
        let (layout, columns) = (self.layout, self.layout.size.columns());
        let blocks = columns.div_ceil(64);
        let last_span = !0 >> (blocks * 64 - columns);
        let (mut row, mut word) = (first.row(), layout.index(first) / 64);
        'rows: while row < layout.size.rows() && self.ends_line(self.at + columns) {
            let (text, _) = self.window[self.at..][..blocks * 64].as_chunks::<64>();
            let (words, mut others, mut last_others) = (&mut self.words[word..][..blocks], 0, 0);
            for (word, bytes) in words.iter_mut().zip(text) {
                let block = Block::load(self.simd, bytes);
                (*word, others, last_others) =
                    (block.equal(b'.'), others | last_others, block.other());
            }
            words[blocks - 1] &= last_span;
            if others | last_others & last_span != 0 {
                for (nth, bytes) in text.iter().enumerate() {
                    let span = if nth + 1 == blocks { last_span } else { !0 };
                    for offset in ones(Block::load(self.simd, bytes).other() & span) {
                        let cell = Position::new(first.level(), row, nth * 64 + offset);
                        if !self.place(bytes[offset], cell, self.line) {
                            // The general rule adds its bits to these.
                            self.words[word..][..blocks].fill(0);
                            break 'rows;
                        }
                        self.words[word + nth] |= 1 << offset;
                    }
                }
            }
            (row, word) = (row + 1, word + layout.row_stride / 64);
            (self.at, self.line) = (self.at + self.stride(), self.line + 1);
        }
        row - first.row()
    }
}
