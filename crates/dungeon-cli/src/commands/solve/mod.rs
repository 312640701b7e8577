//! `dungeon solve`: each input becomes jobs for the batch, and their events go to the sink.

mod job;
mod queries;
mod shares;

use std::collections::HashMap;
use std::fs::File;
use std::iter;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use dungeon_core::Markers;

use super::refuse_overwriting;
use crate::Status;
use crate::args::Solve;
use crate::commands::invite_typing;
use crate::input::{self, Below, Input, Outline};
use crate::output::answer::Style;
use crate::output::show_warning;
use crate::output::sink::{Destination, Sink};
use crate::terminal::progress;

/// One input, and what is asked of it.
struct Task<'a> {
    args: &'a Solve,
    outline: Option<&'a Outline>,
    input: Input,
    /// Of a plain file.
    length: Option<u64>,
    /// Once it is being read in parts.
    file: OnceLock<File>,
    /// Whether no flag changes the question that the text asks.
    is_plain: bool,
    style: Style,
    destination: Destination,
    has_begun: AtomicBool,
    has_ended: AtomicBool,
}

pub fn run(args: &Solve) -> Result<Status> {
    let batch = &progress::batch(args.jobs);
    let outline = &Outline::of(&args.reading, &mut show_warning)?;
    let mut tasks = Vec::new();
    for input in input::gather(&args.paths, &args.reading, Below::Text) {
        tasks.push(match input {
            Ok(input) => Ok(Task::new(args, outline.as_ref(), input)?),
            Err(error) => Err(error),
        });
    }
    refuse_shared_outputs(tasks.iter().flatten())?;
    if let Some(suffix) = &args.suffix {
        let ending = format!(".{suffix}").to_lowercase();
        let has_ending = |task: &&Task| task.input.name().to_lowercase().ends_with(&ending);
        if let Some(task) = tasks.iter().flatten().find(has_ending) {
            bail!(
                "with --suffix {suffix}, answers could overwrite the input {}",
                task.input.name()
            );
        }
    }
    let scenario = args.queries.as_deref().map(Input::new);
    let outputs = tasks.iter().flatten().filter_map(|task| match &task.destination {
        Destination::File(path) => Some(path.as_path()),
        Destination::Stdout | Destination::Section(_) => None,
    });
    let inputs = tasks.iter().flatten().map(|task| &task.input).chain(&scenario);
    refuse_overwriting(inputs.chain(outline.iter().map(|outline| &outline.input)), outputs)?;
    if let Some(scenario) = &scenario {
        let Ok([task]) = <[_; 1]>::try_from(tasks) else {
            bail!("--queries needs exactly one map")
        };
        return queries::run(&task?, scenario, batch);
    }

    let total_length: u64 = tasks.iter().flatten().filter_map(|task| task.length).sum();
    let jobs = tasks.iter().flat_map(|task| match task {
        Ok(task) => {
            invite_typing(&task.input);
            task.jobs(batch, total_length)
        }
        Err(error) => Box::new(iter::once(job::failed(error.clone()))),
    });
    let mut sink = Sink::new();
    batch.run(jobs, |event| sink.take(event));
    Ok(sink.status)
}

impl<'a> Task<'a> {
    fn new(args: &'a Solve, outline: Option<&'a Outline>, input: Input) -> Result<Self> {
        let destination = match &args.out_dir {
            Some(_) if input.is_stdin() => {
                bail!("--out-dir needs files: standard input has no name")
            }
            Some(folder) => {
                let suffix = args.suffix.as_deref().unwrap_or("out");
                Destination::File(folder.join(input::companion(&input.relative, suffix)))
            }
            None if args.per_file => Destination::Section(input.name()),
            None => Destination::Stdout,
        };
        Ok(Self {
            args,
            outline,
            length: input.file_length(),
            file: OnceLock::new(),
            style: Style::new(&input.name(), args),
            is_plain: args.ends.required_markers() == Markers::Both
                && args.moving.is_default()
                && !args.lines.straighten
                && outline.is_none(),
            input,
            destination,
            has_begun: false.into(),
            has_ended: false.into(),
        })
    }

    /// Whether further jobs would only have their output dropped.
    fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed)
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
