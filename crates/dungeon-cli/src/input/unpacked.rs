//! A compressed input that can be sought in. It is unpacked into a temporary file only as far as
//! it is read, so a header can be refused before the work is done.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

/// The bytes of an input, for a reader that seeks.
pub trait Seekable: Read + Seek {
    /// After a reader has taken `cells` from it.
    fn finish(&mut self, _cells: u64) -> io::Result<()> {
        Ok(())
    }
}

impl Seekable for File {}

pub struct Unpacked {
    source: Box<dyn Read + Send>,
    file: File,
    length: u64,
    position: u64,
    most_bytes: u64,
}

/// Unpacked at a time, to spread the cost of moving about in the file.
const STEP_BYTES: u64 = 1 << 20;

/// Four samples of 64 bits; and room for descriptions, thumbnails and the padding of tiles.
const MOST_BYTES_A_CELL: u64 = 32;
const SPARE_BYTES: u64 = 256 << 20;

fn most_bytes(cells: u64) -> u64 {
    cells.saturating_mul(MOST_BYTES_A_CELL).saturating_add(SPARE_BYTES)
}

impl Unpacked {
    pub fn new(source: Box<dyn Read + Send>, max_cells: u64) -> io::Result<Self> {
        let most_bytes = most_bytes(max_cells);
        Ok(Self { source, file: tempfile::tempfile()?, length: 0, position: 0, most_bytes })
    }

    /// Or to its end, if that comes first.
    fn unpack_to(&mut self, end: u64) -> io::Result<()> {
        if self.length < end {
            let wanted = end.saturating_add(STEP_BYTES).min(self.most_bytes) - self.length;
            self.file.seek(SeekFrom::End(0))?;
            self.length += io::copy(&mut self.source.by_ref().take(wanted), &mut self.file)?;
        }
        if self.length < end && self.length == self.most_bytes {
            return Err(io::Error::other("it unpacks to more than --max-cells could need"));
        }
        Ok(())
    }
}

impl Seekable for Unpacked {
    /// Goes on to the checksum at the end, and keeps nothing on the way.
    fn finish(&mut self, cells: u64) -> io::Result<()> {
        let most = most_bytes(cells);
        if io::copy(&mut self.source.by_ref().take(most), &mut io::sink())? == most {
            let spare = SPARE_BYTES >> 20;
            return Err(io::Error::other(format!(
                "it unpacks to more than its cells could need; \
                 the limit is {MOST_BYTES_A_CELL} bytes for each, and {spare} MiB"
            )));
        }
        Ok(())
    }
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.unpack_to(self.position.saturating_add(buffer.len() as u64))?;
        self.file.seek(SeekFrom::Start(self.position.min(self.length)))?;
        self.file.read(buffer).inspect(|&count| self.position += count as u64)
    }
}

impl Seek for Unpacked {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(change) => self.position.checked_add_signed(change),
            SeekFrom::End(change) => {
                self.unpack_to(u64::MAX).map(|()| self.length.checked_add_signed(change))?
            }
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
