//! Breadth-first search a cell at a time, in order of distance.
//!
//! This is the fastest way through corridors, where a word holds one useful cell. It also
//! serves what has no single exit to aim at: boxes and distance fields.

mod advance;
mod queue;

use advance::{Layer, advance};
use fearless_simd::dispatch;
use queue::Queue;

use super::route::{Route, distance_label};
use crate::error::OutOfMemory;
use crate::grid::Layout;
use crate::vectors::InstructionSet;
use crate::words::{Words, bit, clear_bit, set_bit};
use crate::{Grid, Position, Region};

/// A cell's index and its distance.
type Stop = Option<(usize, u64)>;

#[derive(Default)]
pub(super) struct Walk {
    /// Open cells not yet reached: one load tests for both rock and a second visit.
    unreached: Words,
    /// The grid that `unreached` was copied from. A short walk is undone from its queue, so
    /// that the next one does not pay for the whole grid.
    grid_id: Option<u64>,
    queue: Queue,
}

impl Walk {
    /// The cell of `to` that is nearest to `from`, and its distance.
    pub fn nearest(
        &mut self,
        instruction_set: InstructionSet,
        grid: &Grid,
        from: Region,
        to: Region,
    ) -> Result<Option<(Position, u64)>, OutOfMemory> {
        let target = Target::new(grid, to);
        let stop = self.run(instruction_set, grid, from, |index, _| target.contains(index))?;
        Ok(stop.map(|(index, distance)| (grid.layout().position(index), distance)))
    }

    /// A shortest route from `to` back to `from`. `labels` is all zero, before and after.
    pub fn route_back(
        &mut self,
        instruction_set: InstructionSet,
        grid: &Grid,
        from: Position,
        to: Region,
        labels: &mut [u64],
    ) -> Result<Option<Route>, OutOfMemory> {
        let target = Target::new(grid, to);
        let stop = self.run(instruction_set, grid, from.into(), |index, distance| {
            labels[index / 64] |= u64::from(distance_label(distance)) << (index % 64);
            target.contains(index)
        });
        // Cells still waiting have no label, and must not mislead the trace.
        let waiting = &self.queue.cells[self.queue.head..self.queue.tail];
        waiting.iter().for_each(|&index| set_bit(&mut self.unreached, index));
        let (layout, open, unreached) = (grid.layout(), grid.words(), &self.unreached[..]);
        let trace = |(index, distance)| {
            dispatch!(instruction_set, _ => Route::trace(layout, layout.position(index), distance, |_, _, _, cell, steps_left| {
                bit(open, cell) & !bit(unreached, cell) & (bit(labels, cell) == distance_label(steps_left))
            }))
        };
        let route = stop.and_then(|stop| stop.map(trace).transpose());
        match self.queue.history() {
            Some(cells) => cells.iter().for_each(|index| labels[index / 64] = 0),
            None => labels.fill(0),
        }
        route
    }

    /// Shows `stop(index, distance)` every cell that can be reached, nearest first, until it
    /// says true.
    #[inline]
    pub fn run(
        &mut self,
        instruction_set: InstructionSet,
        grid: &Grid,
        from: Region,
        mut stop: impl FnMut(usize, u64) -> bool,
    ) -> Result<Stop, OutOfMemory> {
        self.reset(grid)?;
        let layout = *grid.layout();
        let (unreached, queue) = (&mut self.unreached[..layout.words], &mut self.queue);
        for cell in from.positions().filter(|&cell| grid.is_open(cell)) {
            let index = layout.index(cell);
            queue.make_room(usize::MAX)?;
            clear_bit(unreached, index);
            if leads_out(from, cell, grid) {
                queue.cells[queue.tail] = index;
                queue.tail += 1;
            } else {
                // The inside of a large box stays out of the queue, which takes 64 bits a cell.
                queue.has_gaps = true;
                if stop(index, 0) {
                    return Ok(Some((index, 0)));
                }
            }
        }
        let mut layer = Layer { distance: 0, left: queue.tail };
        while queue.head < queue.tail {
            queue.make_room(layout.words / 16)?;
            let stopped = match layout.rows_are_aligned() {
                true => {
                    dispatch!(instruction_set, _ => advance::<true>(layout, unreached, queue, &mut layer, &mut stop))
                }
                false => {
                    dispatch!(instruction_set, _ => advance::<false>(layout, unreached, queue, &mut layer, &mut stop))
                }
            };
            if let Some(index) = stopped {
                return Ok(Some((index, layer.distance)));
            }
        }
        Ok(None)
    }

    fn reset(&mut self, grid: &Grid) -> Result<(), OutOfMemory> {
        let same_grid = self.grid_id.take() == Some(grid.id());
        let unreached =
            self.unreached.at_least(grid.layout().words).inspect_err(|_| self.queue.clear())?;
        match self.queue.history().filter(|_| same_grid) {
            Some(cells) => cells.iter().for_each(|&index| set_bit(unreached, index)),
            None => unreached.copy_from_slice(grid.words()),
        }
        self.grid_id = Some(grid.id());
        self.queue.clear();
        Ok(())
    }
}

/// Whether `cell` has a neighbour in the grid that is outside `region`.
fn leads_out(region: Region, cell: Position, grid: &Grid) -> bool {
    (0..3).any(|axis| {
        let at = cell.0[axis];
        (at == region.first().0[axis] && at > 0)
            || (at == region.last().0[axis] && at + 1 < grid.size().0[axis])
    })
}

/// A region, with the range of indices that rules out most cells without a division.
struct Target {
    layout: Layout,
    region: Region,
    first: usize,
    span: usize,
}

impl Target {
    fn new(grid: &Grid, region: Region) -> Self {
        let layout = *grid.layout();
        let first = layout.index(region.first());
        Self { layout, region, first, span: layout.index(region.last()) - first }
    }

    #[inline(always)]
    fn contains(&self, index: usize) -> bool {
        index.wrapping_sub(self.first) <= self.span && self.contains_exactly(index)
    }

    #[cold]
    fn contains_exactly(&self, index: usize) -> bool {
        self.region.contains(self.layout.position(index))
    }
}
