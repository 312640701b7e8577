//! How a grid is cut into tiles.

use std::ops::Range;

use crate::costs::tariff::Tariff;
use crate::geometry::Axes;
use crate::tiles::{Parts, short_axes_first};
use crate::{Grid, Position, Region, Size};

/// The side of a tile: of a cube, and of a square on a flat grid. With its borders and a turned copy
/// it stays in the second-level cache.
pub const CUBE_SIDE: usize = 16;
pub const SQUARE_SIDE: usize = 32;

/// Bit `2 * axis` is for the border below a tile on that axis, and the next bit for that above.
pub type Faces = Parts;

/// Also cells inside the tile may have changed.
pub const ALL: Faces = 0x7f;

#[derive(Clone, Copy)]
pub struct Tiling {
    /// That of the grid, with the axes of one cell moved to the front. No ordinal changes by that.
    pub size: Size,
    /// For each of those axes, the grid's.
    pub axes: Axes,
    pub sides: [usize; 3],
    pub counts: Size,
    /// As [`Tariff::halves`], on these axes, with `None` for 0.
    pub halves: [Option<f64>; 8],
    pub avoids_corners: bool,
}

impl Tiling {
    pub fn new(tariff: &Tariff) -> Self {
        // Rows that have sizes of their own stay rows.
        let axes = if tariff.rows.is_some() { [0, 1, 2] } else { short_axes_first(tariff.size()) };
        let size = Size(axes.map(|axis| tariff.size().0[axis]));
        let sides = match size.levels() {
            1 => [1, SQUARE_SIDE, SQUARE_SIDE],
            levels => [levels.min(CUBE_SIDE), CUBE_SIDE, CUBE_SIDE],
        };
        let counts = Size([0, 1, 2].map(|axis| size.0[axis].div_ceil(sides[axis])));
        let axes = Axes::new(axes);
        let halves = axes.apply_to_sets(tariff.halves).map(|half| (half > 0.0).then_some(half));
        Self { size, axes, sides, counts, halves, avoids_corners: tariff.avoids_corners }
    }

    pub fn neighbour(&self, number: usize, change: [isize; 3]) -> usize {
        let strides = self.counts.strides();
        number.wrapping_add_signed((0..3).map(|axis| change[axis] * strides[axis] as isize).sum())
    }

    pub fn is_flat(&self) -> bool {
        self.size.levels() == 1
    }

    pub fn first_cell(&self, tile: usize) -> Position {
        let place = self.counts.position(tile);
        Position([0, 1, 2].map(|axis| place.0[axis] * self.sides[axis]))
    }

    /// A bit for each of `count` cells of a row, from `first` on.
    #[inline(always)]
    pub fn open_cells(&self, grid: &Grid, first: Position, count: usize) -> u64 {
        let axis = self.axes.apply([0, 1, 2])[2];
        grid.run_along(axis, self.axes.undo(first.0).into(), count)
    }

    /// The tile that begins at `first`, and its borders.
    pub fn box_with_borders(&self, first: Position) -> Region {
        let ranges = [0, 1, 2].map(|axis| self.with_borders(first, axis));
        let corner = ranges.clone().map(|range| range.start);
        Region::new(corner.into(), ranges.map(|range| range.end - 1).into())
    }

    /// Along one axis, the cells of the tile that begins at `first` and of its borders.
    #[inline(always)]
    pub fn with_borders(&self, first: Position, axis: usize) -> Range<usize> {
        first.0[axis].saturating_sub(1)..self.size.0[axis].min(first.0[axis] + self.sides[axis] + 1)
    }
}
