//! `dungeon solve`.

mod batch;
mod queries;
mod text;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use dungeon_core::Solver;

use crate::Status;
use crate::args::Solve;
use crate::input::{self, Format, Input};
use crate::output::answer::{Origin, Style};
use crate::output::diagnostic;
use crate::output::sink::{Destination, Event, Sink};
use crate::pool::{self, JOB_WEIGHT, Pool, Turn};

/// One input, and what is asked of it.
struct Task<'a> {
    args: &'a Solve,
    input: Input,
    style: Style,
    destination: Destination,
}

pub fn run(args: &Solve) -> Result<Status> {
    let mut tasks = Vec::new();
    for input in input::expand(&args.paths) {
        tasks.push(match input {
            Ok(input) => Ok(Task::new(args, input)?),
            Err(error) => Err(error),
        });
    }
    refuse_shared_outputs(tasks.iter().flatten())?;
    if let Some(queries) = &args.queries {
        let Ok([task]) = <[_; 1]>::try_from(tasks) else {
            bail!("--queries needs exactly one map")
        };
        return queries::run(&task?, &Input::new(queries));
    }

    let lengths: Vec<_> =
        tasks.iter().map(|task| task.as_ref().ok()?.input.file_length()).collect();
    let total_length: u64 = lengths.iter().flatten().sum();
    let sink = pool::run(args.jobs.map(usize::from), Sink::new(), |pool| {
        for (task, length) in tasks.iter().zip(lengths) {
            match task {
                _ if pool.is_stopped() => break,
                Err(error) => [Event::Failed(anyhow::anyhow!("{error:#}")), Event::End]
                    .into_iter()
                    .for_each(|event| pool.emit(event)),
                Ok(task) => task.submit(pool, length, total_length),
            }
        }
    });
    Ok(sink.status)
}

impl<'a> Task<'a> {
    fn new(args: &'a Solve, input: Input) -> Result<Self> {
        let destination = match &args.out_dir {
            Some(_) if input.is_stdin() => {
                bail!("--out-dir needs files: standard input has no name")
            }
            Some(folder) => {
                Destination::File(folder.join(input::companion(&input.relative, "out")))
            }
            None if args.per_file => Destination::Section(input.name()),
            None => Destination::Stdout,
        };
        Ok(Self {
            args,
            style: Style::new(&input.name(), args.json, args.path),
            input,
            destination,
        })
    }

    /// A file that is a small share of the work is one job, so that files are read in parallel
    /// too. Any other is read here, and its dungeons are shared out.
    fn submit(&'a self, pool: &mut Pool<'_, '_, 'a>, length: Option<u64>, total_length: u64) {
        let is_text = self.input.format() == Format::Text;
        let is_small_share = |pool: &mut Pool, length: u64| {
            length < total_length
                && !self.input.is_stdin()
                && length.saturating_mul(pool.jobs() as u64) <= total_length
        };
        if is_text && !length.is_some_and(|length| is_small_share(pool, length)) {
            pool.emit(Event::Begin(self.destination.clone()));
            let result = text::share_out(self, pool);
            return self.closing_events(result).for_each(|event| pool.emit(event));
        }
        // Opening a file costs about as much as a few thousand cells.
        let weight = length.unwrap_or(0).saturating_add(4096).min(JOB_WEIGHT);
        pool.submit(weight, move |solver, turn| {
            turn.emit(Event::Begin(self.destination.clone()));
            let result = if is_text {
                text::answer_all(self, solver, turn)
            } else {
                self.answer_volume(solver, turn)
            };
            self.closing_events(result).for_each(|event| turn.emit(event));
        });
    }

    fn answer_volume(&self, solver: &mut Solver, turn: &mut Turn) -> Result<()> {
        self.input.check_options(&self.args.reading)?;
        let volume = self.input.read_volume(&self.args.reading)?;
        let ends = self.args.ends.resolve(volume.grid(), None, None)?;
        if volume.is_flat() && ends[0] == ends[1] && ends[0].first() != ends[0].last() {
            let advice = "a 2D image has one level, so both ends are the same; to cross it, use `--from :,0,: --to :,-1,:`";
            turn.emit(Event::Warning(diagnostic::plain_warning(&format!(
                "{}: {advice}",
                self.input.name()
            ))));
        }
        Ok(self.style.answer(solver, turn, Origin { case: 1, line: None }, volume.grid(), ends)?)
    }

    fn closing_events(&self, result: Result<()>) -> impl Iterator<Item = Event> {
        result
            .with_context(|| self.input.name())
            .err()
            .map(Event::Failed)
            .into_iter()
            .chain([Event::End])
    }
}

fn refuse_shared_outputs<'a>(tasks: impl Iterator<Item = &'a Task<'a>>) -> Result<()> {
    // Without regard to case, as on the usual file systems of macOS and Windows.
    let key = |path: &PathBuf| path.to_string_lossy().to_lowercase();
    let mut writers = HashMap::new();
    for task in tasks {
        if let Destination::File(output) = &task.destination
            && let Some(earlier) = writers.insert(key(output), task.input.name())
        {
            bail!(
                "{earlier} and {} would both be answered in {}",
                task.input.name(),
                output.display()
            );
        }
    }
    Ok(())
}
