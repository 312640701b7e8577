//! How a grid is cut into tiles that share their outermost cells.
//!
//! ```text
//! cells   0 1 2 3 4 5 6 7 8 9       Every move lies wholly within some tile,
//! tiles   [-----]     [-----]       so a tile needs no border.
//!               [-----]
//! ```

use super::row::COLUMNS;
use crate::geometry::Axes;
use crate::tiles::short_axes_first;
use crate::{Position, Region, Size};

/// The levels and the rows of a tile, and the rows of one on a flat grid.
pub const CUBE_SIDE: usize = 16;
pub const SQUARE_SIDE: usize = 32;

#[derive(Clone, Copy)]
pub struct Lattice {
    /// That of the grid, with the axes of one cell moved to the front.
    pub size: Size,
    /// For each of those axes, the grid's.
    pub axes: Axes,
    /// From one tile to the next, along each axis.
    pub pitches: [usize; 3],
    pub counts: Size,
}

impl Lattice {
    pub fn new(size: Size) -> Self {
        let axes = Axes::new(short_axes_first(size));
        let size = Size(axes.apply(size.0));
        let side = if size.levels() == 1 { SQUARE_SIDE } else { CUBE_SIDE };
        let pitches = [side - 1, side - 1, COLUMNS - 1];
        let counts = Size([0, 1, 2].map(|axis| (size.0[axis] - 1).div_ceil(pitches[axis]).max(1)));
        Self { size, axes, pitches, counts }
    }

    pub fn is_flat(&self) -> bool {
        self.size.levels() == 1
    }

    /// Whether a row fills enough of a tile's, and a band has far more bytes than its lock.
    pub fn has_room(&self) -> bool {
        const LEAST_COLUMNS: usize = COLUMNS / 4;
        const LEAST_BAND_CELLS: usize = 128;
        let [_, rows, columns] = self.size.0;
        columns >= LEAST_COLUMNS && rows.min(self.pitches[1]) * columns >= LEAST_BAND_CELLS
    }

    /// The places of the tiles that hold this cell of the grid.
    pub fn tiles_with(&self, cell: Position) -> Region {
        let cell = self.axes.apply(cell.0);
        let first = [0, 1, 2].map(|axis| cell[axis].saturating_sub(1) / self.pitches[axis]);
        let last =
            [0, 1, 2].map(|axis| (cell[axis] / self.pitches[axis]).min(self.counts.0[axis] - 1));
        Region::new(first.into(), last.into())
    }
}
