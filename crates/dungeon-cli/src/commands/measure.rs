//! `dungeon measure`: a job for each axis of each sample, and their rows into one table.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use dungeon_core::front_end::{JOB_WEIGHT, Outlet};
use dungeon_core::{Axis, Cutout, Markers, Measures, Moves, Size, Solver, Volume, VolumeReader};

use crate::Status;
use crate::args::Measure;
use crate::budget::{Budget, Ticket};
use crate::input::{self, Below, Chosen, Input, Loader, Outline};
use crate::output::table::Table;
use crate::output::{show_error, show_warning};
use crate::problem::{Doubt, InputError, Warning};
use crate::terminal::progress;

const AXES: usize = 3;
const DEFAULT_NEIGHBOURS: u32 = 26;

/// Reserved for a sample with all its axes. A block takes under 1, but the front of a thin slab
/// holds much of it at once.
const BYTES_A_CELL: u64 = 5;

struct Specimen {
    cells: Cutout,
    moves: Moves,
    /// That of a length, if it comes from the file.
    unit: Option<&'static str>,
}

/// What the jobs for one sample share. It is dropped with the last of them.
struct Shared {
    /// The sample, and what there was to say while it was read by the first job to come.
    reading: OnceLock<(Result<Specimen, InputError>, Vec<Warning>)>,
    memory: Arc<Ticket>,
}

enum Message {
    Row(String, Box<Measures>, Option<&'static str>),
    Warning(Warning),
    Error(InputError),
}

pub fn run(args: &Measure) -> Result<Status> {
    ensure!(!args.reading.weighted, "measures take no costs, so leave out --weighted");
    let outline = &Outline::of(&args.reading, &mut show_warning)?;
    let mut inputs = input::gather(&args.paths, &args.reading, Below::Volumes);
    // The outline may lie in the folder of the samples.
    let own = args.reading.within.as_ref().and_then(|path| path.canonicalize().ok());
    let is_outline = |input: &Input| {
        !args.paths.contains(&input.path) && own.is_some() && input.path.canonicalize().ok() == own
    };
    inputs.retain(|input| !input.as_ref().is_ok_and(is_outline));
    let batch = progress::batch(args.jobs);
    let budget = &Budget::of_machine();
    let jobs = inputs.iter().enumerate().flat_map(|(nth, input)| {
        // Jobs for one sample wait while it is read, so only the last few are divided.
        let is_divided = inputs.len() - nth <= batch.threads();
        let shared = Arc::new(Shared { reading: OnceLock::new(), memory: budget.ticket().into() });
        let axes = if is_divided { (0..AXES).map(Some).collect() } else { vec![None] };
        axes.into_iter().map(move |nth_axis| {
            let shared = Arc::clone(&shared);
            (JOB_WEIGHT, move |solver: &mut Solver, outlet: &Outlet<_>| {
                // Sending may wait for an earlier job, so the memory is given back first.
                for message in measure((args, outline.as_ref()), input, shared, nth_axis, solver) {
                    let _ = outlet.send((nth, message), size_of::<Measures>());
                }
            })
        })
    });
    progress::expect_long_work();
    let mut table = Table::new(args);
    let mut status = Status::Success;
    let mut written = Ok(());
    let mut has_levels = false;
    let mut last_failed = None;
    batch.run(jobs, |(nth, message)| {
        match message {
            Message::Row(file, measures, unit) => {
                has_levels |= measures.axis() == Axis::Level;
                let neighbours = args.moving.connectivity.unwrap_or(DEFAULT_NEIGHBOURS);
                written = table.add(&file, &measures.row(neighbours), unit);
            }
            Message::Warning(warning) => show_warning(warning),
            // One error is enough for a sample, though each axis may fail.
            Message::Error(_) if last_failed == Some(nth) => {}
            Message::Error(error) => {
                last_failed = Some(nth);
                show_error(&error.into());
                status = Status::Error;
            }
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written.and_then(|()| table.finish())?;
    let slices = inputs.iter().flatten().filter(|input| input.format.can_be_a_slice());
    if let Some(folder) = args.paths.iter().find(|path| path.is_dir())
        && !has_levels
        && slices.count() > 1
        && status == Status::Success
    {
        let doubt = format!("each file was measured as a 2D sample; {}", input::STACK_HINT);
        show_warning(Input::new(folder).warning(Doubt::General(doubt)));
    }
    Ok(status)
}

/// Measures one of the sample's axes; or all, if there are samples enough for every thread.
fn measure(
    (args, outline): (&Measure, Option<&Outline>),
    input: &Result<Input, InputError>,
    shared: Arc<Shared>,
    nth_axis: Option<usize>,
    solver: &mut Solver,
) -> Vec<Message> {
    let is_first = nth_axis.is_none_or(|nth| nth == 0);
    let input = match input {
        Ok(input) => input,
        Err(error) => return Vec::from_iter(is_first.then(|| Message::Error(error.clone()))),
    };
    let (sample, doubts) = shared.reading.get_or_init(|| {
        let mut doubts = Vec::new();
        let sample = read(args, outline, input, Arc::clone(&shared.memory), &mut doubts);
        (sample.map_err(|error| input.error(error)), doubts)
    });
    let mut messages = Vec::new();
    if is_first {
        messages.extend(doubts.iter().cloned().map(Message::Warning));
        messages.extend(sample.as_ref().err().cloned().map(Message::Error));
        progress::add_dungeons(1);
    }
    let Ok(Specimen { cells, moves, unit }) = sample else { return messages };
    for (nth, axis) in Axis::of(cells.grid()).enumerate() {
        if nth_axis.is_none_or(|own| own == nth) {
            let measures = match args.lines.straighten {
                true => solver.measure_straightened(cells, axis, *moves),
                false => solver.measure_cutout(cells, axis, *moves),
            };
            messages.push(match measures {
                Ok(measures) => Message::Row(input.name(), Box::new(measures), *unit),
                Err(error) => Message::Error(input.error(error)),
            });
        }
    }
    messages
}

fn read(
    args: &Measure,
    outline: Option<&Outline>,
    input: &Input,
    memory: Arc<Ticket>,
    doubts: &mut Vec<Warning>,
) -> Result<Specimen> {
    let reserve = move |size: Size| memory.reserve(size.cells().saturating_mul(BYTES_A_CELL));
    let reader = VolumeReader::new().on_size(reserve.clone());
    let loader = Loader::open_with(input, &args.reading, reader)?;
    let nothing_open = loader.nothing_open(&args.reading);
    let Chosen { loaded, more_follow } =
        loader.choose(None, Markers::Neither, &mut |warning| doubts.push(warning))?;
    if more_follow {
        bail!("this file holds several dungeons; expected one sample");
    }
    // Contest text tells its size only now, when it takes a bit a cell.
    reserve(loaded.grid().size());
    if let Some(complaint) = nothing_open {
        if loaded.volume().is_some_and(|volume| volume.check_open_values().is_err()) {
            bail!(complaint);
        }
        doubts.push(input.warning(Doubt::General(complaint)));
    }
    if loaded.grid().size().cells() == 1 {
        doubts.push(
            input.warning(Doubt::General("it is a single cell, with no axis to cross".into())),
        );
    }
    let mut options = args.moving.options(input.format, false);
    options.neighbours.get_or_insert(DEFAULT_NEIGHBOURS);
    let moves = options.moves(&loaded.shape())?;
    let moves = args.moving.with_stated_spacing(moves, &loaded)?;
    let unit = loaded.volume().filter(|_| args.moving.spacing.is_none()).and_then(Volume::unit);
    let cells = Cutout::new(loaded.into_grid().into(), outline.map(|outline| &outline.grid))?;
    Ok(Specimen { cells, moves, unit })
}
