//! Dijkstra's method, a cell at a time. It is the faster one for a short route, and in corridors.

use std::cmp::Reverse;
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

/// The work of a cell, and what each of its neighbours adds.
const CELL_COST: u64 = 8;
const NEIGHBOUR_COST: u64 = 3;

/// The bound is looked at after this many cells, or after as many as that takes.
const CELLS_A_LOOK: u64 = 8;

/// The cells whose totals have fallen since they were last offered to their neighbours.
#[derive(Default)]
pub struct CellQueue {
    packing: Packing,
    /// The bits of a total, which are in its order, above the cell.
    heap: BinaryHeap<Reverse<u128>>,
    /// Those with the total that was taken last. In this order, a plain of cost 0 is crossed breadth-first.
    level: VecDeque<u128>,
}

pub fn work_of_a_cell(tariff: &Tariff) -> u64 {
    CELL_COST + tariff.neighbours() * NEIGHBOUR_COST
}

impl CellQueue {
    pub fn begin(&mut self, size: Size) {
        self.packing = Packing::new(size);
        self.heap.clear();
        self.level.clear();
    }

    #[inline(always)]
    fn entry(&self, cell: Position, total: f64) -> u128 {
        u128::from(total.to_bits()) << 64 | u128::from(self.packing.pack(cell, Step::NONE))
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Position, total: f64) -> Result<(), OutOfMemory> {
        self.heap.try_reserve(1)?;
        self.heap.push(Reverse(self.entry(cell, total)));
        Ok(())
    }

    /// Each cell with its total when it was queued.
    pub fn drain(&mut self) -> impl Iterator<Item = (Position, f64)> {
        let entries = self.heap.drain().map(|Reverse(entry)| entry).chain(self.level.drain(..));
        entries.map(|entry| {
            (self.packing.unpack(entry as u64).0, f64::from_bits((entry >> 64) as u64))
        })
    }

    /// Takes up to `most_cells`, and says whether the search has ended. While there is a list of the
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
        for _ in 0..most_cells.div_ceil(cells_a_look) {
            let bound = goal.bound(|ordinal| totals.get(ordinal));
            for _ in 0..cells_a_look.min(most_cells) {
                let next =
                    self.level.pop_front().or_else(|| self.heap.pop().map(|Reverse(entry)| entry));
                let Some(entry) = next else { return Ok(true) };
                let (cell, total) =
                    (self.packing.unpack(entry as u64).0, f64::from_bits((entry >> 64) as u64));
                if total > bound || is_in_a_hurry && total == bound {
                    return Ok(true);
                }
                let ordinal = size.ordinal(cell);
                if totals.get(ordinal) < total {
                    continue;
                }
                let cost = tariff.cost(ordinal);
                for way in tariff.ways_from(cell, Step::NONE) {
                    let next = ordinal.wrapping_add(way.offset);
                    let offered = offer(total, way.half, cost, tariff.cost(next));
                    if offered >= totals.get(next) {
                        continue;
                    }
                    if let Some(touched) = &mut touched {
                        try_push(touched, next)?;
                    }
                    totals.set(next, offered);
                    if offered == total {
                        self.level.try_reserve(1).map_err(OutOfMemory::from)?;
                        self.level.push_back(self.entry(cell.moved(way.step), offered));
                    } else {
                        self.push(cell.moved(way.step), offered)?;
                    }
                }
            }
            watcher.add(cells_a_look * work_of_a_cell(tariff), cells_a_look)?;
        }
        Ok(false)
    }
}
