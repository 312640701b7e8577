//! Arrays of stored values, on their way to bits. Every format and every slice in memory feeds
//! the same [`RowSink`].

// Each format uses its own part of this.
#![cfg_attr(
    not(all(feature = "npy", feature = "pictures", feature = "tiff")),
    allow(dead_code, unused_imports)
)]

mod census;
mod file;
mod grey;
mod masked;
mod nodata;
mod packer;
mod sample;
mod scale;
mod weigher;

pub(super) use file::{PIECE_BYTES, Seekable, ended_early};
pub(super) use grey::{Colours, Greys, ONE_CHANNEL, Pixel};
pub(super) use masked::Masked;
pub(super) use nodata::{Nodata, parse_number};
pub use sample::Sample;
pub(super) use sample::{Patterns, SampleType, Storage};
pub(super) use scale::Scale;

use super::voxel_size::VoxelSize;
use super::{Georeference, Volume, VolumeReader};
use crate::error::{VolumeError, bad_volume};
use crate::geometry::Axes;
use crate::{Error, Grid, Position, Size};
use census::Census;
pub(super) use packer::Packer;

/// What a header says of its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Array {
    /// In the order in which the values come.
    pub size: Size,
    /// Which of the grid's axes those are.
    pub axes: Axes,
    pub storage: Storage,
    /// The highest value that there can be, if that is lower than its type allows.
    pub ceiling: Option<u32>,
    /// Whether the file has only two axes.
    pub is_flat: bool,
    pub scale: Scale,
    /// Whether the values were written as decimals, which stand for whole numbers or for `f32`.
    pub is_text: bool,
}

impl Array {
    /// In reading order.
    pub fn new(size: Size, storage: Storage) -> Self {
        Self {
            size,
            axes: Axes::READING_ORDER,
            storage,
            ceiling: None,
            is_flat: false,
            scale: Scale::NONE,
            is_text: false,
        }
    }
}

/// What a file says besides its values.
#[derive(Default)]
pub struct Notes {
    pub warnings: Vec<String>,
    pub voxel_size: VoxelSize,
    pub georeference: Georeference,
    pub greys: Greys,
    /// Whether a picture of under 8 bits has white, which is read as 255; and whether the highest
    /// value in a deeper one is 1.
    pub has_stretched_white: bool,
    pub has_white_of_1: bool,
}

/// Takes the values of an array.
pub trait RowSink {
    /// `bytes` are the values from `first` on, in reading order.
    fn add(&mut self, first: Position, bytes: &[u8]) -> Result<(), Error> {
        self.add_masked(first, bytes, &[])
    }

    /// `hidden` is empty, or has a byte for each value that is 1 to make it rock.
    fn add_masked(&mut self, first: Position, bytes: &[u8], hidden: &[u8]) -> Result<(), Error>;

    /// `count` cells of one row have no value, and so are rock.
    fn add_missing(&mut self, first: Position, count: usize) -> Result<(), Error>;

    /// From now on, these mark a cell with no value.
    fn set_nodata(&mut self, nodata: &[Patterns]);
}

/// A file whose header has been read.
pub trait Decoder {
    fn array(&self) -> Array;

    /// Feeds `sink` every value.
    fn decode(&mut self, sink: &mut dyn RowSink, notes: &mut Notes) -> Result<(), Error>;
}

type Decode<'a> = &'a mut dyn FnMut(&mut dyn RowSink, &mut Notes) -> Result<(), Error>;

impl VolumeReader {
    /// Packs one value for each cell, from memory and in the order of [`Size::positions`].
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
    pub fn read_samples<T: Sample>(&self, size: Size, samples: &[T]) -> Result<Grid, Error> {
        if samples.len() as u64 != size.cells() {
            let reason = format!("{} samples for a grid of size {size}", samples.len());
            return Err(bad_volume(reason));
        }
        let array = Array::new(size, Storage::native(T::TYPE));
        let bytes = bytemuck::cast_slice(samples);
        Ok(self.read_values(array, &mut |sink, _| sink.add(Position([0; 3]), bytes))?.grid)
    }

    pub(super) fn read_array(&self, decoder: &mut dyn Decoder) -> Result<Volume, Error> {
        self.read_values(decoder.array(), &mut |sink, notes| decoder.decode(sink, notes))
    }

    /// Packs the values; or, if no open ones are named, counts them for the error.
    pub(super) fn read_values(&self, array: Array, decode: Decode) -> Result<Volume, Error> {
        let mut notes = Notes::default();
        let size = Size(array.axes.undo(array.size.0));
        self.check_size(size)?;
        self.announce(size);
        let Some(open) = &self.open_or_all() else {
            let mut census = Census::new(array);
            decode(&mut census, &mut notes)?;
            notes.greys.check_alpha()?;
            return Err(VolumeError::OpenValuesNeeded(census.describe()).into());
        };
        let mut packer = Packer::new(array, open, self.is_weighted)?;
        decode(&mut packer, &mut notes)?;
        notes.warnings.extend(notes.greys.check_alpha()?);
        if open.0.iter().any(|span| span.floats.contains(&0.0)) {
            notes.greys.check_open_black(self.is_weighted)?;
        }
        packer.finish(notes)
    }

    pub(super) fn check_size(&self, size: Size) -> Result<(), Error> {
        match size.cells() {
            0 => Err(bad_volume(format!("a grid of size {size} has no cells"))),
            cells if cells > self.max_cells => {
                Err(VolumeError::TooManyCells { size, limit: self.max_cells }.into())
            }
            _ => Ok(()),
        }
    }
}
