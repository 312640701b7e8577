//! Dijkstra's method, a cell at a time. It is the faster one for a short route, and in corridors.
//!
//! In corridors the strict order buys nothing. So a cell from the heap starts a short run, which goes
//! breadth-first. Runs get longer for as long as few cells have to be taken twice.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};

use super::goal::Goal;
use super::tariff::{Tariff, offer};
use super::totals::Totals;
use crate::bits::OutOfMemory;
use crate::bits::words::try_push;
use crate::geometry::packing::Packing;
use crate::geometry::step::Step;
use crate::question::Watcher;
use crate::{Error, Position, Size};

/// The work of a cell, and what each of its open neighbours and each level of the heap add.
const CELL_COST: u64 = 8;
const NEIGHBOUR_COST: u64 = 3;
const HEAP_LEVEL_COST: u64 = 3;

/// The bound is looked at after this many cells, or after as many as that takes.
const CELLS_A_LOOK: u64 = 8;

/// The horizon lies at this many times the lowest total, when it is set.
const HORIZON_FACTOR: f64 = 4.0;

/// When one in this many cells comes within the horizon at once, the tiles should have a try.
const WIDE_FRONT_SHARE: u64 = 16;

/// The cells whose totals have fallen since they were last offered to their neighbours.
#[derive(Default)]
pub struct CellQueue {
    packing: Packing,
    heap: BinaryHeap<QueuedCell>,
    /// The cells of the present run. In this order, a plain of cost 0 is crossed breadth-first too.
    run: VecDeque<QueuedCell>,
    /// Those above the horizon. Kept out of the heap, dear ground does not slow the search of a road.
    far: Vec<QueuedCell>,
    horizon: f64,
    /// In its last turn.
    pub work_of_a_cell: u64,
}

/// The lowest total is the greatest, and the cell does not count.
#[derive(Clone, Copy, Eq)]
struct QueuedCell {
    /// The bits of a total are in its order.
    total: u64,
    cell: u64,
}

impl Ord for QueuedCell {
    fn cmp(&self, other: &Self) -> Ordering {
        other.total.cmp(&self.total)
    }
}

impl PartialOrd for QueuedCell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for QueuedCell {
    fn eq(&self, other: &Self) -> bool {
        self.total == other.total
    }
}

/// How far a run may go, in cells as dear as its first.
#[derive(Default)]
struct RunLength {
    cells: u32,
    /// Since the length last changed.
    taken: u64,
    reached: u64,
}

impl RunLength {
    /// Longer runs save no more time.
    const MOST: u32 = 16;
    /// Enough cells to tell a trend from chance.
    const SAMPLE: u64 = 256;

    fn adapt(&mut self) {
        if self.taken >= Self::SAMPLE {
            let wastes_little = 4 * self.taken <= 5 * self.reached;
            let cells = if wastes_little { Self::MOST.min(self.cells + 1) } else { self.cells / 2 };
            *self = Self { cells, taken: 0, reached: 0 };
        }
    }
}

impl CellQueue {
    pub fn begin(&mut self, tariff: &Tariff) {
        self.packing = Packing::new(tariff.size());
        self.work_of_a_cell = most_work_of_a_cell(tariff);
        self.heap.clear();
        self.run.clear();
        self.far.clear();
        self.horizon = 0.0;
    }

    #[inline(always)]
    fn entry(&self, cell: Position, total: f64) -> QueuedCell {
        QueuedCell { total: total.to_bits(), cell: self.packing.pack(cell, Step::NONE) }
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Position, total: f64) -> Result<(), OutOfMemory> {
        let entry = self.entry(cell, total);
        if total > self.horizon {
            return try_push(&mut self.far, entry);
        }
        self.heap.try_reserve(1)?;
        self.heap.push(entry);
        Ok(())
    }

    /// Fills the empty heap from the far cells, and drops those that have been queued again.
    #[cold]
    fn widen_horizon(&mut self, size: Size, totals: &Totals) -> Result<(), OutOfMemory> {
        let packing = self.packing;
        let total_of = |entry: &QueuedCell| totals.get(size.ordinal(packing.unpack(entry.cell).0));
        self.far.retain(|entry| total_of(entry).to_bits() == entry.total);
        let lowest = self.far.iter().map(|entry| entry.total).min().unwrap_or(0);
        self.horizon = f64::from_bits(lowest) * HORIZON_FACTOR;
        self.heap.try_reserve(self.far.len())?;
        self.heap.extend(self.far.extract_if(.., |entry| entry.total <= self.horizon.to_bits()));
        Ok(())
    }

    /// Each cell with its total when it was queued.
    pub fn drain(&mut self) -> impl Iterator<Item = (Position, f64)> {
        let entries = self.heap.drain().chain(self.run.drain(..)).chain(self.far.drain(..));
        entries.map(|entry| (self.packing.unpack(entry.cell).0, f64::from_bits(entry.total)))
    }

    /// Takes about `most_cells` or fewer, and says whether the search has ended. While there is a list of the
    /// `touched` cells, the search is still in its first turn, and it ends as soon as it can.
    pub fn advance(
        &mut self,
        tariff: &Tariff,
        (mut totals, mut touched): (Totals, Option<&mut Vec<usize>>),
        goal: &Goal,
        most_cells: u64,
        watcher: &mut Watcher,
    ) -> Result<bool, Error> {
        let (size, cells_a_look) = (tariff.size(), CELLS_A_LOOK.max(goal.cells()));
        let is_in_a_hurry = touched.is_some() && goal.cells() > 0;
        let (looks, work_before) = (most_cells.div_ceil(cells_a_look), watcher.work());
        let (mut taken, mut length, mut run_end) = (0, RunLength::default(), 0.0);
        for _ in 0..looks {
            let (bound, mut work) = (goal.bound(|ordinal| totals.get(ordinal)), 0);
            for _ in 0..cells_a_look.min(most_cells) {
                let begins_run = self.run.is_empty();
                let Some(entry) = self.run.pop_front().or_else(|| self.heap.pop()) else {
                    if self.far.is_empty() {
                        return Ok(true);
                    }
                    self.widen_horizon(size, &totals)?;
                    let is_wide = self.heap.len() as u64 > size.cells() / WIDE_FRONT_SHARE;
                    if is_wide && taken > 0 && touched.is_none() {
                        self.work_of_a_cell = most_work_of_a_cell(tariff);
                        return Ok(false);
                    }
                    continue;
                };
                let (cell, total) =
                    (self.packing.unpack(entry.cell).0, f64::from_bits(entry.total));
                if begins_run && total > bound || is_in_a_hurry && total == bound {
                    return Ok(true);
                }
                let ordinal = size.ordinal(cell);
                if totals.get(ordinal) < total {
                    continue;
                }
                let cost = tariff.cost(ordinal);
                if begins_run {
                    run_end = bound.min(total + f64::from(length.cells) * cost);
                    work += u64::from((self.heap.len() + 1).ilog2()) * HEAP_LEVEL_COST;
                }
                taken += 1;
                length.taken += 1;
                work += CELL_COST;
                for way in tariff.ways_from(cell) {
                    work += NEIGHBOUR_COST;
                    let next = ordinal.wrapping_add(way.offset);
                    let offered = offer(total, way.half, cost, tariff.cost(next));
                    let old = totals.get(next);
                    if offered >= old {
                        continue;
                    }
                    length.reached += u64::from(old == f64::INFINITY);
                    if let Some(touched) = &mut touched {
                        try_push(touched, next)?;
                    }
                    totals.set(next, offered);
                    if offered <= run_end {
                        self.run.try_reserve(1).map_err(OutOfMemory::from)?;
                        self.run.push_back(self.entry(cell.moved(way.step), offered));
                    } else {
                        self.push(cell.moved(way.step), offered)?;
                    }
                }
            }
            watcher.add(work, cells_a_look)?;
            if touched.is_none() {
                length.adapt();
            }
        }
        self.work_of_a_cell = ((watcher.work() - work_before) / taken.max(1)).max(CELL_COST);
        Ok(false)
    }
}

fn most_work_of_a_cell(tariff: &Tariff) -> u64 {
    CELL_COST + tariff.neighbours() * NEIGHBOUR_COST
}
