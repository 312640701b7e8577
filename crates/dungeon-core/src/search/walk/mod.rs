//! Breadth-first search a cell at a time, in order of distance.
//!
//! This is the fastest way through corridors, where a word holds one useful cell. It also
//! serves what has no single exit to aim at: boxes and distance fields.

mod queue;

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};
use queue::{Queue, TURN};

use super::route::{Route, distance_label};
use crate::error::OutOfMemory;
use crate::grid::Layout;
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
        level: Level,
        grid: &Grid,
        from: Region,
        to: Region,
    ) -> Result<Option<(Position, u64)>, OutOfMemory> {
        let target = Target::new(grid, to);
        let stop = self.run(level, grid, from, |index, _| target.contains(index))?;
        Ok(stop.map(|(index, distance)| (grid.layout().position(index), distance)))
    }

    /// A shortest route from `to` back to `from`. `labels` is all zero, before and after.
    pub fn route_back(
        &mut self,
        level: Level,
        grid: &Grid,
        from: Position,
        to: Region,
        labels: &mut [u64],
    ) -> Result<Option<Route>, OutOfMemory> {
        let target = Target::new(grid, to);
        let stop = self.run(level, grid, from.into(), |index, distance| {
            labels[index / 64] |= u64::from(distance_label(distance)) << (index % 64);
            target.contains(index)
        });
        // Cells still waiting have no label, and must not mislead the trace.
        let waiting = &self.queue.cells[self.queue.head..self.queue.tail];
        waiting.iter().for_each(|&index| set_bit(&mut self.unreached, index));
        let (layout, open, unreached) = (grid.layout(), grid.words(), &self.unreached[..]);
        let trace = |(index, distance)| {
            dispatch!(level, _ => Route::trace(layout, layout.position(index), distance, |_, _, _, cell, steps_left| {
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
        level: Level,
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
            let stopped =
                dispatch!(level, _ => advance(layout, unreached, queue, &mut layer, &mut stop));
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

/// The distance of the cells being taken from the queue, and how many of them are left.
struct Layer {
    distance: u64,
    left: usize,
}

/// Walks until the queue is empty or full, or `stop` says true of the cell returned.
#[inline(always)]
fn advance(
    layout: Layout,
    unreached: &mut [u64],
    queue: &mut Queue,
    layer: &mut Layer,
    stop: &mut impl FnMut(usize, u64) -> bool,
) -> Option<usize> {
    let mut offsets = [0; 8];
    offsets[..6].copy_from_slice(&layout.offsets());
    let first_offset = |ways: u64| offsets[ways.trailing_zeros() as usize % 8];
    let (cells, mut head, mut tail) = (&mut queue.cells[..queue.limit], queue.head, queue.tail);
    let (mut distance, mut layer_end) = (layer.distance, head + layer.left);
    let stopped = 'walk: loop {
        if head == tail || tail + TURN > cells.len() {
            break None;
        }
        // No loop over layers: in a maze its end would be mispredicted every few cells.
        distance += u64::from(head == layer_end);
        layer_end = select_unpredictable(head == layer_end, tail, layer_end);
        let mut at = cells[head];
        head += 1;
        if stop(at, distance) {
            break Some(at);
        }
        let mut ways = ways_on(unreached, layout, at);

        // A lone cell in a corridor goes on without a round trip through the queue. Along a
        // straight stretch the processor can guess the next cell, and need not wait for `ways`.
        while head == tail && ways.is_power_of_two() && tail + TURN <= cells.len() {
            let (straight_on, offset) = (ways, first_offset(ways));
            while ways == straight_on && tail + TURN <= cells.len() {
                at = at.wrapping_add(offset);
                ways = ways_on(unreached, layout, at);
                clear_bit(unreached, at);
                cells[tail] = at;
                (tail, distance) = (tail + 1, distance + 1);
                (head, layer_end) = (tail, tail);
                if stop(at, distance) {
                    break 'walk Some(at);
                }
            }
        }

        while ways != 0 {
            let next = at.wrapping_add(first_offset(ways));
            ways &= ways - 1;
            clear_bit(unreached, next);
            cells[tail] = next;
            tail += 1;
        }
    };
    (queue.head, queue.tail) = (head, tail);
    *layer = Layer { distance, left: layer_end - head };
    stopped
}

/// A bit for each of `Step::ALL` that leads from `at` to an unreached cell.
#[inline(always)]
fn ways_on(unreached: &[u64], layout: Layout, at: usize) -> u64 {
    // Clamping to the final zero word needs no branch, which the outer levels would mispredict.
    let Some(zero_word) = unreached.len().checked_sub(1) else { return 0 };
    let mut ways = 0;
    for (step, offset) in layout.offsets().into_iter().enumerate() {
        let next = at.wrapping_add(offset);
        ways |= (unreached[zero_word.min(next / 64)] >> (next % 64) & 1) << step;
    }
    ways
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
