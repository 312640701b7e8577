//! Fields as files.

#[cfg(feature = "tiff")]
mod directory;
#[cfg(feature = "npy")]
mod npy;
#[cfg(feature = "tiff")]
mod tiff;

use std::io::{self, Write};

/// Large enough to spread the cost of a system call, small enough to stay in cache.
const PIECE_CELLS: usize = 128 << 10;

/// Writes the cells of a field, each as the four little-endian bytes of `bits`.
fn write_cells(output: &mut dyn Write, cells: &[u32], bits: impl Fn(u32) -> u32) -> io::Result<()> {
    let mut piece = Vec::new();
    for cells in cells.chunks(PIECE_CELLS) {
        piece.clear();
        piece.extend(cells.iter().map(|&cell| bits(cell).to_le_bytes()));
        output.write_all(piece.as_flattened())?;
    }
    Ok(())
}
