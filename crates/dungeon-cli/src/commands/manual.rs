//! `dungeon completions` and `dungeon man`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Status;
use crate::args::Cli;

pub fn completions(shell: Shell) -> Result<Status> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "dungeon", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Success)
}

pub fn man_page(subcommand: Option<&str>) -> Result<Status> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    if let Some(name) = subcommand {
        command = command
            .find_subcommand(name)
            .with_context(|| format!("there is no command `{name}`"))?
            .clone();
    }
    clap_mangen::Man::new(command).render(&mut io::stdout())?;
    Ok(Status::Success)
}
