//! Routes through a field in units.

use super::UnitField;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::tree::Tree;
use crate::{Corners, Grid, Moves, Position};

pub struct UnitTree<'a> {
    grid: &'a Grid,
    moves: Moves,
    cells: &'a [u32],
    /// Those that there are. The ones along a row come first, since they are nearest in memory.
    steps: Vec<Step>,
    /// By step: what it adds to an ordinal, wrapping; and its length.
    ways: [(usize, u32); STEP_SLOTS],
}

impl<'a> UnitTree<'a> {
    pub fn new(grid: &'a Grid, field: &'a UnitField) -> Self {
        let units = &field.units;
        let way = |step: Step| (grid.size().offset(step), units.by_axes[step.axes()]);
        let ways = std::array::from_fn(|nth| way(Step::nth(nth)));
        let mut steps = Vec::from_iter(units.setting.steps());
        steps.sort_by_key(|step| (step.axes().count_ones(), step.axes().reverse_bits()));
        Self { grid, moves: units.setting.moves, cells: &field.field.cells, steps, ways }
    }

    #[inline(always)]
    fn leads_back(&self, cell: Position, ordinal: usize, step: Step) -> bool {
        let (offset, length) = self.ways[step.ordinal() % STEP_SLOTS];
        let own = self.cells[ordinal];
        own > length
            && self.cells.get(ordinal.wrapping_add(offset)) == Some(&(own - length))
            && self.grid.size().contains(cell.moved(step))
            && (self.moves.corners() == Corners::Cut || self.is_clear(cell, step))
    }

    fn is_clear(&self, cell: Position, step: Step) -> bool {
        self.moves.cells_under(step.change()).all(|change| {
            self.grid.is_open(Position(
                [0, 1, 2].map(|axis| cell.0[axis].wrapping_add_signed(change[axis])),
            ))
        })
    }
}

impl Tree for UnitTree<'_> {
    #[inline(always)]
    fn is_reached(&self, ordinal: usize) -> bool {
        self.cells[ordinal] != 0
    }

    #[inline(always)]
    fn back(&self, cell: Position, ordinal: usize, likely: Step) -> Option<Step> {
        if self.cells[ordinal] == 1 {
            return Some(Step::NONE);
        }
        if likely != Step::NONE && self.leads_back(cell, ordinal, likely) {
            return Some(likely);
        }
        self.steps.iter().copied().find(|&step| self.leads_back(cell, ordinal, step))
    }
}
