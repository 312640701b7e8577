//! The `dungeon` command.

mod args;
mod budget;
mod commands;
mod input;
mod interrupt;
mod judge;
mod output;
mod problem;
mod question;
mod terminal;
mod usage;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;

const ERROR_CODE: u8 = 2;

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
    // Not `RUST_LOG`, which may be meant for a program that is being judged.
    env_logger::init_from_env("DUNGEON_LOG");
    let code = match Cli::try_parse() {
        Ok(cli) => run(cli.command.unwrap_or(Command::Solve(cli.solve))),
        Err(error) => {
            let error = usage::harmless(error);
            // There is nowhere left to report a failure to.
            let _ = error.print();
            if error.use_stderr() { ERROR_CODE } else { 0 }
        }
    };
    if code == ERROR_CODE
        && let Some(hint) = usage::misspelt_command()
    {
        terminal::to_stderr(&hint);
    }
    ExitCode::from(code)
}

fn run(command: Command) -> u8 {
    let kattis = matches!(&command, Command::Check(check) if check.kattis);
    let status = match commands::run(command) {
        Ok(status) => status,
        Err(error) if error.is::<interrupt::Interrupted>() => return interrupt::EXIT_CODE,
        Err(error) if error.downcast_ref().is_some_and(terminal::is_closed_pipe) => Status::Success,
        Err(error) => {
            if let Some(error) = error.downcast_ref::<judge::CompileError>() {
                terminal::to_stderr(&error.words());
            }
            output::show_error(&error);
            Status::Error
        }
    };
    match (status, kattis) {
        (Status::Success, false) => 0,
        (Status::Fault, false) => 1,
        (Status::Error, _) => ERROR_CODE,
        (Status::Success, true) => 42,
        (Status::Fault, true) => 43,
    }
}
