//! What a directory says of its page.

use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::codecs::Codec;
use super::{File, explain, not_read, tag};
use crate::Error;
use crate::volume::array::{Colours, Pixel, SampleType, bad_volume};

/// SGI's tag for several levels in one page.
const IMAGE_DEPTH: Tag = Tag::Unknown(32997);

/// Values of PhotometricInterpretation.
const WHITE_IS_ZERO: u32 = 0;
const BLACK_IS_ZERO: u32 = 1;
const RGB: u32 = 2;
const PALETTE: u32 = 3;
const LUMA_CHROMA: u32 = 6;

/// Values of SampleFormat.
const UNSIGNED: u32 = 1;
const SIGNED: u32 = 2;
const FLOAT: u32 = 3;

/// What all pages of a stack must share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Page {
    pub rows: usize,
    pub columns: usize,
    /// As stored. Fewer than 8 become a byte.
    pub bits: usize,
    pub sample: SampleType,
    pub pixel: Pixel,
}

/// The strips or tiles of one page.
pub struct Chunks {
    pub rows: usize,
    pub columns: usize,
    pub offsets: Vec<u64>,
    pub lengths: Vec<u64>,
    pub codec: Codec,
    pub predictor: Predictor,
    /// Each sample of a pixel has its own chunks, or else this is 1.
    pub planes: usize,
    pub is_white_zero: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Predictor {
    None,
    /// Each sample is the difference from the one in the pixel before.
    Samples,
    /// The bytes of a row are sorted by their weight, and then each is such a difference.
    Bytes,
}

impl Page {
    pub fn current(file: &mut File) -> Result<Self, Error> {
        let (columns, rows) = file.dimensions().map_err(explain)?;
        let bits = tag(file, Tag::BitsPerSample, 1)?;
        let sample = match (tag(file, Tag::SampleFormat, UNSIGNED)?, bits) {
            (UNSIGNED, 1 | 2 | 4 | 8) => SampleType::U8,
            (UNSIGNED, 16) => SampleType::U16,
            (UNSIGNED, 32) => SampleType::U32,
            (UNSIGNED, 64) => SampleType::U64,
            (SIGNED, 8) => SampleType::I8,
            (SIGNED, 16) => SampleType::I16,
            (SIGNED, 32) => SampleType::I32,
            (SIGNED, 64) => SampleType::I64,
            (FLOAT, 16) => SampleType::F16,
            (FLOAT, 32) => SampleType::F32,
            (FLOAT, 64) => SampleType::F64,
            (UNSIGNED | SIGNED | FLOAT, _) => {
                return Err(not_read(&format!("values of {bits} bits")));
            }
            _ => {
                return Err(bad_volume(
                    "a page has complex or untyped values; expected integers or floats",
                ));
            }
        };
        // An extra sample of no stated meaning, beside a grey, is a channel of its own.
        let is_alpha = tag(file, Tag::ExtraSamples, 0)? != 0;
        let is_jpeg = Codec::current(file).is_ok_and(|codec| codec == Codec::Jpeg);
        let kind = (
            tag(file, Tag::PhotometricInterpretation, BLACK_IS_ZERO)?,
            tag(file, Tag::SamplesPerPixel, 1)?,
        );
        let (colours, has_alpha) = match kind {
            (WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE, 1) => (Colours::Grey, false),
            (WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE, 2) if is_alpha && bits >= 8 => {
                (Colours::Grey, true)
            }
            (RGB, samples @ (3 | 4)) if bits >= 8 => (Colours::Rgb, samples == 4),
            (LUMA_CHROMA, 3) if is_jpeg && bits == 8 => (Colours::LumaChroma, false),
            _ => {
                return Err(bad_volume(
                    "a page has colour or several channels; expected grey, so pick one channel",
                ));
            }
        };
        if tag(file, Tag::FillOrder, 1)? != 1 {
            return Err(not_read("reversed bits (FillOrder 2)"));
        }
        if tag(file, IMAGE_DEPTH, 1)? != 1 {
            return Err(not_read("several levels in one page (ImageDepth)"));
        }
        let pixel = Pixel { sample_bytes: sample.bytes(), colours, has_alpha };
        Ok(Self {
            rows: rows as usize,
            columns: columns as usize,
            bits: bits as usize,
            sample,
            pixel,
        })
    }

    /// As stored, with all samples.
    pub fn row_bytes(self, pixels: usize) -> usize {
        (pixels * self.pixel.samples() * self.bits).div_ceil(8)
    }

    pub fn bytes(self) -> u64 {
        (self.row_bytes(self.columns) as u64).saturating_mul(self.rows as u64)
    }
}

impl Chunks {
    pub fn current(file: &mut File, page: Page) -> Result<Self, Error> {
        let (columns, rows) = file.chunk_dimensions();
        let tags = match file.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        // The crate has checked that there is one of each for every chunk.
        let [offsets, lengths] = tags.map(|tag| file.get_tag_u64_vec(tag).map_err(explain));
        let predictor = match tag(file, Tag::Predictor, 1)? {
            1 => Predictor::None,
            2 if page.bits >= 8 => Predictor::Samples,
            3 if page.sample.is_float() => Predictor::Bytes,
            _ => return Err(bad_volume("a page has a predictor that does not suit its values")),
        };
        let is_planar = tag(file, Tag::PlanarConfiguration, 1)? == 2;
        Ok(Self {
            rows: rows as usize,
            columns: columns as usize,
            offsets: offsets?,
            lengths: lengths?,
            codec: Codec::current(file)?,
            predictor,
            planes: if is_planar { page.pixel.samples() } else { 1 },
            is_white_zero: tag(file, Tag::PhotometricInterpretation, BLACK_IS_ZERO)?
                == WHITE_IS_ZERO,
        })
    }

    /// Whether the values lie in one stretch, as they are.
    pub fn is_plain(&self, page: Page) -> bool {
        let bytes = (page.row_bytes(page.columns) as u64).saturating_mul(self.rows as u64);
        (self.codec, self.columns, self.planes) == (Codec::None, page.columns, 1)
            && self.offsets.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(bytes))
    }
}
