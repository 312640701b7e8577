//! Changing many cells at once, a word at a time.

use super::costs::Costs;
use super::{Cells, Grid};
use crate::bits::words::{clear_bits, ones, set_bits};
use crate::error::does_not_fit;
use crate::{End, Error};

impl Grid {
    /// Makes a box, a list or a mask of cells open or rock. On a grid with costs, a cell that was
    /// rock then costs 1.
    ///
    /// # Errors
    /// Some of the cells are outside the grid, or memory is refused. Then nothing is changed.
    pub fn set_cells<'a>(&mut self, cells: impl Into<Cells<'a>>, open: bool) -> Result<(), Error> {
        let rock = Costs::encode(f32::INFINITY);
        let change = |old: u32| match open {
            false => rock,
            true if old == rock => Costs::encode(1.0),
            true => old,
        };
        self.edit(&cells.into(), open, change)
    }

    /// Gives those cells a cost, which opens them. NaN and infinity make them rock.
    ///
    /// # Errors
    /// The grid has no costs, `cost` is negative or too large for an `f32`, some of the cells
    /// are outside the grid, or memory is refused. Then nothing is changed.
    pub fn set_cost<'a>(&mut self, cells: impl Into<Cells<'a>>, cost: f64) -> Result<(), Error> {
        if !self.is_weighted() {
            return Err(does_not_fit("this grid has no costs"));
        }
        let stored = Costs::checked(cost)?;
        self.edit(&cells.into(), cost.is_finite(), |_| stored)
    }

    fn edit(
        &mut self,
        cells: &Cells,
        open: bool,
        new_cost: impl Fn(u32) -> u32,
    ) -> Result<(), Error> {
        let layout = self.layout;
        cells.check_inside(layout.size, End::Start)?;
        let stride = layout.size.strides()[layout.run_axis()];
        self.words_mut();
        // What can fail comes before any change.
        let costs = self.costs.as_mut().map(|costs| costs.whole_mut(layout.size)).transpose()?;
        let words = &mut *self.words;
        cells.runs(layout).for_each(|(first, bits)| match open {
            true => set_bits(words, layout.index(first), bits),
            false => clear_bits(words, layout.index(first), bits),
        });
        let Some(costs) = costs else { return Ok(()) };
        cells.runs(layout).for_each(|(first, bits)| {
            let first = layout.size.ordinal(first);
            match (bits, stride) {
                (u64::MAX, 1) => costs.change(first..first + 64, &new_cost),
                _ => ones(bits)
                    .map(|nth| first + nth * stride)
                    .for_each(|cell| costs.change(cell..cell + 1, &new_cost)),
            }
        });
        Ok(())
    }
}
