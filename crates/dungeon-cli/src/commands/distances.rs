//! `dungeon distances`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use dungeon_core::{AnyField, Error, Grid, Markers, Question, QuestionError};

use super::{load_one, refuse_overwriting};
use crate::args::Distances;
use crate::input::{self, Chosen, Input, Loaded, Outline};
use crate::output::{atomic, show_warning};
use crate::problem::Doubt;
use crate::question::Rule;
use crate::terminal::{printable, progress, report};
use crate::{Status, question};

/// What GDAL saves beside a TIFF of its values: statistics, smaller copies and a mask.
const SIDE_ENDINGS: [&str; 6] = ["aux.xml", "ovr", "ovr.aux.xml", "msk", "msk.aux.xml", "msk.ovr"];

/// Where a GIS looks for the place of a TIFF that states none. They may be another picture's, so they stay.
const WORLD_ENDINGS: [&str; 4] = ["tfw", "tifw", "tiffw", "wld"];

/// A cost from here up is a program's way to say that a cell cannot be crossed.
const LEAST_WALL: f32 = 1e30;

const SYSTEM_IS_LOST: &str = "the field keeps its place, but a TIFF cannot state its coordinate \
    system as it is written; to keep that too, first convert the map with `gdal_translate`";

pub fn run(args: &Distances) -> Result<Status> {
    let input = input::gather_one(&args.grid.paths, &args.grid.reading)?;
    let is_tiff = match input::extension(&args.output).as_str() {
        "npy" => false,
        "tif" | "tiff" => true,
        _ => bail!("{}: expected a name ending in .npy or .tif for -o", args.output.display()),
    };
    let outline = Outline::of(&args.grid.reading, &mut show_warning)?;
    let inputs = Vec::from_iter(outline.iter().map(|outline| &outline.input).chain([&input]));
    refuse_overwriting(inputs.iter().copied(), [args.output.as_path()])?;
    let stale = if is_tiff { stale_side_files(&args.output, &inputs)? } else { Vec::new() };
    let required = if args.from.is_empty() { Markers::Start } else { Markers::Neither };
    let Chosen { loaded, more_follow } =
        load_one(&input, args.grid.case, &args.grid.reading, outline.as_ref(), required)?;
    if more_follow {
        bail!(input.error(anyhow!("this file holds several dungeons; choose one with --case")));
    }
    let place = loaded.volume().map(|volume| volume.georeference().clone()).unwrap_or_default();
    if let Some(world_file) = world_file(&args.output).filter(|_| is_tiff && !place.has_place()) {
        bail!(
            "{} would give the field a place on a map, though its input has none; move that file \
             away, or choose another name for -o",
            world_file.display()
        );
    }
    progress::expect_long_work();
    let (field, rule) =
        search(args, &input, &loaded).map_err(|error| input.error(loaded.explain(error)))?;

    let flat = loaded.is_flat();
    atomic::write(&args.output, |output| match (&field, is_tiff) {
        (AnyField::Steps(field), false) => field.write_npy(output, flat),
        (AnyField::Steps(field), true) => field.write_tiff_at(output, flat, &place),
        (AnyField::Lengths(field), false) => field.write_npy(output, flat),
        (AnyField::Lengths(field), true) => field.write_tiff_at(output, flat, &place, rule.unit),
    })?;
    // Where case does not count, one file is listed under two names.
    for path in stale.iter().filter(|path| path.exists()) {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    if is_tiff && !place.fits_a_tiff() {
        show_warning(input.warning(Doubt::General(SYSTEM_IS_LOST.to_owned())));
    }
    if let Some(unit) = rule.unit {
        let name = printable(&args.output.to_string_lossy());
        report(&match loaded.grid().is_weighted() {
            true => format!("{name}: costs in {unit} x value\n"),
            false => format!("{name}: lengths in {unit}\n"),
        })?;
    }
    Ok(Status::Success)
}

fn search(args: &Distances, input: &Input, loaded: &Loaded) -> Result<(AnyField, Rule)> {
    let grid = loaded.grid();
    let from = question::end("--from", &args.from, loaded.markers()[0], grid.size())?;
    let question = Question::field(&from, args.max_distance.unwrap_or(f64::INFINITY));
    let rule = args.moving.rule(input.format, loaded, false)?;
    let field = progress::solver_on(args.grid.jobs).answer(grid, &rule.apply(question));
    Ok((field.map_err(|error| blame_walls(error, grid))?, rule))
}

/// Names the costs, if it is they and not the spacing that make a field too large for its type.
fn blame_walls(error: Error, grid: &Grid) -> anyhow::Error {
    if !matches!(error, Error::BadQuestion(QuestionError::OutOfRange)) || !grid.is_weighted() {
        return error.into();
    }
    let costs = grid.size().positions().filter_map(|cell| grid.cost(cell));
    match costs.filter(|&cost| cost >= LEAST_WALL).reduce(f32::min) {
        Some(wall) => anyhow!(
            "some cells cost {wall:e} or more, so the cost of crossing them does not fit a field \
             of float32; if they are walls, make them rock with `--open 0..={:e}`",
            LEAST_WALL.min(wall.next_down())
        ),
        None => error.into(),
    }
}

fn world_file(tiff: &Path) -> Option<PathBuf> {
    let endings = WORLD_ENDINGS.iter().flat_map(|&own| [own.to_owned(), own.to_uppercase()]);
    endings.map(|ending| tiff.with_extension(ending)).find(|path| path.is_file())
}

/// The files beside `output` that would show a viewer the old values, if all may be removed.
fn stale_side_files(output: &Path, inputs: &[&Input]) -> Result<Vec<PathBuf>> {
    let mut names = vec![output.to_owned()];
    if output.is_symlink() {
        names.extend(output.canonicalize().ok());
    }
    let mut stale = Vec::new();
    for name in names {
        let endings = SIDE_ENDINGS.iter().flat_map(|&own| [own.to_owned(), own.to_uppercase()]);
        let paths = endings.map(|ending| name.with_added_extension(ending));
        for path in paths.filter(|path| path.is_file()) {
            let packed = name.with_added_extension("gz");
            ensure!(
                !packed.exists(),
                "{} may belong to {}, but would count for the field; choose another name for -o",
                path.display(),
                packed.display()
            );
            refuse_overwriting(inputs.iter().copied(), [path.as_path()])?;
            stale.push(path);
        }
    }
    Ok(stale)
}
