//! Threads that visit tiles together.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread;

use super::{Parts, TileAgenda, TileSearch, TileVisit};
use crate::Error;
use crate::bits::OutOfMemory;
use crate::effort::Effort;
use crate::switches::Switches;
use crate::threads::Threads;

/// One thread is faster until there has been this much work.
const SOLO_WORK: u64 = 100_000;

/// A thread with no tile looks this often for one before it sleeps. In a maze the next comes within
/// microseconds, and waking a thread takes longer.
const SPINS: usize = 1000;

/// The bound is found after a visit for every so many cells that this takes.
const CELLS_A_VISIT: u64 = 64;

/// Is told what was done since it was last called. It may end the search.
pub type Report<'a> = dyn FnMut(Effort) -> Result<ControlFlow<()>, Error> + 'a;

/// The most work that a turn may take.
#[derive(Clone, Copy)]
pub struct Credit {
    pub at_first: u64,
    pub for_each_cell: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TurnEnd {
    /// The search has ended.
    Finished,
    OverCredit,
    Paused,
}

/// The tiles' turn in a search.
pub struct TileTurn {
    pub agenda: TileAgenda,
    pub credit: Option<Credit>,
    effort: Effort,
    /// What of that has been reported.
    reported: Effort,
    /// Since the bound was last found.
    unbounded_visits: u64,
    bound: f64,
    /// Those that have joined in, and those of them that sleep.
    threads: usize,
    idle: usize,
    /// Once it is set, no visit begins.
    end: Option<Result<TurnEnd, Error>>,
}

struct Crew<'a, S> {
    search: &'a S,
    /// The turn pauses when this many cells are reached.
    pause: u64,
    turn: Mutex<&'a mut TileTurn>,
    changed: Condvar,
    /// How often there has been a tile to spare.
    offers: AtomicU64,
}

/// The visits that one thread has taken on.
#[derive(Default)]
struct Task {
    /// The caller's is 0.
    thread: usize,
    tiles: Vec<(usize, Parts)>,
    /// Whether the bound is to be found again afterwards.
    finds_bound: bool,
    /// Of the whole turn, and the tiles that wait, when it was taken.
    effort_so_far: Effort,
    waiting: usize,
}

impl TileTurn {
    pub fn new(agenda: TileAgenda, credit: Option<Credit>) -> Self {
        let effort = Effort::default();
        let bound = f64::INFINITY;
        Self {
            agenda,
            credit,
            effort,
            reported: effort,
            unbounded_visits: 0,
            bound,
            threads: 0,
            idle: 0,
            end: None,
        }
    }

    /// Visits tiles until none is left, the credit is spent, or `pause` cells are reached. Only the
    /// calling thread reports.
    pub fn run(
        &mut self,
        search: &impl TileSearch,
        (threads, switches): (&Threads, Switches),
        pause: u64,
        report: &mut Report,
    ) -> Result<TurnEnd, Error> {
        let solo_work = if switches.has_short_turns() { 0 } else { SOLO_WORK };
        let mut reported = self.reported;
        let mut helpers = 0;
        self.bound = search.bound();
        self.threads = 0;
        let crew = &Crew {
            search,
            pause,
            turn: Mutex::new(self),
            changed: Condvar::new(),
            offers: 0.into(),
        };
        thread::scope(|scope| {
            crew.work(&mut |task| {
                let effort = task.effort_so_far;
                while effort.work >= solo_work
                    && helpers + 1 < task.waiting
                    && threads
                        .try_spawn(scope, || crew.work(&mut |_| Ok(ControlFlow::Continue(()))))
                {
                    helpers += 1;
                }
                report(effort.since(std::mem::replace(&mut reported, effort)))
            });
        });
        let end = self.end.take().expect("every thread has stopped")?;
        self.reported = self.effort;
        let is_ended = report(self.effort.since(reported))?.is_break();
        Ok(if is_ended { TurnEnd::Finished } else { end })
    }

    /// Says whether there is any tile for it.
    fn begin(&mut self, task: &mut Task, cells_of_bound: u64) -> bool {
        self.agenda.begin_visits(task.thread, self.bound, &mut task.tiles);
        self.unbounded_visits += task.tiles.len() as u64;
        task.finds_bound = self.unbounded_visits > cells_of_bound / CELLS_A_VISIT;
        if task.finds_bound {
            self.unbounded_visits = 0;
        }
        task.effort_so_far = self.effort;
        task.waiting = self.agenda.len();
        !task.tiles.is_empty()
    }

    /// Takes in what the visits found.
    fn record(&mut self, task: &Task, visit: &TileVisit, bound: f64) -> Result<(), OutOfMemory> {
        self.bound = self.bound.min(bound);
        self.effort = self.effort.plus(visit.effort);
        for &(tile, _) in &task.tiles {
            self.agenda.end_visit(tile)?;
        }
        for &(neighbour, parts, offer) in &visit.wakes {
            self.agenda.wake(neighbour, parts, offer)?;
        }
        Ok(())
    }

    fn is_over_credit(&self) -> bool {
        let Effort { work, cells } = self.effort;
        self.credit.is_some_and(|credit| work > credit.at_first + cells * credit.for_each_cell)
    }
}

impl<'a, S: TileSearch> Crew<'a, S> {
    fn lock(&self) -> MutexGuard<'_, &'a mut TileTurn> {
        self.turn.lock().expect("no panic in a search")
    }

    fn work(&self, on_task: &mut dyn FnMut(&Task) -> Result<ControlFlow<()>, Error>) {
        if let Err(error) = self.visit_all(on_task) {
            self.lock().end = Some(Err(error));
        }
        self.changed.notify_all();
    }

    fn visit_all(
        &self,
        on_task: &mut dyn FnMut(&Task) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let mut copy = self.search.new_copy()?;
        let mut visit = TileVisit::default();
        let mut turn = self.lock();
        let mut task = Task { thread: turn.threads, ..Task::default() };
        turn.threads += 1;
        turn.agenda.deal_to(task.thread + 1)?;
        while self.next_task(turn, &mut task) {
            if on_task(&task)?.is_break() {
                self.lock().end = Some(Ok(TurnEnd::Finished));
                break;
            }
            visit.wakes.clear();
            visit.effort = Effort::default();
            for &tile in &task.tiles {
                self.search.visit(&mut copy, tile, &mut visit);
            }
            let bound = if task.finds_bound { self.search.bound() } else { f64::INFINITY };
            turn = self.lock();
            turn.record(&task, &visit, bound)?;
            self.review(&mut turn);
        }
        Ok(())
    }

    /// Waits until a tile can be visited. False once the turn has an end.
    fn next_task<'b>(
        &'b self,
        mut turn: MutexGuard<'b, &'a mut TileTurn>,
        task: &mut Task,
    ) -> bool {
        while turn.end.is_none() {
            if turn.begin(task, self.search.cells_of_bound()) {
                return true;
            }
            if turn.agenda.running == 0 {
                turn.end = Some(Ok(TurnEnd::Finished));
            } else {
                turn = self.wait(turn);
            }
        }
        false
    }

    /// Until a visit that is running may have woken more tiles, or the turn has an end.
    fn wait<'b>(&'b self, turn: MutexGuard<&'a mut TileTurn>) -> MutexGuard<'b, &'a mut TileTurn> {
        let before = self.offers.load(Relaxed);
        let has_offer = || self.offers.load(Relaxed) != before;
        drop(turn);
        for _ in (0..SPINS).take_while(|_| !has_offer()) {
            std::hint::spin_loop();
        }
        let mut turn = self.lock();
        if !has_offer() && turn.end.is_none() {
            turn.idle += 1;
            turn = self.changed.wait(turn).expect("no panic in a search");
            turn.idle -= 1;
        }
        turn
    }

    /// Ends the turn if that is due, and wakes a thread if there is work for it.
    fn review(&self, turn: &mut TileTurn) {
        if turn.is_over_credit() {
            turn.end.get_or_insert(Ok(TurnEnd::OverCredit));
        } else if turn.effort.cells >= self.pause {
            turn.end.get_or_insert(Ok(TurnEnd::Paused));
        }
        if turn.agenda.len() > 1 {
            self.offers.fetch_add(1, Relaxed);
            if turn.idle > 0 {
                self.changed.notify_one();
            }
        }
    }
}
