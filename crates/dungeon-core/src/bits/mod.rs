//! Words, vectors, and memory that may be refused.

pub mod lists;
pub mod ordinal_map;
pub mod vectors;
pub mod words;
pub mod words_as;

use std::collections::TryReserveError;

/// Up to eight bytes as a number.
pub fn unsigned(bytes: &[u8], is_big_endian: bool) -> u64 {
    let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
    if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
}

/// Whether `bytes` could be had, with some megabytes to spare. Threads, maps and small lists end the
/// process if they are refused memory, so whatever may take the last of it asks here first.
pub fn check_room(bytes: usize) -> Result<(), OutOfMemory> {
    const SPARE_BYTES: usize = 8 << 20;
    memmap2::MmapMut::map_anon(bytes + SPARE_BYTES).map(drop).map_err(|_| OutOfMemory)
}

/// Becomes `Error::OutOfMemory`. It has no size, which counts in hot loops.
#[derive(Debug)]
pub struct OutOfMemory;

impl From<TryReserveError> for OutOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}
