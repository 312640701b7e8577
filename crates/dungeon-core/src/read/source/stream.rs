//! The only way to a [`Source`]. To a parser a failed read looks like the end of the text, and
//! here it becomes the error that it is.

use std::io::{self, ErrorKind, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{Buffered, Cursor, Source};
use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// A byte order mark is dropped, and says whether the text is UTF-16.
    ByMark,
    Bytes,
}

pub(crate) struct Stream<R> {
    source: Buffered<DecodeReaderBytes<Uninterrupted<R>, Vec<u8>>>,
    finished: bool,
}

impl<R: Read> Stream<R> {
    pub fn new(input: R, encoding: Encoding) -> Self {
        let decoder = DecodeReaderBytesBuilder::new()
            .bom_sniffing(encoding == Encoding::ByMark)
            .strip_bom(encoding == Encoding::ByMark)
            .utf8_passthru(true)
            .build(Uninterrupted(input));
        Self { source: Buffered::new(decoder), finished: false }
    }

    /// For input that begins at the start of a later line.
    pub fn starting_at(mut self, offset: u64, line: u64) -> Self {
        let source: &mut Source = &mut self.source;
        source.base = offset;
        source.cursor = Cursor { at: 0, line, line_start: offset };
        source.pin();
        self
    }

    /// Whether that line begins here, at that offset.
    #[inline(always)]
    pub fn is_at_line(&self, offset: u64, line: u64) -> bool {
        let source: &Source = &self.source;
        (source.offset(), source.line()) == (offset, line) && source.is_after_line_feed()
    }

    /// For a rule that only looks at the text that is here, and so meets no failed read.
    #[inline(always)]
    pub fn window_only(&mut self) -> Option<&mut Source<'_>> {
        if self.finished { None } else { Some(&mut self.source) }
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// What `rule` makes of the text, unless a read failed on the way.
    #[inline(always)]
    pub fn parse<T>(
        &mut self,
        rule: impl FnOnce(&mut Source) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let result = rule(&mut self.source);
        match self.source.failure.take() {
            Some(error) => Err(error.into()),
            None => result,
        }
    }

    /// One item of a series, which ends for good at an error or at `None`.
    #[inline(always)]
    pub fn next<T>(
        &mut self,
        rule: impl FnOnce(&mut Source) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        if self.finished {
            return Ok(None);
        }
        let result = self.parse(rule);
        self.finished = !matches!(result, Ok(Some(_)));
        result
    }

    /// What `rule` makes of the text that is here already. If it wants more, or gives `None`,
    /// all is as it was.
    #[inline(always)]
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Source) -> Option<T>) -> Option<T> {
        if self.finished {
            return None;
        }
        let source: &mut Source = &mut self.source;
        let before = source.cursor;
        source.may_wait = false;
        let result = rule(source);
        let result = if source.starved { None } else { result };
        source.may_wait = true;
        source.starved = false;
        if result.is_none() {
            source.cursor = before;
            source.pin();
        }
        result
    }
}

/// Retries interrupted reads. The decoder loses its last character if it meets one at the end.
struct Uninterrupted<R>(R);

impl<R: Read> Read for Uninterrupted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}
