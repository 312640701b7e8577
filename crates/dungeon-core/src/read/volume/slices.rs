//! One volume from a file for each level.

use std::io::{self, Read, Seek};

use super::array::{Array, Decoder, Patterns, RowSink, Scale, Seekable};
use super::npy::header;
use super::picture::Picture;
use super::raw::RawDecoder;
use super::side_files::SideFiles;
use super::tiff::Tiff;
use super::voxel_size::VoxelSize;
use crate::error::{VolumeError, bad_volume};
use crate::{Error, Georeference, Position, Size, Volume, VolumeReader};

const UNLIKE_WHITES: &str = "this slice has another bit depth than an earlier one, so that white \
    is 1 in one and 255 in the other; save all with one depth";

type Opener<'a> = &'a mut dyn FnMut(usize) -> io::Result<Box<dyn Seekable + 'a>>;

impl VolumeReader {
    /// Reads `count` files as the levels of one volume. `open` gives the file for a level, from 0,
    /// and is asked twice for the first. Each is a TIFF of one page, a PNG, BMP or PGM, or a 2D
    /// NumPy array, and all have one size, type and scale. If there is only one, it may also be a TIFF of
    /// many pages. These are then the levels, even if they are labelled as channels or as time.
    ///
    /// # Errors
    /// As for those formats. The fault of one file is a [`VolumeError::InSlice`].
    pub fn read_slices<R: Read + Seek>(
        &self,
        count: usize,
        mut open: impl FnMut(usize) -> io::Result<R>,
    ) -> Result<Volume, Error> {
        self.stack(count, &mut |level| Ok(Box::new(open(level)?)))
    }

    fn stack(&self, count: usize, mut open: Opener) -> Result<Volume, Error> {
        if count == 0 {
            return Err(bad_volume("a stack of no slices"));
        }
        let slice =
            with_slice(self, &mut open, [0, count], &mut |decoder, _| Ok(as_level(decoder)))?;
        let levels = count * slice.size.levels();
        let array =
            Array { size: Size::new(levels, slice.size.rows(), slice.size.columns()), ..slice };
        self.read_values(array, &mut |sink, notes| {
            for level in 0..count {
                let size_before = std::mem::take(&mut notes.voxel_size);
                let place_before = std::mem::take(&mut notes.georeference);
                sink.set_nodata(&[]);
                with_slice(self, &mut open, [level, count], &mut |decoder, sides| {
                    if as_level(decoder) != slice {
                        let [own, first] = [decoder.array(), slice].map(describe);
                        return Err(bad_volume(format!(
                            "this slice is {own}, unlike the first, which is {first}"
                        )));
                    }
                    sides.decode(decoder, &mut OnLevel { level, sink }, notes)?;
                    if notes.has_stretched_white && notes.has_white_of_1 {
                        return Err(bad_volume(UNLIKE_WHITES));
                    }
                    Ok(())
                })?;
                if level > 0 && notes.voxel_size != size_before {
                    notes.voxel_size =
                        VoxelSize::unclear("its slices state unlike sizes for a cell");
                }
                if level > 0 && notes.georeference != place_before {
                    notes.georeference = Georeference::default();
                    notes.voxel_size =
                        VoxelSize::unclear("its slices lie in unlike places on the map");
                }
                notes.warnings.sort_unstable();
                notes.warnings.dedup();
            }
            Ok(())
        })
    }
}

fn with_slice<T>(
    reader: &VolumeReader,
    open: &mut Opener,
    [index, count]: [usize; 2],
    work: &mut dyn FnMut(&mut dyn Decoder, &SideFiles) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut attempt = || {
        let mut file = open(index)?;
        let mut magic = Vec::new();
        file.by_ref().take(2).read_to_end(&mut magic)?;
        file.rewind()?;
        // GDAL reads no NumPy arrays, so nothing beside one is meant for it.
        let is_npy = magic == b"\x93N";
        let sides = if is_npy { SideFiles::default() } else { reader.side_files(index)? };
        let is_tiff = matches!(&magic[..], b"II" | b"MM");
        let mut decoder: Box<dyn Decoder> = if is_tiff {
            Box::new(Tiff::open(reader, &mut file, &sides, Some(count))?)
        } else if is_npy {
            Box::new(RawDecoder { raw: header::read(&mut file)?, input: &mut file })
        } else {
            Box::new(Picture::open(&mut file, &sides)?)
        };
        let array = decoder.array();
        match array.axes.undo(array.size.0) {
            [1, ..] if array.size.levels() == 1 => work(&mut *decoder, &sides),
            _ if is_tiff && count == 1 => work(&mut *decoder, &sides),
            [levels, ..] => {
                Err(bad_volume(format!("a volume of {levels} levels; expected a 2D slice")))
            }
        }
    };
    attempt().map_err(|cause| match cause {
        Error::OutOfMemory | Error::BadVolume(VolumeError::TooManyCells { .. }) => cause,
        _ => VolumeError::InSlice(index, Box::new(cause)).into(),
    })
}

/// A slice may have two axes, or three with one level.
fn as_level(decoder: &dyn Decoder) -> Array {
    Array { is_flat: false, ..decoder.array() }
}

fn describe(slice: Array) -> String {
    let [_, rows, columns] = slice.axes.undo(slice.size.0);
    let order =
        if slice.axes == crate::geometry::Axes::READING_ORDER { "" } else { " in Fortran order" };
    let end = if slice.storage.big_endian { "big-endian " } else { "" };
    let ceiling = slice.ceiling.map(|most| format!(" from 0 to {most}")).unwrap_or_default();
    let scale =
        if slice.scale == Scale::NONE { String::new() } else { format!(" with {}", slice.scale) };
    format!(
        "{rows}x{columns} of {end}{}{ceiling}{order}{scale}",
        format!("{:?}", slice.storage.sample).to_lowercase()
    )
}

/// Moves what it is given down by `level`.
struct OnLevel<'a> {
    level: usize,
    sink: &'a mut dyn RowSink,
}

impl OnLevel<'_> {
    fn moved(&self, cell: Position) -> Position {
        Position::new(self.level + cell.level(), cell.row(), cell.column())
    }
}

impl RowSink for OnLevel<'_> {
    fn add_masked(&mut self, first: Position, bytes: &[u8], hidden: &[u8]) -> Result<(), Error> {
        self.sink.add_masked(self.moved(first), bytes, hidden)
    }

    fn add_missing(&mut self, first: Position, count: usize) -> Result<(), Error> {
        self.sink.add_missing(self.moved(first), count)
    }

    fn set_nodata(&mut self, nodata: &[Patterns]) {
        self.sink.set_nodata(nodata);
    }
}
