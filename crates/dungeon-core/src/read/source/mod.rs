//! A fixed window on a stream of text, which knows its line and column and can quote itself.

mod stream;

use std::io::{self, Read};

pub(crate) use stream::{Encoding, Stream};

use crate::error::fault::Excerpt;
use crate::{Fault, FaultKind, Location};

/// Large enough to spread the cost of a system call, small enough to stay in cache.
const CAPACITY: usize = 192 << 10;

/// Bytes that can be loaded past the end of the text, so a vector load needs no special tail.
pub(crate) const SLACK: usize = 128;

/// How much of a line is quoted before a fault, and after it.
const QUOTED_BEFORE: usize = 48;
const QUOTED_AFTER: usize = 48;

/// How far back a mark can still be quoted, unless it is pinned.
const REACH: u64 = 256;
const HISTORY: usize = REACH as usize + QUOTED_BEFORE + 1;

/// How far the text may go on after [`Source::expect_progress`]. No real file comes near it.
const MOST_IDLE_BYTES: u64 = 16 << 20;

/// A place that was passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mark {
    offset: u64,
    pub location: Location,
}

/// Whatever the input's type, so that each parser is compiled once. [`Stream`] lends it.
pub(crate) type Source<'input> = Buffered<dyn Read + 'input>;

pub(crate) struct Buffered<R: ?Sized> {
    buffer: Vec<u8>,
    cursor: Cursor,
    end: usize,
    /// The offset in the stream of `buffer[0]`.
    base: u64,
    /// Past this offset, reading fails.
    fence: u64,
    exhausted: bool,
    failure: Option<io::Error>,
    /// If not, the text seems to end with the buffer, and `starved` says that this was noticed.
    may_wait: bool,
    starved: bool,
    pin: Mark,
    pinned_quote: Option<Excerpt>,
    input: R,
}

#[derive(Clone, Copy)]
struct Cursor {
    /// In the buffer.
    at: usize,
    line: u64,
    /// The offset of the line's start, plus the extra bytes of its wide characters so far.
    line_start: u64,
}

impl<R> Buffered<R> {
    fn new(input: R) -> Self {
        Self {
            buffer: vec![0; CAPACITY + SLACK],
            cursor: Cursor { at: 0, line: 1, line_start: 0 },
            end: 0,
            base: 0,
            fence: u64::MAX,
            exhausted: false,
            failure: None,
            may_wait: true,
            starved: false,
            pin: Mark { offset: 0, location: Location { line: 1, column: 1 } },
            pinned_quote: None,
            input,
        }
    }
}

impl Source<'_> {
    /// Reads once more, which may wait. False at the end of the text.
    #[cold]
    fn refill(&mut self) -> bool {
        if !self.may_wait {
            self.starved = true;
            return false;
        }
        if self.end > CAPACITY / 2 && self.cursor.at > HISTORY {
            if self.pinned_quote.is_none() && self.is_out_of_reach(self.pin) {
                self.pinned_quote = Some(self.quote(self.pin));
            }
            let dropped = self.cursor.at - HISTORY;
            self.buffer.copy_within(dropped..self.end, 0);
            self.cursor.at -= dropped;
            self.end -= dropped;
            self.base += dropped as u64;
        }
        if !self.exhausted && self.offset() > self.fence {
            let line = self.line();
            let limit = MOST_IDLE_BYTES >> 20;
            let cause =
                format!("line {line}: a word or a gap is too long; the limit is {limit} MiB");
            self.failure = Some(io::Error::other(cause));
            self.exhausted = true;
        }
        if !self.exhausted {
            let result = self.input.read(&mut self.buffer[self.end..CAPACITY]);
            let count = result.map_err(|error| self.failure = Some(error)).unwrap_or(0);
            self.end += count;
            self.exhausted = count == 0;
        }
        !self.exhausted
    }

    /// Makes reading fail unless this is called again soon. A parser calls it for each thing that it
    /// has use for, since a compressed file may unpack to a word or a gap without end.
    #[inline(always)]
    pub fn expect_progress(&mut self) {
        self.fence = self.offset() + MOST_IDLE_BYTES;
    }

    /// False if that many more bytes are sure not to come.
    #[inline(always)]
    pub fn may_hold(&self, bytes: u64) -> bool {
        self.may_wait || bytes <= (self.end - self.cursor.at) as u64
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        (self.cursor.at < self.end || self.refill()).then(|| self.buffer[self.cursor.at])
    }

    /// The next character and its length in bytes. A byte that is not UTF-8 gives U+FFFD.
    pub fn peek_char(&mut self) -> Option<(char, usize)> {
        let length = (self.peek()?.leading_ones() as usize).clamp(1, 4);
        while self.end - self.cursor.at < length && self.refill() {}
        let bytes = &self.buffer[self.cursor.at..self.end.min(self.cursor.at + length)];
        let character = str::from_utf8(bytes).ok().and_then(|text| text.chars().next());
        Some(character.map_or((char::REPLACEMENT_CHARACTER, 1), |character| (character, length)))
    }

    /// The rest of the line, up to `limit` bytes.
    pub fn peek_line(&mut self, limit: usize) -> &[u8] {
        let mut length = 0;
        while length < limit
            && (self.cursor.at + length < self.end || self.refill())
            && !is_line_end(self.buffer[self.cursor.at + length])
        {
            length += 1;
        }
        &self.buffer[self.cursor.at..self.cursor.at + length]
    }

    /// The visible ASCII that is next, up to `limit` bytes.
    #[cfg(feature = "tiff")]
    #[inline]
    pub fn peek_word(&mut self, limit: usize) -> &[u8] {
        let mut length = 0;
        while length < limit
            && (self.cursor.at + length < self.end || self.refill())
            && self.buffer[self.cursor.at + length].is_ascii_graphic()
        {
            length += 1;
        }
        &self.buffer[self.cursor.at..self.cursor.at + length]
    }

    /// The text that is here without waiting, followed by [`SLACK`] bytes of no meaning.
    #[inline(always)]
    pub fn window(&self) -> &[u8] {
        &self.buffer[self.cursor.at..self.end + SLACK]
    }

    /// Whether a line begins here. After a CR, that may yet turn out not to be so.
    #[inline(always)]
    pub fn is_after_line_feed(&self) -> bool {
        self.buffer[..self.cursor.at].ends_with(b"\n")
    }

    /// Passes ASCII within a line.
    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.cursor.at += bytes;
    }

    /// Passes one character within a line.
    pub fn advance_char(&mut self) {
        if let Some((_, length)) = self.peek_char() {
            self.cursor.at += length;
            self.cursor.line_start += length as u64 - 1;
        }
    }

    /// Passes whole lines.
    #[inline(always)]
    pub fn advance_lines(&mut self, bytes: usize, lines: u64) {
        self.cursor.at += bytes;
        self.cursor.line += lines;
        self.cursor.line_start = self.offset();
    }

    /// Passes the CR or LF that is next. False for the LF of a CRLF, which ends no further line.
    /// Looking back, not ahead, means never waiting to see what follows a CR.
    #[inline(always)]
    pub fn advance_line_end(&mut self) -> bool {
        let repeats = self.buffer[self.cursor.at] == b'\n'
            && self.cursor.at > 0
            && self.buffer[self.cursor.at - 1] == b'\r';
        self.advance_lines(1, u64::from(!repeats));
        !repeats
    }

    /// Passes an LF or a CRLF, if that is next in a line that has begun. It never waits.
    #[inline(always)]
    pub fn finish_line(&mut self) {
        if self.offset() != self.cursor.line_start {
            match self.window()[..self.end - self.cursor.at] {
                [b'\n', ..] => self.advance_lines(1, 1),
                [b'\r', b'\n', ..] => self.advance_lines(2, 1),
                _ => {}
            }
        }
    }

    /// Goes to the end of the line.
    pub fn skip_line(&mut self) {
        while self.peek().is_some_and(|byte| !is_line_end(byte)) {
            self.advance_char();
        }
    }

    /// Whether white space other than a line end is next. A stray byte order mark and the Ctrl-Z
    /// that ends a DOS file count.
    #[inline(always)]
    pub fn at_space(&mut self) -> bool {
        match self.peek() {
            Some(b' ' | b'\t' | 0x0b | 0x0c | 0x1a) => true,
            Some(0x80..) => {
                self.peek_char().is_some_and(|(c, _)| c.is_whitespace() || c == '\u{feff}')
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub fn skip_spaces(&mut self) {
        while self.at_space() {
            self.advance_char();
        }
    }

    #[inline(always)]
    pub fn at_line_end(&mut self) -> bool {
        self.peek().is_none_or(is_line_end)
    }

    /// Reads decimal digits. `None` as soon as they overflow.
    #[inline(always)]
    pub fn digits(&mut self) -> Option<usize> {
        let mut value: usize = 0;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            value = value.checked_mul(10)?.checked_add(usize::from(digit - b'0'))?;
            self.advance(1);
        }
        Some(value)
    }

    #[inline(always)]
    fn offset(&self) -> u64 {
        self.base + self.cursor.at as u64
    }

    #[inline(always)]
    pub fn line(&self) -> u64 {
        self.cursor.line
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        let location =
            Location { line: self.cursor.line, column: self.offset() - self.cursor.line_start + 1 };
        Mark { offset: self.offset(), location }
    }

    /// Marks this place and keeps it quotable, however far the text goes on, until the next pin.
    #[inline(always)]
    pub fn pin(&mut self) -> Mark {
        self.pin = self.mark();
        self.pinned_quote = None;
        self.pin
    }

    fn is_out_of_reach(&self, mark: Mark) -> bool {
        self.offset() - mark.offset > REACH
    }

    /// A fault at `mark`, or here if that is too far back to quote.
    #[cold]
    pub fn fault(&mut self, kind: FaultKind, mut mark: Mark, case: Option<u64>) -> Fault {
        if !self.is_out_of_reach(mark) || mark != self.pin {
            if self.is_out_of_reach(mark) {
                mark = self.mark();
            }
            // The quote must not depend on where a read happened to end.
            if mark.location.line == self.cursor.line {
                self.peek_line(QUOTED_AFTER + 1);
            }
        }
        let pinned = if mark == self.pin { self.pinned_quote.clone() } else { None };
        Fault::new(kind, mark.location, case, pinned.unwrap_or_else(|| self.quote(mark)))
    }

    fn quote(&self, mark: Mark) -> Excerpt {
        let (before, after) = self.buffer[..self.end].split_at((mark.offset - self.base) as usize);
        let in_line = |byte: &&u8| !is_line_end(**byte);
        let back = before.iter().rev().take(QUOTED_BEFORE + 1).take_while(in_line).count();
        let ahead = after.iter().take(QUOTED_AFTER + 1).take_while(in_line).count();
        let ellipsis = |cut| if cut { "…" } else { "" };
        let before = printable(&before[before.len() - back.min(QUOTED_BEFORE)..]);
        let after = printable(&after[..ahead.min(QUOTED_AFTER)]);
        Excerpt {
            before: ellipsis(back > QUOTED_BEFORE).to_owned() + &before,
            after: after + ellipsis(ahead > QUOTED_AFTER),
        }
    }
}

#[inline(always)]
pub(crate) fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn printable(bytes: &[u8]) -> String {
    let escape =
        |c: char| if c.is_ascii_graphic() { c.to_string() } else { c.escape_debug().to_string() };
    String::from_utf8_lossy(bytes).chars().map(escape).collect()
}
