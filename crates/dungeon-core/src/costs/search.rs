//! One search: the turn of A*, a try from both ends, and then the race.

use super::astar::CostAStar;
use super::flood::{ExitFlood, is_walled_in};
use super::goal::Goal;
use super::race::{Race, Roads};
use super::radix_heap::RadixHeap;
use super::roads::cost_of_ground;
use super::starts::Starts;
use super::tariff::Tariff;
use super::tiles::{DENSE_SHARE, Tiles};
use super::totals::TotalsMemory;
use super::two_sided::{self, Found, GivenUp};
use crate::context::Context;
use crate::strategy::Strategy;
use crate::{Cells, Error, Position, prices};

/// A* takes at least this many cells, in about the time that the first few tiles take. With more
/// starts than this, it does not run.
const FIRST_CELLS: u64 = 1024;

/// Where there is an estimate, A* goes on for as long as the tiles would take to begin: this much work,
/// this many cells for each step to the exit, and a unit of work for so many cells of the box between
/// the ends. On even ground the tiles must fill that box, and A* need not. It earns the last part as it
/// nears the exit, so it stops early where the estimate is poor.
const AIMED_WORK: u64 = 30_000;
const AIMED_CELLS_A_STEP: u64 = 2;
const BOX_CELLS_A_UNIT: u64 = 3;

/// To see how near A* has come is to look at its whole front. So it then adds at least one part in this
/// many to its work.
const LEAST_STRETCH_SHARE: u64 = 8;

/// If A* soon comes this far and is then held up, the exit probably lies in dear ground or behind some. It would
/// then have to try every route that is cheap until there. From the exit, it gets past that ground first.
const PROGRESS_TO_TURN: f64 = 0.5;

pub enum Outcome {
    /// The cells that the goal asks for have their least totals, and this ended the search.
    Totals(Strategy),
    /// Only where any one exit will do.
    TwoSided(Found),
    /// There is no answer yet, and the search should begin again from the exit.
    TurnRound,
}

pub struct Search<'a> {
    tariff: &'a Tariff<'a>,
    ends: &'a [Cells<'a>; 2],
    starts: Starts<'a>,
    goal: &'a Goal,
    context: &'a mut Context,
    first_cells: u64,
    /// Only where any one exit will do.
    flood: Option<ExitFlood<'a>>,
    may_try_two_sided: bool,
    may_turn_round: bool,
    /// Whether that search has found thin roads all through the grid.
    has_long_roads: bool,
}

impl<'a> Search<'a> {
    pub fn new(
        tariff: &'a Tariff,
        ends: &'a [Cells<'a>; 2],
        starts: Starts<'a>,
        goal: &'a Goal,
        context: &'a mut Context,
    ) -> Self {
        let first_cells = if context.switches.has_short_turns() { 3 } else { FIRST_CELLS };
        let flood = matches!(goal, Goal::AnyOf(_)).then(|| ExitFlood::new(tariff, ends));
        let may_try_two_sided = flood.is_some();
        Self {
            tariff,
            ends,
            starts,
            goal,
            context,
            first_cells,
            flood,
            may_try_two_sided,
            may_turn_round: false,
            has_long_roads: false,
        }
    }

    /// Allows [`Outcome::TurnRound`].
    pub fn may_turn_round(self, may_turn_round: bool) -> Self {
        Self { may_turn_round, ..self }
    }

    pub fn run(
        mut self,
        memory: &mut TotalsMemory,
        heap: &mut RadixHeap,
    ) -> Result<Outcome, Error> {
        let outcome = self.take_turns(memory, heap)?;
        match outcome {
            Outcome::Totals(strategy) => self.context.answered_by(strategy),
            Outcome::TwoSided(_) => self.context.answered_by(Strategy::CostTwoSided),
            Outcome::TurnRound => {}
        }
        Ok(outcome)
    }

    fn take_turns(
        &mut self,
        memory: &mut TotalsMemory,
        heap: &mut RadixHeap,
    ) -> Result<Outcome, Error> {
        let Self { tariff, goal, .. } = *self;
        memory.begin(tariff.size())?;
        if matches!(goal, Goal::Within(f64::INFINITY)) || goal.cells() > FIRST_CELLS {
            memory.expect_dense_use();
        }
        let mut touched = memory.touched.take().expect("a search has begun");
        let mut astar = CostAStar::new(tariff, goal, heap, &mut touched.cells);
        let is_aimed = self.starts().nth(self.first_cells as usize).is_none();
        let mut outcome = None;
        if two_sided::has_webs(tariff) {
            outcome = self.search_two_sided(memory)?;
        }
        if outcome.is_none() && is_aimed && !memory.is_given_back() {
            outcome = self.aim(&mut astar, memory)?;
        }
        if let Some(outcome) = outcome {
            memory.touched = Some(touched);
            return Ok(outcome);
        }
        if is_aimed {
            self.context.watcher.stop_if_limited()?;
        }
        let roads = cost_of_ground(tariff, astar.reached())
            .map(|cost| Roads { end: tariff.least_half() * cost, are_long: self.has_long_roads });
        if memory.is_given_back() || !is_aimed {
            let mut tiles = self.tiles_from_every_start(memory)?;
            return self.race(&mut tiles, memory, roads).map(Outcome::Totals);
        }
        let mut tiles = Tiles::new(tariff, goal, self.context)?;
        let totals = memory.totals();
        for cell in astar.frontier() {
            tiles.wake_round(cell, totals.get(tariff.size().ordinal(cell)))?;
        }
        let strategy = self.race(&mut tiles, memory, roads)?;
        if tiles.has_had_every_turn() && memory.is_worth_keeping() && goal.cells() > 0 {
            tiles.note_rows(&mut touched)?;
            memory.touched = Some(touched);
        }
        Ok(Outcome::Totals(strategy))
    }

    fn starts(&self) -> impl Iterator<Item = (Position, f64)> + use<'a> {
        self.starts.iter(self.tariff)
    }

    /// It is tried at most once, and may give back the totals. Returns the outcome, if there is one.
    fn search_two_sided(&mut self, memory: &mut TotalsMemory) -> Result<Option<Outcome>, Error> {
        if !std::mem::take(&mut self.may_try_two_sided) {
            return Ok(None);
        }
        let make_room = &mut || *memory = TotalsMemory::default();
        let cut_off = self.goal.cut_off();
        let found = two_sided::search(self.tariff, self.ends, cut_off, self.context, make_room)?;
        self.has_long_roads = matches!(found, Err(GivenUp::OutOfRoom));
        Ok(found.ok().map(Outcome::TwoSided))
    }

    /// The turn of A*. Returns the outcome, if there is one.
    fn aim(
        &mut self,
        astar: &mut CostAStar,
        memory: &mut TotalsMemory,
    ) -> Result<Option<Outcome>, Error> {
        self.starts()
            .try_for_each(|(start, total)| astar.start_at(&mut memory.totals(), start, total))?;
        let first_stretch = self.first_cells * self.tariff.most_work_of_a_cell();
        let [to_begin, line, to_earn] = self.work_for_aiming();
        let granted = first_stretch + to_begin + line;
        let mut stretch = first_stretch;
        let mut done = 0;
        loop {
            if astar.advance(memory.totals(), stretch, self.context)? {
                return Ok(Some(Outcome::Totals(Strategy::CostAStar)));
            }
            if is_walled_in(&mut self.flood, stretch)? {
                return Ok(Some(Outcome::Totals(Strategy::CostFlood)));
            }
            done += stretch;
            // What held it up near the start would be as bad for a search from the exit.
            self.may_turn_round &= !astar.has_exceeded_estimate();
            if self.may_turn_round && done >= line && self.progress(astar) >= PROGRESS_TO_TURN {
                return Ok(Some(Outcome::TurnRound));
            }
            let mut earned = 0;
            if done >= granted {
                self.may_turn_round = false;
                let progress = self.progress(astar);
                let is_on_course = progress * (granted + to_earn) as f64 > done as f64;
                if !is_on_course
                    && self.may_try_two_sided
                    && cost_of_ground(self.tariff, astar.reached()).is_some()
                {
                    let outcome = self.search_two_sided(memory)?;
                    if outcome.is_some() || memory.is_given_back() {
                        return Ok(outcome);
                    }
                }
                earned = (progress * to_earn as f64) as u64;
                // Said early, since a huge page is lost once a small one lies in its place.
                let cells_taken = done / self.tariff.most_work_of_a_cell();
                let dense_cells = self.tariff.size().cells() / DENSE_SHARE;
                if progress > 0.0 && cells_taken as f64 / progress > dense_cells as f64 {
                    memory.expect_dense_use();
                }
            }
            match (granted + earned).saturating_sub(done) {
                0 => return Ok(None),
                left => stretch = left.clamp(done / LEAST_STRETCH_SHARE, done + first_stretch),
            }
        }
    }

    /// What A* gets in any case, what it gets for the straight way, and what it can earn.
    fn work_for_aiming(&self) -> [u64; 3] {
        let estimate = self.goal.estimate();
        if estimate.is_blind() || self.context.switches.has_short_turns() {
            return [0; 3];
        }
        let gaps = self.starts().map(|(start, _)| estimate.gaps(start).map(|gap| gap as u64));
        let gaps = gaps.min_by_key(|gaps| gaps.iter().sum::<u64>()).expect("an open start");
        let line =
            gaps.iter().sum::<u64>() * AIMED_CELLS_A_STEP * self.tariff.most_work_of_a_cell();
        [AIMED_WORK, line, gaps.iter().map(|gap| gap + 1).product::<u64>() / BOX_CELLS_A_UNIT]
    }

    /// From 0 at the starts to 1 at the exit.
    fn progress(&self, astar: &CostAStar) -> f64 {
        let left = |cell| self.goal.estimate().from(cell);
        let at_first = self.starts().map(|(start, _)| left(start)).fold(f64::INFINITY, f64::min);
        let now = astar.frontier().map(left).fold(at_first, f64::min);
        if now < at_first { 1.0 - now / at_first } else { 0.0 }
    }

    fn tiles_from_every_start(&mut self, memory: &mut TotalsMemory) -> Result<Tiles<'a>, Error> {
        if memory.is_given_back() {
            memory.begin(self.tariff.size())?;
            memory.touched = None;
        }
        let mut tiles = Tiles::new(self.tariff, self.goal, self.context)?;
        let mut totals = memory.totals();
        for (start, total) in self.starts() {
            let ordinal = self.tariff.size().ordinal(start);
            totals.set(ordinal, total.min(totals.get(ordinal)));
            tiles.wake_round(start, total)?;
            self.context.watcher.add(prices::TILE_START, 1)?;
        }
        Ok(tiles)
    }

    fn race(
        &mut self,
        tiles: &mut Tiles<'a>,
        memory: &mut TotalsMemory,
        roads: Option<Roads>,
    ) -> Result<Strategy, Error> {
        Race::new((self.tariff, self.goal), tiles, &mut self.flood, memory, self.context)?
            .run(roads, self.first_cells)
    }
}
