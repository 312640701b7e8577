//! Routes through finished totals.
//!
//! A route goes back to a neighbour whose offer is no more than the cell's total. Where moves cost
//! nothing, such neighbours lead round in circles, so the way off that plain is searched for.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use super::tariff::{Tariff, Way, offer};
use super::totals::Totals;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::union;
use crate::bits::words_as::WordsAs;
use crate::geometry::step::Step;
use crate::question::Watcher;
use crate::tree::Tree;
use crate::{Cells, Error, Position, prices};

/// A mark has the step back in its low bits once it is `KNOWN`.
const SEEN: u8 = 1 << 6;
const KNOWN: u8 = 1 << 7;

/// A search for the way off that has seen one in this many cells is not helped by its target. It
/// goes on breadth-first, which takes under half the time for a cell.
const AIMED_SHARE: u64 = 32;

pub struct CostTree<'a> {
    tariff: &'a Tariff<'a>,
    totals: Totals<'a>,
    starts: &'a Cells<'a>,
    /// A cell with a higher total counts as unreached.
    bound: f64,
    /// Once a plain has been met.
    plains: Option<Plains>,
}

struct Plains {
    /// One for each cell.
    marks: WordsAs<u8>,
    /// The start that is nearest to where the first was met. The way off mostly lies towards it.
    target: Position,
}

impl<'a> CostTree<'a> {
    pub fn new(tariff: &'a Tariff, totals: Totals<'a>, starts: &'a Cells, bound: f64) -> Self {
        Self { tariff, totals, starts, bound, plains: None }
    }

    pub fn total(&self, cell: Position) -> f64 {
        let total = self.totals.get(self.tariff.size().ordinal(cell));
        if total <= self.bound { total } else { f64::INFINITY }
    }

    /// The total of the neighbour that way, if its offer is no more than the cell's own. It is less
    /// only by rounding, where A* ended before the neighbour made it.
    #[inline(always)]
    fn source(&self, ordinal: usize, way: &Way) -> Option<f64> {
        let before = ordinal.wrapping_add(way.offset);
        let total = self.totals.get(before);
        let offered = offer(total, way.half, self.tariff.cost(before), self.tariff.cost(ordinal));
        (offered <= self.totals.get(ordinal)).then_some(total)
    }

    #[inline(always)]
    fn leads_down(&self, ordinal: usize, way: &Way) -> bool {
        matches!(self.source(ordinal, way), Some(total) if total < self.totals.get(ordinal))
    }

    #[inline(always)]
    fn downhill(&self, cell: Position, ordinal: usize, likely: Step) -> Option<Step> {
        let tariff = self.tariff;
        // Rock has no total, so away from the edge it need not be looked up.
        if !tariff.avoids_corners && tariff.is_inner(cell) {
            if let Some(way) = tariff.way(cell, likely)
                && self.leads_down(ordinal, &way)
            {
                return Some(likely);
            }
            return tariff.ways(cell).find(|way| self.leads_down(ordinal, way)).map(|way| way.step);
        }
        let ways = tariff.ways_from(cell).filter(|way| self.leads_down(ordinal, way));
        ways.map(|way| way.step).min_by_key(|&step| step != likely)
    }

    fn meet_plains(&self, first: Position) -> Result<Plains, OutOfMemory> {
        let size = self.tariff.size();
        let mut marks = WordsAs::sparse(size.cells())?;
        for start in self.starts.open_positions(self.tariff.grid) {
            marks[size.ordinal(start)] = KNOWN | Step::NONE.ordinal() as u8;
        }
        let starts = self.starts.open_positions(self.tariff.grid);
        let target = starts.min_by_key(|&start| start.manhattan(first)).expect("an open start");
        Ok(Plains { marks, target })
    }

    /// Makes `cell`, which lies on a plain, `KNOWN`.
    fn find_step(
        &self,
        cell: Position,
        target: Position,
        marks: &mut [u8],
        watcher: &mut Watcher,
    ) -> Result<(), Error> {
        let ordinal = self.tariff.size().ordinal(cell);
        let to_known = self.tariff.ways_from(cell).find(|way| {
            marks[ordinal.wrapping_add(way.offset)] & KNOWN != 0
                && self.source(ordinal, way).is_some()
        });
        if let Some(way) = to_known {
            marks[ordinal] = KNOWN | way.step.ordinal() as u8;
            return Ok(());
        }
        let way_off = self.find_way_off(cell, target, marks, watcher)?;
        self.mark_ways_to(way_off, marks, watcher)
    }

    /// Best-first towards `target`, to a cell that is known or has a step downhill. Those before it
    /// are left `SEEN`.
    fn find_way_off(
        &self,
        first: Position,
        target: Position,
        marks: &mut [u8],
        watcher: &mut Watcher,
    ) -> Result<Position, Error> {
        let size = self.tariff.size();
        let mut heap = BinaryHeap::new();
        let mut cell = first;
        let mut queue = VecDeque::new();
        let mut heap_room = size.cells() / AIMED_SHARE;
        let cell_of = |Reverse((_, cell))| Position(cell);
        loop {
            let ordinal = size.ordinal(cell);
            if marks[ordinal] & KNOWN != 0 || self.back(cell, ordinal, Step::NONE).is_some() {
                break;
            }
            marks[ordinal] = SEEN;
            watcher.add(self.tariff.neighbours() * prices::PLAIN_NEIGHBOUR, 0)?;
            for way in self.tariff.ways_from(cell) {
                let mark = &mut marks[ordinal.wrapping_add(way.offset)];
                if *mark != SEEN && self.source(ordinal, &way).is_some() {
                    // A known cell keeps its mark.
                    *mark = (*mark).max(SEEN);
                    let next = cell.moved(way.step);
                    if heap_room == 0 {
                        queue.try_push(next)?;
                        continue;
                    }
                    heap_room -= 1;
                    heap.try_push(Reverse((next.squared_distance(target), next.0)))?;
                }
            }
            cell =
                heap.pop().map(cell_of).or_else(|| queue.pop_front()).expect("a way off the plain");
        }
        // Those that were not looked at may have a way of their own.
        for unseen in heap.into_iter().map(cell_of).chain(queue).chain([cell]) {
            let mark = &mut marks[size.ordinal(unseen)];
            *mark = if *mark == SEEN { 0 } else { *mark };
        }
        Ok(cell)
    }

    /// Gives each `SEEN` cell its step towards `way_off`.
    fn mark_ways_to(
        &self,
        way_off: Position,
        marks: &mut [u8],
        watcher: &mut Watcher,
    ) -> Result<(), Error> {
        let mut queue = VecDeque::from([way_off]);
        while let Some(cell) = queue.pop_front() {
            watcher.add(self.tariff.neighbours() * prices::PLAIN_NEIGHBOUR, 0)?;
            let ordinal = self.tariff.size().ordinal(cell);
            for way in self.tariff.ways_from(cell) {
                let next = ordinal.wrapping_add(way.offset);
                if marks[next] == SEEN
                    && self
                        .source(next, &Way { offset: way.offset.wrapping_neg(), ..way })
                        .is_some()
                {
                    marks[next] = KNOWN | way.step.reversed().ordinal() as u8;
                    queue.try_push(cell.moved(way.step))?;
                }
            }
        }
        Ok(())
    }
}

impl Tree for CostTree<'_> {
    #[inline(always)]
    fn is_reached(&self, ordinal: usize) -> bool {
        self.totals.high[ordinal] != 0
            && (self.bound == f64::INFINITY || self.totals.get(ordinal) <= self.bound)
    }

    fn may_reach_any(&self, ordinals: Range<usize>) -> bool {
        union(&self.totals.high[ordinals]) != 0
    }

    #[inline(always)]
    fn back(&self, cell: Position, ordinal: usize, likely: Step) -> Option<Step> {
        if self.totals.get(ordinal) > 0.0 {
            return self.downhill(cell, ordinal, likely);
        }
        // Nothing lies below 0. Any other such cell may be on a plain.
        (self.starts.single_cell() == Some(cell)).then_some(Step::NONE)
    }

    fn search_back(&mut self, first: Position, watcher: &mut Watcher) -> Result<Step, Error> {
        let mut plains = self.plains.take().map_or_else(|| self.meet_plains(first), Ok)?;
        let marks = &mut *plains.marks;
        let ordinal = self.tariff.size().ordinal(first);
        if marks[ordinal] & KNOWN == 0 {
            self.find_step(first, plains.target, marks, watcher)?;
        }
        let step = Step::nth(marks[ordinal].into());
        self.plains = Some(plains);
        Ok(step)
    }
}
