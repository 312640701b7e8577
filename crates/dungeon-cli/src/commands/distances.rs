//! `dungeon distances`.

use anyhow::{Context, Result, bail};
use dungeon_core::Solver;

use crate::args::Distances;
use crate::input::{self, Input, markers};
use crate::output::atomic;
use crate::progress;
use crate::{Status, question};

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
    let loaded =
        input.load(args.grid.case, &args.grid.reading, markers(args.from.is_none(), false))?;
    if loaded.more_follow {
        bail!("{}: this file holds several dungeons; choose one with --case", input.name());
    }
    progress::expect_long_work();
    let field = question::resolve("--from", args.from, loaded.start, &loaded.grid)
        .and_then(|from| Ok(Solver::new().distance_field(&loaded.grid, from)?))
        .with_context(|| input.name())?;
    atomic::write(&args.output, |output| field.write_npy(output, loaded.flat))?;
    Ok(Status::Success)
}
