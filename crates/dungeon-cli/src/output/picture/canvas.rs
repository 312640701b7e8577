//! Pixels to draw on.

use std::io;

use font8x8::{BASIC_FONTS, UnicodeFonts};

pub type Colour = [u8; 3];

/// Across and down.
pub type Point = [usize; 2];

/// The width and height of a character: twice the font's own.
pub const CHARACTER: usize = 16;

pub struct Canvas {
    width: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn white([width, height]: Point) -> Self {
        Self { width, pixels: vec![[255; 3]; width * height] }
    }

    pub fn set(&mut self, [x, y]: Point, colour: Colour) {
        self.pixels[y * self.width + x] = colour;
    }

    pub fn line(&mut self, from: Point, to: Point, radius: usize, colour: Colour) {
        let length = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])).max(1);
        for nth in 0..=length {
            let point = [0, 1].map(|axis| (from[axis] * (length - nth) + to[axis] * nth) / length);
            self.square(point, radius, colour);
        }
    }

    pub fn square(&mut self, [x, y]: Point, radius: usize, colour: Colour) {
        for y in y - radius..=y + radius {
            self.pixels[y * self.width..][x - radius..=x + radius].fill(colour);
        }
    }

    /// Writes as far as there is room. Returns where the text ends.
    pub fn text(&mut self, [mut left, top]: Point, text: &str, colour: Colour) -> usize {
        for character in text.chars().take(self.width.saturating_sub(left) / CHARACTER) {
            let glyph = BASIC_FONTS.get(character).or(BASIC_FONTS.get('?')).unwrap_or_default();
            for y in 0..CHARACTER {
                for x in (0..CHARACTER).filter(|x| glyph[y / 2] >> (x / 2) & 1 == 1) {
                    self.set([left + x, top + y], colour);
                }
            }
            left += CHARACTER;
        }
        left
    }

    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let height = self.pixels.len() / self.width;
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }
}
