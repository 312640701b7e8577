//! PNG, BMP and PGM.

mod bounded;
mod codecs;

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use bounded::Bounded;
use codecs::{Codec, Header};
use image::ImageFormat;

use super::array::{Array, Decoder, Nodata, Notes, RowSink, SampleType, Scale, Seekable, Storage};
use super::side_files::SideFiles;
use crate::bits::words_as::WordsAs;
use crate::error::bad_volume;
use crate::{Error, Georeference, Volume, VolumeReader};

/// A picture is decoded whole, and a few bytes can claim any size. So past 16384² cells, its file
/// must be long enough to hold them.
const MOST_CELLS_OF_ANY_FILE: u64 = 1 << 28;
const MOST_CELLS_A_BYTE: u64 = 1000;

const INDEXED: &str = "its nodata or its scale is for the numbers behind its palette, where a \
    picture is read by its greys; convert it with `gdal_translate FILE map.tif`";

impl VolumeReader {
    /// Reads a PNG, BMP or PGM. In a PGM a value is the stored one. In the others it is the grey as
    /// it is seen, also through a palette: from 0 to 255, or to 65535 in a picture of 16 bits.
    /// Transparency is ignored, with a [warning](Volume::warnings), or is an error where it may matter.
    /// With [an `.aux.xml` or a world file](Self::side_files_of), transparent cells are rock.
    ///
    /// A picture may have 2²⁸ cells, or 1,000 for each byte of its file if that is more.
    pub fn read_picture(&self, mut input: impl Read + Seek) -> Result<Volume, Error> {
        let sides = self.side_files(0)?;
        self.read_raster(&mut Picture::open(&mut input, &sides)?, &sides)
    }
}

pub(super) struct Picture<'a> {
    input: BufReader<Bounded<'a>>,
    format: ImageFormat,
    header: Header,
    nodata: Option<Nodata>,
    scale: Scale,
    georeference: Georeference,
    is_alpha_a_mask: bool,
}

impl<'a> Picture<'a> {
    pub fn open(input: &'a mut dyn Seekable, sides: &SideFiles) -> Result<Self, Error> {
        let mut input = BufReader::new(Bounded::new(input)?);
        let format = match input.fill_buf()? {
            [] => return Err(bad_volume("the file is empty")),
            first => image::guess_format(first)
                .map_err(|_| bad_volume("not a picture; expected PNG, BMP or PGM"))?,
        };
        let header = Codec::open(&mut input, format).map(|(_, header)| header);
        let header = header.map_err(|error| true_cause(error, &mut input))?;
        input.get_mut().allow_cells(header.size.cells());

        let scale = sides.aux.scale.unwrap_or(Scale::NONE);
        let mut palette = header.palette.iter().enumerate();
        if scale != Scale::NONE
            && palette.any(|(nth, grey)| grey.is_some_and(|grey| nth != usize::from(grey)))
        {
            return Err(bad_volume(INDEXED));
        }
        let nodata = match sides.aux.nodata {
            // As in GDAL, the picture's own counts first; and so does a world file.
            Some(nodata) if !header.has_clear_grey => as_grey(nodata, &header.palette)?,
            _ => None,
        };
        let place = sides.world_place()?.or_else(|| sides.aux.place.clone());
        let is_alpha_a_mask = sides.has_aux || place.is_some();
        let georeference = Georeference { place, system: sides.aux.system.clone() };
        Ok(Self { input, format, header, nodata, scale, georeference, is_alpha_a_mask })
    }

    fn check_length(&mut self) -> Result<(), Error> {
        let cells = self.header.size.cells();
        if cells <= MOST_CELLS_OF_ANY_FILE {
            return Ok(());
        }
        self.input.seek(SeekFrom::Start(cells / MOST_CELLS_A_BYTE))?;
        if self.input.fill_buf()?.is_empty() {
            let [_, rows, columns] = self.header.size.0;
            return Err(bad_volume(format!(
                "a picture of {rows}x{columns} is too large; the limit is \
                 {MOST_CELLS_OF_ANY_FILE} cells, or {MOST_CELLS_A_BYTE} for each byte of the file, \
                 so save it as a TIFF (a map with `gdal_translate`)"
            )));
        }
        Ok(())
    }
}

/// The decoder of a PGM takes a failed read for the end of the file.
fn true_cause(error: Error, input: &mut impl BufRead) -> Error {
    input.fill_buf().err().map_or(error, Error::from)
}

/// GDAL's nodata is a stored value, where ours are the greys that are seen.
fn as_grey(nodata: Nodata, palette: &[Option<u8>]) -> Result<Option<Nodata>, Error> {
    if palette.is_empty() {
        return Ok(Some(nodata));
    }
    let index = nodata.integer().and_then(|index| usize::try_from(index).ok());
    let Some(&Some(grey)) = index.and_then(|index| palette.get(index)) else { return Ok(None) };
    if palette.iter().filter(|&&other| other == Some(grey)).count() > 1 {
        return Err(bad_volume(INDEXED));
    }
    Ok(Some(Nodata::new(grey.into())))
}

/// A PGM may hold several pictures in a row, and nothing marks the end of one.
fn refuse_surplus(rest: impl BufRead) -> Result<(), Error> {
    let is_padding = |byte: &u8| byte.is_ascii_whitespace();
    match rest.bytes().find(|byte| !byte.as_ref().is_ok_and(is_padding)).transpose()? {
        None | Some(b'#') => Ok(()),
        Some(_) => Err(bad_volume(
            "more follows the picture that its header describes; expected one picture in the file",
        )),
    }
}

impl Decoder for Picture<'_> {
    fn array(&self) -> Array {
        let Header { size, pixel, ceiling, .. } = self.header;
        let sample = if pixel.sample_bytes == 1 { SampleType::U8 } else { SampleType::U16 };
        Array {
            ceiling,
            is_flat: true,
            scale: self.scale,
            ..Array::new(size, Storage::native(sample))
        }
    }

    fn decode(&mut self, sink: &mut dyn RowSink, notes: &mut Notes) -> Result<(), Error> {
        let Header { size, pixel, is_shallow, .. } = self.header;
        self.check_length()?;
        self.input.rewind()?;
        let (codec, _) = Codec::open(&mut self.input, self.format)?;
        let pixels = &mut WordsAs::<u8>::zeroed(size.cells().saturating_mul(pixel.bytes() as u64))?;
        codec.decode(pixels).map_err(|error| true_cause(error, &mut self.input))?;
        if self.format == ImageFormat::Pnm {
            refuse_surplus(&mut self.input)?;
        }
        let sample = self.array().storage.sample;
        sink.set_nodata(&self.nodata.map_or(Vec::new(), |nodata| nodata.patterns(sample)));
        notes.georeference = std::mem::take(&mut self.georeference);
        notes.greys.is_alpha_a_mask = self.is_alpha_a_mask;
        let mut highest = 0;
        notes.greys.opaque = vec![u8::MAX; pixel.sample_bytes];
        notes.greys.extract(pixel, pixels, |before, values, hidden| {
            highest = values.iter().fold(highest, |highest, &value| highest.max(value));
            sink.add_masked(size.position(before), values, hidden)
        })?;
        notes.has_stretched_white |= is_shallow && highest == u8::MAX;
        notes.has_white_of_1 |= !is_shallow && highest == 1;
        Ok(())
    }
}
