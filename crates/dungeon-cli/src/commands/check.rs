//! `dungeon check`.

use anyhow::Result;

use crate::Status;
use crate::args::Check;
use crate::commands::invite_typing;
use crate::input::{self, Input};
use crate::output::{diagnostic, show_error};
use crate::terminal::{counted, printable, report};

pub fn run(args: &Check) -> Result<Status> {
    let mut status = Status::Success;
    for input in input::expand(&args.paths) {
        match input
            .and_then(|input| check(&input, args.max_side).map_err(|error| input.error(error)))
        {
            Ok((summary, outcome)) => {
                report(&summary)?;
                status = status.max(outcome);
            }
            Err(error) => {
                show_error(&error.into());
                status = Status::Error;
            }
        }
    }
    Ok(status)
}

fn check(input: &Input, max_side: usize) -> Result<(String, Status)> {
    let name = input.name();
    let mut faults = 0;
    invite_typing(input);
    let dungeons = dungeon_core::check(input.open()?, max_side, |fault| {
        faults += 1;
        diagnostic::show_fault(&name, &fault);
    })?;
    Ok(match faults {
        0 => (
            format!("{}: valid, {}\n", printable(&name), counted(dungeons, "dungeon")),
            Status::Success,
        ),
        _ => (
            format!("{}: invalid, {}\n", printable(&name), counted(faults, "fault")),
            Status::Fault,
        ),
    })
}
