//! The `dungeon` command.

mod args;
mod commands;
mod input;
mod interrupt;
mod judge;
mod output;
mod pool;
mod problem;
mod progress;
mod question;
mod search;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;

/// What a shell reports for a program ended by Ctrl-C.
const INTERRUPTED_CODE: u8 = 130;

/// How a command ended. A later variant outweighs an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    /// What was examined has a fault.
    Fault,
    /// A wrong call, an I/O error or malformed input.
    Error,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let command = cli.command.unwrap_or(Command::Solve(cli.solve));
    let kattis = matches!(&command, Command::Check(check) if check.kattis);
    let status = match commands::run(command) {
        Ok(status) => status,
        Err(error) if error.is::<interrupt::Interrupted>() => {
            return ExitCode::from(INTERRUPTED_CODE);
        }
        Err(error) if error.downcast_ref().is_some_and(is_closed_pipe) => Status::Success,
        Err(error) => {
            output::show_error(&error);
            Status::Error
        }
    };
    ExitCode::from(match (status, kattis) {
        (Status::Success, false) => 0,
        (Status::Fault, false) => 1,
        (Status::Error, _) => 2,
        (Status::Success, true) => 42,
        (Status::Fault, true) => 43,
    })
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
}
