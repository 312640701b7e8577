//! How an input is divided into jobs.

use std::iter;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use dungeon_core::Batch;
use dungeon_core::front_end::JOB_WEIGHT;

use super::Task;
use super::job::{Job, Rest};
use crate::input::{Format, Loaded, Loader};
use crate::terminal::progress;

/// What a dungeon costs besides its cells, and what opening a file does, in cells.
const CASE_WEIGHT: u64 = 512;
const FILE_WEIGHT: u64 = 4096;

type Jobs<'a> = Box<dyn Iterator<Item = Job<'a>> + Send + 'a>;

impl<'a> Task<'a> {
    /// `total_length` is that of all the plain files that are to be answered.
    pub fn jobs(&'a self, batch: &'a Batch, total_length: u64) -> Jobs<'a> {
        let shared = match (self.input.format, self.length) {
            (Format::Text, Some(length)) if self.suits_one_job(length, batch, total_length) => {
                return self.whole();
            }
            (Format::Text, Some(JOB_WEIGHT..)) if !self.input.is_compressed() => self.parts(batch),
            (Format::Text, _) => {
                Loader::open(&self.input, &self.args.reading).map(|loader| self.bundles(loader))
            }
            _ => return self.whole(),
        };
        shared.unwrap_or_else(|error| Box::new(iter::once(self.job(0, |_, _| Err(error)))))
    }

    /// Files that are a small share of the work are read side by side.
    fn suits_one_job(&self, length: u64, batch: &'a Batch, total_length: u64) -> bool {
        // A few bytes of gzip can hold much, and standard input may be named twice.
        let is_light = length < JOB_WEIGHT && !self.input.is_compressed();
        match self.input.is_stdin() {
            true => !is_light && batch.threads() == 1,
            false => is_light || length.saturating_mul(batch.threads() as u64) <= total_length,
        }
    }

    fn whole(&'a self) -> Jobs<'a> {
        let weight = self.length.unwrap_or(0).saturating_add(FILE_WEIGHT);
        Box::new(iter::once(self.job(weight, move |solver, outbox| {
            let loader = Loader::open(&self.input, &self.args.reading)?;
            self.answer_all(loader, &mut None, solver, outbox)
        })))
    }

    /// Each job reads its own part of a plain file.
    fn parts(&'a self, batch: &'a Batch) -> Result<Jobs<'a>> {
        let file = self.input.open_seekable()?;
        let parts = Loader::parts(self.file.get_or_init(|| file), &self.args.reading)?;
        let parts = parts.take_while(|_| !self.has_ended());
        // Grids that earlier parts are done with. Their memory is faster than fresh pages.
        let mut spares: Arc<Mutex<Vec<Loaded>>> = Arc::default();
        Ok(Box::new(parts.flat_map(move |part| -> Jobs {
            // What is left may be untidy and long, so its searches are still shared out.
            if part.is_last() {
                // Its bundles have no use for the spares, so these are let go.
                spares = Arc::default();
                return self.bundles(Loader::of_part(&self.input, part));
            }
            // A dungeon gets as large a share of the threads as it is of the file.
            let share = part.bytes() as f64 / self.length.unwrap_or(0) as f64;
            let readers = (share * batch.threads() as f64).round() as usize;
            let spares = Arc::clone(&spares);
            Box::new(iter::once(self.job(part.bytes(), move |solver, outbox| {
                progress::add_bytes(part.bytes() as usize);
                let required = self.args.ends.required_markers();
                if readers > 1
                    && let Some(case) = part.read_on_threads(readers, required)
                {
                    self.answer(&mut Loaded::Case(case), solver, outbox)?;
                    return Ok(Rest::More);
                }
                let spares = || spares.lock().expect("no panic while it is locked");
                let mut slot = spares().pop();
                let loader = Loader::of_part(&self.input, part);
                let rest = self.answer_all(loader, &mut slot, solver, outbox);
                spares().extend(slot);
                rest
            })))
        })))
    }

    /// Dungeons are read as the jobs are made. A bundle ends where reading on could wait, so what
    /// was typed or piped so far gets its answers first.
    fn bundles(&'a self, loader: Loader<'a>) -> Jobs<'a> {
        let required = self.args.ends.required_markers();
        let mut unfinished = Some(loader);
        Box::new(iter::from_fn(move || {
            let mut loader = if self.has_ended() { None } else { unfinished.take() }?;
            let mut warnings = Vec::new();
            let mut bundle = Vec::new();
            let mut weight = 0;
            let first = loader.next(required, &mut |warning| warnings.push(warning));
            let rest = first.map(|mut next| {
                while let Some(loaded) = next {
                    weight += loaded.grid().size().cells() + CASE_WEIGHT;
                    bundle.push(loaded);
                    next = (weight < JOB_WEIGHT).then(|| loader.next_buffered(required)).flatten();
                }
                if bundle.is_empty() { Rest::Nothing } else { Rest::More }
            });
            unfinished = matches!(rest, Ok(Rest::More)).then_some(loader);
            Some(self.job(weight, move |solver, outbox| {
                for warning in warnings {
                    outbox.warn(warning);
                }
                for loaded in &mut bundle {
                    self.answer(loaded, solver, outbox)?;
                }
                progress::add_dungeons(bundle.len());
                Ok(rest?)
            }))
        }))
    }
}
