//! Dijkstra's method, a cell at a time. It is faster than the tiles in corridors.
//!
//! In corridors the strict order buys nothing. So a cell from the heap starts a short run, which goes
//! breadth-first. Runs get longer for as long as few cells have to be taken twice.

use std::collections::VecDeque;

use super::frontier::CostFrontier;
use super::goal::Goal;
use super::tariff::{Tariff, offer};
use super::totals::Totals;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::question::Watcher;
use crate::{Error, Position, prices};

/// The bound is looked at after this many cells, or after as many as that takes.
const CELLS_A_LOOK: u64 = 8;

/// When one in this many cells comes within the horizon at once, the tiles get one extra try.
const WIDE_FRONT_SHARE: u64 = 16;

pub struct CostQueue<'a> {
    tariff: &'a Tariff<'a>,
    goal: &'a Goal,
    pub frontier: CostFrontier,
    /// In its last turn.
    pub work_of_a_cell: u64,
    has_met_wide_front: bool,
}

/// The cells that follow one from the heap.
#[derive(Default)]
struct LocalRun {
    cells: VecDeque<(Position, f64)>,
    /// A cell joins if its total is at most `end`, while there is `room`. One with the total of the
    /// `first` always does, so that a plain of cost 0 is crossed breadth-first.
    first: f64,
    end: f64,
    room: u32,
    /// In cells as dear as its first.
    length: u32,
    /// Since the length last changed.
    taken: u64,
    reached: u64,
}

impl LocalRun {
    /// Longer runs save no more time.
    const LONGEST: u32 = 16;
    /// Enough cells to tell a trend from chance.
    const SAMPLE: u64 = 256;
    /// A corridor has about this many cells for each of its length.
    const WIDTH: u32 = 2;

    #[inline(always)]
    fn begin(&mut self, total: f64, cost: f64, bound: f64) {
        self.first = total;
        self.end = bound.min(total + f64::from(self.length) * cost);
        self.room = self.length * Self::WIDTH;
    }

    #[inline(always)]
    fn adapt(&mut self) {
        if self.taken >= Self::SAMPLE {
            let wastes_little = 4 * self.taken <= 5 * self.reached;
            self.length =
                if wastes_little { Self::LONGEST.min(self.length + 1) } else { self.length / 2 };
            self.taken = 0;
            self.reached = 0;
        }
    }

    #[inline(always)]
    fn admits(&mut self, cell: Position, total: f64) -> Result<bool, OutOfMemory> {
        let joins = total == self.first || total <= self.end && self.room > 0;
        if joins {
            self.room = self.room.saturating_sub(1);
            self.cells.try_push((cell, total))?;
        }
        Ok(joins)
    }
}

impl<'a> CostQueue<'a> {
    pub fn new(tariff: &'a Tariff, goal: &'a Goal, least_heap: usize) -> Self {
        let frontier = CostFrontier::new(tariff.size(), least_heap);
        let work_of_a_cell = tariff.most_work_of_a_cell();
        Self { tariff, goal, frontier, work_of_a_cell, has_met_wide_front: false }
    }

    /// Takes about `most_cells` or fewer, and says whether the search has ended.
    pub fn advance(
        &mut self,
        totals: Totals,
        most_cells: u64,
        watcher: &mut Watcher,
    ) -> Result<bool, Error> {
        match self.tariff.is_plain() {
            true => self.advance_as::<true>(totals, most_cells, watcher),
            false => self.advance_as::<false>(totals, most_cells, watcher),
        }
    }

    #[inline(never)]
    fn advance_as<const IS_PLAIN: bool>(
        &mut self,
        mut totals: Totals,
        most_cells: u64,
        watcher: &mut Watcher,
    ) -> Result<bool, Error> {
        let Self { tariff, goal, .. } = *self;
        let size = tariff.size();
        let cells_a_look = CELLS_A_LOOK.max(goal.cells());
        let mut run = LocalRun::default();
        let mut taken = 0;
        let work_before = watcher.work();
        for _ in 0..most_cells.div_ceil(cells_a_look) {
            let bound = goal.bound(|ordinal| totals.get(ordinal));
            let mut work = 0;
            for _ in 0..cells_a_look.min(most_cells) {
                let begins_run = run.cells.is_empty();
                let Some((cell, total)) = run.cells.pop_front().or_else(|| self.frontier.pop())
                else {
                    let front = self.frontier.widen_horizon(&totals)? as u64;
                    if front == 0 {
                        return Ok(true);
                    }
                    let is_wide = front > size.cells() / WIDE_FRONT_SHARE;
                    if is_wide && !std::mem::replace(&mut self.has_met_wide_front, true) {
                        self.work_of_a_cell = tariff.most_work_of_a_cell();
                        return Ok(false);
                    }
                    continue;
                };
                if begins_run && total > bound {
                    return Ok(true);
                }
                let ordinal = size.ordinal(cell);
                if totals.get(ordinal) < total {
                    continue;
                }
                let cost = tariff.cost_as::<IS_PLAIN>(ordinal);
                if begins_run {
                    run.adapt();
                    run.begin(total, cost, bound);
                    work += u64::from(self.frontier.heap_levels()) * prices::QUEUE_HEAP_LEVEL;
                }
                taken += 1;
                run.taken += 1;
                work += prices::QUEUE_CELL;
                for way in tariff.ways_from_as::<IS_PLAIN>(cell) {
                    work += prices::QUEUE_NEIGHBOUR;
                    let next = ordinal.wrapping_add(way.offset);
                    let offered = offer(total, way.half, cost, tariff.cost_as::<IS_PLAIN>(next));
                    let old = totals.get(next);
                    if offered >= old {
                        continue;
                    }
                    run.reached += u64::from(old == f64::INFINITY);
                    totals.set(next, offered);
                    if !run.admits(cell.moved(way.step), offered)? {
                        self.frontier.push(cell.moved(way.step), offered)?;
                    }
                }
            }
            watcher.add(work, cells_a_look)?;
        }
        run.cells.into_iter().try_for_each(|(cell, total)| self.frontier.push(cell, total))?;
        self.work_of_a_cell =
            ((watcher.work() - work_before) / taken.max(1)).max(prices::QUEUE_CELL);
        Ok(false)
    }
}
