//! A*, with which every search from a few starts begins. It ends a short one, and one whose estimate is good.
//!
//! Of equally good cells the newest goes first. On even ground that leads straight to the exit, past
//! all the other routes that cost the same. It runs on one thread, so it always picks the same.

use fearless_simd::Simd;

use super::estimate::Estimate;
use super::goal::Goal;
use super::radix_heap::{Entry, RadixHeap};
use super::tariff::{Tariff, offer};
use super::totals::Totals;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::vectors::{dispatch, prefetch};
use crate::context::Context;
use crate::geometry::packing::Packing;
use crate::geometry::step::Step;
use crate::question::Watcher;
use crate::{Error, Position, prices};

/// A key is a float without its last bits. So sums that differ only by rounding are a tie, and a
/// cost is still right to one part in 10¹⁰.
const DROPPED_BITS: u32 = 16;

/// The bound is looked at after this many cells, or after as many as that takes; and in each turn.
const CELLS_A_LOOK: u64 = 8;

pub struct CostAStar<'a> {
    tariff: &'a Tariff<'a>,
    goal: &'a Goal,
    packing: Packing,
    heap: &'a mut RadixHeap,
    /// Each cell that gets a total is added.
    touched: &'a mut Vec<usize>,
    /// The lowest of any start.
    first_key: u64,
}

#[inline(always)]
fn key_of(sum: f64) -> u64 {
    // To the nearest, so that round numbers lie in the middle of their ties.
    (sum.to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS
}

/// No route to an exit that goes on from this cell has a lower key.
#[inline(always)]
fn key_of_cell(estimate: &Estimate, cell: Position, total: f64, cost: f64) -> u64 {
    key_of(total + (estimate.from(cell) + estimate.surcharge(cost)))
}

impl<'a> CostAStar<'a> {
    pub fn new(
        tariff: &'a Tariff,
        goal: &'a Goal,
        heap: &'a mut RadixHeap,
        touched: &'a mut Vec<usize>,
    ) -> Self {
        heap.clear();
        Self {
            tariff,
            goal,
            packing: Packing::new(tariff.size()),
            heap,
            touched,
            first_key: u64::MAX,
        }
    }

    pub fn start_at(
        &mut self,
        totals: &mut Totals,
        cell: Position,
        total: f64,
    ) -> Result<(), OutOfMemory> {
        let ordinal = self.tariff.size().ordinal(cell);
        if total >= totals.get(ordinal) {
            return Ok(());
        }
        self.touched.try_push(ordinal)?;
        totals.set(ordinal, total);
        let key = key_of_cell(self.goal.estimate(), cell, total, self.tariff.cost(ordinal));
        self.first_key = self.first_key.min(key);
        self.heap.push(Entry { key, cell: self.packing.pack(cell, Step::NONE) })
    }

    /// Whether it has found that every route costs more than was estimated at the start.
    pub fn has_exceeded_estimate(&self) -> bool {
        self.heap.has_passed(self.first_key + 1)
    }

    /// The cells that have not offered their totals yet.
    pub fn frontier(&self) -> impl Iterator<Item = Position> {
        self.heap.entries().map(|entry| self.packing.unpack(entry.cell).0)
    }

    /// The ordinals of the cells that have a total.
    pub fn reached(&self) -> &[usize] {
        self.touched
    }

    /// Goes on for about `work`, and says whether the search has ended.
    pub fn advance(
        &mut self,
        mut totals: Totals,
        work: u64,
        context: &mut Context,
    ) -> Result<bool, Error> {
        let watcher = &mut context.watcher;
        let set = context.instruction_set;
        let limit = watcher.work() + work;
        let cells =
            CELLS_A_LOOK.max(self.goal.cells().min(work / self.tariff.most_work_of_a_cell()));
        while watcher.work() < limit {
            let is_ended = match self.tariff.is_plain() {
                true => {
                    dispatch!(set, simd => self.take::<_, true>(simd, &mut totals, cells, watcher))?
                }
                false => {
                    dispatch!(set, simd => self.take::<_, false>(simd, &mut totals, cells, watcher))?
                }
            };
            if is_ended {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The search has ended once no key is below this.
    #[inline(always)]
    fn last_key(&self, totals: &Totals) -> u64 {
        let total = |ordinal| totals.get(ordinal);
        let surcharge = |ordinal| self.goal.estimate().surcharge(self.tariff.cost(ordinal));
        // Every route pays for entering the only exit, which no key counts.
        let to_beat = match self.goal.cells() {
            1 => self.goal.total_of_exits(|exit| total(exit) - surcharge(exit)).max(0.0),
            _ => self.goal.total_of_exits(total),
        };
        key_of(to_beat).min(key_of(self.goal.cut_off()) + 1)
    }

    /// Takes up to `count` cells, and says whether the search has ended.
    #[inline(always)]
    fn take<S: Simd, const IS_PLAIN: bool>(
        &mut self,
        simd: S,
        totals: &mut Totals,
        count: u64,
        watcher: &mut Watcher,
    ) -> Result<bool, Error> {
        let last_key = self.last_key(totals);
        let Self { tariff, goal, packing, .. } = *self;
        let estimate = goal.estimate();
        let mut work = 0;
        for _ in 0..count {
            if self.heap.lowest()?.is_none_or(|lowest| lowest >= last_key) {
                return watcher.add(work, 0).map(|()| true);
            }
            // Without an estimate, the newest would wander far over a plain of cost 0.
            let entry = self.heap.pop(!estimate.is_blind());
            let cell = packing.unpack(entry.cell).0;
            let ordinal = tariff.size().ordinal(cell);
            let total = totals.get(ordinal);
            let cost = tariff.cost_as::<IS_PLAIN>(ordinal);
            if key_of_cell(estimate, cell, total, cost) < entry.key {
                continue;
            }
            work += prices::QUEUE_CELL;
            for way in tariff.ways_from_as::<IS_PLAIN>(cell) {
                work += prices::QUEUE_NEIGHBOUR;
                let next = ordinal.wrapping_add(way.offset);
                let next_cost = tariff.cost_as::<IS_PLAIN>(next);
                let offered = offer(total, way.half, cost, next_cost);
                let old = totals.get(next);
                if offered >= old {
                    continue;
                }
                if old == f64::INFINITY {
                    self.touched.try_push(next)?;
                    // The cell behind it will be wanted soon, and may lie in another row.
                    let behind = next.wrapping_add(way.offset);
                    prefetch(simd, tariff.costs, behind);
                    prefetch(simd, totals.high, behind);
                    prefetch(simd, totals.low, behind);
                }
                totals.set(next, offered);
                let next = cell.moved(way.step);
                let key = key_of_cell(estimate, next, offered, next_cost);
                self.heap.push(Entry { key, cell: packing.pack(next, Step::NONE) })?;
            }
        }
        watcher.add(work, count).map(|()| false)
    }
}
