//! A share of one input's work, and the way from its grids to printed answers.

use std::sync::atomic::Ordering;

use anyhow::Result;

use super::Task;
use crate::input::{Loaded, Loader, Origin};
use crate::output::outbox::Outbox;
use crate::output::sink::{Destination, Event};
use crate::pool::{self, Message, Turn};
use crate::problem::InputError;
use crate::progress;
use crate::question::Question;
use crate::search::{Answer, Searcher};

/// Progress is told after this many dungeons, so that threads seldom meet at the counter.
const DUNGEONS_A_REPORT: usize = 256;

/// What is left of an input after a job.
pub enum Rest {
    More,
    Nothing,
}

type Work<'a> = Box<dyn FnOnce(&mut Searcher, &mut Outbox) -> Result<Rest, InputError> + Send + 'a>;

pub struct Job<'a> {
    /// `None` for a path that led to no input.
    task: Option<&'a Task<'a>>,
    is_first: bool,
    weight: u64,
    work: Work<'a>,
}

impl<'a> Job<'a> {
    pub fn failed(error: InputError) -> Self {
        Self { task: None, is_first: true, weight: 0, work: Box::new(|_, _| Err(error)) }
    }
}

impl pool::Job for Job<'_> {
    type Tools = Searcher;
    type Message = Event;

    fn weight(&self) -> u64 {
        self.weight
    }

    fn run(self, searcher: &mut Searcher, turn: &mut Turn<Event>) {
        let mut deliver = |event| turn.send(event);
        let mut outbox = Outbox::new(&mut deliver);
        if self.is_first {
            let destination =
                self.task.map_or(Destination::Stdout, |task| task.destination.clone());
            outbox.send(Event::Begin(destination));
        }
        match (self.work)(searcher, &mut outbox) {
            Ok(Rest::More) => outbox.flush(),
            result => {
                self.task.inspect(|task| task.has_ended.store(true, Ordering::Relaxed));
                outbox.send(Event::End(result.map(drop)));
            }
        }
    }
}

impl Message for Event {
    fn bytes(&self) -> usize {
        if let Self::Answers(text) = self { text.capacity() } else { 0 }
    }
}

impl<'a> Task<'a> {
    /// Jobs must be run in the order in which they are made. The last must leave nothing.
    pub fn job(
        &'a self,
        weight: u64,
        work: impl FnOnce(&mut Searcher, &mut Outbox) -> Result<Rest, InputError> + Send + 'a,
    ) -> Job<'a> {
        let is_first = !self.has_begun.swap(true, Ordering::Relaxed);
        Job { task: Some(self), is_first, weight, work: Box::new(work) }
    }

    /// Answers every grid that `loader` has.
    pub fn answer_all(
        &self,
        mut loader: Loader,
        searcher: &mut Searcher,
        outbox: &mut Outbox,
    ) -> Result<Rest> {
        let required = self.args.ends.required_markers();
        let mut unreported = 0;
        let mut current = loader.next(required, &mut |warning| outbox.warn(warning))?;
        while let Some(loaded) = current.as_mut().filter(|_| !outbox.is_closed()) {
            self.answer(loaded, searcher, outbox)?;
            unreported += 1;
            if unreported == DUNGEONS_A_REPORT {
                progress::add_dungeons(std::mem::take(&mut unreported));
            }
            if !loader.next_into(loaded, required, &mut |warning| outbox.warn(warning))? {
                break;
            }
        }
        progress::add_dungeons(unreported);
        Ok(if loader.has_ended() { Rest::Nothing } else { Rest::More })
    }

    #[inline(always)]
    pub fn answer(
        &self,
        loaded: &Loaded,
        searcher: &mut Searcher,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let answered = self.try_answer(loaded, searcher, outbox);
        answered.map_err(|error| match loaded.origin() {
            Origin { case, line: Some(line) } => {
                error.context(format!("dungeon {case} at line {line}"))
            }
            Origin { line: None, .. } => error,
        })
    }

    #[inline(always)]
    fn try_answer(
        &self,
        loaded: &Loaded,
        searcher: &mut Searcher,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let (grid, origin) = (loaded.grid(), loaded.origin());
        // Kept apart, the usual question is never built in memory. That counts on tiny dungeons.
        let answer = match loaded.markers() {
            [Some(start), Some(exit)] if self.is_plain => {
                searcher.answer(grid, &Question::between(start, exit, self.wanted, None))?
            }
            _ => self.answer_by_flags(loaded, searcher)?,
        };
        Ok(self.style.print(outbox, origin, grid.size(), None, &answer)?)
    }

    #[inline(never)]
    fn answer_by_flags(&self, loaded: &Loaded, searcher: &mut Searcher) -> Result<Answer> {
        let moves = self.args.moving.moves(self.input.format, loaded)?;
        let question = self.args.ends.question(loaded, self.wanted, moves)?;
        Ok(searcher.answer(loaded.grid(), &question)?)
    }
}
