//! Fields as NumPy's `.npy` files.

use std::io::{self, Write};

use super::write_cells;
use crate::read::volume::npy::header::MAGIC;
use crate::{Field, LengthField, Size};

impl Field {
    /// Writes a NumPy array of `int32`, with -1 for rock and unreached cells. With `flat`, a
    /// field of one level is written as 2D; see [`Volume::is_flat`](crate::Volume::is_flat).
    pub fn write_npy(&self, mut output: impl Write, flat: bool) -> io::Result<()> {
        write_header(&mut output, "<i4", self.size(), flat)?;
        write_cells(&mut output, &self.cells, |cell| cell.wrapping_sub(1))?;
        output.flush()
    }
}

impl LengthField {
    /// Writes a NumPy array of `float32`, with infinity for rock and unreached cells. With `flat`,
    /// a field of one level is written as 2D; see [`Volume::is_flat`](crate::Volume::is_flat).
    pub fn write_npy(&self, mut output: impl Write, flat: bool) -> io::Result<()> {
        write_header(&mut output, "<f4", self.size(), flat)?;
        write_cells(&mut output, &self.cells, |cell| self.decode(cell).to_bits())?;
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
