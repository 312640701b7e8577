//! `dungeon distances`.

use anyhow::{Result, anyhow, bail};
use dungeon_core::{Answer, Markers, Question, Volume};

use super::{load_one, refuse_overwriting};
use crate::args::Distances;
use crate::input::{self, Chosen};
use crate::output::atomic;
use crate::terminal::progress;
use crate::{Status, question};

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
        let from = question::end("--from", &args.from, loaded.markers()[0], grid.size())?;
        let question = Question::field(&from, args.max_distance.unwrap_or(f64::INFINITY));
        let metric = args.moving.metric(input.format, &loaded)?;
        Ok(progress::solver_on(args.grid.jobs).answer(grid, &question.by(metric))?)
    };
    let field = search().map_err(|error| input.error(loaded.explain(error)))?;
    let unit =
        if args.moving.spacing.is_none() { loaded.volume().and_then(Volume::unit) } else { None };
    let place = loaded.volume().map(|volume| volume.georeference().clone()).unwrap_or_default();
    atomic::write(&args.output, |output| match (&field, is_tiff) {
        (Answer::Field(field), false) => field.write_npy(output, flat),
        (Answer::Field(field), true) => field.write_tiff_at(output, flat, &place),
        (Answer::LengthField(field), false) => field.write_npy(output, flat),
        (Answer::LengthField(field), true) => field.write_tiff_at(output, flat, &place, unit),
        _ => unreachable!("a field was asked for"),
    })?;
    Ok(Status::Success)
}
