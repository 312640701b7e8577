//! `dungeon measure`: a job for each axis of each sample, and their rows into one table.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use dungeon_core::{Axis, Connectivity, Error, FaultKind, Markers, Moves, Size};

use crate::args::Measure;
use crate::input::{self, Below, Input, Loaded, Loader};
use crate::output::table::{Row, Table};
use crate::output::{show_error, show_warning};
use crate::pool::{self, Budget, JOB_WEIGHT, Reservation, Threads, Turn};
use crate::problem::{Doubt, InputError, Warning};
use crate::search::Searcher;
use crate::{Status, progress};

const AXES: usize = 3;

/// Reserved for a sample with all its axes. A block takes under 1, but the front of a thin slab
/// holds much of it at once.
const BYTES_A_CELL: u64 = 5;

/// A sample's size is known only from its header. So it is first read within this many cells, and
/// if that is refused, again with room for more.
const FIRST_CELLS: u64 = 1 << 27;

struct Sample<'a> {
    loaded: Loaded,
    moves: Moves,
    _memory: Reservation<'a>,
}

/// A sample, and what there was to say while it was read.
type Reading<'a> = (Result<Sample<'a>, InputError>, Vec<String>);

struct Job<'a> {
    args: &'a Measure,
    budget: &'a Budget,
    input: &'a Result<Input, InputError>,
    /// Read by the first of its jobs to come, and dropped with the last.
    reading: Arc<OnceLock<Reading<'a>>>,
    /// Which of the sample's axes; all, if there are samples enough for every thread.
    nth_axis: Option<usize>,
}

enum Event {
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
        let reading = Arc::new(OnceLock::new());
        let axes = if is_divided { (0..AXES).map(Some).collect() } else { vec![None] };
        axes.into_iter().map(move |nth_axis| Job {
            args,
            budget,
            input,
            reading: Arc::clone(&reading),
            nth_axis,
        })
    });
    progress::expect_long_work();
    let (mut table, mut status, mut written) = (Table::new(args), Status::Success, Ok(()));
    let mut has_levels = false;
    pool::run(threads, jobs, |event| {
        match event {
            Event::Row(row) => {
                has_levels |= row.measures.axis() == Axis::Level;
                written = table.add(&row);
            }
            Event::Warning(warning) => show_warning(warning),
            Event::Error(error) => {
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
    type Message = Event;

    fn weight(&self) -> u64 {
        JOB_WEIGHT
    }

    fn run(self, searcher: &mut Searcher, turn: &mut Turn<Event>) {
        // Nothing is sent while memory is reserved: sending may wait for an earlier job, and that
        // for the memory.
        for event in self.events(searcher) {
            let _ = turn.send(event);
        }
    }
}

impl pool::Message for Event {
    fn bytes(&self) -> usize {
        size_of::<Row>()
    }
}

impl<'a> Job<'a> {
    fn events(self, searcher: &mut Searcher) -> Vec<Event> {
        let is_first = self.nth_axis.is_none_or(|nth| nth == 0);
        let input = match self.input {
            Ok(input) => input,
            Err(error) => return Vec::from_iter(is_first.then(|| Event::Error(error.clone()))),
        };
        let (sample, doubts) = self.reading.get_or_init(|| {
            let mut doubts = Vec::new();
            (self.read(input, &mut doubts).map_err(|error| input.error(error)), doubts)
        });
        let warning = |doubt: &String| Event::Warning(input.warning(Doubt::General(doubt.clone())));
        let mut events: Vec<Event> = doubts.iter().filter(|_| is_first).map(warning).collect();
        let Sample { loaded, moves, .. } = match sample {
            Ok(sample) => sample,
            Err(error) => {
                events.extend(is_first.then(|| Event::Error(error.clone())));
                return events;
            }
        };
        for (nth, axis) in Axis::of(loaded.grid()).enumerate() {
            if self.nth_axis.is_none_or(|own| own == nth) {
                let connectivity =
                    self.args.moving.connectivity.unwrap_or(moves.connectivity().neighbours());
                events.push(match searcher.measure(loaded.grid(), axis, *moves) {
                    Ok(measures) => Event::Row(Box::new(Row {
                        file: input.name(),
                        connectivity,
                        moves: *moves,
                        measures,
                    })),
                    Err(error) => Event::Error(input.error(error)),
                });
            }
        }
        progress::add_dungeons(usize::from(is_first));
        events
    }

    fn read(&self, input: &Input, doubts: &mut Vec<String>) -> Result<Sample<'a>> {
        let most = self.args.reading.max_cells;
        let mut limit = if input.can_be_read_again() { FIRST_CELLS.min(most) } else { most };
        loop {
            let memory = self.budget.reserve(limit.saturating_mul(BYTES_A_CELL));
            doubts.clear();
            let loaded = self.read_within(input, limit, doubts);
            if let Some(size) =
                loaded.as_ref().err().and_then(refused_size).filter(|_| limit < most)
            {
                // A stack may be refused before all its pages were counted.
                limit = size.cells().max(limit.saturating_mul(2)).min(most);
                continue;
            }
            let loaded = loaded?;
            let moves =
                self.args.moving.rule(Connectivity::Corners, input.format, loaded.grid().size())?;
            return Ok(Sample { loaded, moves, _memory: memory });
        }
    }

    fn read_within(&self, input: &Input, limit: u64, doubts: &mut Vec<String>) -> Result<Loaded> {
        let loader = Loader::open_within(input, &self.args.reading, limit)?;
        doubts.extend(loader.nothing_open(&self.args.reading));
        let chosen = loader.choose(None, Markers::Neither, &mut |warning| {
            doubts.push(match warning.doubt {
                Doubt::General(text) => text,
                Doubt::Located(fault) => fault.to_string(),
            });
        })?;
        if chosen.more_follow {
            bail!("this file holds several dungeons; expected one sample");
        }
        if chosen.loaded.grid().size().cells() == 1 {
            doubts.push("it is a single cell, with no axis to cross".to_owned());
        }
        Ok(chosen.loaded)
    }
}

fn refused_size(error: &anyhow::Error) -> Option<Size> {
    match error.downcast_ref()? {
        Error::TooManyCells { size, .. } => Some(*size),
        Error::Malformed(fault) => match fault.kind() {
            FaultKind::TooManyCells { size, .. } => Some(*size),
            _ => None,
        },
        _ => None,
    }
}
