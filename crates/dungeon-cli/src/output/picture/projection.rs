//! A grid seen along one axis, with its cells gathered into pixels.

use dungeon_core::Grid;

use super::canvas::Colour;
use super::shading;

/// Any side gets at least this many pixels.
const SHORTEST: usize = 6;

/// The axes that run down a view and across it.
pub type View = [usize; 2];

/// Along each axis, cells are gathered into bins, and each bin is one pixel or more.
pub struct Scale {
    sides: [usize; 3],
    bins: [usize; 3],
    pub pixels: [usize; 3],
}

impl Scale {
    /// The side that is longest, with its spacing, gets `longest` pixels. Only `views` count.
    pub fn new(sides: [usize; 3], spacing: [f64; 3], views: &[View], longest: usize) -> Self {
        let shown = || views.iter().flatten();
        let unit = shown().map(|&axis| spacing[axis]).fold(0.0, f64::max);
        let extents = [0, 1, 2].map(|axis| sides[axis] as f64 * (spacing[axis] / unit));
        let most = shown().map(|&axis| extents[axis]).fold(0.0, f64::max);
        let pixels = extents
            .map(|extent| ((extent / most * longest as f64) as usize).clamp(SHORTEST, longest));
        Self { sides, bins: [0, 1, 2].map(|axis| sides[axis].min(pixels[axis])), pixels }
    }

    /// The bin of a view that a pixel shows.
    pub fn bin_at(&self, view: View, pixel: [usize; 2]) -> usize {
        let bin = |nth: usize| pixel[nth] * self.bins[view[nth]] / self.pixels[view[nth]];
        bin(0) * self.bins[view[1]] + bin(1)
    }

    pub fn centre(&self, axis: usize, cell: usize) -> usize {
        (2 * cell + 1) * self.pixels[axis] / (2 * self.sides[axis])
    }

    /// Each cell along an axis, with its bin.
    fn binned(&self, axis: usize) -> impl Iterator<Item = (usize, usize)> {
        let first = move |bin: usize| (bin * self.sides[axis]).div_ceil(self.bins[axis]);
        (0..self.bins[axis])
            .flat_map(move |bin| (first(bin)..first(bin + 1)).map(move |at| (at, bin)))
    }
}

/// The cells behind one bin of a view.
#[derive(Clone, Copy, Default)]
struct Behind {
    cells: u64,
    open: u64,
    /// Of the open ones.
    costs: f64,
}

/// For each view, a colour for each bin, by the mean cost or the share of open cells behind it.
pub fn project(grid: &Grid, scale: &Scale, views: &[View]) -> Vec<Vec<Colour>> {
    let empty =
        |&[down, across]: &View| vec![Behind::default(); scale.bins[down] * scale.bins[across]];
    let mut sums: Vec<Vec<Behind>> = views.iter().map(empty).collect();
    for (level, level_bin) in scale.binned(0) {
        for (row, row_bin) in scale.binned(1) {
            for (column, column_bin) in scale.binned(2) {
                let cost = grid.cost([level, row, column].into());
                let bin = [level_bin, row_bin, column_bin];
                for (sums, &[down, across]) in sums.iter_mut().zip(views) {
                    let behind = &mut sums[bin[down] * scale.bins[across] + bin[across]];
                    behind.cells += 1;
                    behind.open += u64::from(cost.is_some());
                    behind.costs += f64::from(cost.unwrap_or(0.0));
                }
            }
        }
    }
    let mean =
        |behind: &Behind| (behind.open > 0).then(|| (behind.costs / behind.open as f64) as f32);
    let colours = |sums: &Vec<Behind>| {
        if grid.is_weighted() { shading::of_costs(sums.iter().map(mean)) } else { greys(sums) }
    };
    sums.iter().map(colours).collect()
}

fn greys(sums: &[Behind]) -> Vec<Colour> {
    let shares = || sums.iter().map(|behind| behind.open as f64 / behind.cells as f64);
    // A scan's shares lie close together, so they are spread over the whole range of greys.
    let low = shares().fold(1.0, f64::min);
    let high = shares().fold(0.0, f64::max);
    let spread = |share: f64| if high > low { (share - low) / (high - low) } else { share };
    shares().map(|share| [(40.0 + 195.0 * spread(share)) as u8; 3]).collect()
}
