//! How an input is divided into jobs.

use std::iter;

use super::Task;
use super::job::{Job, Rest};
use crate::input::{Format, Loader};
use crate::output::sink::Event;
use crate::pool::{JOB_WEIGHT, Threads};
use crate::progress;

/// What a dungeon costs besides its cells, and what opening a file does, in cells.
const CASE_WEIGHT: u64 = 512;
const FILE_WEIGHT: u64 = 4096;

type Jobs<'a> = Box<dyn Iterator<Item = Job<'a>> + Send + 'a>;

impl<'a> Task<'a> {
    /// `total_length` is that of all the plain files that are to be answered.
    pub fn jobs(&'a self, threads: Threads, total_length: u64) -> Jobs<'a> {
        let is_small_share = |length: u64| {
            length < JOB_WEIGHT || length.saturating_mul(threads.count() as u64) <= total_length
        };
        let is_text = self.input.format() == Format::Text;
        // Standard input may be named twice, and a few bytes of gzip can hold much.
        let is_small = self.length.is_some_and(is_small_share)
            && !self.input.is_stdin()
            && (!self.input.is_compressed() || self.length < Some(total_length));
        if !is_text || is_small {
            let weight = self.length.unwrap_or(0).saturating_add(FILE_WEIGHT);
            return Box::new(iter::once(self.whole(weight)));
        }
        match Loader::open(&self.input, &self.args.reading) {
            Ok(loader) => Box::new(self.batches(loader)),
            Err(error) => Box::new(iter::once(self.job(0, |_, _| Err(self.input.error(error))))),
        }
    }

    fn whole(&'a self, weight: u64) -> Job<'a> {
        self.job(weight, move |searcher, outbox| {
            Loader::open(&self.input, &self.args.reading)
                .and_then(|mut loader| self.answer_all(&mut loader, searcher, outbox))
                .map(|()| Rest::Nothing)
                .map_err(|error| self.input.error(error))
        })
    }

    /// Dungeons are read as the jobs are made. A batch ends where reading on could wait, so what
    /// was typed or piped so far gets its answers first.
    fn batches(&'a self, loader: Loader<'a>) -> impl Iterator<Item = Job<'a>> + Send {
        let required = self.args.ends.required_markers();
        let mut unfinished = Some(loader);
        iter::from_fn(move || {
            let mut loader = unfinished.take().filter(|_| !self.has_ended())?;
            let (mut warnings, mut batch, mut weight) = (Vec::new(), Vec::new(), 0);
            let first = loader.next(required, &mut |warning| warnings.push(warning));
            let rest = first.map(|mut next| {
                while let Some(loaded) = next {
                    weight += loaded.grid.size().cells() + CASE_WEIGHT;
                    batch.push(loaded);
                    next = (weight < JOB_WEIGHT).then(|| loader.next_buffered(required)).flatten();
                }
                if batch.is_empty() { Rest::Nothing } else { Rest::More }
            });
            unfinished = matches!(rest, Ok(Rest::More)).then_some(loader);
            Some(self.job(weight, move |searcher, outbox| {
                for warning in warnings {
                    outbox.send(Event::Warning(warning));
                }
                for loaded in &batch {
                    self.answer(loaded, searcher, outbox)
                        .map_err(|error| self.input.error(error))?;
                }
                progress::add_dungeons(batch.len());
                rest.map_err(|error| self.input.error(error))
            }))
        })
    }
}
