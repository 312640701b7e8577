//! A file of contest text, cut into parts that threads can read side by side.
//!
//! In tidy text a header gives the length of its dungeon, so the cuts are found by hopping from
//! header to header. Each is only a guess at a reader's state. The part before it is read by the
//! whole grammar, and stops there only if it arrives in exactly that state.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::file_text::{Guess, Text};
use super::levels::read_levels;
use super::reader::Bookmark;
use super::tidy::tidy_header;
use crate::read::source::{SLACK, is_line_end};
use crate::{Case, Markers, Reader, Size};

/// A part ends at the first header past this length, which outweighs the cost of a new reader.
const PART_BYTES: u64 = 1 << 20;

/// Enough for the line ends before a header and the header.
const PEEK_BYTES: usize = 64;

/// After a shorter dungeon than this, reading on is cheaper than a system call for each header.
const SHORT_DUNGEON_BYTES: u64 = 4 << 10;
const BLOCK_BYTES: usize = 16 << 10;

/// After this many dungeons of one size, the rest of a part is guessed to be the same.
const ALIKE_BEFORE_A_LEAP: u32 = 4;

/// Cuts a plain file of contest text into [`Part`]s, which can be read on several threads.
///
/// Read the parts in order, until one's reader fails or [has reached the end](Reader::has_ended);
/// what later parts hold then means nothing. That gives exactly the dungeons, warnings and errors
/// of one [`Reader`] on the whole file. From wherever the text is untidy, the rest is one part.
///
/// ```
/// use dungeon_core::Parts;
///
/// # let path = std::env::temp_dir().join(format!("parts-{}.in", std::process::id()));
/// # std::fs::write(&path, "1 1 2\nSE\n\n".repeat(300_000) + "0 0 0\n")?;
/// let file = std::fs::File::open(&path)?;
/// let mut dungeons = 0;
/// for part in Parts::new(&file)? {
///     let mut reader = part.reader();
///     dungeons += reader.by_ref().collect::<Result<Vec<_>, _>>()?.len();
///     if reader.has_ended() {
///         break;
///     }
/// }
/// assert_eq!(dungeons, 300_000);
/// # drop(file);
/// # std::fs::remove_file(path)?;
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Parts<'a> {
    text: Text<'a>,
    pub(crate) part_bytes: u64,
    max_cells: u64,
    /// `None` after the last part.
    next: Option<Bookmark>,
    /// The text from `block_offset` on, and then `SLACK`.
    block: Vec<u8>,
    block_offset: u64,
}

/// Some whole dungeons of a file, or all the rest of it.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    text: Text<'a>,
    max_cells: u64,
    start: Bookmark,
    end: Option<Bookmark>,
    /// If that is all it holds.
    lone: Option<Guess>,
}

impl<'a> Parts<'a> {
    /// Takes the text from the file's cursor on, and leaves the cursor at the end.
    ///
    /// # Errors
    /// The file has no cursor, as a pipe has none.
    pub fn new(mut file: &'a File) -> io::Result<Self> {
        let first = file.stream_position()?;
        let length = file.seek(SeekFrom::End(0))?.saturating_sub(first);
        Ok(Self {
            text: Text { file, first, length },
            part_bytes: PART_BYTES,
            max_cells: crate::DEFAULT_MAX_CELLS,
            next: Some(Bookmark::START),
            block: Vec::new(),
            block_offset: 0,
        })
    }

    /// As [`Reader::max_cells`], for every part.
    #[must_use]
    pub fn max_cells(mut self, limit: u64) -> Self {
        self.max_cells = limit;
        self
    }

    /// The text from `offset` on, and `SLACK`. A failed read is left for a part's reader to meet.
    #[inline]
    fn peek(&mut self, offset: u64, ahead: usize) -> Option<&[u8]> {
        let mut at = offset.wrapping_sub(self.block_offset) as usize;
        if self.block.len() < at.saturating_add(PEEK_BYTES + SLACK) {
            let wanted = self.text.length.checked_sub(offset)?.min(ahead as u64) as usize;
            self.block.resize(wanted + PEEK_BYTES + SLACK, 0);
            self.block[wanted..].fill(0);
            self.text.from(offset, u64::MAX).read_exact(&mut self.block[..wanted]).ok()?;
            // Only at the end of the file may zeros stand in for text.
            self.block.truncate(wanted + SLACK + if wanted < ahead { PEEK_BYTES } else { 0 });
            self.block_offset = offset;
            at = 0;
        }
        Some(&self.block[at..])
    }

    /// The dungeon after `mark`, and the mark after its last row.
    #[inline]
    fn hop(&mut self, mark: Bookmark, ahead: usize) -> Option<(Guess, Bookmark)> {
        let text = self.peek(mark.offset, ahead)?;
        let gap = text[..PEEK_BYTES / 2].iter().position(|&byte| !is_line_end(byte))?;
        let (sides, length) = tidy_header(&text[gap..])?;
        let line_end = match text[gap + length..] {
            [b'\n', ..] if text[..gap].iter().all(|&byte| byte == b'\n') => 1,
            [b'\r', b'\n', ..] if text[..gap].chunks(2).all(|pair| pair == b"\r\n") => 2,
            _ => return None,
        };
        let guess = Guess {
            size: Size::from(sides),
            header_line: mark.line + if line_end == 2 { gap as u64 / 2 } else { gap as u64 },
            rows_offset: mark.offset + (gap + length) as u64 + line_end,
            line_end,
        };
        // Within the file's length, nothing below can overflow.
        if !(1..=self.max_cells.min(self.text.length)).contains(&guess.size.cells()) {
            return None;
        }
        let [levels, rows, columns] = sides.map(|side| side as u64);
        let lines = levels * (rows + 1) - 1;
        let end = Bookmark {
            offset: guess.rows_offset + levels * rows * columns + lines * line_end,
            line: guess.header_line + 1 + lines,
            cases: mark.cases + 1,
            rows: sides[0] * sides[1],
        };
        (end.offset <= self.text.length).then_some((guess, end))
    }

    /// The mark after `count` more dungeons like the one from `before` to `after`, if the last of
    /// them is where it should be.
    fn leap(&mut self, before: Bookmark, after: Bookmark, count: u64) -> Option<Bookmark> {
        let later = |count: u64| Bookmark {
            offset: after.offset + count * (after.offset - before.offset),
            line: after.line + count * (after.line - before.line),
            cases: after.cases + count,
            rows: after.rows,
        };
        let (_, end) = self.hop(later(count.checked_sub(1)?), PEEK_BYTES)?;
        (end == later(count)).then_some(end)
    }

    /// Whether only line ends lie between `mark` and a header or the end, as after a tidy dungeon.
    fn is_before_header(&mut self, mark: Bookmark) -> bool {
        let left = self.text.length - mark.offset;
        self.peek(mark.offset, PEEK_BYTES).is_some_and(|text| {
            let gap = text[..PEEK_BYTES / 2].iter().take_while(|&&byte| is_line_end(byte)).count();
            let text = &text[gap..];
            gap as u64 == left || text.starts_with(b"0 0 0") || tidy_header(text).is_some()
        })
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Part<'a>;

    fn next(&mut self) -> Option<Part<'a>> {
        let start = self.next.take()?;
        let mut before_last = start;
        let mut end = start;
        let mut last: Option<Guess> = None;
        let mut alike = 0;
        let mut may_leap = true;
        while let left @ 1.. = self.part_bytes.saturating_sub(end.offset - start.offset) {
            let last_bytes = end.offset - before_last.offset;
            if alike == ALIKE_BEFORE_A_LEAP && std::mem::take(&mut may_leap) {
                end = self.leap(before_last, end, left.div_ceil(last_bytes)).unwrap_or(end);
                continue;
            }
            let is_short = (1..SHORT_DUNGEON_BYTES).contains(&last_bytes);
            let ahead = if is_short { BLOCK_BYTES } else { PEEK_BYTES };
            let Some((guess, after)) = self.hop(end, ahead) else { break };
            alike = if last.is_some_and(|last| last.size == guess.size) { alike + 1 } else { 1 };
            before_last = end;
            end = after;
            last = Some(guess);
        }
        // A guess that is wrong costs the rest of the file its threads, so a doubtful one is dropped.
        self.next = (end != start && self.is_before_header(end)).then_some(end);
        let lone = if before_last == start && self.next.is_some() { last } else { None };
        Some(Part { text: self.text, max_cells: self.max_cells, start, end: self.next, lone })
    }
}

impl<'a> Part<'a> {
    /// Its length in bytes.
    pub fn bytes(&self) -> u64 {
        self.end.map_or(self.text.length, |end| end.offset) - self.start.offset
    }

    /// Whether it is all the rest of the file.
    pub fn is_last(&self) -> bool {
        self.end.is_none()
    }

    /// Reads its dungeons, with the numbers and lines that they have in the file.
    pub fn reader(&self) -> Reader<Box<dyn Read + Send + 'a>> {
        let pause = self.end.map_or(u64::MAX, |end| end.offset);
        let input: Box<dyn Read + Send> = Box::new(self.text.from(self.start.offset, pause));
        Reader::between(input, self.start, self.end).max_cells(self.max_cells)
    }

    /// If it is one tidy dungeon, reads that with its rows shared among `threads`. The next part
    /// then follows. If not, its [`reader`](Self::reader) has the last word.
    pub fn read_on_threads(&self, threads: usize, required: Markers) -> Option<Case> {
        read_levels(self.text, self.lone?, self.start.cases + 1, threads, required)
    }
}
