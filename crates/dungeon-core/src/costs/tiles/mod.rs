//! A search by tiles, on every core (the two scales of Chacon and Vladimirsky, arXiv 1110.6220).
//!
//! A visit copies a tile out with its borders, sweeps it until nothing changes, and wakes each
//! neighbour to which it has a better offer. Taken in the order of their offers, most tiles are
//! visited two or three times.

mod agenda;
mod copy;
mod offers;
mod relax;
mod row_halves;
mod shared;
mod sweeper;
mod tile;
mod tiling;

use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread;

use agenda::TileAgenda;
use shared::SharedTotals;
use tile::{TileCopy, TileVisit};
use tiling::{ALL, CUBE_SIDE, Faces, SQUARE_SIDE, Tiling};

use super::frontier::CostFrontier;
use super::goal::Goal;
use super::tariff::Tariff;
use super::totals::{Totals, TotalsMemory};
use crate::bits::OutOfMemory;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::context::Context;
use crate::effort::Effort;
use crate::question::Watcher;
use crate::switches::Switches;
use crate::threads::Threads;
use crate::{Error, Position, Region};

/// A search that has reached one in this many cells will touch most pages of its memory.
pub const DENSE_SHARE: u64 = 2048;

/// One thread is faster until there has been this much work.
const SOLO_WORK: u64 = 100_000;

/// The tiles may take this much more work than the queue would, and this more for each that waits
/// when they begin. The first visits reach few new cells.
const FIRST_CREDIT: u64 = 200_000;
const CREDIT_A_TILE: u64 = 10_000;

/// The bound is found after a visit for every so many cells that this takes.
const CELLS_A_VISIT: u64 = 64;

pub struct Tiles<'a> {
    instruction_set: InstructionSet,
    tariff: &'a Tariff<'a>,
    tiling: Tiling,
    threads: Threads,
    switches: Switches,
    agenda: TileAgenda,
}

/// One turn, as all its threads see it.
struct Crew<'a> {
    tiles: &'a Tiles<'a>,
    totals: SharedTotals<'a>,
    goal: &'a Goal,
    state: Mutex<CrewState>,
    changed: Condvar,
}

#[derive(Default)]
struct CrewState {
    agenda: TileAgenda,
    effort: Effort,
    /// The most work, and what each reached cell adds to that.
    credit: u64,
    worth_of_a_cell: u64,
    visits: u64,
    bound: f64,
    idle: usize,
    /// Once it is set, no visit begins. It says whether the search has ended.
    outcome: Option<Result<bool, Error>>,
}

/// A visit that one thread has taken on.
struct Task {
    number: usize,
    faces: Faces,
    /// Whether the bound is to be found again afterwards.
    finds_bound: bool,
    /// Of the whole turn, and the tiles that wait, when it was taken.
    effort_so_far: Effort,
    waiting: usize,
}

impl<'a> Tiles<'a> {
    pub fn new(tariff: &'a Tariff, context: &Context) -> Result<Self, OutOfMemory> {
        let instruction_set = context.instruction_set;
        let threads = context.threads.clone();
        let tiling = Tiling::new(tariff);
        let agenda = TileAgenda::new(tiling.counts.cells() as usize)?;
        Ok(Self { instruction_set, tariff, tiling, threads, switches: context.switches, agenda })
    }

    /// `cell` has a total that it has not offered yet.
    pub fn wake_round(&mut self, cell: Position, total: f64) -> Result<(), OutOfMemory> {
        let Tiling { size, axes, sides, counts, .. } = self.tiling;
        let cell = axes.apply(cell.0);
        let first = [0, 1, 2].map(|axis| cell[axis].saturating_sub(1) / sides[axis]);
        let last = [0, 1, 2].map(|axis| (cell[axis] + 1).min(size.0[axis] - 1) / sides[axis]);
        let mut tiles = Region::new(first.into(), last.into()).positions();
        tiles.try_for_each(|tile| self.agenda.wake(counts.ordinal(tile), ALL, total))
    }

    /// Queues the cells that the waiting tiles had offers from.
    pub fn hand_over(
        &mut self,
        totals: &Totals,
        frontier: &mut CostFrontier,
    ) -> Result<(), OutOfMemory> {
        let tiling = self.tiling;
        while let Some((tile, faces)) = self.agenda.begin_visit(f64::INFINITY) {
            self.agenda.end_visit(tile)?;
            let ranges = [0, 1, 2].map(|axis| tiling.with_borders(tiling.first_cell(tile), axis));
            let whole =
                [ranges.clone().map(|range| range.start), ranges.map(|range| range.end - 1)];
            let border = |face: usize| {
                let mut corners = whole;
                corners[1 - face % 2][face / 2] = whole[face % 2][face / 2];
                corners
            };
            let borders = (0..6).filter(|face| faces != ALL && faces >> face & 1 != 0).map(border);
            for [first, last] in borders.chain((faces == ALL).then_some(whole)) {
                for cell in Region::new(first.into(), last.into()).positions() {
                    let total = totals.get(tiling.size.ordinal(cell));
                    if total.is_finite() {
                        frontier.push(tiling.axes.undo(cell.0).into(), total)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Goes on for as long as that pays, and says whether the search has ended.
    pub fn advance(
        &mut self,
        memory: &mut TotalsMemory,
        goal: &Goal,
        queue_work_of_a_cell: u64,
        watcher: &mut Watcher,
    ) -> Result<bool, Error> {
        // The queue has one thread. But where it is nearly as fast, the tiles mostly wait for one another.
        let worth = queue_work_of_a_cell * (1 + self.threads.available().min(4) as u64) / 2;
        let credit = FIRST_CREDIT + CREDIT_A_TILE * self.agenda.len() as u64;
        let (credit, worth_of_a_cell) =
            if self.switches.has_short_turns() { (0, 0) } else { (credit, worth) };
        let agenda = std::mem::take(&mut self.agenda);
        let mut state = CrewState { agenda, credit, worth_of_a_cell, ..CrewState::default() };
        for pause in [Some(self.tiling.size.cells() / DENSE_SHARE), None] {
            let totals = SharedTotals::new(memory.totals(), self.tiling)?;
            state.bound = goal.bound(|ordinal| totals.get(ordinal));
            let crew = Crew {
                tiles: self,
                totals,
                goal,
                state: Mutex::new(state),
                changed: Condvar::new(),
            };
            crew.lead(pause.unwrap_or(u64::MAX), watcher);
            state = crew.state.into_inner().expect("no panic in a search");
            if state.outcome.is_some() {
                break;
            }
            memory.expect_dense_use();
        }
        self.agenda = state.agenda;
        state.outcome.expect("the last stretch has no pause")
    }
}

impl Crew<'_> {
    fn lock(&self) -> MutexGuard<'_, CrewState> {
        self.state.lock().expect("no panic in a search")
    }

    /// Works until there is an outcome, or `pause` cells are reached. Only this thread tells the watcher.
    fn lead(&self, pause: u64, watcher: &mut Watcher) {
        let solo_work = if self.tiles.switches.has_short_turns() { 0 } else { SOLO_WORK };
        let mut told = self.lock().effort;
        let mut helpers = 0;
        thread::scope(|scope| {
            self.work(pause, &mut |effort, waiting| {
                let help = move || self.work(pause, &mut |_, _| Ok(()));
                while effort.work >= solo_work
                    && helpers + 1 < waiting
                    && self.tiles.threads.try_spawn(scope, help)
                {
                    helpers += 1;
                }
                effort.tell(&mut told, watcher)
            });
        });
    }

    fn work(&self, pause: u64, on_visit: &mut dyn FnMut(Effort, usize) -> Result<(), Error>) {
        let result = match self.tiles.tiling.is_flat() {
            true => self.visit_all::<SQUARE_SIDE>(pause, on_visit),
            false => self.visit_all::<CUBE_SIDE>(pause, on_visit),
        };
        if let Err(error) = result {
            self.lock().outcome = Some(Err(error));
        }
        self.changed.notify_all();
    }

    fn visit_all<const SIDE: usize>(
        &self,
        pause: u64,
        on_visit: &mut dyn FnMut(Effort, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Tiles { instruction_set, tariff, tiling, .. } = self.tiles;
        let mut copy = TileCopy::<SIDE>::new(*tiling)?;
        let mut visit = TileVisit::default();
        let mut state = self.lock();
        while let Some(task) = self.next_task(state, pause) {
            on_visit(task.effort_so_far, task.waiting)?;
            let tile = (task.number, task.faces);
            dispatch!(*instruction_set, simd => copy.visit(simd, tariff, &self.totals, tile, &mut visit));
            let bound = task.finds_bound.then(|| self.goal.bound(|cell| self.totals.get(cell)));
            state = self.lock();
            state.record(task.number, &visit, bound)?;
            self.review(&mut state);
        }
        Ok(())
    }

    /// Waits until a tile can be visited. `None` once there is an outcome, or `pause` cells are reached.
    fn next_task(&self, mut state: MutexGuard<CrewState>, pause: u64) -> Option<Task> {
        while state.outcome.is_none() && state.effort.cells < pause {
            if let Some(task) = state.begin_task(self.goal) {
                return Some(task);
            }
            if state.agenda.running == 0 {
                state.outcome = Some(Ok(true));
            } else {
                // A visit that is running may wake more tiles.
                state.idle += 1;
                state = self.changed.wait(state).expect("no panic in a search");
                state.idle -= 1;
            }
        }
        None
    }

    /// Ends the turn if the tiles no longer pay, and wakes a thread if there is work for it.
    fn review(&self, state: &mut CrewState) {
        if state.is_over_credit() && (!self.tiles.switches.has_short_turns() || state.visits > 2) {
            state.outcome.get_or_insert(Ok(false));
        }
        if state.idle > 0 && state.agenda.len() > 1 {
            self.changed.notify_one();
        }
    }
}

impl CrewState {
    fn begin_task(&mut self, goal: &Goal) -> Option<Task> {
        let (number, faces) = self.agenda.begin_visit(self.bound)?;
        self.visits += 1;
        Some(Task {
            number,
            faces,
            finds_bound: self.visits.is_multiple_of(1 + goal.cells() / CELLS_A_VISIT),
            effort_so_far: self.effort,
            waiting: self.agenda.len(),
        })
    }

    /// Takes in what the visit to a tile found.
    fn record(
        &mut self,
        tile: usize,
        visit: &TileVisit,
        bound: Option<f64>,
    ) -> Result<(), OutOfMemory> {
        self.bound = self.bound.min(bound.unwrap_or(f64::INFINITY));
        self.effort = self.effort.plus(visit.effort);
        self.agenda.end_visit(tile)?;
        for &(neighbour, faces, offer) in &visit.wakes {
            self.agenda.wake(neighbour, faces, offer)?;
        }
        Ok(())
    }

    fn is_over_credit(&self) -> bool {
        self.effort.work > self.credit + self.effort.cells * self.worth_of_a_cell
    }
}
