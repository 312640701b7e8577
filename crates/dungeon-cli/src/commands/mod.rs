//! One module for each subcommand.

mod check;
mod distances;
mod generate;
mod manual;
mod show;
mod solve;
mod stress;
mod test;

use anyhow::Result;

use crate::Status;
use crate::args::Command;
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
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { command } => manual::man_page(command.as_deref()),
    };
    progress::finish();
    status
}
