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

use std::ffi::OsString;
use std::num::NonZero;
use std::path::Path;

use anyhow::{Result, bail};
use dungeon_core::Markers;

use crate::Status;
use crate::args::{Command, Judging, Reading};
use crate::input::{Chosen, Input, Loader};
use crate::judge::{Comparison, Limits, MEGABYTE, Program};
use crate::output::{invite_typing, show_warning};
use crate::problem::InputError;
use crate::progress;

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

/// The grid for a command that works on one. Warnings are shown as they come.
fn load_one(
    input: &Input,
    case: Option<NonZero<u64>>,
    reading: &Reading,
    required: Markers,
) -> Result<Chosen, InputError> {
    invite_typing(input);
    Loader::open(input, reading)
        .and_then(|loader| loader.choose(case, required, &mut show_warning))
        .map_err(|error| input.error(error))
}

fn refuse_overwriting(input: &Input, output: &Path) -> Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let mut sources = input.slices.paths.iter().chain([&input.path]);
    if sources.any(|path| path.canonicalize().is_ok_and(|path| path == target)) {
        bail!("{}: -o would overwrite the input", output.display());
    }
    Ok(())
}

impl Judging {
    fn comparison(&self) -> Comparison {
        if self.ignore_space { Comparison::Tokens } else { Comparison::Exact }
    }

    fn program(&self, command: &[OsString]) -> Result<Program> {
        let memory = self.memory.map(|megabytes| u64::from(megabytes) * MEGABYTE);
        Program::new(command, Limits { time: self.timeout, memory }, self.comparison())
    }
}
