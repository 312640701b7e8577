//! NumPy's `.npy` files.

mod header;

use std::io::{self, Read, Write};

use header::{Header, MAGIC, PLAIN_ARRAY};

use super::array::{Array, bad_volume, read_plain, write_cells};
use super::{Volume, VolumeReader};
use crate::geometry::Axes;
use crate::{Error, Field, LengthField, Size};

impl VolumeReader {
    /// Reads a NumPy array: 2D or 3D; bool, integers or floats; either byte order; C or Fortran
    /// order. Position (level, row, column) is NumPy's `a[level, row, column]`.
    ///
    /// # Errors
    /// No [open values](Self::open_values) were named, and the error lists those found; the file
    /// is damaged, of another kind or over the limit; it cannot be read; or memory is refused.
    pub fn read_npy(&self, mut input: impl Read) -> Result<Volume, Error> {
        let Header { storage, fortran_order, shape } = Header::read(&mut input)?;
        // Fortran order is C order with the axes reversed. A 2D array keeps its one level.
        let (size, reversed) = match shape[..] {
            [rows, columns] => ([1, rows, columns], [0, 2, 1]),
            [levels, rows, columns] => ([levels, rows, columns], [2, 1, 0]),
            _ => return Err(bad_volume(format!("an array of shape {shape:?}; {PLAIN_ARRAY}"))),
        };
        if Size(size).cells() == u64::MAX {
            return Err(bad_volume("the shape in the NumPy header is too large"));
        }
        let axes = if fortran_order { Axes::new(reversed) } else { Axes::READING_ORDER };
        let array = Array { size: Size(axes.apply(size)), axes, storage };
        let grid = self.read_array(array, &mut |sink| {
            read_plain(&mut input, array, sink)?;
            match input.by_ref().take(1).read_to_end(&mut Vec::new())? {
                0 => Ok(()),
                _ => Err(bad_volume("more data follows the array; expected one array in the file")),
            }
        })?;
        Ok(Volume { grid, flat: shape.len() == 2 })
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
