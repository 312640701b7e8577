//! Pulls a route taut.
//!
//! Its corners are at first the cells where it turns. Two kinds of pass then take turns. One drops every
//! other corner whose neighbours can be joined for no more, until none is left to drop. The other slides each
//! corner along the route, to where its two lines cost least.

mod lines;

use lines::Lines;

use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_collect};
use crate::geometry::step::Step;
use crate::question::{Setting, Watcher};
use crate::{Error, Grid, Position, Route, prices};

/// Further rounds of the two passes gain under a part in 10,000.
const MOST_ROUNDS: usize = 3;

/// A longer route gets one round, and its corners begin with the shortest leap. That loses about 1 part in
/// 500, and keeps the time near that of finding the route. With costs, finding it takes far longer anyway.
const MOST_MOVES_WITH_CARE: usize = 1024;

/// Costs that differ by less are a tie. The fewer corners then win, or else those that there are.
const TIE: f64 = 1.0 + 1e-12;

/// It keeps its memory from one route to the next.
pub struct Straightener<'a> {
    lines: Lines<'a>,
    unit: f64,
    runs: Vec<Run>,
    corners: Vec<Corner>,
}

/// Equal moves, one after another.
#[derive(Clone, Copy)]
struct Run {
    /// How many moves come before it, and the cell that they end in.
    first: usize,
    cell: Position,
    step: Step,
}

#[derive(Clone, Copy)]
struct Corner {
    /// How many moves of the route come before it.
    moves: usize,
    /// Which run goes on from it.
    run: usize,
    cell: Position,
    /// Of the line that ends here.
    cost: f64,
    /// Whether it or a neighbour has changed since each was tried.
    may_drop: bool,
    may_slide: bool,
}

impl Corner {
    fn new(moves: usize, run: usize, cell: Position, cost: f64) -> Self {
        Self { moves, run, cell, cost, may_drop: true, may_slide: true }
    }

    fn stir(&mut self) {
        self.may_drop = true;
        self.may_slide = true;
    }
}

impl<'a> Straightener<'a> {
    pub fn new(grid: &'a Grid, setting: Setting, costs: Option<&'a [u32]>) -> Self {
        let lines = Lines::new(grid, setting, costs);
        Self { lines, unit: setting.shortest(), runs: Vec::new(), corners: Vec::new() }
    }

    /// Finds the corners of the route with these `steps`. Returns its length or its cost.
    pub fn pull(
        &mut self,
        start: Position,
        steps: &[Step],
        watcher: &mut Watcher,
    ) -> Result<f64, Error> {
        self.find_turns(start, steps)?;
        let exit = self.corners[self.corners.len() - 1].cell;
        if !self.lines.has_costs() && self.corners.len() > 2 && self.lines.is_clear(start, exit) {
            self.corners.truncate(1);
            self.corners.push(Corner::new(
                steps.len(),
                self.runs.len(),
                exit,
                self.lines.cost(start, exit),
            ));
        }
        let work_of_a_pass = steps.len() as u64 * prices::LINE_CELL;
        let takes_care = steps.len() <= MOST_MOVES_WITH_CARE || self.lines.has_costs();
        for _ in 0..if takes_care { MOST_ROUNDS } else { 1 } {
            self.drop_corners(work_of_a_pass, watcher)?;
            watcher.add(work_of_a_pass, 0)?;
            if !self.slide_corners(takes_care) {
                break;
            }
        }
        self.drop_corners(work_of_a_pass, watcher)?;
        Ok(self.corners().map(|(_, cost)| cost).sum())
    }

    /// Of the last route: each corner, with the length or the cost of the line that ends there.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = (Position, f64)> {
        self.corners.iter().map(|corner| (corner.cell, corner.cost * self.unit))
    }

    pub fn route(&self) -> Result<Route, OutOfMemory> {
        Ok(Route::through(try_collect(self.corners().map(|(cell, _)| cell))?))
    }

    fn find_turns(&mut self, start: Position, steps: &[Step]) -> Result<(), OutOfMemory> {
        self.runs.clear();
        self.corners.clear();
        let mut corner = Corner::new(0, 0, start, 0.0);
        for equal in steps.chunk_by(PartialEq::eq) {
            let run = Run { first: corner.moves, cell: corner.cell, step: equal[0] };
            self.runs.try_push(run)?;
            self.corners.try_push(corner)?;
            let moves = run.first + equal.len();
            let cell = run.cell_after(moves);
            corner = Corner::new(moves, self.runs.len(), cell, self.lines.cost(run.cell, cell));
        }
        self.corners.try_push(corner)
    }

    fn drop_corners(&mut self, work_of_a_pass: u64, watcher: &mut Watcher) -> Result<(), Error> {
        while self.drop_every_other() {
            watcher.add(work_of_a_pass, 0)?;
        }
        Ok(())
    }

    /// Says whether it dropped any. No two neighbours go in one pass, so that a pass looks at each cell
    /// of the route about twice.
    fn drop_every_other(&mut self) -> bool {
        let count = self.corners.len();
        let mut kept = 1;
        let mut nth = 1;
        while nth < count {
            let mut corner = self.corners[nth];
            if std::mem::take(&mut corner.may_drop)
                && let Some(&next) = self.corners.get(nth + 1)
                && let before = self.corners[kept - 1].cell
                && let Some(cost) =
                    self.line_within(before, next.cell, (corner.cost + next.cost) * TIE)
            {
                self.corners[kept - 1].stir();
                corner = Corner::new(next.moves, next.run, next.cell, cost);
                nth += 1;
            }
            self.corners[kept] = corner;
            kept += 1;
            nth += 1;
        }
        self.corners.truncate(kept);
        kept < count
    }

    /// The cost of the line, if it is clear and that is at most `most`.
    fn line_within(&self, from: Position, to: Position, most: f64) -> Option<f64> {
        Some(self.lines.cost(from, to))
            .filter(|&cost| cost <= most && self.lines.is_clear(from, to))
    }

    /// Says whether any has moved.
    fn slide_corners(&mut self, takes_care: bool) -> bool {
        let mut has_moved = false;
        for nth in 1..self.corners.len().saturating_sub(1) {
            if !std::mem::take(&mut self.corners[nth].may_slide) {
                continue;
            }
            let span = self.corners[nth + 1].moves - self.corners[nth - 1].moves;
            has_moved |= self.slide(nth, if takes_care { 1 << (span / 2).ilog2() } else { 1 });
        }
        has_moved
    }

    /// By leaps that double while they gain, and then halve. Says whether it has moved.
    fn slide(&mut self, nth: usize, mut leap: isize) -> bool {
        let first = self.corners[nth].moves;
        let mut is_growing = true;
        while leap > 0 {
            is_growing &= self.try_moving(nth, -leap) || self.try_moving(nth, leap);
            leap = if is_growing { 2 * leap } else { leap / 2 };
        }
        self.corners[nth].moves != first
    }

    /// Which run goes on after so many `moves`. Most leaps are short, so it is `near` or close to it.
    #[inline(always)]
    fn run_after(&self, moves: usize, near: usize) -> usize {
        let mut nth = near;
        while self.runs[nth].first > moves {
            nth -= 1;
        }
        while self.runs.get(nth + 1).is_some_and(|next| next.first <= moves) {
            nth += 1;
        }
        nth
    }

    /// Moves a corner so far along the route, if that costs less.
    #[inline(always)]
    fn try_moving(&mut self, nth: usize, leap: isize) -> bool {
        let [before, own, after] = &self.corners[nth - 1..=nth + 1] else { return false };
        let moves = own.moves.saturating_add_signed(leap);
        if moves <= before.moves || moves >= after.moves {
            return false;
        }
        let nth_run = self.run_after(moves, own.run);
        let run = self.runs[nth_run];
        let cell = run.cell_after(moves);
        let most = (own.cost + after.cost) / TIE;
        if self.lines.least(before.cell, cell) + self.lines.least(cell, after.cell) >= most {
            return false;
        }
        let costs = [self.lines.cost(before.cell, cell), self.lines.cost(cell, after.cell)];
        // Along the route itself, a line is clear.
        let is_clear_before =
            || before.moves >= run.first || self.lines.is_clear(cell, before.cell);
        let ends_in_run = self.runs.get(nth_run + 1).is_none_or(|next| after.moves <= next.first);
        let is_clear_after = || ends_in_run || self.lines.is_clear(cell, after.cell);
        // The line that grows is the likelier to meet rock.
        let is_better = costs[0] + costs[1] < most
            && match moves < own.moves {
                true => is_clear_after() && is_clear_before(),
                false => is_clear_before() && is_clear_after(),
            };
        if is_better {
            self.corners[nth - 1].stir();
            self.corners[nth] =
                Corner { may_slide: false, ..Corner::new(moves, nth_run, cell, costs[0]) };
            self.corners[nth + 1].cost = costs[1];
            self.corners[nth + 1].stir();
        }
        is_better
    }
}

impl Run {
    /// After so many `moves` of the whole route.
    fn cell_after(&self, moves: usize) -> Position {
        let count = (moves - self.first) as isize;
        let along =
            |axis: usize| self.cell.0[axis].wrapping_add_signed(self.step.change()[axis] * count);
        Position::new(along(0), along(1), along(2))
    }
}
