//! A* from cell to neighbouring cell.
//!
//! A cell's first visit is its cheapest. So costs live only in the queue, and a cell
//! needs one byte: the step by which it was reached.

use fearless_simd::Simd;

use super::record::LengthSink;
use super::rule::Rule;
use crate::astar::bucket_queue::{BucketQueue, Keyed};
use crate::astar::heuristic::Heuristic;
use crate::astar::{self, Advance, Expander};
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::bits::words::ones;
use crate::effort::Effort;
use crate::error::QuestionError;
use crate::geometry::packing::Packing;
use crate::geometry::step::Step;
use crate::grid::{Marks, Set, Surroundings};
use crate::{Cells, Error, Grid, Position, Region, Route, prices};

/// A mark holds the step that arrived, and these.
const REACHED: u8 = 1 << 6;
const GOAL: u8 = 1 << 7;

/// Between turns the queue is purged, and its keys are looked at.
const LONGEST_TURN: u64 = prices::ASTAR_CELL << 14;

#[derive(Default)]
pub struct CellSearch {
    queue: BucketQueue,
    marks: Marks,
    estimate: Heuristic,
    packing: Packing,
    /// Nothing until the query's first turn.
    pub effort: Effort,
}

/// One turn of it.
struct Neighbours<'a, 'sink, S> {
    simd: S,
    rule: &'a Rule,
    surroundings: Surroundings<'a>,
    strides: [usize; 3],
    marks: &'a mut Marks,
    estimate: Heuristic,
    packing: Packing,
    /// With the greatest cost that it wants.
    record: Option<(&'a mut LengthSink<'sink>, u128)>,
    visits: u64,
}

impl CellSearch {
    /// No route costs less, as far as it has got.
    pub fn least_cost(&self) -> u64 {
        if self.effort.work == 0 { 0 } else { self.queue.key() }
    }

    /// Without a `goal`, it is Dijkstra's method. The ends have an open cell each.
    pub fn begin(
        &mut self,
        instruction_set: InstructionSet,
        grid: &Grid,
        rule: &Rule,
        from: &Cells,
        goal: Option<&Cells>,
    ) -> Result<(), OutOfMemory> {
        // A move raises the estimate by at most its cost.
        self.queue.begin(2 * rule.greatest_cost())?;
        self.marks.begin(grid.size())?;
        self.packing = Packing::new(grid.size());
        self.estimate = Heuristic::default();
        if let Some(goal) = goal {
            let mut bounds: Option<Region> = None;
            for cell in goal.open_positions(grid) {
                *self.marks.at(cell)? = GOAL;
                bounds = Some(bounds.map_or(cell.into(), |bounds| bounds.with(cell)));
            }
            self.estimate =
                Heuristic::new(rule.weights, bounds.expect("an open cell"), grid.size());
        }
        dispatch!(instruction_set, simd => {
            for cell in from.open_positions(grid) {
                let mark = self.marks.at(cell)?;
                if goal.is_some() && *mark & GOAL == 0 && is_enclosed(grid, from, cell) {
                    *mark = REACHED | Step::NONE.ordinal() as u8;
                } else {
                    let item = self.packing.pack(cell, Step::NONE);
                    self.queue.seed(Keyed { key: self.estimate.from(simd, cell), item })?;
                }
            }
            Ok::<(), OutOfMemory>(())
        })?;
        self.queue.sort_seeds();
        Ok(())
    }

    /// Goes on for about `work`.
    pub fn advance(
        &mut self,
        instruction_set: InstructionSet,
        grid: &Grid,
        rule: &Rule,
        work: u64,
        record: Option<(&mut LengthSink, u128)>,
    ) -> Result<Advance<Position>, Error> {
        // No turn adds this much, so a cost cannot overflow unseen.
        if self.queue.key() > 1 << 63 {
            return Err(QuestionError::OutOfRange.into());
        }
        let Self { queue, marks, estimate, packing, effort } = self;
        queue.purge(|entry| marks.get(packing.unpack(entry.item).0) & REACHED == 0);
        dispatch!(instruction_set, simd => {
            let surroundings = Surroundings::new(grid.layout(), grid.words());
            let strides = grid.layout().strides();
            let estimate = *estimate;
            let packing = *packing;
            let mut turn = Neighbours { simd, rule, surroundings, strides, marks, estimate, packing, record, visits: 0 };
            let advance = astar::advance(&mut turn, queue, work.min(LONGEST_TURN))?;
            *effort = effort.plus(Effort { work: turn.work(), cells: turn.visits });
            Ok(advance)
        })
    }

    /// The route from `last` back to where the search began.
    pub fn trace(&mut self, last: Position) -> Result<Route, OutOfMemory> {
        let mut cell = last;
        let mut steps = Vec::new();
        loop {
            let arrival = Step::nth(usize::from(*self.marks.at(cell)?));
            if arrival == Step::NONE {
                return Ok(Route::new(last, cell, steps));
            }
            steps.try_push(arrival.reversed())?;
            cell = cell.moved(arrival.reversed());
        }
    }
}

impl<S: Simd> Expander for Neighbours<'_, '_, S> {
    type Place = Position;

    #[inline(always)]
    fn visit(&mut self, entry: Keyed, queue: &mut BucketQueue) -> Result<Advance<Position>, Error> {
        self.visits += 1;
        let (cell, arrival) = self.packing.unpack(entry.item);
        let mark = self.marks.at(cell)?;
        if *mark & REACHED != 0 {
            return Ok(Advance::Unfinished);
        }
        *mark |= REACHED | arrival.ordinal() as u8;
        if *mark & GOAL != 0 {
            return Ok(Advance::Arrived(cell));
        }
        let cost = entry.key - self.estimate.from(self.simd, cell);
        let rule = self.rule;
        if let Some((record, most_cost)) = &mut self.record {
            if u128::from(cost) > *most_cost || record.is_complete() {
                return Ok(Advance::Exhausted);
            }
            record.add(cell, rule.unit.length(cost as f64), arrival)?;
        }
        let index = (0..3).map(|axis| cell.0[axis] * self.strides[axis]).sum();
        for step in ones(rule.onward(arrival, self.surroundings.of(index))).map(Step::nth) {
            let next = cell.moved(step);
            let key = cost + rule.cost(step) + self.estimate.from(self.simd, next);
            queue.push(Keyed { key, item: self.packing.pack(next, step) })?;
        }
        Ok(Advance::Unfinished)
    }

    #[inline(always)]
    fn work(&self) -> u64 {
        self.visits * prices::ASTAR_CELL
    }
}

/// Whether it is plain that no move from `cell` leaves `set`. Such a cell need not be queued.
#[inline]
fn is_enclosed(grid: &Grid, set: &Cells, cell: Position) -> bool {
    let layout = grid.layout();
    let round = |grid: &Grid| Surroundings::new(layout, grid.words()).of(layout.index(cell));
    let holds = |region: &Region| {
        let last = grid.size().region().last().0;
        region.contains(Position(cell.0.map(|at| at.saturating_sub(1))))
            && region.contains(Position([0, 1, 2].map(|axis| last[axis].min(cell.0[axis] + 1))))
    };
    match set.0 {
        Set::Region(region) => holds(&region),
        Set::Mask(mask) => round(grid) & !round(mask) == 0,
        Set::Regions(_) | Set::List(_) | Set::Strided(..) => false,
    }
}
