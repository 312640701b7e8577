//! The tiles and the queue take turns until the search ends.
//!
//! The tiles go on for as long as they reach a cell for less work than the queue would. If they do not,
//! the queue gets ever longer turns.

use std::ops::ControlFlow;

use super::flood::{ExitFlood, is_walled_in};
use super::frontier::LEAST_HEAP;
use super::goal::Goal;
use super::queue::CostQueue;
use super::tariff::Tariff;
use super::tiles::{DENSE_SHARE, Tiles};
use super::totals::TotalsMemory;
use crate::context::Context;
use crate::effort::Effort;
use crate::strategy::Strategy;
use crate::tiles::Credit;
use crate::{Error, prices, shares};

/// The tiles may take this much more work than the queue would, and this more for each that waits
/// when they begin. The first visits reach few new cells.
const FIRST_CREDIT: u64 = 200_000;
const CREDIT_A_TILE: u64 = 10_000;

/// Along roads, most cells that tiles reach are ground, which the queue would not take yet. So a cell earns
/// them at most this. That is enough for a web of straight roads, but not for winding ones.
const ROAD_CREDIT_A_CELL: u64 = 8 * prices::TILE_CELL;

/// With the tests' short turns, they get this much in all: a few visits.
const SHORT_CREDIT: Credit = Credit { at_first: 5_000, for_each_cell: 0 };

/// Where thin roads fill the grid, the queue begins. It goes on to this many times the total at which
/// ground is entered, since a route that ends by then needs little of the ground.
const LONG_ROADS_FACTOR: f64 = 4.0;

/// What is known of the roads, if the start is on one.
#[derive(Clone, Copy)]
pub struct Roads {
    /// The total at which the ground beside them is entered.
    pub end: f64,
    /// Whether they are thin, and run all through the grid.
    pub are_long: bool,
}

/// Each turn returns what ended the search, if anything did.
pub struct Race<'a, 'b> {
    tariff: &'a Tariff<'a>,
    tiles: &'b mut Tiles<'a>,
    queue: CostQueue<'a>,
    flood: &'b mut Option<ExitFlood<'a>>,
    memory: &'b mut TotalsMemory,
    context: &'b mut Context,
    /// As [`Roads::end`], until the search has come to that.
    end_of_roads: Option<f64>,
}

impl<'a, 'b> Race<'a, 'b> {
    pub fn new(
        (tariff, goal): (&'a Tariff, &'a Goal),
        tiles: &'b mut Tiles<'a>,
        flood: &'b mut Option<ExitFlood<'a>>,
        memory: &'b mut TotalsMemory,
        context: &'b mut Context,
    ) -> Result<Self, Error> {
        let least_heap = if context.switches.has_short_turns() { 1 } else { LEAST_HEAP };
        let queue = CostQueue::new(tariff, goal, least_heap)?;
        Ok(Self { tariff, tiles, queue, flood, memory, context, end_of_roads: None })
    }

    /// The queue's first turn is at least twice `queue_cells`.
    pub fn run(mut self, roads: Option<Roads>, mut queue_cells: u64) -> Result<Strategy, Error> {
        self.end_of_roads = roads.map(|roads| roads.end);
        if let Some(Roads { end, are_long: true }) = roads {
            self.end_of_roads = Some(end * LONG_ROADS_FACTOR);
            if let Some(strategy) = self.turn_of_queue(u64::MAX)? {
                return Ok(strategy);
            }
        }
        loop {
            let before = self.context.watcher.work();
            if let Some(strategy) = self.turn_of_tiles()? {
                return Ok(strategy);
            }
            queue_cells *= 2;
            if !self.context.switches.has_short_turns() {
                let owed = (self.context.watcher.work() - before) * shares::COST_TILES;
                queue_cells = queue_cells.max(owed / self.queue.work_of_a_cell);
            }
            if let Some(strategy) = self.turn_of_queue(queue_cells)? {
                return Ok(strategy);
            }
        }
    }

    /// It ends early at the end of the roads, since the tiles are best for the ground.
    fn turn_of_queue(&mut self, cells: u64) -> Result<Option<Strategy>, Error> {
        self.tiles.hand_over(&self.memory.totals(), &mut self.queue.frontier)?;
        if cells > self.tariff.size().cells() / DENSE_SHARE {
            self.memory.expect_dense_use();
        }
        let before = self.context.watcher.work();
        let pause = self.end_of_roads.unwrap_or(f64::INFINITY);
        if self.queue.advance(self.memory.totals(), cells, pause, self.context)? {
            return Ok(Some(Strategy::CostQueue));
        }
        if self.queue.frontier.least_offer()? >= pause {
            self.end_of_roads = None;
        }
        let work = self.context.watcher.work() - before;
        Ok(is_walled_in(self.flood, work)?.then_some(Strategy::CostFlood))
    }

    fn turn_of_tiles(&mut self) -> Result<Option<Strategy>, Error> {
        let frontier = &mut self.queue.frontier;
        // The queue would still have to take these, though they are reached.
        let waiting = frontier.len() as u64;
        frontier.drain(&self.memory.totals(), |cell, total| self.tiles.wake_round(cell, total))?;

        // The queue has one thread. But where it is nearly as fast, the tiles mostly wait for one another.
        let threads = self.context.threads.available().min(4) as u64;
        let for_each_cell = self.queue.work_of_a_cell * (1 + threads) / 2;
        let on_roads = for_each_cell.min(ROAD_CREDIT_A_CELL);
        let mut at_first = FIRST_CREDIT + CREDIT_A_TILE * self.tiles.waiting() + waiting * on_roads;
        if let Some(end) = self.end_of_roads {
            let (strategy, done) =
                self.visit_tiles(Credit { at_first, for_each_cell: on_roads })?;
            if strategy.is_some() || self.tiles.least_offer() < end {
                return Ok(strategy);
            }
            self.end_of_roads = None;
            at_first = (at_first + done.cells * for_each_cell).saturating_sub(done.work);
        }
        Ok(self.visit_tiles(Credit { at_first, for_each_cell })?.0)
    }

    /// Also returns what they did.
    fn visit_tiles(&mut self, credit: Credit) -> Result<(Option<Strategy>, Effort), Error> {
        let credit = if self.context.switches.has_short_turns() { SHORT_CREDIT } else { credit };
        let mut strategy = Strategy::CostTiles;
        let mut done = Effort::default();
        let is_ended = self.tiles.advance(self.memory, credit, &mut |new: Effort| {
            done = done.plus(new);
            self.context.watcher.add(new.work, new.cells)?;
            if !is_walled_in(self.flood, new.work)? {
                return Ok(ControlFlow::Continue(()));
            }
            strategy = Strategy::CostFlood;
            Ok(ControlFlow::Break(()))
        })?;
        Ok((is_ended.then_some(strategy), done))
    }
}
