//! PNG, BMP and PGM.

use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use image::codecs::bmp::BmpDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::pnm::{
    ArbitraryHeader, GraymapHeader, PixmapHeader, PnmDecoder, PnmHeader, PnmSubtype,
};
use image::{ImageDecoder, ImageError, ImageFormat};

use super::array::{
    Array, Colours, Decoder, Notes, Pixel, RowSink, SampleType, Seekable, Storage, ended_early,
};
use crate::bits::words::WordsAs;
use crate::error::bad_volume;
use crate::{Error, Position, Size, Volume, VolumeReader};

/// A picture is decoded whole, and a few bytes can claim any size. So past 16384² cells, its file
/// must be long enough to hold them.
const MOST_CELLS_OF_ANY_FILE: u64 = 1 << 28;
const MOST_CELLS_A_BYTE: u64 = 1000;

/// Where the header has the bits of a sample or a pixel, which the decoders do not tell.
const PNG_DEPTH_AT: usize = 24;
const BMP_DEPTH_AT: usize = 28;

impl VolumeReader {
    /// Reads a PNG, BMP or PGM. In a PGM a value is the stored one. In the others it is the grey as
    /// it is seen, also through a palette: from 0 to 255, or to 65535 in a picture of 16 bits.
    /// Transparency is ignored, with a [warning](Volume::warnings), or is an error where it may matter.
    ///
    /// A picture may have 2²⁸ cells, or 1,000 for each byte of its file if that is more.
    pub fn read_picture(&self, mut input: impl Read + Seek) -> Result<Volume, Error> {
        self.read_array(&mut Picture::open(&mut input)?)
    }
}

pub(super) struct Picture<'a> {
    input: BufReader<&'a mut dyn Seekable>,
    /// Where the picture begins.
    start: u64,
    format: ImageFormat,
    size: Size,
    pixel: Pixel,
    ceiling: Option<u32>,
    /// Whether it stores under 8 bits for a pixel.
    is_shallow: bool,
}

impl<'a> Picture<'a> {
    pub fn open(input: &'a mut dyn Seekable) -> Result<Self, Error> {
        let mut input = BufReader::new(input);
        let start = input.stream_position()?;
        let format = match input.fill_buf()? {
            [] => return Err(bad_volume("the file is empty")),
            first => image::guess_format(first)
                .map_err(|_| bad_volume("not a picture; expected PNG, BMP or PGM"))?,
        };
        let depth_at = if format == ImageFormat::Png { PNG_DEPTH_AT } else { BMP_DEPTH_AT };
        let is_shallow =
            format != ImageFormat::Pnm && matches!(input.buffer().get(depth_at), Some(1..8));
        let (header, ceiling) = decoder(&mut input, format)?;
        let ((columns, rows), kind) = (header.dimensions(), header.color_type());
        drop(header);
        let pixel = Pixel {
            sample_bytes: usize::from(kind.bytes_per_pixel() / kind.channel_count()),
            colours: if kind.has_color() { Colours::Rgb } else { Colours::Grey },
            has_alpha: kind.has_alpha(),
        };
        let size = Size::new(1, rows as usize, columns as usize);
        Ok(Self { input, start, format, size, pixel, ceiling, is_shallow })
    }

    fn check_length(&mut self) -> Result<(), Error> {
        let cells = self.size.cells();
        if cells <= MOST_CELLS_OF_ANY_FILE {
            return Ok(());
        }
        self.input.seek(SeekFrom::Start(self.start + cells / MOST_CELLS_A_BYTE))?;
        if self.input.fill_buf()?.is_empty() {
            let [_, rows, columns] = self.size.0;
            return Err(bad_volume(format!(
                "a picture of {rows}x{columns} is too large; the limit is {MOST_CELLS_OF_ANY_FILE} cells, or {MOST_CELLS_A_BYTE} for each byte of the file, so save it as TIFF or .npy"
            )));
        }
        Ok(())
    }
}

/// Also gives the maximum of a PGM, if that is lower than its type allows.
fn decoder<'a>(
    input: &'a mut BufReader<&mut dyn Seekable>,
    format: ImageFormat,
) -> Result<(Box<dyn ImageDecoder + 'a>, Option<u32>), Error> {
    let decoder: Box<dyn ImageDecoder> = match format {
        ImageFormat::Png => {
            let decoder = PngDecoder::new(input).map_err(explain)?;
            if decoder.is_apng().map_err(explain)? {
                return Err(bad_volume("an animated PNG; expected one picture in the file"));
            }
            Box::new(decoder)
        }
        ImageFormat::Bmp => Box::new(BmpDecoder::new(input).map_err(explain)?),
        ImageFormat::Pnm => return unscaled(input),
        other => {
            return Err(bad_volume(format!(
                "a picture in the format {other:?}; expected PNG, BMP or PGM"
            )));
        }
    };
    Ok((decoder, None))
}

/// The decoder would stretch the values to its type's maximum, so it gets a header with that one.
fn unscaled<'a>(input: impl Read + 'a) -> Result<(Box<dyn ImageDecoder + 'a>, Option<u32>), Error> {
    // Both decoders have one type of input, so that only one is compiled.
    let open =
        |header: Vec<u8>, rest| PnmDecoder::new(Cursor::new(header).chain(rest)).map_err(explain);
    let decoder = open(Vec::new(), input)?;
    let ceiling = decoder.header().maximal_sample();
    let full = if ceiling > u8::MAX.into() { u16::MAX } else { u8::MAX.into() }.into();
    let (width, height) = (decoder.header().width(), decoder.header().height());
    let header: PnmHeader = match (decoder.subtype(), decoder.header().as_arbitrary()) {
        (PnmSubtype::Graymap(encoding), _) => {
            GraymapHeader { encoding, height, width, maxwhite: full }.into()
        }
        (PnmSubtype::Pixmap(encoding), _) => {
            PixmapHeader { encoding, height, width, maxval: full }.into()
        }
        (_, Some(header)) if ceiling > 1 => {
            ArbitraryHeader { maxval: full, ..header.clone() }.into()
        }
        // Black and white.
        _ => return Ok((Box::new(decoder), None)),
    };
    let (mut text, values) = (Vec::new(), decoder.into_inner().0.into_inner().1);
    header.write(&mut text)?;
    Ok((Box::new(open(text, values)?), (ceiling < full).then_some(ceiling)))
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
        let sample = if self.pixel.sample_bytes == 1 { SampleType::U8 } else { SampleType::U16 };
        Array {
            ceiling: self.ceiling,
            is_flat: true,
            ..Array::new(self.size, Storage::native(sample))
        }
    }

    fn decode(&mut self, sink: &mut dyn RowSink, notes: &mut Notes) -> Result<(), Error> {
        self.check_length()?;
        self.input.seek(SeekFrom::Start(self.start))?;
        let (decoder, _) = decoder(&mut self.input, self.format)?;
        let pixels = &mut WordsAs::<u8>::zeroed(decoder.total_bytes())?;
        decoder.read_image_boxed(pixels).map_err(explain)?;
        if self.format == ImageFormat::Pnm {
            refuse_surplus(&mut self.input)?;
        }
        let mut highest = 0;
        notes.greys.opaque = vec![u8::MAX; self.pixel.sample_bytes];
        notes.greys.extract(self.pixel, pixels, |before, values, _| {
            highest = values.iter().fold(highest, |highest, &value| highest.max(value));
            sink.add(self.size.advanced(Position([0; 3]), before), values)
        })?;
        notes.has_stretched_white |= self.is_shallow && highest == u8::MAX;
        notes.has_white_of_1 |= !self.is_shallow && highest == 1;
        Ok(())
    }
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => ended_early(error),
        error => {
            bad_volume(format!("cannot read this picture: {}", error.to_string().escape_debug()))
        }
    }
}
