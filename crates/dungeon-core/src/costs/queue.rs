//! Dijkstra's method, a cell at a time. It is faster than the tiles in corridors.

use fearless_simd::Simd;

use super::frontier::CostFrontier;
use super::goal::Goal;
use super::local_run::LocalRun;
use super::tariff::{Tariff, offer};
use super::totals::Totals;
use crate::bits::OutOfMemory;
use crate::bits::vectors::{dispatch, prefetch};
use crate::bits::words::ones;
use crate::context::Context;
use crate::question::Watcher;
use crate::{Error, Position, prices};

/// The bound is looked at after this many cells, or after as many as that takes.
const CELLS_A_LOOK: u64 = 32;

/// The memory of a cell is asked for so many cells early.
const CELLS_AHEAD: usize = 6;

pub struct CostQueue<'a> {
    tariff: &'a Tariff<'a>,
    goal: &'a Goal,
    pub frontier: CostFrontier<'a>,
    /// In its last turn.
    pub work_of_a_cell: u64,
    /// As bits, the moves that keep to their column. Each leads to another row.
    to_rows: u32,
}

impl<'a> CostQueue<'a> {
    pub fn new(tariff: &'a Tariff, goal: &'a Goal, least_heap: usize) -> Result<Self, OutOfMemory> {
        let frontier = CostFrontier::new(tariff, least_heap)?;
        let to_rows = tariff.steps_where(|step| step.change()[2] == 0);
        Ok(Self { tariff, goal, frontier, work_of_a_cell: tariff.most_work_of_a_cell(), to_rows })
    }

    /// Takes about `most_cells`, or fewer if it rises to the total `pause`. Says whether the search has ended.
    pub fn advance(
        &mut self,
        totals: Totals,
        most_cells: u64,
        pause: f64,
        context: &mut Context,
    ) -> Result<bool, Error> {
        let watcher = &mut context.watcher;
        dispatch!(context.instruction_set, simd => match self.tariff.is_plain() {
            true => self.advance_as::<_, true>(simd, totals, most_cells, pause, watcher),
            false => self.advance_as::<_, false>(simd, totals, most_cells, pause, watcher),
        })
    }

    #[inline(always)]
    fn advance_as<S: Simd, const IS_PLAIN: bool>(
        &mut self,
        simd: S,
        mut totals: Totals,
        most_cells: u64,
        pause: f64,
        watcher: &mut Watcher,
    ) -> Result<bool, Error> {
        let cells_a_look = CELLS_A_LOOK.max(self.goal.cells());
        let mut run = LocalRun::new();
        let mut taken = 0;
        let work_before = watcher.work();
        while taken < most_cells {
            let least_offer = self.frontier.least_offer()?;
            if self.frontier.len() == 0
                || least_offer > self.goal.bound(|ordinal| totals.get(ordinal))
            {
                return Ok(true);
            } else if least_offer >= pause {
                break;
            }
            let mut work = 0;
            let before = taken;
            while taken < most_cells.min(before + cells_a_look) {
                let Some((cell, ordinal)) = self.frontier.pop()? else {
                    self.frontier.widen_horizon(&totals)?;
                    break;
                };
                if let Some(later) = self.frontier.peek(CELLS_AHEAD) {
                    self.prefetch(simd, &totals, later);
                }
                run.begin(cell, totals.get(ordinal), self.tariff.cost_as::<IS_PLAIN>(ordinal));
                while let Some((cell, total)) = run.pop() {
                    work += self.take::<IS_PLAIN>(&mut totals, &mut run, cell, total)?;
                    taken += 1;
                }
            }
            watcher.add(work, taken - before)?;
        }
        if let Some(work) = (watcher.work() - work_before).checked_div(taken) {
            self.work_of_a_cell = work.max(prices::QUEUE_CELL);
        }
        Ok(false)
    }

    #[inline(always)]
    fn prefetch<S: Simd>(&self, simd: S, totals: &Totals, cell: Position) {
        let tariff = self.tariff;
        let ordinal = tariff.size().ordinal(cell);
        let fetch = |offset| {
            for cells in [tariff.costs, totals.high, totals.low] {
                prefetch(simd, cells, ordinal.wrapping_add(offset));
            }
        };
        fetch(0);
        for bit in ones((self.to_rows & tariff.steps_at(tariff.grid.layout().index(cell))).into()) {
            fetch(tariff.offset_of_bit(bit));
        }
    }

    /// Makes the offers of one cell. Returns the work.
    #[inline(always)]
    fn take<const IS_PLAIN: bool>(
        &mut self,
        totals: &mut Totals,
        run: &mut LocalRun,
        cell: Position,
        total: f64,
    ) -> Result<u64, OutOfMemory> {
        let tariff = self.tariff;
        let ordinal = tariff.size().ordinal(cell);
        if totals.get(ordinal) < total {
            return Ok(0);
        }
        let cost = tariff.cost_as::<IS_PLAIN>(ordinal);
        let mut work = prices::QUEUE_CELL;
        for way in tariff.ways_from_as::<IS_PLAIN>(cell) {
            work += prices::QUEUE_NEIGHBOUR;
            let next = ordinal.wrapping_add(way.offset);
            let next_cost = tariff.cost_as::<IS_PLAIN>(next);
            let offered = offer(total, way.half, cost, next_cost);
            let old = totals.get(next);
            if offered >= old {
                continue;
            }
            totals.set(next, offered);
            let is_reached = old < f64::INFINITY;
            if is_reached && !self.frontier.has(next) {
                run.note_waste();
            }
            if !run.admits(cell.moved(way.step), offered) {
                self.frontier.lower(cell.moved(way.step), next, next_cost, [old, offered])?;
            } else if is_reached {
                self.frontier.remove(next);
            }
        }
        Ok(work)
    }
}
