//! The fast path: plain headers, and rows that are exactly their cells and an LF or CRLF, with or
//! without a blank line between levels.
//!
//! It reports nothing; what it cannot read, it leaves to the general rule. Text is compared with
//! a pattern of all rock, so two comparisons settle a block:
//!
//! ```text
//! text       . S # LF # . . LF
//! pattern    # # # LF # # # LF
//! the same   0 0 1 1  1 0 0 1
//! open       1 0 0 0  0 1 1 0      what is neither is looked at one by one
//! ```

use std::hint::cold_path;

use fearless_simd::Simd;

use super::body::SeenEnds;
use super::cells::marker;
use super::cursor::RowCursor;
use crate::bits::vectors::{Block, InstructionSet, dispatch};
use crate::bits::words::{low_bits, ones};
use crate::grid::{MOST_WORDS_A_BLOCK, Rows};
use crate::read::source::{SLACK, is_line_end};
use crate::{Location, Position};

/// Too few for any side to overflow.
const MOST_DIGITS: usize = 9;

/// As many whole lines of rock as fit a block.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub text: [u8; 64],
    lines: usize,
    /// A bit for each cell, and for each LF.
    pub cells: u64,
    line_feeds: u64,
}

/// With LF and with CRLF, for lines of each length.
pub(super) static PATTERNS: [[Pattern; 65]; 2] = [patterns(b"\n"), patterns(b"\r\n")];

const fn patterns(line_end: &[u8]) -> [Pattern; 65] {
    let mut table = [Pattern { text: [b'#'; 64], lines: 0, cells: 0, line_feeds: 0 }; 65];
    let mut pitch = line_end.len() + 1;
    while pitch <= 64 {
        let pattern = &mut table[pitch];
        pattern.lines = 64 / pitch;
        let mut at = 0;
        while at < pattern.lines * pitch {
            match (at % pitch + line_end.len()).checked_sub(pitch) {
                Some(nth) => pattern.text[at] = line_end[nth],
                None => pattern.cells |= 1 << at,
            }
            pattern.line_feeds |= ((pattern.text[at] == b'\n') as u64) << at;
            at += 1;
        }
        pitch += 1;
    }
    table
}

/// How much text was read.
#[derive(Default)]
pub(super) struct Taken {
    pub bytes: usize,
    pub lines: u64,
}

/// The sides of a header that is exactly `L R C` before a line end, and its length.
#[inline(always)]
pub(super) fn tidy_header(window: &[u8]) -> Option<([usize; 3], usize)> {
    let text = &window[..window.len() - SLACK];
    let (levels, at) = number(text, 0).filter(|&(_, end)| text[end] == b' ')?;
    let (rows, at) = number(text, at + 1).filter(|&(_, end)| text[end] == b' ')?;
    let (columns, at) = number(text, at + 1).filter(|&(_, end)| is_line_end(text[end]))?;
    Some(([levels, rows, columns], at))
}

/// The number at `first`, and the place of the byte after it.
#[inline(always)]
fn number(text: &[u8], first: usize) -> Option<(usize, usize)> {
    let mut value = 0;
    let mut at = first;
    while text.get(at)?.is_ascii_digit() && at - first < MOST_DIGITS {
        value = value * 10 + usize::from(text[at] - b'0');
        at += 1;
    }
    (at > first).then_some((value, at))
}

/// Reads from `window`, which begins a line and is longer than a row.
pub(super) fn tidy_lines(
    instruction_set: InstructionSet,
    rows: &mut Rows,
    ends: &mut SeenEnds,
    cursor: &mut RowCursor,
    window: &[u8],
    line: u64,
) -> Taken {
    let columns = rows.size().columns();
    let line_end = match window[columns] {
        b'\n' => 1,
        b'\r' => 2,
        _ => return Taken::default(),
    };
    let lines = Lines { window, at: 0, line, line_end, pitch: columns + line_end };
    match lines.pitch {
        ..=64 => {
            dispatch!(instruction_set, simd => lines.levels::<_, true>(simd, rows, ends, cursor))
        }
        _ => {
            dispatch!(instruction_set, simd => lines.levels::<_, false>(simd, rows, ends, cursor))
        }
    }
}

struct Lines<'a> {
    window: &'a [u8],
    at: usize,
    line: u64,
    /// The bytes in a line end, and in a whole line.
    line_end: usize,
    pitch: usize,
}

impl Lines<'_> {
    #[inline(always)]
    fn levels<S: Simd, const SHORT: bool>(
        mut self,
        simd: S,
        rows: &mut Rows,
        ends: &mut SeenEnds,
        cursor: &mut RowCursor,
    ) -> Taken {
        let first_line = self.line;
        loop {
            let first = cursor.next_row();
            let wanted = rows.size().rows() - first.row();
            let left = self.left();
            let mut here = wanted;
            if wanted.saturating_mul(self.pitch) > left {
                cold_path();
                here = left / self.pitch;
            }
            let count = match SHORT {
                true => self.short(simd, rows, ends, first, here),
                false => self.long(simd, rows, ends, first, here),
            };
            if count == 0 {
                break;
            }
            self.at += count * self.pitch;
            self.line += count as u64;
            cursor.end_rows(count, self.line - 1);
            if count < wanted || cursor.is_complete() {
                break;
            }
            if self.left() >= self.line_end && self.is_line_end(&self.window[self.at..]) {
                self.at += self.line_end;
                self.line += 1;
                // This line may be blank as well, but then the row is later still.
                cursor.begin_row(self.line);
            }
        }
        Taken { bytes: self.at, lines: self.line - first_line }
    }

    #[inline(always)]
    fn left(&self) -> usize {
        self.window.len() - SLACK - self.at
    }

    #[inline(always)]
    fn is_line_end(&self, text: &[u8]) -> bool {
        text[self.line_end - 1] == b'\n' && (self.line_end == 1 || text[0] == b'\r')
    }

    /// Reads up to `most` rows of one level, as many to a block as fit. Returns their number.
    #[inline(always)]
    fn short<S: Simd>(
        &self,
        simd: S,
        rows: &mut Rows,
        ends: &mut SeenEnds,
        first: Position,
        most: usize,
    ) -> usize {
        let pitch = self.pitch;
        let pattern = &PATTERNS[self.line_end - 1][self.pitch];
        let rock = Block::load(simd, &pattern.text);
        let mut cursor = rows.cursor(first);
        let mut done = 0;
        let mut at = self.at;
        while done < most {
            // Most blocks are whole and plain, and this loop has nothing else to think of.
            if let Some(words) = cursor.words_of_rows(most - done) {
                let text = &self.window[at..];
                let taken = match pattern.lines {
                    1 => self.plain_blocks::<S, 1>(simd, text, words),
                    2 => self.plain_blocks::<S, 2>(simd, text, words),
                    _ => self.plain_blocks::<S, MOST_WORDS_A_BLOCK>(simd, text, words),
                };
                at += taken * pitch;
                cursor.skip(taken);
                done += taken;
                if done == most {
                    break;
                }
            }
            let count = pattern.lines.min(most - done);
            let text = &self.window[at..at + 64];
            let span = !0 >> (64 - count * pitch);
            let block = Block::load(simd, text);
            let open = block.equal(b'.') & pattern.cells & span;
            let others = !(block.same_as(rock) | open) & span;
            for offset in ones(others) {
                let down = done + (pattern.line_feeds & low_bits(offset)).count_ones() as usize;
                let column = at + offset - self.at - down * pitch;
                let cell = Position::new(first.level(), first.row() + down, column);
                if others & !pattern.cells != 0 || !self.place(ends, text[offset], cell, down) {
                    return done;
                }
            }
            cursor.write_short(open | others, count, pitch);
            done += count;
            at += count * pitch;
        }
        done
    }

    /// Fills a word from each row of `text`, in blocks of `LINES` rows, until one holds more than
    /// rock and open cells. Returns the number of rows.
    #[inline(always)]
    fn plain_blocks<S: Simd, const LINES: usize>(
        &self,
        simd: S,
        mut text: &[u8],
        words: &mut [u64],
    ) -> usize {
        let pitch = self.pitch;
        let pattern = &PATTERNS[self.line_end - 1][self.pitch];
        let rock = Block::load(simd, &pattern.text);
        let cells = pattern.cells;
        let span = low_bits(LINES * pitch);
        let row_mask = low_bits(pitch - self.line_end);
        let mut taken = 0;
        for words in words.as_chunks_mut::<LINES>().0 {
            let Some(bytes) = text.first_chunk::<64>() else { break };
            let block = Block::load(simd, bytes);
            let open = block.equal(b'.') & cells;
            if !(block.same_as(rock) | open) & span != 0 {
                break;
            }
            *words = std::array::from_fn(|nth| open >> (nth * pitch) & row_mask);
            taken += LINES;
            text = &text[(LINES * pitch).min(64)..];
        }
        taken
    }

    /// Reads up to `most` rows of one level, a word to a block. Returns their number.
    #[inline(always)]
    fn long<S: Simd>(
        &self,
        simd: S,
        rows: &mut Rows,
        ends: &mut SeenEnds,
        first: Position,
        most: usize,
    ) -> usize {
        let columns = self.pitch - self.line_end;
        let whole_blocks = (columns - 1) / 64;
        let last_span = low_bits(columns - whole_blocks * 64);
        let mut cursor = rows.cursor(first);
        for done in 0..most {
            let line = &self.window[self.at + done * self.pitch..][..whole_blocks * 64 + SLACK];
            if !self.is_line_end(&line[columns..]) {
                return done;
            }
            let (text, _) = line[..(whole_blocks + 1) * 64].as_chunks::<64>();
            let words = cursor.long_row(whole_blocks + 1);
            let last = Block::load(simd, &text[whole_blocks]);
            words[whole_blocks] = last.equal(b'.') & last_span;
            let mut others = last.other() & last_span;
            for (word, bytes) in words[..whole_blocks].iter_mut().zip(text) {
                let block = Block::load(simd, bytes);
                *word = block.equal(b'.');
                others |= block.other();
            }
            if others == 0 {
                continue;
            }
            cold_path();
            for (nth, bytes) in text.iter().enumerate() {
                let span = if nth == whole_blocks { last_span } else { !0 };
                for offset in ones(Block::load(simd, bytes).other() & span) {
                    let cell = Position::new(first.level(), first.row() + done, nth * 64 + offset);
                    if !self.place(ends, bytes[offset], cell, done) {
                        // The general rule adds its bits to these.
                        words.fill(0);
                        return done;
                    }
                    words[nth] |= 1 << offset;
                }
            }
        }
        most
    }

    /// Takes `byte`, `down` lines from here, as the first `S` or `E`, if that is what it is.
    #[inline(always)]
    fn place(&self, ends: &mut SeenEnds, byte: u8, cell: Position, down: usize) -> bool {
        let location = Location { line: self.line + down as u64, column: cell.column() as u64 + 1 };
        marker(byte).is_some_and(|end| ends.place(end, cell, location).is_ok())
    }
}
