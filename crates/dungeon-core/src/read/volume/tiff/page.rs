//! What a directory says of its page.

use super::directory::{Tag, TiffFile};
use crate::Error;
use crate::error::bad_volume;
use crate::read::volume::array::{Colours, ONE_CHANNEL, Pixel, SampleType};

/// Values of Photometric.
const WHITE_IS_ZERO: u32 = 0;
pub const BLACK_IS_ZERO: u32 = 1;
const RGB: u32 = 2;
const PALETTE: u32 = 3;
pub const MASK: u32 = 4;
const LUMA_CHROMA: u32 = 6;

/// Values of SampleFormat.
const UNSIGNED: u32 = 1;
const SIGNED: u32 = 2;
pub const FLOAT: u32 = 3;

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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    None,
    Lzw,
    Deflate,
    Zstandard,
    PackBits,
    Group4,
    Jpeg,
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
    pub fn selected(file: &mut TiffFile) -> Result<Self, Error> {
        let [rows, columns] = sides(file)?;
        let bits = of_all_samples(file, Tag::BitsPerSample, 1)?;
        let sample = match (of_all_samples(file, Tag::SampleFormat, UNSIGNED)?, bits) {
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
                // GDAL keeps the number of bits unless it is asked for another type.
                let way_out = file.way_out("-ot Float64 ");
                return Err(bad_volume(format!("values of {bits} bits are not read; {way_out}")));
            }
            _ => {
                return Err(bad_volume(
                    "a page has complex or untyped values; expected integers or floats",
                ));
            }
        };
        // An extra sample of no stated meaning, beside a grey, is a channel of its own.
        let is_alpha = file.number(Tag::ExtraSamples, 0)? != 0;
        let is_jpeg = Codec::selected(file).is_ok_and(|codec| codec == Codec::Jpeg);
        let samples = file.number(Tag::SamplesPerPixel, 1)?;
        let likely = if samples < 3 { BLACK_IS_ZERO } else { RGB };
        let (colours, has_alpha) = match (file.number(Tag::Photometric, likely)?, samples) {
            (WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE | MASK, 1) => (Colours::Grey, false),
            (WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE, 2) if is_alpha && bits >= 8 => {
                (Colours::Grey, true)
            }
            (RGB, 3 | 4) if bits >= 8 => (Colours::Rgb, samples == 4),
            (LUMA_CHROMA, 3) if is_jpeg && bits == 8 => (Colours::LumaChroma, false),
            _ => {
                return Err(bad_volume(format!(
                    "a page has colour or several channels; {ONE_CHANNEL}"
                )));
            }
        };
        if file.number(Tag::FillOrder, 1)? != 1 {
            return Err(file.not_read("reversed bits (FillOrder 2)"));
        }
        if file.number(Tag::ImageDepth, 1)? != 1 {
            return Err(file.not_read("several levels in one page (ImageDepth)"));
        }
        let pixel = Pixel { sample_bytes: sample.bytes(), colours, has_alpha };
        Ok(Self { rows, columns, bits: bits as usize, sample, pixel })
    }

    /// As stored, with all samples.
    pub fn row_bytes(self, pixels: usize) -> usize {
        (pixels * self.pixel.samples() * self.bits).div_ceil(8)
    }

    pub fn bytes(self) -> u64 {
        (self.row_bytes(self.columns) as u64).saturating_mul(self.rows as u64)
    }
}

/// The rows and the columns of the selected page.
pub fn sides(file: &mut TiffFile) -> Result<[usize; 2], Error> {
    match [file.number(Tag::ImageLength, 0)?, file.number(Tag::ImageWidth, 0)?] {
        [0, _] | [_, 0] => Err(bad_volume("a page of the TIFF has no width or no height")),
        sides => Ok(sides.map(|side| side as usize)),
    }
}

fn of_all_samples(file: &mut TiffFile, tag: Tag, default: u32) -> Result<u32, Error> {
    if file.integers(tag)?.windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(file.not_read("samples of unlike types in one pixel"));
    }
    file.number(tag, default)
}

impl Codec {
    fn selected(file: &mut TiffFile) -> Result<Self, Error> {
        let name = match file.number(Tag::Compression, 1)? {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Group4),
            5 => return Ok(Self::Lzw),
            7 => return Ok(Self::Jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            34926 | 50000 => return Ok(Self::Zstandard),
            2 | 3 => "CCITT Group 3".to_owned(),
            6 => "old-style JPEG".to_owned(),
            33003..=33005 | 34712 => "JPEG 2000".to_owned(),
            22610 | 34934 => "JPEG XR".to_owned(),
            34887 => "LERC".to_owned(),
            34925 => "LZMA".to_owned(),
            34927 | 50001 => "WebP".to_owned(),
            34933 => "PNG".to_owned(),
            50002 | 52546 => "JPEG XL".to_owned(),
            number => format!("method {number}"),
        };
        Err(file.not_read(&format!("{name} compression")))
    }
}

impl Chunks {
    pub fn selected(file: &mut TiffFile, page: Page) -> Result<Self, Error> {
        let codec = Codec::selected(file)?;
        let pixel_bits = (page.bits, page.pixel.samples());
        if codec == Codec::Group4 && pixel_bits != (1, 1) || codec == Codec::Jpeg && page.bits != 8
        {
            return Err(bad_volume("a page has a compression that does not suit its values"));
        }
        let (rows, columns, tags) = match file.number(Tag::TileWidth, 0)? {
            0 => {
                let rows = file.number(Tag::RowsPerStrip, u32::MAX)?;
                (rows as usize, page.columns, [Tag::StripOffsets, Tag::StripByteCounts])
            }
            columns => {
                let rows = file.number(Tag::TileLength, 0)?;
                (rows as usize, columns as usize, [Tag::TileOffsets, Tag::TileByteCounts])
            }
        };
        let offsets = file.integers(tags[0])?;
        let lengths = file.integers(tags[1])?;
        let is_planar = file.number(Tag::PlanarConfiguration, 1)? == 2;
        let planes = if is_planar { page.pixel.samples() } else { 1 };
        let count = || page.rows.div_ceil(rows).saturating_mul(page.columns.div_ceil(columns));
        if rows == 0 || [offsets.len(), lengths.len()] != [count().saturating_mul(planes); 2] {
            return Err(bad_volume("the strips or tiles of a page do not add up to its size"));
        }
        let predictor = match file.number(Tag::Predictor, 1)? {
            1 => Predictor::None,
            _ if !takes_a_predictor(file, codec, offsets[0])? => Predictor::None,
            2 if page.bits >= 8 => Predictor::Samples,
            3 if page.sample.is_float() => Predictor::Bytes,
            _ => return Err(bad_volume("a page has a predictor that does not suit its values")),
        };
        Ok(Self { rows, columns, offsets, lengths, codec, predictor, planes })
    }

    /// Whether the values lie in one stretch, as they are.
    pub fn is_plain(&self, page: Page) -> bool {
        let bytes = (page.row_bytes(page.columns) as u64).saturating_mul(self.rows as u64);
        (self.codec, self.columns, self.planes) == (Codec::None, page.columns, 1)
            && self.offsets.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(bytes))
    }

    /// The chunks that lie where chunk `nth` of the first plane does.
    pub fn of_each_plane(&self, nth: usize) -> impl Iterator<Item = usize> {
        (nth..self.offsets.len()).step_by(self.offsets.len() / self.planes)
    }

    /// Whether the file leaves this one out.
    pub fn is_sparse(&self, nth: usize) -> bool {
        (self.offsets[nth], self.lengths[nth]) == (0, 0)
    }
}

/// A program that saves a page with another compression may leave the old Predictor tag in it.
fn takes_a_predictor(file: &mut TiffFile, codec: Codec, values_at: u64) -> Result<bool, Error> {
    Ok(match codec {
        Codec::Lzw | Codec::Deflate | Codec::Zstandard => true,
        // Only tifffile uses one here. Its name may be left over too, but libtiff, which others
        // save with, puts the directory after the values.
        Codec::PackBits => {
            file.selected < values_at && file.bytes(Tag::Software)?.starts_with(b"tifffile")
        }
        Codec::None | Codec::Group4 | Codec::Jpeg => false,
    })
}
