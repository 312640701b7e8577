//! `dungeon show`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use dungeon_core::{Grid, Region, Route, Solver};

use crate::Status;
use crate::args::Show;
use crate::input::{self, Format, Input};
use crate::output::answer::judge_line;
use crate::output::picture::{Scene, png, svg, terminal};
use crate::output::{atomic, printable, report, to_stderr};

pub fn run(args: &Show) -> Result<Status> {
    let output = args.output.as_deref();
    if let Some(path) =
        output.filter(|path| !matches!(input::extension(path).as_str(), "svg" | "png"))
    {
        bail!("{}: expected a name ending in .svg or .png for -o", path.display());
    }
    let input = Input::new(&args.grid.path);
    let loaded = input.load(args.grid.case, &args.grid.reading, args.ends.required_markers())?;
    let case = match input.format() {
        Format::Text => format!(", dungeon {}", args.grid.case.map_or(1, u64::from)),
        _ => String::new(),
    };
    let subject =
        format!("{}{case} ({})", printable(&input.relative.to_string_lossy()), loaded.grid.size());
    let text = args
        .ends
        .resolve(&loaded.grid, loaded.start, loaded.exit)
        .and_then(|ends| draw(&loaded.grid, ends, &subject, output))
        .with_context(|| input.name())?;
    report(&text)?;
    if loaded.more_follow {
        to_stderr("More dungeons follow in this file; choose one with --case.\n");
    }
    Ok(Status::Success)
}

/// Returns what is to go on the terminal.
fn draw(grid: &Grid, ends: [Region; 2], subject: &str, output: Option<&Path>) -> Result<String> {
    let size = grid.size();
    let title = |steps| format!("{subject}: {}", judge_line(steps));
    let steps = match output {
        None if terminal::fits(size, terminal::width()) => {
            let scene = Scene::new(grid, ends)?;
            return Ok(format!(
                "{}\n\n{}",
                title(scene.steps),
                terminal::draw(&scene, terminal::width())
            ));
        }
        None => {
            let picture = if svg::fits(size) { "route.svg" } else { "route.png" };
            bail!(
                "a grid of size {size} is too large to draw in this terminal; use `-o {picture}`"
            );
        }
        Some(path) if input::extension(path) == "png" => {
            let route = Solver::new().route(grid, ends[0], ends[1])?;
            let steps = route.as_ref().map(Route::steps);
            atomic::write(path, |file| png::write(file, grid, route.as_ref(), &title(steps)))?;
            steps
        }
        Some(path) if svg::fits(size) => {
            let scene = Scene::new(grid, ends)?;
            atomic::write(path, |file| {
                file.write_all(svg::draw(&scene, &title(scene.steps)).as_bytes())
            })?;
            scene.steps
        }
        Some(_) => bail!("a grid of size {size} is too large to draw as SVG; use `-o route.png`"),
    };
    Ok(title(steps) + "\n")
}
