//! A sample that need not be a box.

use std::sync::Arc;

use crate::error::does_not_fit;
use crate::{Cells, Error, Grid, Position, Region, Size};

/// The part of a grid that lies within an outline, such as a cylinder of rock.
///
/// Cells outside are neither open nor counted. The faces of an axis are the first and the last
/// slices that hold any of the sample.
#[derive(Debug)]
pub struct Cutout {
    /// The least box round the outline.
    pub(super) grid: Arc<Grid>,
    pub(super) cells: u64,
}

impl Cutout {
    /// The open cells of `outline` are the sample; with none, all of `grid` is. An outline of one
    /// level serves every level.
    ///
    /// # Errors
    /// The outline is empty or of another size, or memory is refused.
    pub fn new(grid: Arc<Grid>, outline: Option<&Grid>) -> Result<Self, Error> {
        let Some(outline) = outline else { return Ok(Self { cells: grid.size().cells(), grid }) };
        let size = grid.size();
        let own = outline.size();
        check_outline(own, size)?;
        let axis = outline.layout().run_axis();
        let mut bounds = None::<Region>;
        for (first, inside) in Cells::from(own.region()).open_runs(outline) {
            for nth in [inside.trailing_zeros(), inside.ilog2()] {
                let mut cell = first;
                cell.0[axis] += nth as usize;
                bounds = Some(bounds.map_or(cell.into(), |bounds| bounds.with(cell)));
            }
        }
        let bounds = bounds.ok_or_else(|| does_not_fit("the outline holds no cell"))?;
        let first = bounds.first().0;
        let mut last = bounds.last().0;
        let copies = size.levels() / own.levels();
        last[0] += copies - 1;
        let open_within = |axis: usize, cell: Position, count: usize| {
            let cell = Position([0, 1, 2].map(|axis| first[axis] + cell.0[axis]));
            grid.run_along(axis, cell, count) & run_of_outline(outline, axis, cell, count)
        };
        let size = Size([0, 1, 2].map(|axis| last[axis] + 1 - first[axis]));
        let grid = Grid::from_runs(size, open_within)?;
        Ok(Self { grid: grid.into(), cells: outline.open_cells() * copies as u64 })
    }

    /// The open cells within the outline, in the least box round it.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }
}

impl Grid {
    /// Makes every cell rock that lies outside the open cells of `outline`. An outline of one level
    /// serves every level.
    ///
    /// # Errors
    /// The outline is of another size, or memory is refused.
    pub fn keep_within(&mut self, outline: &Grid) -> Result<(), Error> {
        check_outline(outline.size(), self.size())?;
        let is_outside = |axis: usize, cell: Position, count: usize| {
            self.run_along(axis, cell, count) & !run_of_outline(outline, axis, cell, count)
        };
        let outside = Grid::from_runs(self.size(), is_outside)?;
        self.set_cells(&outside, false)
    }
}

fn check_outline(own: Size, size: Size) -> Result<(), Error> {
    if own == size || own == Size::new(1, size.rows(), size.columns()) {
        return Ok(());
    }
    Err(does_not_fit(format!(
        "the outline is of size {own}, but the sample is of size {size}; expected \
         that, or one level of it"
    )))
}

/// As [`Grid::run_along`], where an outline of one level serves every level.
fn run_of_outline(outline: &Grid, axis: usize, first: Position, count: usize) -> u64 {
    if outline.size().levels() > 1 {
        return outline.run_along(axis, first, count);
    }
    let first = Position::new(0, first.row(), first.column());
    match axis {
        0 if outline.is_open(first) => u64::MAX,
        0 => 0,
        _ => outline.run_along(axis, first, count),
    }
}
