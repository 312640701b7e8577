//! Answering a scenario's queries on one map.

use anyhow::{Context, Result, bail};
use dungeon_core::{Markers, Queries, Query, Solver};

use super::Task;
use super::batch::Batcher;
use crate::Status;
use crate::input::{Input, Loaded};
use crate::output::answer::Origin;
use crate::output::sink::{Event, Sink};
use crate::pool::{self, JOB_WEIGHT, Turn};
use crate::progress;

pub(super) fn run(task: &Task, scenario: &Input) -> Result<Status> {
    let read_queries = match scenario.extension().as_str() {
        "scen" => Queries::from_scen,
        "3dscen" => Queries::from_3dscen,
        _ => bail!("{}: expected a .scen or .3dscen file for --queries", scenario.name()),
    };
    let bytes = scenario.open().with_context(|| scenario.name())?;
    let Loaded { grid, more_follow, .. } =
        &task.input.load(None, &task.args.reading, Markers::Neither)?;
    if *more_follow {
        bail!("{}: --queries needs exactly one map, but this file holds more", task.input.name());
    }
    progress::expect_long_work();

    let answer = move |query: &Query, solver: &mut Solver, turn: &mut Turn| {
        let origin = Origin { case: query.number(), line: Some(query.line()) };
        let answered = task.style.answer(
            solver,
            turn,
            origin,
            grid,
            [query.start().into(), query.exit().into()],
        );
        answered.with_context(|| {
            format!("{}:{}: query {}", scenario.name(), query.line(), query.number())
        })
    };
    // A query tends to explore a small share of its map.
    let weight = (grid.size().cells() / 1024).clamp(JOB_WEIGHT / 256, JOB_WEIGHT);
    let sink = pool::run(task.args.jobs.map(usize::from), Sink::new(), |pool| {
        pool.emit(Event::Begin(task.destination.clone()));
        let mut batcher = Batcher::new(pool, answer);
        let mut failure = None;
        for query in read_queries(bytes, grid.size()) {
            match query.with_context(|| scenario.name()) {
                _ if batcher.is_stopped() => break,
                Ok(query) => batcher.push(query, weight),
                Err(error) => failure = Some(Event::Failed(error)),
            }
        }
        batcher.flush();
        failure.into_iter().chain([Event::End]).for_each(|event| pool.emit(event));
    });
    Ok(sink.status)
}
