//! `dungeon show`.

use anyhow::{Result, bail};
use dungeon_core::{Answer, Cells, Error};

use super::{explain, load_one, refuse_overwriting};
use crate::Status;
use crate::args::Show;
use crate::input::{self, Chosen, Format, Loaded, Outline};
use crate::output::answer::measured_line;
use crate::output::picture::{Scene, png, svg, terminal};
use crate::output::{atomic, show_warning};
use crate::terminal::{counted, judge_line, printable, progress, report, to_stderr};

pub fn run(args: &Show) -> Result<Status> {
    let output = args.output.as_deref();
    if let Some(path) =
        output.filter(|path| !matches!(input::extension(path).as_str(), "svg" | "png"))
    {
        bail!("{}: expected a name ending in .svg or .png for -o", path.display());
    }
    let input = input::gather_one(&args.grid.paths, &args.grid.reading)?;
    let outline = Outline::of(&args.grid.reading, &mut show_warning)?;
    refuse_overwriting(outline.iter().map(|outline| &outline.input).chain([&input]), output)?;
    let Chosen { loaded, more_follow } = load_one(
        &input,
        args.grid.case,
        &args.grid.reading,
        outline.as_ref(),
        args.ends.required_markers(),
    )?;
    let case = loaded.origin().line.map(|_| format!(", dungeon {}", loaded.origin().case));
    let name = printable(&input.relative.to_string_lossy());
    let subject = format!("{name}{} ({})", case.unwrap_or_default(), loaded.grid().size());
    report(
        &draw(args, input.format, &loaded, &subject)
            .map_err(|error| input.error(loaded.explain(error)))?,
    )?;
    if more_follow {
        to_stderr("More dungeons follow in this file; choose one with --case.\n");
    }
    Ok(Status::Success)
}

/// Returns what is to go on the terminal.
fn draw(args: &Show, format: Format, loaded: &Loaded, subject: &str) -> Result<String> {
    let rule = args.moving.rule(format, loaded, args.lines.straighten)?;
    let places = args.ends.places(loaded)?;
    let ends = places.each_ref().map(Cells::from);
    let grid = loaded.grid();
    let size = grid.size();
    let width = terminal::width();
    // Steps need no spacing, so a stated one that cannot be used is no error here.
    let moves = args.moving.options(format, false).moves(&loaded.shape())?;
    let spacing = args.moving.with_stated_spacing(moves, loaded).unwrap_or(moves).spacing();
    let title = |answer: &Answer| match (measured_line(answer, rule.unit), answer.steps(), loaded) {
        (Some(line), ..) => format!("{subject}: {line}"),
        (None, Some(steps), Loaded::Volume(_)) => format!("{subject}: {}", counted(steps, "step")),
        (None, steps, _) => format!("{subject}: {}", judge_line(steps)),
    };
    match &args.output {
        None if terminal::fits(size, width) => {
            let (answer, reach) = explain(progress::solver_on(args.grid.jobs), grid, ends, &rule)?;
            check_memory(terminal::most_bytes(size))?;
            let drawing = terminal::draw(&Scene::new(grid, ends, &answer, reach.as_ref()), width);
            Ok(format!("{}\n\n{drawing}", title(&answer)))
        }
        None => {
            let picture = if svg::fits(size) { "route.svg" } else { "route.png" };
            bail!("a grid of size {size} is too large to draw in this terminal; use `-o {picture}`")
        }
        Some(path) if input::extension(path) == "png" => {
            let question = rule.pair(ends[0], ends[1], true);
            let answer = progress::solver_on(args.grid.jobs).answer(grid, &question)?;
            check_memory(png::MOST_BYTES)?;
            let picture =
                png::draw(grid, spacing, places.clone(), answer.route(), &title(&answer))?;
            atomic::write(path, |file| file.write_all(&picture))?;
            Ok(title(&answer) + "\n")
        }
        Some(path) if svg::fits(size) => {
            let (answer, reach) = explain(progress::solver_on(args.grid.jobs), grid, ends, &rule)?;
            check_memory(svg::most_bytes(size))?;
            let drawing = svg::draw(
                &Scene::new(grid, ends, &answer, reach.as_ref()),
                spacing,
                &title(&answer),
            );
            atomic::write(path, |file| file.write_all(drawing.as_bytes()))?;
            Ok(title(&answer) + "\n")
        }
        Some(_) => bail!("a grid of size {size} is too large to draw as SVG; use `-o route.png`"),
    }
}

/// The drawing libraries end the process if memory is refused, so it is tried for first.
fn check_memory(bytes: usize) -> Result<(), Error> {
    let mut room = Vec::<u8>::new();
    room.try_reserve_exact(bytes).map_err(|_| Error::OutOfMemory)?;
    std::hint::black_box(room);
    Ok(())
}
