//! Grey that is stored as colour, or beside an alpha channel.

use super::file::PIECE_BYTES;
use crate::Error;
use crate::error::bad_volume;

/// What a pixel holds besides its grey, which comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pixel {
    pub sample_bytes: usize,
    pub colours: Colours,
    pub has_alpha: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    Grey,
    /// Red, green and blue, which must be equal.
    Rgb,
    /// A brightness and two bytes of tint, which must be neutral.
    LumaChroma,
}

pub const ONE_CHANNEL: &str = "expected grey, so pick one channel (of a map, with \
    `gdal_translate -b 1`); with tifffile, write a stack with photometric='minisblack'";

const NEUTRAL_TINT: u8 = 128;

#[derive(Default)]
pub struct Greys {
    /// The alpha of a pixel that hides all behind it.
    pub opaque: Vec<u8>,
    /// Whether an alpha of 0 marks a cell with no value, as on a map.
    pub is_alpha_a_mask: bool,
    /// For each pixel of a piece: its grey, and with such a mask 1 if it has no value.
    buffer: Vec<u8>,
    hidden: Vec<u8>,
    /// The grey and the alpha of the first pixel that has one, and whether a later one had another.
    first: Option<[Vec<u8>; 2]>,
    grey_varies: bool,
    alpha_varies: bool,
    /// How many pixels have an alpha; and how many are black, with an alpha above 0 and with 0.
    pixels: u64,
    blacks: [u64; 2],
}

fn is_zero(sample: &[u8]) -> bool {
    sample.iter().all(|&byte| byte == 0)
}

impl Pixel {
    pub fn samples(self) -> usize {
        (if self.colours == Colours::Grey { 1 } else { 3 }) + usize::from(self.has_alpha)
    }

    pub fn bytes(self) -> usize {
        self.samples() * self.sample_bytes
    }
}

impl Greys {
    /// Hands `take` the greys of `pixels` in pieces, each with the number of pixels before it, and
    /// with flags as for [`RowSink::add_masked`](super::RowSink::add_masked).
    pub fn extract(
        &mut self,
        pixel: Pixel,
        pixels: &[u8],
        mut take: impl FnMut(usize, &[u8], &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // A slice with no alpha shows that the stack is not drawn in it.
        self.grey_varies |= !pixel.has_alpha;
        if pixel.samples() == 1 {
            return take(0, pixels, &[]);
        }
        let width = pixel.sample_bytes;
        for (nth, piece) in pixels.chunks(PIECE_BYTES * pixel.bytes()).enumerate() {
            self.buffer.clear();
            self.hidden.clear();
            for samples in piece.chunks_exact(pixel.bytes()) {
                let is_grey = match pixel.colours {
                    Colours::Grey => true,
                    Colours::Rgb => {
                        (0..2 * width).all(|byte| samples[byte] == samples[byte + width])
                    }
                    Colours::LumaChroma => samples[1..3] == [NEUTRAL_TINT; 2],
                };
                let alpha = &samples[samples.len() - width..];
                let is_hidden = || self.is_alpha_a_mask && pixel.has_alpha && is_zero(alpha);
                if !is_grey && !is_hidden() {
                    return Err(bad_volume(format!("it has colour; {ONE_CHANNEL}")));
                }
                if pixel.has_alpha {
                    self.note(&samples[..width], alpha);
                }
                self.buffer.extend(samples[..width].iter().copied());
            }
            take(nth * PIECE_BYTES, &self.buffer, &self.hidden)?;
        }
        Ok(())
    }

    #[inline]
    fn note(&mut self, grey: &[u8], alpha: &[u8]) {
        if self.is_alpha_a_mask {
            return self.hidden.push(is_zero(alpha).into());
        }
        let first = self.first.get_or_insert_with(|| [grey.into(), alpha.into()]);
        self.grey_varies |= !first[0].iter().eq(grey);
        self.alpha_varies |= !first[1].iter().eq(alpha);
        self.pixels += 1;
        self.blacks[usize::from(is_zero(alpha))] += u64::from(is_zero(grey));
    }

    /// Programs store a clear pixel as black, whatever it is meant to be. That is a doubt where black
    /// is open, if the picture also has real black, or if 0 would be a cost.
    pub fn check_open_black(&self, is_weighted: bool) -> Result<(), Error> {
        /// Fewer than one pixel in this many may be clear and black by chance.
        const BY_CHANCE: u64 = 1000;
        let [real, clear] = self.blacks;
        if clear * BY_CHANCE > self.pixels && (real > 0 || is_weighted) {
            return Err(bad_volume(
                "its transparent cells (alpha 0) are stored as black, which is open here; \
                 save it on a white or black background, or with a nodata value",
            ));
        }
        Ok(())
    }

    /// After the last pixel. Gives a warning if some are transparent.
    pub fn check_alpha(&self) -> Result<Option<String>, Error> {
        if self.alpha_varies && !self.grey_varies {
            return Err(bad_volume(
                "it is drawn only in its transparency (alpha), and its grey is the same \
                 everywhere; save it on a white or black background",
            ));
        }
        let is_transparent = self.alpha_varies
            || self.first.as_ref().is_some_and(|[_, alpha]| *alpha != self.opaque);
        Ok(is_transparent
            .then(|| "its transparency (alpha) is ignored; only the grey counts".to_owned()))
    }
}
