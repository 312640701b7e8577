//! NumPy's `.npy` files.

pub mod header;

use std::io::Read;

use super::{Volume, VolumeReader};
use crate::Error;

impl VolumeReader {
    /// Reads a NumPy array: 2D or 3D; bool, integers or floats; either byte order; C or Fortran
    /// order. Position (level, row, column) is NumPy's `a[level, row, column]`.
    pub fn read_npy(&self, mut input: impl Read) -> Result<Volume, Error> {
        let raw = header::read(&mut input)?;
        self.read_raw(input, raw)
    }
}
