//! A try at showing that a long query is trapped, on a spare thread beside its race.
//!
//! The race would have to give every cell of one space its distance. The fill only marks them, in any
//! order, which is several times as fast. If it reaches the other end or gives up, it has shown nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::StepQuery;
use super::sweep::Sweep;
use crate::context::Context;
use crate::switches::Methods;
use crate::threads::Threads;
use crate::{Answer, End, Error, Grid, Position};

/// About 2 ms. A shorter race would feel the start of a thread.
const LEAST_WORK_BEFORE: u64 = 1 << 20;

/// In a large grid it would also feel the clearing of the fill's memory, so it must have done a unit of work
/// for so many words.
const WORDS_A_UNIT: u64 = 2;

/// A fill that takes more for a cell is no faster than the wave, as in a maze.
const MOST_WORK_A_CELL: u64 = 2;

/// It may take this much more, since a corridor can lead to open space.
const SPARE_WORK: u64 = 1 << 20;

/// A race that has ended waits for the fill to do this much.
const TURN: u64 = 1 << 14;

/// What a race does alone, before a fill may begin.
pub(super) fn work_before(grid: &Grid, methods: Methods, context: &Context) -> u64 {
    match methods {
        Methods::Fill => 0,
        // What is done under a limit must not depend on threads.
        Methods::All if context.watcher.has_limit() => u64::MAX,
        Methods::All if context.switches.has_short_turns() => 1,
        Methods::All => LEAST_WORK_BEFORE.max(grid.layout().words as u64 / WORDS_A_UNIT),
        _ => u64::MAX,
    }
}

pub(super) struct Fill<'a> {
    pub query: &'a StepQuery<'a>,
    pub ends: [Position; 2],
    pub from: End,
    /// Only its memory is used. It is left retired, or as it was.
    pub space: &'a mut Sweep,
}

impl Fill<'_> {
    /// Runs `race`, which should pause once its flag says that the fill has ended. Also says whether
    /// the query was shown to be trapped.
    pub fn beside<T>(
        mut self,
        threads: &Threads,
        race: impl FnOnce(&AtomicBool) -> Result<Option<T>, Error>,
    ) -> (Result<Option<T>, Error>, bool) {
        let has_ended = AtomicBool::new(false);
        let mut is_trapped = false;
        let finish = thread::scope(|scope| {
            let fill = || {
                is_trapped = self.is_trapped(&has_ended);
                self.space.retire();
                has_ended.store(true, Relaxed);
            };
            if !threads.try_spawn(scope, fill) {
                return Ok(None);
            }
            let finish = race(&has_ended);
            if !matches!(finish, Ok(None)) {
                has_ended.store(true, Relaxed);
            }
            finish
        });
        (finish, is_trapped)
    }

    /// Lack of memory is left for the race to find.
    fn is_trapped(&mut self, race_has_ended: &AtomicBool) -> bool {
        let query = StepQuery { wants_route: false, ..*self.query };
        if self.space.begin_fill(&query, self.ends, self.from).is_err() {
            return false;
        }
        loop {
            match self.space.advance(&query, self.ends, self.from, TURN) {
                Ok(None) => {}
                ending => return matches!(ending, Ok(Some(Answer::Trapped))),
            }
            let effort = self.space.effort();
            if race_has_ended.load(Relaxed)
                || effort.work > SPARE_WORK + effort.cells * MOST_WORK_A_CELL
            {
                return false;
            }
        }
    }
}
