//! `dungeon measure`: a job for each axis of each sample, and their rows into one table.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use dungeon_core::{Axis, Connectivity, Markers, Moves, Size, VolumeReader};

use crate::args::Measure;
use crate::input::{self, Below, Chosen, Input, Loaded, Loader};
use crate::output::table::{Row, Table};
use crate::output::{show_error, show_warning};
use crate::pool::{self, Budget, JOB_WEIGHT, Threads, Ticket, Turn};
use crate::problem::{Doubt, InputError, Warning};
use crate::search::Searcher;
use crate::{Status, progress};

const AXES: usize = 3;

/// Reserved for a sample with all its axes. A block takes under 1, but the front of a thin slab
/// holds much of it at once.
const BYTES_A_CELL: u64 = 5;

struct Specimen {
    loaded: Loaded,
    moves: Moves,
}

/// What the jobs for one sample share. It is dropped with the last of them.
struct Shared {
    /// The sample, and what there was to say while it was read by the first job to come.
    reading: OnceLock<(Result<Specimen, InputError>, Vec<String>)>,
    memory: Arc<Ticket>,
}

struct Job<'a> {
    args: &'a Measure,
    input: &'a Result<Input, InputError>,
    shared: Arc<Shared>,
    /// Which of the sample's axes; all, if there are samples enough for every thread.
    nth_axis: Option<usize>,
}

enum Finding {
    Row(Box<Row>),
    Warning(Warning),
    Error(InputError),
}

pub fn run(args: &Measure) -> Result<Status> {
    let inputs = input::gather(&args.paths, &args.reading, Below::Volumes);
    let (threads, budget) = (Threads(args.jobs), &Budget::of_machine());
    let jobs = inputs.iter().enumerate().flat_map(|(nth, input)| {
        // Jobs for one sample wait while it is read, so only the last few are divided.
        let is_divided = inputs.len() - nth <= threads.count();
        let shared = Arc::new(Shared { reading: OnceLock::new(), memory: budget.ticket().into() });
        let axes = if is_divided { (0..AXES).map(Some).collect() } else { vec![None] };
        axes.into_iter().map(move |nth_axis| Job {
            args,
            input,
            shared: Arc::clone(&shared),
            nth_axis,
        })
    });
    progress::expect_long_work();
    let (mut table, mut status, mut written) = (Table::new(args), Status::Success, Ok(()));
    let mut has_levels = false;
    pool::run(threads, jobs, |event| {
        match event {
            Finding::Row(row) => {
                has_levels |= row.measures.axis() == Axis::Level;
                written = table.add(&row);
            }
            Finding::Warning(warning) => show_warning(warning),
            Finding::Error(error) => {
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

impl pool::Job for Job<'_> {
    type Tools = Searcher;
    type Message = Finding;

    fn weight(&self) -> u64 {
        JOB_WEIGHT
    }

    fn run(self, searcher: &mut Searcher, turn: &mut Turn<Finding>) {
        // Sending may wait for an earlier job, so the memory is given back first.
        for event in self.events(searcher) {
            let _ = turn.send(event);
        }
    }
}

impl pool::Message for Finding {
    fn bytes(&self) -> usize {
        size_of::<Row>()
    }
}

impl Job<'_> {
    fn events(self, searcher: &mut Searcher) -> Vec<Finding> {
        let is_first = self.nth_axis.is_none_or(|nth| nth == 0);
        let input = match self.input {
            Ok(input) => input,
            Err(error) => return Vec::from_iter(is_first.then(|| Finding::Error(error.clone()))),
        };
        let (sample, doubts) = self.shared.reading.get_or_init(|| {
            let mut doubts = Vec::new();
            (self.read(input, &mut doubts).map_err(|error| input.error(error)), doubts)
        });
        let warning =
            |doubt: &String| Finding::Warning(input.warning(Doubt::General(doubt.clone())));
        let mut events: Vec<Finding> = doubts.iter().filter(|_| is_first).map(warning).collect();
        let Specimen { loaded, moves, .. } = match sample {
            Ok(sample) => sample,
            Err(error) => {
                events.extend(is_first.then(|| Finding::Error(error.clone())));
                return events;
            }
        };
        for (nth, axis) in Axis::of(loaded.grid()).enumerate() {
            if self.nth_axis.is_none_or(|own| own == nth) {
                let connectivity =
                    self.args.moving.connectivity.unwrap_or(moves.connectivity().neighbours());
                events.push(match searcher.measure(loaded.grid(), axis, *moves) {
                    Ok(measures) => Finding::Row(Box::new(Row {
                        file: input.name(),
                        connectivity,
                        moves: *moves,
                        measures,
                    })),
                    Err(error) => Finding::Error(input.error(error)),
                });
            }
        }
        progress::add_dungeons(usize::from(is_first));
        events
    }

    fn read(&self, input: &Input, doubts: &mut Vec<String>) -> Result<Specimen> {
        let memory = Arc::clone(&self.shared.memory);
        let reserve = move |size: Size| memory.reserve(size.cells().saturating_mul(BYTES_A_CELL));
        let reader = VolumeReader::new().on_size(reserve.clone());
        let loader = Loader::open_with(input, &self.args.reading, reader)?;
        let nothing_open = loader.nothing_open(&self.args.reading);
        let Chosen { loaded, more_follow } =
            loader.choose(None, Markers::Neither, &mut |warning| {
                doubts.push(match warning.doubt {
                    Doubt::General(text) => text,
                    Doubt::Located(fault) => fault.to_string(),
                });
            })?;
        if more_follow {
            bail!("this file holds several dungeons; expected one sample");
        }
        // Contest text tells its size only now, when it takes a bit a cell.
        reserve(loaded.grid().size());
        if let Some(complaint) = nothing_open {
            if loaded.volume().is_some_and(|volume| volume.check_open_values().is_err()) {
                bail!(complaint);
            }
            doubts.push(complaint);
        }
        if loaded.grid().size().cells() == 1 {
            doubts.push("it is a single cell, with no axis to cross".to_owned());
        }
        let moves = self.args.moving.rule(Connectivity::Corners, input.format, &loaded)?;
        Ok(Specimen { loaded, moves })
    }
}
