//! PNG, BMP and PGM.

use std::io::{BufRead, BufReader, Read, Seek};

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
    /// `None` once it is decoded.
    decoder: Option<Box<dyn ImageDecoder + 'a>>,
    size: Size,
    pixel: Pixel,
}

impl<'a> Picture<'a> {
    pub fn open(input: &'a mut dyn Seekable) -> Result<Self, Error> {
        let mut input = BufReader::new(input);
        let decoder: Box<dyn ImageDecoder> = match image::guess_format(input.fill_buf()?) {
            Ok(ImageFormat::Png) => {
                let decoder = PngDecoder::new(input).map_err(explain)?;
                if decoder.is_apng().map_err(explain)? {
                    return Err(bad_volume("an animated PNG; expected one picture in the file"));
                }
                Box::new(decoder)
            }
            Ok(ImageFormat::Bmp) => Box::new(BmpDecoder::new(input).map_err(explain)?),
            Ok(ImageFormat::Pnm) => Box::new(PnmDecoder::new(input).map_err(explain)?),
            Ok(other) => {
                return Err(bad_volume(format!(
                    "a picture in the format {other:?}; expected PNG, BMP or PGM"
                )));
            }
            Err(_) => return Err(bad_volume("not a picture; expected PNG, BMP or PGM")),
        };
        let ((columns, rows), kind) = (decoder.dimensions(), decoder.color_type());
        let pixel = Pixel {
            sample_bytes: usize::from(kind.bytes_per_pixel() / kind.channel_count()),
            colours: if kind.has_color() { Colours::Rgb } else { Colours::Grey },
            has_alpha: kind.has_alpha(),
        };
        Ok(Self {
            decoder: Some(decoder),
            size: Size::new(1, rows as usize, columns as usize),
            pixel,
        })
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
        let decoder = self.decoder.take().expect("a picture is decoded once");
        let length = decoder.total_bytes() as usize;
        let mut words = Words::zeroed(length.div_ceil(8))?;
        let pixels = &mut bytemuck::cast_slice_mut(&mut words)[..length];
        decoder.read_image_boxed(pixels).map_err(explain)?;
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
