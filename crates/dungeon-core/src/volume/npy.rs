//! NumPy's `.npy` files.

use std::io::{self, BufRead, BufReader, Read, Write};

use npyz::{DType, Endianness, NpyHeader, Order};

use super::array::{PIECE_BYTES, Storage, bad_volume, ended_early, read_plain};
use super::{Volume, VolumeReader};
use crate::{Error, Field, Grid, GridBuilder, Position, Size};

const MAGIC: &[u8] = b"\x93NUMPY";

/// The limit of `numpy.load` itself.
const MAX_HEADER_BYTES: usize = 10_000;

const PLAIN_ARRAY: &str = "expected a 2D or 3D array of bool, integers or floats";

impl VolumeReader {
    /// Reads a NumPy array: 2D or 3D; bool, integers or floats; either byte order; C or Fortran
    /// order. Position (level, row, column) is NumPy's `a[level, row, column]`.
    ///
    /// # Errors
    /// No [open values](Self::open_values) were named, and the error lists those found; the file
    /// is damaged, of another kind or over the limit; it cannot be read; or memory is refused.
    pub fn read_npy(&self, input: impl Read) -> Result<Volume, Error> {
        let mut input = BufReader::with_capacity(2 * PIECE_BYTES, input);
        let header = header(&mut input)?;
        let DType::Plain(dtype) = header.dtype() else {
            return Err(bad_volume(format!("an array of records; {PLAIN_ARRAY}")));
        };
        let storage = Storage {
            kind: dtype.type_char().to_str().chars().next().unwrap_or('?'),
            bytes: dtype.size_field() as usize,
            big_endian: dtype.endianness() == Endianness::Big,
        };
        let shape: Vec<usize> =
            header.shape().iter().map(|&side| side.try_into().unwrap_or(usize::MAX)).collect();
        let size = match shape[..] {
            [rows, columns] => Size::new(1, rows, columns),
            [levels, rows, columns] => Size::new(levels, rows, columns),
            _ => return Err(bad_volume(format!("an array of shape {shape:?}; {PLAIN_ARRAY}"))),
        };
        self.check_size(size)?;

        // Fortran order is C order with the axes reversed. A 2D array keeps its one level.
        let axes = match header.order() {
            Order::C => [0, 1, 2],
            Order::Fortran if size.levels() == 1 => [0, 2, 1],
            Order::Fortran => [2, 1, 0],
        };
        let stored_size = Size(axes.map(|axis| size.0[axis]));
        let mut sink = self.sink(stored_size, storage)?;
        read_plain(&mut input, stored_size, storage, &mut *sink)?;
        if !input.fill_buf()?.is_empty() {
            return Err(bad_volume("more data follows the array; expected one array in the file"));
        }
        let stored = sink.finish()?;
        let grid = if axes == [0, 1, 2] { stored } else { swap_axes(&stored, axes)? };
        Ok(Volume { grid, flat: shape.len() == 2 })
    }
}

/// `npyz` trusts a header's length, depth and numbers, so those are bounded first.
fn header(input: &mut impl Read) -> Result<NpyHeader, Error> {
    let mut bytes = vec![0; 12];
    input.read_exact(&mut bytes).map_err(ended_early)?;
    let (start, length) = match bytes.strip_prefix(MAGIC) {
        Some(&[1, _, low, high, ..]) => (10, usize::from(u16::from_le_bytes([low, high]))),
        Some(&[_, _, a, b, c, d]) => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return Err(bad_volume("not a NumPy array; expected a file from `numpy.save`")),
    };
    if !(2..=MAX_HEADER_BYTES).contains(&length) {
        return Err(bad_volume(format!("a NumPy header of {length} bytes; {PLAIN_ARRAY}")));
    }
    bytes.resize(start + length, 0);
    input.read_exact(&mut bytes[12..]).map_err(ended_early)?;

    let text = String::from_utf8_lossy(&bytes[start..]);
    if text.matches(['(', '[', '{']).count() > 2 {
        return Err(bad_volume(format!("an array of records; {PLAIN_ARRAY}")));
    }
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    if numbers
        .try_fold(1u64, |product, digits| product.checked_mul(digits.parse::<u64>().ok()?.max(1)))
        .is_none()
    {
        return Err(bad_volume("the shape in the NumPy header is too large"));
    }
    NpyHeader::from_reader(&bytes[..])
        .map_err(|_| bad_volume(format!("the NumPy header is damaged; {PLAIN_ARRAY}")))
}

/// `axes` swaps the columns with one other axis.
fn swap_axes(stored: &Grid, axes: [usize; 3]) -> Result<Grid, Error> {
    let swap = |triple: [usize; 3]| axes.map(|axis| triple[axis]);
    let size = Size(swap(stored.size().0));
    let mut builder = GridBuilder::all_rock(size)?;
    // In this order the 64 stored rows that make up a word stay in cache.
    let (across, kept) = (axes[2], 1 - axes[2]);
    for block in Size::new(size.0[kept], size.columns().div_ceil(64), size.0[across]).positions() {
        let mut first = [0, 0, block.row() * 64];
        (first[kept], first[across]) = (block.level(), block.column());
        let bits = (0..64.min(size.columns() - first[2])).fold(0, |bits, offset| {
            let cell = Position(swap([first[0], first[1], first[2] + offset]));
            bits | u64::from(stored.is_open(cell)) << offset
        });
        builder.open_run(Position(first), bits)?;
    }
    Ok(builder.build())
}

impl Field {
    /// Writes a NumPy array of `int32`, with -1 for rock and unreached cells. With `flat`, a
    /// field of one level is written as 2D; see [`Volume::is_flat`].
    ///
    /// # Errors
    /// Writing fails.
    pub fn write_npy(&self, mut output: impl Write, flat: bool) -> io::Result<()> {
        let [levels, rows, columns] = self.size().0;
        let levels = if flat && levels == 1 { String::new() } else { format!("{levels}, ") };
        let header = format!(
            "{{'descr': '<i4', 'fortran_order': False, 'shape': ({levels}{rows}, {columns}), }}"
        );
        // Version 1.0, with the header padded so that the data begins at byte 128.
        output
            .write_all(&[MAGIC, &[1, 0, 118, 0], format!("{header:117}\n").as_bytes()].concat())?;
        let mut piece = Vec::new();
        for cells in self.cells().chunks(PIECE_BYTES) {
            piece.clear();
            piece.extend(cells.iter().map(|cell| cell.wrapping_sub(1).to_le_bytes()));
            output.write_all(piece.as_flattened())?;
        }
        output.flush()
    }
}
