//! What is said of a wrong call.

use std::env;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::args::Cli;
use crate::terminal::printable;

/// One letter left out, added, changed or swapped; or two, in a name of at least this length.
const LONG_NAME: usize = 7;

/// The error quotes arguments as they are, so it is made again from harmless ones if need be.
pub fn harmless(error: clap::Error) -> clap::Error {
    let given: Vec<String> = env::args_os().map(|word| word.to_string_lossy().into()).collect();
    let escaped: Vec<String> = given.iter().map(|word| printable(word)).collect();
    if given == escaped {
        return error;
    }
    Cli::try_parse_from(escaped).err().unwrap_or_else(|| {
        Cli::command().error(ErrorKind::InvalidValue, "an argument has a control character in it")
    })
}

/// A hint, if the first argument is no file and nearly the name of a command.
pub fn misspelt_command() -> Option<String> {
    let word =
        env::args_os().nth(1)?.into_string().ok().filter(|word| !Path::new(word).exists())?;
    let cli = Cli::command();
    let names = cli.get_subcommands().map(clap::Command::get_name);
    let (slips, name) =
        names.map(|name| (strsim::osa_distance(&word.to_lowercase(), name), name)).min()?;
    let is_near = word != name && slips <= 1 + usize::from(name.len() >= LONG_NAME);
    is_near.then(|| format!("Did you mean `dungeon {name}`?\n"))
}
