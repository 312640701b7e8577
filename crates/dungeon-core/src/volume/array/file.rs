//! What the readers and writers of array files share.

use std::io::{self, ErrorKind, Read, Write};

use super::{Array, RowSink};
use crate::{Error, Position};

/// Large enough to spread the cost of a system call, small enough to stay in cache.
pub const PIECE_BYTES: usize = 128 << 10;

pub fn bad_volume(reason: impl ToString) -> Error {
    Error::BadVolume { reason: reason.to_string() }
}

pub fn ended_early(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => {
            bad_volume("the file ends early; expected more data for the size in its header")
        }
        _ => error.into(),
    }
}

/// Feeds `sink` an array that lies in `input` row after row, with nothing between.
pub fn read_plain(input: &mut dyn Read, array: Array, sink: &mut dyn RowSink) -> Result<(), Error> {
    let width = array.storage.sample.bytes();
    let mut piece = vec![0; PIECE_BYTES];
    let mut first = Position([0; 3]);
    let mut left = array.size.cells();
    while left > 0 {
        let count = left.min((PIECE_BYTES / width) as u64) as usize;
        let bytes = &mut piece[..count * width];
        input.read_exact(bytes).map_err(ended_early)?;
        sink.add(first, bytes)?;
        first = array.size.advanced(first, count);
        left -= count as u64;
    }
    Ok(())
}

/// Writes the cells of a field, each as the four little-endian bytes of `bits`.
pub fn write_cells(
    output: &mut dyn Write,
    cells: &[u32],
    bits: impl Fn(u32) -> u32,
) -> io::Result<()> {
    let mut piece = Vec::new();
    for cells in cells.chunks(PIECE_BYTES) {
        piece.clear();
        piece.extend(cells.iter().map(|&cell| bits(cell).to_le_bytes()));
        output.write_all(piece.as_flattened())?;
    }
    Ok(())
}
