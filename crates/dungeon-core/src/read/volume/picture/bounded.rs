//! An input that ends where no picture could go on. A compressed file may unpack without end.

use std::io::{self, Read, Seek, SeekFrom};

use crate::read::volume::array::Seekable;

/// A pixel takes at most 8 bytes, or 18 as text. The rest is for spaces that line it up.
const MOST_BYTES_A_CELL: u64 = 32;

/// Editors leave tens of megabytes of history in a picture.
const SPARE_BYTES: u64 = 128 << 20;

/// The header of a PGM and its kin is read a byte at a time, and holds only short comments.
const SPARE_BYTES_OF_PNM: u64 = 16 << 20;

/// Positions count from where the picture begins.
pub struct Bounded<'a> {
    input: &'a mut dyn Seekable,
    start: u64,
    position: u64,
    /// For all but the pixels, and for those.
    spare_bytes: u64,
    pixel_bytes: u64,
    /// If the pixels are text, where the last digit was.
    last_digit: Option<u64>,
}

impl<'a> Bounded<'a> {
    /// Lets only a header through.
    pub fn new(input: &'a mut dyn Seekable) -> io::Result<Self> {
        let start = input.stream_position()?;
        let mut magic = Vec::new();
        (&mut *input).take(2).read_to_end(&mut magic)?;
        input.seek(SeekFrom::Start(start))?;
        let spare_bytes = if magic.starts_with(b"P") { SPARE_BYTES_OF_PNM } else { SPARE_BYTES };
        let last_digit = matches!(magic[..], [b'P', b'1'..=b'3']).then_some(0);
        Ok(Self { input, start, position: 0, spare_bytes, pixel_bytes: 0, last_digit })
    }

    pub fn allow_cells(&mut self, cells: u64) {
        self.pixel_bytes = cells.saturating_mul(MOST_BYTES_A_CELL);
    }
}

impl Read for Bounded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let needed = self.last_digit.unwrap_or(u64::MAX).min(self.pixel_bytes);
        if self.position.saturating_sub(needed) > self.spare_bytes {
            let limit = self.spare_bytes >> 20;
            return Err(io::Error::other(format!(
                "it holds too much besides its pixels; the limit is {limit} MiB"
            )));
        }
        let count = self.input.read(buffer)?;
        if self.last_digit.is_some()
            && let Some(nth) = buffer[..count].iter().rposition(u8::is_ascii_digit)
        {
            self.last_digit = Some(self.position + nth as u64);
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Bounded<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let to = match to {
            SeekFrom::Start(position) => SeekFrom::Start(self.start.saturating_add(position)),
            relative => relative,
        };
        self.position = self.input.seek(to)?.saturating_sub(self.start);
        self.last_digit = self.last_digit.map(|_| self.position);
        Ok(self.position)
    }
}
