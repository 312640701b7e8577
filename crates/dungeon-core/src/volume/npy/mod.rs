//! NumPy's `.npy` files.

pub(super) mod header;

use std::io::{self, Read, Write};

use header::MAGIC;

use super::array::write_cells;
use super::{Volume, VolumeReader};
use crate::{Error, Field, LengthField, Size};

impl VolumeReader {
    /// Reads a NumPy array: 2D or 3D; bool, integers or floats; either byte order; C or Fortran
    /// order. Position (level, row, column) is NumPy's `a[level, row, column]`.
    ///
    /// # Errors
    /// No [open values](Self::open_values) were named, and the error lists those found; the file
    /// is damaged, of another kind or over the limit; it cannot be read; or memory is refused.
    pub fn read_npy(&self, mut input: impl Read) -> Result<Volume, Error> {
        let raw = header::read(&mut input)?;
        self.read_raw(input, raw)
    }
}

impl Field {
    /// Writes a NumPy array of `int32`, with -1 for rock and unreached cells. With `flat`, a
    /// field of one level is written as 2D; see [`Volume::is_flat`].
    ///
    /// # Errors
    /// Writing fails.
    pub fn write_npy(&self, mut output: impl Write, flat: bool) -> io::Result<()> {
        write_header(&mut output, "<i4", self.size(), flat)?;
        write_cells(&mut output, self.cells(), |cell| cell.wrapping_sub(1))?;
        output.flush()
    }
}

impl LengthField {
    /// Writes a NumPy array of `float32`, with infinity for rock and unreached cells. With `flat`,
    /// a field of one level is written as 2D; see [`Volume::is_flat`].
    ///
    /// # Errors
    /// Writing fails.
    pub fn write_npy(&self, mut output: impl Write, flat: bool) -> io::Result<()> {
        write_header(&mut output, "<f4", self.size(), flat)?;
        write_cells(&mut output, self.cells(), |cell| Self::decode(cell).to_bits())?;
        output.flush()
    }
}

fn write_header(output: &mut dyn Write, kind: &str, size: Size, flat: bool) -> io::Result<()> {
    let [levels, rows, columns] = size.0;
    let levels = if flat && levels == 1 { String::new() } else { format!("{levels}, ") };
    let header = format!(
        "{{'descr': '{kind}', 'fortran_order': False, 'shape': ({levels}{rows}, {columns}), }}"
    );
    // Version 1.0, with the header padded so that the data begins at byte 128.
    output.write_all(&[MAGIC, &[1, 0, 118, 0], format!("{header:117}\n").as_bytes()].concat())
}
