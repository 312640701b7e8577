//! The decoder for each kind of picture.

use std::fmt::Display;
use std::io::{BufRead, Cursor, Read, Seek};

use image::codecs::bmp::BmpDecoder;
use image::codecs::pnm::{
    ArbitraryHeader, GraymapHeader, PixmapHeader, PnmDecoder, PnmHeader, PnmSubtype,
};
use image::{ImageDecoder, ImageError, ImageFormat};

use crate::error::bad_volume;
use crate::read::volume::array::{Colours, Pixel, ended_early};
use crate::{Error, Size};

/// Where a BMP has the bits of a pixel, which its decoder does not tell.
const BMP_DEPTH_AT: usize = 28;

pub struct Header {
    pub size: Size,
    /// As it is decoded.
    pub pixel: Pixel,
    /// The maximum of a PGM, if that is lower than its type allows.
    pub ceiling: Option<u32>,
    /// Whether it stores under 8 bits for a pixel.
    pub is_shallow: bool,
    /// The grey for each stored value, where it may be another; or none if that is transparent.
    pub palette: Vec<Option<u8>>,
    /// Whether the picture itself names a grey that is transparent.
    pub has_clear_grey: bool,
}

pub enum Codec<'a, R: BufRead + Seek> {
    Png(Box<png::Reader<&'a mut R>>),
    Other(Box<dyn ImageDecoder + 'a>),
}

impl<'a, R: BufRead + Seek> Codec<'a, R> {
    pub fn open(input: &'a mut R, format: ImageFormat) -> Result<(Self, Header), Error> {
        match format {
            ImageFormat::Png => Self::png(input),
            ImageFormat::Bmp => {
                let is_shallow = matches!(input.fill_buf()?.get(BMP_DEPTH_AT), Some(1..8));
                let decoder = BmpDecoder::new(input).map_err(explain)?;
                let palette = decoder.get_palette().unwrap_or_default().iter();
                let palette = palette.map(|&[red, ..]| Some(red)).collect();
                let header = Header { is_shallow, palette, ..Header::of(&decoder) };
                Ok((Self::Other(Box::new(decoder)), header))
            }
            ImageFormat::Pnm => {
                let (decoder, ceiling) = unscaled(input)?;
                let header = Header { ceiling, ..Header::of(&*decoder) };
                Ok((Self::Other(decoder), header))
            }
            other => Err(bad_volume(format!(
                "a picture in the format {other:?}; expected PNG, BMP or PGM"
            ))),
        }
    }

    /// The `image` crate would unpack the colour profile and keep all text, whatever their size.
    fn png(input: &'a mut R) -> Result<(Self, Header), Error> {
        // A row counts toward this limit, and may be as long as the whole picture.
        let mut decoder = png::Decoder::new_with_limits(input, png::Limits { bytes: usize::MAX });
        decoder.set_ignore_iccp_chunk(true);
        decoder.set_ignore_text_chunk(true);
        decoder.set_transformations(png::Transformations::EXPAND);
        let reader = decoder.read_info().map_err(explain_png)?;
        let info = reader.info();
        if info.animation_control.is_some() {
            return Err(bad_volume("an animated PNG; expected one picture in the file"));
        }
        let (kind, bits) = reader.output_color_type();
        let header = Header {
            size: Size::new(1, info.height as usize, info.width as usize),
            pixel: pixel(kind.samples(), bits as usize / 8),
            ceiling: None,
            is_shallow: (info.bit_depth as u8) < 8,
            palette: png_palette(info),
            has_clear_grey: info.trns.is_some() && info.color_type != png::ColorType::Indexed,
        };
        Ok((Self::Png(Box::new(reader)), header))
    }

    /// Gives the samples in this machine's byte order.
    pub fn decode(self, pixels: &mut [u8]) -> Result<(), Error> {
        match self {
            Self::Other(decoder) => decoder.read_image_boxed(pixels).map_err(explain),
            Self::Png(mut reader) => {
                let frame = reader.next_frame(pixels).map_err(explain_png)?;
                if frame.bit_depth == png::BitDepth::Sixteen {
                    for sample in pixels.as_chunks_mut().0 {
                        *sample = u16::from_be_bytes(*sample).to_ne_bytes();
                    }
                }
                Ok(())
            }
        }
    }
}

impl Header {
    fn of(decoder: &dyn ImageDecoder) -> Self {
        let (columns, rows) = decoder.dimensions();
        let kind = decoder.color_type();
        let samples = usize::from(kind.channel_count());
        Self {
            size: Size::new(1, rows as usize, columns as usize),
            pixel: pixel(samples, usize::from(kind.bytes_per_pixel()) / samples),
            ceiling: None,
            is_shallow: false,
            palette: Vec::new(),
            has_clear_grey: false,
        }
    }
}

fn png_palette(info: &png::Info) -> Vec<Option<u8>> {
    let bits = info.bit_depth as u8;
    if info.color_type == png::ColorType::Indexed {
        let alphas = info.trns.as_deref().unwrap_or_default();
        let colours = info.palette.as_deref().unwrap_or_default().chunks(3).enumerate();
        colours.map(|(nth, colour)| (alphas.get(nth) != Some(&0)).then_some(colour[0])).collect()
    } else if bits < 8 {
        let white = (1 << bits) - 1;
        (0..=white).map(|value| Some(value * (u8::MAX / white))).collect()
    } else {
        Vec::new()
    }
}

fn pixel(samples: usize, sample_bytes: usize) -> Pixel {
    let colours = if samples < 3 { Colours::Grey } else { Colours::Rgb };
    Pixel { sample_bytes, colours, has_alpha: samples.is_multiple_of(2) }
}

/// The decoder would stretch the values to its type's maximum, so it gets a header with that one.
fn unscaled<'a>(input: impl Read + 'a) -> Result<(Box<dyn ImageDecoder + 'a>, Option<u32>), Error> {
    let decoder = PnmDecoder::new(input).map_err(explain)?;
    let ceiling = decoder.header().maximal_sample();
    let full = if ceiling > u8::MAX.into() { u16::MAX } else { u8::MAX.into() }.into();
    let width = decoder.header().width();
    let height = decoder.header().height();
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
    let mut text = Vec::new();
    header.write(&mut text)?;
    let (values, _) = decoder.into_inner();
    let decoder = PnmDecoder::new(Cursor::new(text).chain(values)).map_err(explain)?;
    Ok((Box::new(decoder), (ceiling < full).then_some(ceiling)))
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => ended_early(error),
        error => unreadable(error),
    }
}

fn explain_png(error: png::DecodingError) -> Error {
    match error {
        png::DecodingError::IoError(error) => ended_early(error),
        error => unreadable(error),
    }
}

fn unreadable(error: impl Display) -> Error {
    bad_volume(format!("cannot read this picture: {}", error.to_string().escape_debug()))
}
