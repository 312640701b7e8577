//! `dungeon distances`.

use anyhow::{Result, anyhow, bail};
use dungeon_core::{Markers, Volume};

use super::{load_one, refuse_overwriting};
use crate::args::Distances;
use crate::input::{self, Chosen};
use crate::output::atomic;
use crate::question::Place;
use crate::search::{self, Searcher};
use crate::{Status, progress};

pub fn run(args: &Distances) -> Result<Status> {
    let input = input::gather_one(&args.grid.paths, &args.grid.reading)?;
    let is_tiff = match input::extension(&args.output).as_str() {
        "npy" => false,
        "tif" | "tiff" => true,
        _ => bail!("{}: expected a name ending in .npy or .tif for -o", args.output.display()),
    };
    refuse_overwriting([&input], [args.output.as_path()])?;
    let required = if args.from.is_empty() { Markers::Start } else { Markers::Neither };
    let Chosen { loaded, more_follow } =
        load_one(&input, args.grid.case, &args.grid.reading, required)?;
    if more_follow {
        bail!(input.error(anyhow!("this file holds several dungeons; choose one with --case")));
    }
    progress::expect_long_work();
    let (grid, flat) = (loaded.grid(), loaded.is_flat());
    let search = || -> Result<_> {
        let from = Place::new("--from", &args.from, loaded.markers()[0], grid.size())?;
        let moves = args.moving.moves(input.format, &loaded)?;
        Ok(Searcher::default().field(grid, &from, moves, args.max_distance)?)
    };
    let field = search().map_err(|error| input.error(error))?;
    let unit = loaded.volume().and_then(Volume::unit).filter(|_| args.moving.spacing.is_none());
    atomic::write(&args.output, |output| match (&field, is_tiff) {
        (search::Distances::Steps(field), false) => field.write_npy(output, flat),
        (search::Distances::Steps(field), true) => field.write_tiff(output, flat),
        (search::Distances::Lengths(field), false) => field.write_npy(output, flat),
        (search::Distances::Lengths(field), true) => field.write_tiff_in(output, flat, unit),
    })?;
    Ok(Status::Success)
}
