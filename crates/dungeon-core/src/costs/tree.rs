//! Routes through finished totals.
//!
//! A route goes back to a neighbour whose offer is exactly the cell's total. Where moves cost
//! nothing, such neighbours lead round in circles, so the way off that plain is searched for.

use std::collections::VecDeque;

use super::tariff::{Tariff, Way, offer};
use super::totals::Totals;
use crate::bits::OutOfMemory;
use crate::geometry::step::Step;
use crate::grid::Marks;
use crate::tree::Tree;
use crate::{Cells, Error, Position};

/// A mark has the step back in its low bits once it is `KNOWN`.
const SEEN: u8 = 1 << 6;
const KNOWN: u8 = 1 << 7;

pub struct CostTree<'a> {
    tariff: &'a Tariff<'a>,
    totals: Totals<'a>,
    marks: &'a mut Marks,
    /// Until they are marked.
    starts: Option<&'a Cells<'a>>,
}

impl<'a> CostTree<'a> {
    pub fn new(
        tariff: &'a Tariff,
        totals: Totals<'a>,
        marks: &'a mut Marks,
        starts: &'a Cells,
    ) -> Self {
        Self { tariff, totals, marks, starts: Some(starts) }
    }

    pub fn total(&self, cell: Position) -> f64 {
        self.totals.get(self.tariff.size().ordinal(cell))
    }

    /// The total of the neighbour that way, if its offer is the cell's own total.
    #[inline(always)]
    fn source(&self, ordinal: usize, way: &Way) -> Option<f64> {
        let before = ordinal.wrapping_add(way.offset);
        let total = self.totals.get(before);
        let offered = offer(total, way.half, self.tariff.cost(before), self.tariff.cost(ordinal));
        (offered == self.totals.get(ordinal)).then_some(total)
    }

    #[inline(always)]
    fn downhill(&self, cell: Position, ordinal: usize, likely: Step) -> Option<Step> {
        let own = self.totals.get(ordinal);
        let is_lower = |way: &&Way| self.source(ordinal, way).is_some_and(|total| total < own);
        self.tariff.ways_from(cell, likely).find(is_lower).map(|way| way.step)
    }

    /// Searches breadth-first for the way off the plain, and gives each cell that it saw its step.
    #[cold]
    fn cross_plain(&mut self, first: Position) -> Result<Step, Error> {
        let (tariff, size) = (self.tariff, self.tariff.size());
        if let Some(starts) = self.starts.take() {
            self.marks.begin(size)?;
            for start in starts.open_positions(tariff.grid) {
                *self.marks.at(start)? = KNOWN | Step::NONE.ordinal() as u8;
            }
        }
        if self.marks.get(first) & KNOWN != 0 {
            return Ok(Step::nth(self.marks.get(first).into()));
        }
        let mut queue = VecDeque::new();
        let mut cell = first;
        while self.marks.get(cell) & KNOWN == 0
            && self.downhill(cell, size.ordinal(cell), Step::NONE).is_none()
        {
            *self.marks.at(cell)? = SEEN;
            for way in tariff.ways_from(cell, Step::NONE) {
                let next = cell.moved(way.step);
                if self.marks.get(next) != SEEN && self.source(size.ordinal(cell), way).is_some() {
                    // A known cell keeps its mark.
                    let mark = self.marks.at(next)?;
                    *mark = (*mark).max(SEEN);
                    enqueue(&mut queue, next)?;
                }
            }
            cell = queue.pop_front().expect("a way off the plain");
        }
        // Those that were not looked at may have a way of their own.
        for unseen in queue.drain(..).chain([cell]) {
            let mark = self.marks.at(unseen)?;
            *mark = if *mark == SEEN { 0 } else { *mark };
        }
        enqueue(&mut queue, cell)?;
        while let Some(cell) = queue.pop_front() {
            for way in tariff.ways_from(cell, Step::NONE) {
                let (next, back) =
                    (cell.moved(way.step), Way { offset: way.offset.wrapping_neg(), ..*way });
                if self.marks.get(next) == SEEN && self.source(size.ordinal(next), &back).is_some()
                {
                    *self.marks.at(next)? = KNOWN | way.step.reversed().ordinal() as u8;
                    enqueue(&mut queue, next)?;
                }
            }
        }
        Ok(Step::nth(self.marks.get(first).into()))
    }
}

fn enqueue(queue: &mut VecDeque<Position>, cell: Position) -> Result<(), OutOfMemory> {
    queue.try_reserve(1)?;
    queue.push_back(cell);
    Ok(())
}

impl Tree for CostTree<'_> {
    #[inline(always)]
    fn is_reached(&self, ordinal: usize) -> bool {
        self.totals.high[ordinal] != 0
    }

    #[inline(always)]
    fn back(&mut self, cell: Position, ordinal: usize, likely: Step) -> Result<Step, Error> {
        match self.downhill(cell, ordinal, likely) {
            Some(step) => Ok(step),
            None => self.cross_plain(cell),
        }
    }
}
