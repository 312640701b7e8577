//! `dungeon distances`.

use anyhow::{Result, anyhow, bail};
use dungeon_core::Markers;

use super::load_one;
use crate::args::Distances;
use crate::input::{self, Chosen, Input};
use crate::output::atomic;
use crate::search::Searcher;
use crate::{Status, progress, question};

pub fn run(args: &Distances) -> Result<Status> {
    let input = Input::new(&args.grid.path);
    if input::extension(&args.output) != "npy" {
        bail!("{}: expected a name ending in .npy for -o", args.output.display());
    }
    if args
        .output
        .canonicalize()
        .is_ok_and(|output| input.path.canonicalize().is_ok_and(|input| input == output))
    {
        bail!("{}: -o would overwrite the input", args.output.display());
    }
    let required = if args.from.is_some() { Markers::Neither } else { Markers::Start };
    let Chosen { loaded, more_follow } =
        load_one(&input, args.grid.case, &args.grid.reading, required)?;
    if more_follow {
        bail!(input.error(anyhow!("this file holds several dungeons; choose one with --case")));
    }
    progress::expect_long_work();
    let field = question::resolve("--from", args.from, loaded.markers()[0], &loaded)
        .and_then(|from| Ok(Searcher::default().field(loaded.grid(), from)?))
        .map_err(|error| input.error(error))?;
    atomic::write(&args.output, |output| field.write_npy(output, loaded.is_flat()))?;
    Ok(Status::Success)
}
