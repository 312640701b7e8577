//! How an input is divided into jobs.

use std::iter;

use anyhow::Result;

use super::Task;
use super::job::{Job, Rest};
use crate::input::{Format, Loaded, Loader};
use crate::pool::{JOB_WEIGHT, Threads};
use crate::progress;

/// What a dungeon costs besides its cells, and what opening a file does, in cells.
const CASE_WEIGHT: u64 = 512;
const FILE_WEIGHT: u64 = 4096;

type Jobs<'a> = Box<dyn Iterator<Item = Job<'a>> + Send + 'a>;

impl<'a> Task<'a> {
    /// `total_length` is that of all the plain files that are to be answered.
    pub fn jobs(&'a self, threads: Threads, total_length: u64) -> Jobs<'a> {
        let shared = match (self.input.format, self.length) {
            (Format::Volume(_), _) => return self.whole(),
            (Format::Text, Some(length)) if self.suits_one_job(length, threads, total_length) => {
                return self.whole();
            }
            (Format::Text, Some(JOB_WEIGHT..)) if !self.input.is_compressed() => {
                self.parts(threads)
            }
            (Format::Text, _) => {
                Loader::open(&self.input, &self.args.reading).map(|loader| self.batches(loader))
            }
        };
        shared.unwrap_or_else(|error| {
            Box::new(iter::once(self.job(0, |_, _| Err(self.input.error(error)))))
        })
    }

    /// Files that are a small share of the work are read side by side.
    fn suits_one_job(&self, length: u64, threads: Threads, total_length: u64) -> bool {
        // A few bytes of gzip can hold much, and standard input may be named twice.
        let is_light = length < JOB_WEIGHT && !self.input.is_compressed();
        match self.input.is_stdin() {
            true => !is_light && threads.count() == 1,
            false => is_light || length.saturating_mul(threads.count() as u64) <= total_length,
        }
    }

    fn whole(&'a self) -> Jobs<'a> {
        let weight = self.length.unwrap_or(0).saturating_add(FILE_WEIGHT);
        Box::new(iter::once(self.job(weight, move |searcher, outbox| {
            Loader::open(&self.input, &self.args.reading)
                .and_then(|loader| self.answer_all(loader, searcher, outbox))
                .map_err(|error| self.input.error(error))
        })))
    }

    /// Each job reads its own part of a plain file.
    fn parts(&'a self, threads: Threads) -> Result<Jobs<'a>> {
        let file = self.input.open_seekable()?;
        let parts = Loader::parts(self.file.get_or_init(|| file), &self.args.reading)?;
        let parts = parts.take_while(|_| !self.has_ended());
        Ok(Box::new(parts.flat_map(move |part| -> Jobs {
            // What is left may be untidy and long, so its searches are still shared out.
            if part.is_last() {
                return self.batches(Loader::of_part(&self.input, part));
            }
            // A dungeon gets as large a share of the threads as it is of the file.
            let share = part.bytes() as f64 / self.length.unwrap_or(0) as f64;
            let readers = (share * threads.count() as f64).round() as usize;
            Box::new(iter::once(self.job(part.bytes(), move |searcher, outbox| {
                progress::add_bytes(part.bytes() as usize);
                let required = self.args.ends.required_markers();
                let rest = match (readers > 1)
                    .then(|| part.read_on_threads(readers, required))
                    .flatten()
                {
                    Some(case) => {
                        self.answer(&Loaded::Case(case), searcher, outbox).map(|()| Rest::More)
                    }
                    None => self.answer_all(Loader::of_part(&self.input, part), searcher, outbox),
                };
                rest.map_err(|error| self.input.error(error))
            })))
        })))
    }

    /// Dungeons are read as the jobs are made. A batch ends where reading on could wait, so what
    /// was typed or piped so far gets its answers first.
    fn batches(&'a self, loader: Loader<'a>) -> Jobs<'a> {
        let required = self.args.ends.required_markers();
        let mut unfinished = Some(loader);
        Box::new(iter::from_fn(move || {
            let mut loader = unfinished.take().filter(|_| !self.has_ended())?;
            let (mut warnings, mut batch, mut weight) = (Vec::new(), Vec::new(), 0);
            let first = loader.next(required, &mut |warning| warnings.push(warning));
            let rest = first.map(|mut next| {
                while let Some(loaded) = next {
                    weight += loaded.grid().size().cells() + CASE_WEIGHT;
                    batch.push(loaded);
                    next = (weight < JOB_WEIGHT).then(|| loader.next_buffered(required)).flatten();
                }
                if batch.is_empty() { Rest::Nothing } else { Rest::More }
            });
            unfinished = matches!(rest, Ok(Rest::More)).then_some(loader);
            Some(self.job(weight, move |searcher, outbox| {
                for warning in warnings {
                    outbox.warn(warning);
                }
                for loaded in &batch {
                    self.answer(loaded, searcher, outbox)
                        .map_err(|error| self.input.error(error))?;
                }
                progress::add_dungeons(batch.len());
                rest.map_err(|error| self.input.error(error))
            }))
        }))
    }
}
