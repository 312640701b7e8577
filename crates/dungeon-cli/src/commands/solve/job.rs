//! A share of one input's work, and the way from its grids to printed answers.

use std::sync::atomic::Ordering;

use anyhow::Result;
use dungeon_core::front_end::Outlet;
use dungeon_core::{Metric, Question, Solver};

use super::Task;
use crate::input::{Loaded, Loader};
use crate::output::outbox::Outbox;
use crate::output::sink::{Destination, Event};
use crate::problem::{InputError, Origin};
use crate::question::STEPS;
use crate::terminal::progress;

/// Progress is told after this many dungeons, so that threads seldom meet at the counter.
const DUNGEONS_A_REPORT: usize = 256;

/// What is left of an input after a job.
pub enum Rest {
    More,
    Nothing,
}

/// Its weight, and its work.
pub type Job<'a> = (u64, Box<dyn FnOnce(&mut Solver, &Outlet<Event>) + Send + 'a>);

/// For a path that led to no input.
pub fn failed<'a>(error: InputError) -> Job<'a> {
    let work = |_: &mut Solver, outlet: &Outlet<Event>| {
        let _ = outlet.send(Event::Begin(Destination::Stdout), 0);
        let _ = outlet.send(Event::End(Err(error)), 0);
    };
    (0, Box::new(work))
}

impl<'a> Task<'a> {
    /// Jobs must be run in the order in which they are made. The last must leave nothing.
    pub fn job(
        &'a self,
        weight: u64,
        work: impl FnOnce(&mut Solver, &mut Outbox) -> Result<Rest> + Send + 'a,
    ) -> Job<'a> {
        let is_first = !self.has_begun.swap(true, Ordering::Relaxed);
        let run = move |solver: &mut Solver, outlet: &Outlet<Event>| {
            let mut deliver = |event| {
                let bytes = if let Event::Answers(text) = &event { text.capacity() } else { 0 };
                outlet.send(event, bytes)
            };
            let mut outbox = Outbox::new(&mut deliver);
            if is_first {
                outbox.send(Event::Begin(self.destination.clone()));
            }
            match work(solver, &mut outbox) {
                Ok(Rest::More) => outbox.flush(),
                result => {
                    self.has_ended.store(true, Ordering::Relaxed);
                    outbox.send(Event::End(
                        result.map(drop).map_err(|error| self.input.error(error)),
                    ));
                }
            }
        };
        (weight, Box::new(run))
    }

    /// Answers every grid that `loader` has. Each is read into `slot`.
    pub fn answer_all(
        &self,
        mut loader: Loader,
        slot: &mut Option<Loaded>,
        solver: &mut Solver,
        outbox: &mut Outbox,
    ) -> Result<Rest> {
        let required = self.args.ends.required_markers();
        let mut unreported = 0;
        while !outbox.is_closed()
            && let Some(loaded) =
                loader.next_into(slot, required, &mut |warning| outbox.warn(warning))?
        {
            self.answer(loaded, solver, outbox)?;
            unreported += 1;
            if unreported == DUNGEONS_A_REPORT {
                progress::add_dungeons(std::mem::take(&mut unreported));
            }
        }
        progress::add_dungeons(unreported);
        Ok(if loader.has_ended() { Rest::Nothing } else { Rest::More })
    }

    #[inline(always)]
    pub fn answer(
        &self,
        loaded: &mut Loaded,
        solver: &mut Solver,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let answered = self.try_answer(loaded, solver, outbox);
        answered.map_err(|error| match loaded.origin() {
            Origin { case, line: Some(line) } => {
                error.context(format!("dungeon {case} at line {line}"))
            }
            Origin { line: None, .. } => loaded.explain(error),
        })
    }

    #[inline(always)]
    fn try_answer(
        &self,
        loaded: &mut Loaded,
        solver: &mut Solver,
        outbox: &mut Outbox,
    ) -> Result<()> {
        // Kept apart, the usual question is never built in memory. That counts on tiny dungeons.
        let ([Some(start), Some(exit)], true) = (loaded.markers(), self.is_plain) else {
            return self.answer_by_flags(loaded, solver, outbox);
        };
        let grid = loaded.grid();
        // Nor is its answer moved, as `?` would.
        match solver.answer(grid, &Question::between(start, exit, self.args.path)) {
            Ok(ref answer) => {
                Ok(self.style.print(outbox, loaded.origin(), grid.size(), None, answer, &STEPS)?)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// JSON has the steps of a length or a cost, and only a route tells them.
    pub fn wants_route(&self, metric: Metric) -> bool {
        self.args.path || self.args.json && metric != Metric::Steps
    }

    #[inline(never)]
    fn answer_by_flags(
        &self,
        loaded: &mut Loaded,
        solver: &mut Solver,
        outbox: &mut Outbox,
    ) -> Result<()> {
        loaded.keep_within(self.outline)?;
        let rule = self.args.moving.rule(self.input.format, loaded, self.args.lines.straighten)?;
        let [from, to] = self.args.ends.places(loaded)?;
        let question = rule.pair(&from, &to, self.wants_route(rule.metric));
        let grid = loaded.grid();
        let answer = solver.answer(grid, &question)?;
        Ok(self.style.print(outbox, loaded.origin(), grid.size(), None, &answer, &rule)?)
    }
}
