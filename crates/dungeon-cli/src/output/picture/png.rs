//! The route over three projections of the open space, for a grid of any size.

use std::io::{self, Write};

use dungeon_core::{Grid, Position, Route};
use font8x8::{BASIC_FONTS, UnicodeFonts};

/// Pixels for the longest side of the grid, and the least for any side.
const LONGEST: usize = 512;
const SHORTEST: usize = 6;
const MIN_PANEL: usize = 400;
const MARGIN: usize = 24;
const LINE: usize = 28;

/// The axis that each view looks along, and those that run down and across it.
const VIEWS: [[usize; 3]; 3] = [[0, 1, 2], [1, 0, 2], [2, 0, 1]];
const AXES: [&str; 3] = ["level", "row", "column"];

type Colour = [u8; 3];
const INK: Colour = [30, 30, 30];
const ROUTE: Colour = [0, 140, 255];
const START: Colour = [30, 190, 70];
const EXIT: Colour = [235, 40, 40];

/// More memory than the largest picture takes to draw.
pub const MOST_BYTES: usize = 24 << 20;

pub fn draw(grid: &Grid, route: Option<&Route>, title: &str) -> io::Result<Vec<u8>> {
    let scale = Scale::new(grid.size().into());
    let panel_width = |[_, _, across]: [usize; 3]| scale.pixels[across].max(MIN_PANEL) + MARGIN;
    let (top, tallest) = (MARGIN + 2 * LINE, scale.pixels[0].max(scale.pixels[1]));
    let width = MARGIN + VIEWS.into_iter().map(panel_width).sum::<usize>();
    let mut image =
        Image { width, pixels: vec![[255; 3]; width * (top + tallest + LINE + MARGIN + 8)] };
    image.text(MARGIN, MARGIN, title, INK);

    let mut left = MARGIN;
    for (view, shades) in VIEWS.into_iter().zip(project(grid, &scale)) {
        let [_, down, across] = view;
        image.text(
            left,
            top - LINE + 4,
            &format!("{} down, {} across", AXES[down], AXES[across]),
            INK,
        );
        for y in 0..scale.pixels[down] {
            for x in 0..scale.pixels[across] {
                let bin = scale.bin_of_pixel(down, y) * scale.bins[across]
                    + scale.bin_of_pixel(across, x);
                image.pixels[(top + y) * width + left + x] = [shades[bin]; 3];
            }
        }
        let spot = |cell: Position| {
            let cell: [usize; 3] = cell.into();
            (left + scale.centre(across, cell[across]), top + scale.centre(down, cell[down]))
        };
        if let Some(route) = route {
            for (from, to) in route.positions().map(spot).zip(route.positions().skip(1).map(spot)) {
                image.line(from, to, ROUTE);
            }
            image.stroke(spot(route.start()), spot(route.start()), 5, START);
            image.stroke(spot(route.exit()), spot(route.exit()), 5, EXIT);
        }
        left += panel_width(view);
    }
    let mut left = MARGIN;
    for (meaning, colour) in
        [("start", START), ("route", ROUTE), ("exit", EXIT), ("lighter: more open", INK)]
    {
        left = image.text(left, top + tallest + LINE / 2, meaning, colour) + MARGIN;
    }
    let mut file = Vec::new();
    image.encode(&mut file)?;
    Ok(file)
}

/// Along each axis, cells are gathered into bins, and each bin is one pixel or more.
struct Scale {
    sides: [usize; 3],
    bins: [usize; 3],
    pixels: [usize; 3],
}

impl Scale {
    fn new(sides: [usize; 3]) -> Self {
        let longest = sides.into_iter().fold(1, usize::max);
        let pixels = sides.map(|side| (side * LONGEST / longest).max(SHORTEST));
        Self { sides, bins: [0, 1, 2].map(|axis| sides[axis].min(pixels[axis])), pixels }
    }

    fn bin_of_pixel(&self, axis: usize, pixel: usize) -> usize {
        pixel * self.bins[axis] / self.pixels[axis]
    }

    /// The first cell of `bin`.
    fn bin_start(&self, axis: usize, bin: usize) -> usize {
        (bin * self.sides[axis]).div_ceil(self.bins[axis])
    }

    fn centre(&self, axis: usize, cell: usize) -> usize {
        (2 * cell + 1) * self.pixels[axis] / (2 * self.sides[axis])
    }
}

/// For each view, a grey for each pair of bins, by the share of open cells behind it.
fn project(grid: &Grid, scale: &Scale) -> [Vec<u8>; 3] {
    let mut counts =
        VIEWS.map(|[_, down, across]| vec![(0u64, 0u64); scale.bins[down] * scale.bins[across]]);
    let spans = [0, 1, 2].map(|axis| {
        (0..scale.bins[axis])
            .map(|bin| scale.bin_start(axis, bin)..scale.bin_start(axis, bin + 1))
            .collect::<Vec<_>>()
    });
    let binned = |axis: usize| {
        spans[axis].iter().enumerate().flat_map(|(bin, span)| span.clone().map(move |at| (bin, at)))
    };
    for (level_bin, level) in binned(0) {
        for (row_bin, row) in binned(1) {
            for (column_bin, columns) in spans[2].iter().enumerate() {
                let open = columns
                    .clone()
                    .filter(|&column| grid.is_open(Position::new(level, row, column)))
                    .count();
                let bin = [level_bin, row_bin, column_bin];
                for (counts, [_, down, across]) in counts.iter_mut().zip(VIEWS) {
                    let (open_cells, cells) =
                        &mut counts[bin[down] * scale.bins[across] + bin[across]];
                    (*open_cells, *cells) =
                        (*open_cells + open as u64, *cells + columns.len() as u64);
                }
            }
        }
    }
    counts.map(|counts| {
        let shares = || counts.iter().map(|&(open, cells)| open as f64 / cells as f64);
        // A scan's shares lie close together, so they are spread over the whole range of greys.
        let (low, high) = (shares().fold(1.0, f64::min), shares().fold(0.0, f64::max));
        shares()
            .map(|share| {
                (40.0 + 195.0 * if high > low { (share - low) / (high - low) } else { share }) as u8
            })
            .collect()
    })
}

struct Image {
    width: usize,
    pixels: Vec<Colour>,
}

impl Image {
    fn line(&mut self, from: (usize, usize), to: (usize, usize), colour: Colour) {
        let length = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)).max(1);
        for nth in 0..=length {
            let between = |from: usize, to: usize| (from * (length - nth) + to * nth) / length;
            let point = (between(from.0, to.0), between(from.1, to.1));
            self.stroke(point, point, 1, colour);
        }
    }

    /// Fills the rectangle between two points, and `radius` round it.
    fn stroke(&mut self, from: (usize, usize), to: (usize, usize), radius: usize, colour: Colour) {
        let (left, right) = (from.0.min(to.0) - radius, from.0.max(to.0) + radius);
        for y in from.1.min(to.1) - radius..=from.1.max(to.1) + radius {
            self.pixels[y * self.width..][left..=right].fill(colour);
        }
    }

    /// Writes at twice the font's size, as far as there is room. Returns where the text ends.
    fn text(&mut self, mut left: usize, top: usize, text: &str, colour: Colour) -> usize {
        for character in text.chars().take((self.width - left) / 16) {
            let glyph = BASIC_FONTS.get(character).or(BASIC_FONTS.get('?')).unwrap_or_default();
            for (y, bits) in glyph.into_iter().enumerate() {
                for x in (0..8).filter(|x| bits >> x & 1 == 1) {
                    self.stroke(
                        (left + 2 * x, top + 2 * y),
                        (left + 2 * x + 1, top + 2 * y + 1),
                        0,
                        colour,
                    );
                }
            }
            left += 16;
        }
        left
    }

    fn encode(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut encoder =
            png::Encoder::new(output, self.width as u32, (self.pixels.len() / self.width) as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}
