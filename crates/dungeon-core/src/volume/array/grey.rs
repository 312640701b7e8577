//! Grey that is stored as colour, or beside an alpha channel.

use super::{PIECE_BYTES, bad_volume};
use crate::Error;

/// What a pixel holds besides its grey, which comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pixel {
    pub sample_bytes: usize,
    pub colours: Colours,
    pub has_alpha: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "tiff"), allow(dead_code))]
pub enum Colours {
    Grey,
    /// Red, green and blue, which must be equal.
    Rgb,
    /// A brightness and two bytes of tint, which must be neutral.
    LumaChroma,
}

const NEUTRAL_TINT: u8 = 128;

#[derive(Default)]
pub struct Greys {
    buffer: Vec<u8>,
    /// The first alpha value, and whether a later one was another.
    alpha: Option<Vec<u8>>,
    alpha_varies: bool,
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
    /// Hands `take` the greys of `pixels` in pieces, each with the number of pixels before it.
    pub fn extract(
        &mut self,
        pixel: Pixel,
        pixels: &[u8],
        mut take: impl FnMut(usize, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if pixel.samples() == 1 {
            return take(0, pixels);
        }
        let width = pixel.sample_bytes;
        for (nth, piece) in pixels.chunks(PIECE_BYTES * pixel.bytes()).enumerate() {
            self.buffer.clear();
            for samples in piece.chunks_exact(pixel.bytes()) {
                let is_grey = match pixel.colours {
                    Colours::Grey => true,
                    Colours::Rgb => {
                        (0..2 * width).all(|byte| samples[byte] == samples[byte + width])
                    }
                    Colours::LumaChroma => samples[1..3] == [NEUTRAL_TINT; 2],
                };
                if !is_grey {
                    return Err(bad_volume(
                        "it has colour; expected grey, so pick one channel or convert it \
                         (with tifffile, write a stack with photometric='minisblack')",
                    ));
                }
                if pixel.has_alpha {
                    let alpha = &samples[samples.len() - width..];
                    self.alpha_varies |=
                        !self.alpha.get_or_insert_with(|| alpha.to_vec()).iter().eq(alpha);
                }
                self.buffer.extend(samples[..width].iter().copied());
            }
            take(nth * PIECE_BYTES, &self.buffer)?;
        }
        Ok(())
    }

    /// `opaque` is the alpha of a pixel that hides all behind it.
    pub fn warning(&self, opaque: &[u8]) -> Option<String> {
        let is_transparent =
            self.alpha_varies || self.alpha.as_ref().is_some_and(|alpha| alpha != opaque);
        is_transparent
            .then(|| "its transparency (alpha) is ignored; only the grey counts".to_owned())
    }
}
