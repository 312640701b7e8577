//! What the readers and writers of array files share.

use crate::Error;

/// Large enough to spread the cost of a system call, small enough to stay in cache.
pub const PIECE_BYTES: usize = 128 << 10;

pub fn bad_volume(reason: impl ToString) -> Error {
    Error::BadVolume { reason: reason.to_string() }
}

pub fn ended_early(error: std::io::Error) -> Error {
    match error.kind() {
        std::io::ErrorKind::UnexpectedEof => {
            bad_volume("the file ends early; expected more data for the size in its header")
        }
        _ => error.into(),
    }
}

/// Writes the cells of a field, each as the four little-endian bytes of `bits`.
pub fn write_cells(
    output: &mut dyn std::io::Write,
    cells: &[u32],
    bits: impl Fn(u32) -> u32,
) -> std::io::Result<()> {
    let mut piece = Vec::new();
    for cells in cells.chunks(PIECE_BYTES) {
        piece.clear();
        piece.extend(cells.iter().map(|&cell| bits(cell).to_le_bytes()));
        output.write_all(piece.as_flattened())?;
    }
    Ok(())
}

/// So that each decoder is compiled once, and not for each kind of input.
pub trait Seekable: std::io::Read + std::io::Seek {}

impl<T: std::io::Read + std::io::Seek> Seekable for T {}
