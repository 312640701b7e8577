//! Routes through a field of steps.

use crate::geometry::step::Step;
use crate::tree::Tree;
use crate::{Field, Position};

pub struct StepTree<'a> {
    /// Each distance plus 1, or 0.
    cells: &'a [u32],
    sides: [usize; 3],
    strides: [usize; 3],
}

impl<'a> StepTree<'a> {
    pub fn new(field: &'a Field) -> Self {
        Self { cells: &field.cells, sides: field.size().0, strides: field.size().strides() }
    }
}

impl Tree for StepTree<'_> {
    #[inline(always)]
    fn is_reached(&self, ordinal: usize) -> bool {
        self.cells[ordinal] != 0
    }

    #[inline(always)]
    fn back(&self, cell: Position, ordinal: usize, likely: Step) -> Option<Step> {
        let nearer = self.cells[ordinal] - 1;
        let leads_back = |step: Step| {
            let axis = step.axis();
            let sign = step.sign();
            cell.0[axis].wrapping_add_signed(sign) < self.sides[axis]
                && self.cells[ordinal.wrapping_add_signed(sign * self.strides[axis] as isize)]
                    == nearer
        };
        match nearer {
            0 => Some(Step::NONE),
            _ if likely != Step::NONE && leads_back(likely) => Some(likely),
            // Along the row first, which is nearest in memory.
            _ => Step::ALL.into_iter().rfind(|&step| leads_back(step)),
        }
    }
}
