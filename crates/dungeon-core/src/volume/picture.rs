//! PNG, BMP and PGM.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use image::codecs::bmp::BmpDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::pnm::PnmDecoder;
use image::{ImageDecoder, ImageError, ImageFormat};

use super::array::{
    Array, Colours, Decoder, Greys, Pixel, RowSink, SampleType, Seekable, Storage, bad_volume,
    ended_early,
};
use crate::geometry::Axes;
use crate::words::Words;
use crate::{Error, Position, Size, Volume, VolumeReader};

impl VolumeReader {
    /// Reads a PNG, BMP or PGM. A value is the grey as it is seen, also through a palette: from 0
    /// to 255, or to 65535 in a picture of 16 bits. Transparency is ignored, with a
    /// [warning](Volume::warnings).
    ///
    /// # Errors
    /// No [open values](Self::open_values) were named, and the error lists those found; the file
    /// is damaged, in colour, of another kind or over the limit; it cannot be read; or memory is
    /// refused.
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
        let ((columns, rows), kind) =
            decoder(&mut input, format).map(|header| (header.dimensions(), header.color_type()))?;
        let pixel = Pixel {
            sample_bytes: usize::from(kind.bytes_per_pixel() / kind.channel_count()),
            colours: if kind.has_color() { Colours::Rgb } else { Colours::Grey },
            has_alpha: kind.has_alpha(),
        };
        Ok(Self {
            input,
            start,
            format,
            size: Size::new(1, rows as usize, columns as usize),
            pixel,
        })
    }
}

fn decoder<'a>(
    input: &'a mut BufReader<&mut dyn Seekable>,
    format: ImageFormat,
) -> Result<Box<dyn ImageDecoder + 'a>, Error> {
    Ok(match format {
        ImageFormat::Png => {
            let decoder = PngDecoder::new(input).map_err(explain)?;
            if decoder.is_apng().map_err(explain)? {
                return Err(bad_volume("an animated PNG; expected one picture in the file"));
            }
            Box::new(decoder)
        }
        ImageFormat::Bmp => Box::new(BmpDecoder::new(input).map_err(explain)?),
        ImageFormat::Pnm => Box::new(PnmDecoder::new(input).map_err(explain)?),
        other => {
            return Err(bad_volume(format!(
                "a picture in the format {other:?}; expected PNG, BMP or PGM"
            )));
        }
    })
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
        Array { size: self.size, axes: Axes::READING_ORDER, storage: Storage::native(sample) }
    }

    fn is_flat(&self) -> bool {
        true
    }

    fn decode(&mut self, sink: &mut dyn RowSink, warnings: &mut Vec<String>) -> Result<(), Error> {
        self.input.seek(SeekFrom::Start(self.start))?;
        let decoder = decoder(&mut self.input, self.format)?;
        let length = decoder.total_bytes() as usize;
        let mut words = Words::zeroed(length.div_ceil(8))?;
        let pixels = &mut bytemuck::cast_slice_mut(&mut words)[..length];
        decoder.read_image_boxed(pixels).map_err(explain)?;
        if self.format == ImageFormat::Pnm {
            refuse_surplus(&mut self.input)?;
        }
        let mut greys = Greys::default();
        greys.extract(self.pixel, pixels, |before, values| {
            sink.add(self.size.advanced(Position([0; 3]), before), values)
        })?;
        warnings.extend(greys.warning(&[u8::MAX; 2][..self.pixel.sample_bytes]));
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
