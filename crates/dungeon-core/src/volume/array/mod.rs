//! Arrays of stored values, on their way to bits. Every format and every slice in memory feeds
//! the same [`RowSink`].

mod census;
#[cfg(any(feature = "npy", feature = "tiff"))]
mod file;
mod packer;
mod sample;

#[cfg(any(feature = "npy", feature = "tiff"))]
pub(super) use file::{PIECE_BYTES, bad_volume, ended_early, read_plain, write_cells};
pub use sample::Sample;
pub(super) use sample::{SampleType, Storage};

use super::VolumeReader;
use crate::geometry::Axes;
use crate::{Error, Grid, Position, Size};
use census::Census;
use packer::Packer;

/// What a header says of its values.
#[derive(Clone, Copy)]
pub struct Array {
    /// In the order in which the values come.
    pub size: Size,
    /// Which of the grid's axes those are.
    pub axes: Axes,
    pub storage: Storage,
}

/// Takes the values of an array.
pub trait RowSink {
    /// `bytes` are the values from `first` on, in reading order.
    fn add(&mut self, first: Position, bytes: &[u8]) -> Result<(), Error>;
}

impl VolumeReader {
    /// Packs values that are in memory already, in the order of [`Size::positions`].
    ///
    /// ```
    /// use dungeon_core::{Position, Size, VolumeReader};
    ///
    /// let reader = VolumeReader::new().open_values("..=89".parse()?);
    /// let grid = reader.read_samples(Size::new(1, 2, 2), &[0u16, 200, 89, 90])?;
    /// assert_eq!(grid.open_cells(), 2);
    /// assert!(grid.is_open(Position::new(0, 1, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// No [open values](Self::open_values) were named, and the error lists those found; there is
    /// not one sample for each cell; `size` is empty or over the limit; or memory is refused.
    pub fn read_samples<T: Sample>(&self, size: Size, samples: &[T]) -> Result<Grid, Error> {
        if samples.len() as u64 != size.cells() {
            let reason = format!("{} samples for a grid of size {size}", samples.len());
            return Err(Error::BadVolume { reason });
        }
        let storage = Storage { sample: T::TYPE, big_endian: cfg!(target_endian = "big") };
        let array = Array { size, axes: Axes::READING_ORDER, storage };
        self.read_array(array, &mut |sink| {
            sink.add(Position([0; 3]), bytemuck::cast_slice(samples))
        })
    }

    /// Packs what `decode` feeds its sink; or, if no open values are named, counts it for the error.
    pub(super) fn read_array(
        &self,
        array: Array,
        decode: &mut dyn FnMut(&mut dyn RowSink) -> Result<(), Error>,
    ) -> Result<Grid, Error> {
        self.check_size(Size(array.axes.undo(array.size.0)))?;
        let Some(open) = &self.open else {
            let mut census = Census::new(array);
            decode(&mut census)?;
            return Err(Error::OpenValuesNeeded { found: census.describe() });
        };
        let mut packer = Packer::new(array, open)?;
        decode(&mut packer)?;
        packer.finish()
    }

    pub(super) fn check_size(&self, size: Size) -> Result<(), Error> {
        match size.cells() {
            0 => Err(Error::EmptyGrid { size }),
            cells if cells > self.max_cells => {
                Err(Error::TooManyCells { size, limit: self.max_cells })
            }
            _ => Ok(()),
        }
    }
}
