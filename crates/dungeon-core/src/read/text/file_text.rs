//! A plain file that threads read side by side, and where the rows of a tidy dungeon lie in it.

use std::fs::File;
use std::io::{self, Read};

use crate::Size;

/// The file from where its text begins. Reading it moves no cursor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Text<'a> {
    pub file: &'a File,
    pub first: u64,
    pub length: u64,
}

/// Where a dungeon's rows are, if it is tidy.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guess {
    pub size: Size,
    pub header_line: u64,
    pub rows_offset: u64,
    /// The bytes in a line end.
    pub line_end: u64,
}

impl Guess {
    /// Where row number `nth` begins, counting through all levels, and its line.
    pub fn row(&self, nth: u64) -> (u64, u64) {
        let blank_lines = nth / self.size.rows() as u64;
        let bytes =
            nth * (self.size.columns() as u64 + self.line_end) + blank_lines * self.line_end;
        (self.rows_offset + bytes, self.header_line + 1 + nth + blank_lines)
    }
}

impl<'a> Text<'a> {
    /// No read goes past `pause`, unless it begins there.
    pub fn from(self, offset: u64, pause: u64) -> impl Read + Send + use<'a> {
        Stretch {
            file: self.file,
            offset: self.first + offset,
            pause: pause.saturating_add(self.first),
        }
    }
}

struct Stretch<'a> {
    file: &'a File,
    offset: u64,
    pause: u64,
}

impl Read for Stretch<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = match self.pause.saturating_sub(self.offset) {
            0 => buffer.len(),
            left => left.min(buffer.len() as u64) as usize,
        };
        #[cfg(unix)]
        let count =
            std::os::unix::fs::FileExt::read_at(self.file, &mut buffer[..wanted], self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(
            self.file,
            &mut buffer[..wanted],
            self.offset,
        )?;
        self.offset += count as u64;
        Ok(count)
    }
}
