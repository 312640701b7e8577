//! One module for each subcommand.

mod check;
mod distances;
mod generate;
mod manual;
mod measure;
mod show;
mod solve;
mod stress;
mod test;

use std::collections::HashMap;
use std::num::NonZero;
use std::path::Path;

use anyhow::{Context, Result, bail};
use dungeon_core::{Answer, AnyField, Cells, Error, Grid, Markers, Metric, Question, Solver};

use crate::Status;
use crate::args::{Command, Reading};
use crate::input::{Chosen, Input, Loader, Outline};
use crate::output::{atomic, show_warning};
use crate::problem::InputError;
use crate::question::Rule;
use crate::terminal::{progress, to_stderr};

pub fn run(command: Command) -> Result<Status> {
    let status = match command {
        Command::Solve(args) => solve::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Distances(args) => distances::run(&args),
        Command::Measure(args) => measure::run(&args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { command } => manual::man_page(command.as_deref()),
    };
    progress::finish();
    status
}

/// Says what the program is waiting for, if `input` is someone at a terminal.
fn invite_typing(input: &Input) {
    if input.is_terminal() {
        to_stderr(
            "Waiting for a dungeon: type or paste one, and end with `0 0 0`. For help: \
             dungeon --help\n",
        );
    }
}

/// A route; and if there is none, how far the start gets.
fn explain(
    mut solver: Solver,
    grid: &Grid,
    [from, to]: [Cells; 2],
    rule: &Rule,
) -> Result<(Answer, Option<AnyField>), Error> {
    let answer = solver.answer(grid, &rule.pair(from, to, true))?;
    if answer.steps().is_some() {
        return Ok((answer, None));
    }
    // The spacing and the costs change nothing in what is reached, and might not fit a field.
    let metric = match rule.metric {
        Metric::Length(moves) | Metric::Cost(moves) => {
            Metric::Length(moves.with_spacing([1.0; 3])?)
        }
        Metric::Steps => Metric::Steps,
    };
    let reach = solver.answer(grid, &Question::field(from, f64::INFINITY).by(metric))?;
    Ok((answer, Some(reach)))
}

/// The grid for a command that works on one. Warnings are shown as they come.
fn load_one(
    input: &Input,
    case: Option<NonZero<u64>>,
    reading: &Reading,
    outline: Option<&Outline>,
    required: Markers,
) -> Result<Chosen, InputError> {
    invite_typing(input);
    let mut chosen = Loader::open(input, reading)
        .and_then(|loader| loader.choose(case, required, &mut show_warning))
        .map_err(|error| input.error(error))?;
    chosen.loaded.keep_within(outline).map_err(|error| input.error(error))?;
    Ok(chosen)
}

/// Before anything is written: no output may be an input, or a file that is not to be changed.
fn refuse_overwriting<'a>(
    inputs: impl IntoIterator<Item = &'a Input>,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let mut existing = HashMap::new();
    for output in outputs {
        atomic::check_replaceable(output)
            .with_context(|| format!("cannot write {}", output.display()))?;
        if let Ok(target) = output.canonicalize()
            && let Some(other) = existing.insert(target, output)
        {
            bail!("{} and {} are one file", other.display(), output.display());
        }
    }
    if existing.is_empty() {
        return Ok(());
    }
    for path in inputs.into_iter().flat_map(|input| input.slices.paths.iter().chain([&input.path]))
    {
        if let Some(output) = path.canonicalize().ok().and_then(|source| existing.get(&source)) {
            bail!("writing {} would overwrite the input {}", output.display(), path.display());
        }
    }
    Ok(())
}
