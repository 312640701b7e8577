//! Grey TIFF stacks, one page a level.

mod description;
mod write;

use std::io::{BufReader, ErrorKind, Read, Seek, SeekFrom};

use tiff::decoder::Decoder;
use tiff::tags::{ByteOrder, CompressionMethod, Tag};
use tiff::{ColorType, TiffError};

use super::array::{
    Array, PIECE_BYTES, RowSink, SampleType, Storage, bad_volume, ended_early, read_plain,
};
use super::{Volume, VolumeReader};
use crate::geometry::Axes;
use crate::words::Words;
use crate::{Error, Position, Size};

/// SGI's tag for several levels in one page.
const IMAGE_DEPTH: Tag = Tag::Unknown(32997);

/// Strips and tiles are decoded whole.
const MAX_CHUNK_BYTES: usize = 128 << 20;

impl VolumeReader {
    /// Reads a stack of grey pages of 1, 8, 16, 32 or 64 bits, plain or compressed, in strips or
    /// tiles. The values are the stored ones, also where the file says that 0 is white.
    ///
    /// # Errors
    /// No [open values](Self::open_values) were named, and the error lists those found; the file
    /// is damaged, incomplete, of another kind or over the limit; it cannot be read; or memory is
    /// refused.
    pub fn read_tiff(&self, input: impl Read + Seek) -> Result<Volume, Error> {
        let mut decoder = Decoder::new(BufReader::new(input)).map_err(explain)?;
        let page = Page::current(&mut decoder)?;
        self.check_size(Size::new(1, page.rows, page.columns))?;
        let description = description(&mut decoder)?;
        let promised =
            description::promised_pages(&description, [page.rows as u64, page.columns as u64])?;
        let mut pages = 1;
        while decoder.more_images() {
            decoder.next_image().map_err(explain)?;
            pages += 1;
            if Page::current(&mut decoder)? != page {
                return Err(bad_volume(format!(
                    "page {pages} differs from the first in size or type; expected a stack of like pages"
                )));
            }
        }

        if pages > 1 && description.contains("\"truncated\": true") {
            return Err(bad_volume("several stacks in one file; expected one"));
        }
        let levels = pages.max(promised.unwrap_or(0).try_into().unwrap_or(usize::MAX));
        let size = Size::new(levels, page.rows, page.columns);
        let mut array = Array { size, axes: Axes::READING_ORDER, storage: page.storage };
        let plain_start = plain_start(&mut decoder, page)?;
        let grid = if levels == pages {
            let mut buffer = Words::default();
            self.read_array(array, &mut |sink| {
                for level in 0..levels {
                    decoder.seek_to_image(level).map_err(explain)?;
                    check_jpeg_is_whole(&mut decoder)?;
                    page.read(&mut decoder, level, &mut buffer, sink)?;
                }
                Ok(())
            })?
        } else if let (1, Some(start)) = (pages, plain_start) {
            array.storage.big_endian = decoder.byte_order() == ByteOrder::BigEndian;
            decoder.inner().seek(SeekFrom::Start(start))?;
            self.read_array(array, &mut |sink| read_plain(decoder.inner(), array, sink))?
        } else {
            return Err(bad_volume(format!(
                "the description promises {levels} pages, but the file has {pages}"
            )));
        };
        Ok(Volume { grid, flat: levels == 1 && !description.contains("\"shape\": [1, ") })
    }
}

/// What all pages of a stack must share.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Page {
    rows: usize,
    columns: usize,
    /// As decoded: in this machine's byte order, and with a byte for each bit.
    storage: Storage,
    one_bit: bool,
    white_is_zero: bool,
}

impl Page {
    fn current(decoder: &mut Decoder<impl Read + Seek>) -> Result<Self, Error> {
        let (columns, rows) = decoder.dimensions().map_err(explain)?;
        let Ok(ColorType::Gray(bits @ (1 | 8 | 16 | 32 | 64))) = decoder.colortype() else {
            return Err(bad_volume(
                "a page has colour, a palette or an unusual depth; expected grey of 1, 8 or 16 bits \
                 (with tifffile, write photometric='minisblack')",
            ));
        };
        let white_is_zero = tag(decoder, Tag::PhotometricInterpretation, 1)? == 0;
        let sample = match (tag(decoder, Tag::SampleFormat, 1)?, bits, white_is_zero) {
            (1, 1 | 8, _) => SampleType::U8,
            (1, 16, _) => SampleType::U16,
            (1, 32, _) => SampleType::U32,
            (1, 64, _) => SampleType::U64,
            (2, 8, false) => SampleType::I8,
            (2, 16, false) => SampleType::I16,
            (2, 32, false) => SampleType::I32,
            (2, 64, false) => SampleType::I64,
            (3, 16, false) => SampleType::F16,
            (3, 32, false) => SampleType::F32,
            (3, 64, false) => SampleType::F64,
            _ => {
                return Err(bad_volume(
                    "a page has values of an unusual type; expected integers or floats",
                ));
            }
        };
        // The decoder overlooks both of these, and would give other cells than the file holds.
        if tag(decoder, Tag::FillOrder, 1)? != 1 || tag(decoder, IMAGE_DEPTH, 1)? != 1 {
            return Err(bad_volume(
                "a page has reversed bits or several levels; expected FillOrder 1 and ImageDepth 1",
            ));
        }
        let storage = Storage { sample, big_endian: cfg!(target_endian = "big") };
        Ok(Self {
            rows: rows as usize,
            columns: columns as usize,
            storage,
            one_bit: bits == 1,
            white_is_zero,
        })
    }

    fn row_bytes(self, cells: usize) -> usize {
        if self.one_bit { cells.div_ceil(8) } else { cells * self.storage.sample.bytes() }
    }

    fn read(
        self,
        decoder: &mut Decoder<impl Read + Seek>,
        level: usize,
        buffer: &mut Words,
        sink: &mut dyn RowSink,
    ) -> Result<(), Error> {
        let (chunk_columns, chunk_rows) = decoder.chunk_dimensions();
        let (chunk_columns, chunk_rows) =
            (chunk_columns.max(1) as usize, chunk_rows.max(1) as usize);
        let chunks =
            Size::new(1, self.rows.div_ceil(chunk_rows), self.columns.div_ceil(chunk_columns));
        for (chunk, place) in (0..).zip(chunks.positions()) {
            let (top, left) = (place.row() * chunk_rows, place.column() * chunk_columns);
            let (rows, columns) =
                (chunk_rows.min(self.rows - top), chunk_columns.min(self.columns - left));
            let length = self.row_bytes(columns).saturating_mul(rows);
            if length > MAX_CHUNK_BYTES {
                return Err(explain(TiffError::LimitsExceeded));
            }
            let bytes =
                &mut bytemuck::cast_slice_mut(buffer.at_least(length.div_ceil(8))?)[..length];
            decoder.read_chunk_bytes(chunk, bytes).map_err(explain)?;
            if self.white_is_zero {
                // The decoder has inverted these for display.
                bytes.iter_mut().for_each(|byte: &mut u8| *byte = !*byte);
            }
            if !self.one_bit && columns == self.columns {
                sink.add(Position::new(level, top, 0), bytes)?;
                continue;
            }
            for (row, bytes) in (top..).zip(bytes.chunks(self.row_bytes(columns))) {
                if !self.one_bit {
                    sink.add(Position::new(level, row, left), bytes)?;
                    continue;
                }
                for (done, bytes) in (0..).step_by(512).zip(bytes.chunks(64)) {
                    let mut cells = [[0; 8]; 64];
                    for (cells, byte) in cells.iter_mut().zip(bytes) {
                        *cells = [7, 6, 5, 4, 3, 2, 1, 0].map(|bit| byte >> bit & 1);
                    }
                    sink.add(
                        Position::new(level, row, left + done),
                        &cells.as_flattened()[..512.min(columns - done)],
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// The JPEG decoder makes up whatever is cut off, where the others fail.
fn check_jpeg_is_whole(decoder: &mut Decoder<impl Read + Seek>) -> Result<(), Error> {
    if tag(decoder, Tag::Compression, 1)? != u32::from(CompressionMethod::ModernJPEG.to_u16()) {
        return Ok(());
    }
    let file_length = decoder.inner().seek(SeekFrom::End(0))?;
    for tags in [[Tag::StripOffsets, Tag::StripByteCounts], [Tag::TileOffsets, Tag::TileByteCounts]]
    {
        let [offsets, counts] = tags.map(|tag| decoder.find_tag_unsigned_vec::<u64>(tag));
        let mut chunks = (offsets.map_err(explain)?.into_iter().flatten())
            .zip(counts.map_err(explain)?.into_iter().flatten());
        if chunks.any(|(offset, count)| offset.saturating_add(count) > file_length) {
            return Err(ended_early(ErrorKind::UnexpectedEof.into()));
        }
    }
    Ok(())
}

/// Where the current page's values begin, if further pages could lie plainly behind them.
fn plain_start(decoder: &mut Decoder<impl Read + Seek>, page: Page) -> Result<Option<u64>, Error> {
    if page.one_bit || tag(decoder, Tag::Compression, 1)? != 1 {
        return Ok(None);
    }
    let strips = decoder
        .find_tag_unsigned_vec::<u64>(Tag::StripOffsets)
        .map_err(explain)?
        .unwrap_or_default();
    let strip_bytes =
        (page.row_bytes(page.columns) as u64).saturating_mul(decoder.chunk_dimensions().1.into());
    let contiguous =
        strips.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(strip_bytes));
    Ok(strips.first().copied().filter(|_| contiguous))
}

/// Read as bytes: the decoder refuses a description that is not ASCII, such as one with `µm`,
/// and to go without could lose all pages but the first.
fn description(decoder: &mut Decoder<impl Read + Seek>) -> Result<String, Error> {
    let mut bytes = vec![0; PIECE_BYTES];
    let length = decoder
        .image_ifd()
        .find_tag_bytes(Tag::ImageDescription, &mut bytes, 0)
        .map_err(explain)?;
    bytes.truncate(length.unwrap_or(0));
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn tag(decoder: &mut Decoder<impl Read + Seek>, tag: Tag, default: u32) -> Result<u32, Error> {
    let values = decoder.find_tag_unsigned_vec::<u32>(tag).map_err(explain)?;
    Ok(values.and_then(|values| values.first().copied()).unwrap_or(default))
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) => ended_early(error),
        TiffError::LimitsExceeded => bad_volume(
            "a strip, tile or tag of the TIFF is too large; expected at most 128 MiB in each",
        ),
        error => bad_volume(format!("cannot read this TIFF: {}", error.to_string().escape_debug())),
    }
}
