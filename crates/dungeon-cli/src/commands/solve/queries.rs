//! Answering a scenario's queries on one map.

use std::iter;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use dungeon_core::{Error, Grid, Markers, Moves, Queries, Query};

use super::job::Rest;
use super::{Task, run_jobs};
use crate::commands::load_one;
use crate::input::{Input, Origin};
use crate::output::outbox::Outbox;
use crate::pool::{JOB_WEIGHT, Threads};
use crate::problem::{Doubt, InputError};
use crate::question::Question;
use crate::search::Searcher;
use crate::{Status, progress};

/// A query tends to explore about one in this many cells of its map.
const EXPLORED_SHARE: u64 = 1024;

/// However small the map, some queries are slow, and must not all fall to one thread.
const MOST_QUERIES_A_JOB: u64 = 256;

pub(super) fn run(task: &Task, scenario: &Input, threads: Threads) -> Result<Status> {
    let read_queries = match scenario.extension().as_str() {
        "scen" => Queries::from_scen,
        "3dscen" => Queries::from_3dscen,
        _ => bail!(scenario.error(anyhow!("expected a .scen or .3dscen file for --queries"))),
    };
    let bytes = scenario.open().map_err(|error| scenario.error(error))?;
    let map = load_one(&task.input, None, &task.args.reading, Markers::Neither)?;
    if map.more_follow {
        bail!(
            task.input.error(anyhow!("--queries needs exactly one map, but this file holds more"))
        );
    }
    progress::expect_long_work();

    let grid = map.loaded.grid();
    let moves = task.args.moving.moves(task.input.format, grid.size());
    let moves = moves.map_err(|error| task.input.error(error))?;
    let count = (JOB_WEIGHT * EXPLORED_SHARE / grid.size().cells()).clamp(1, MOST_QUERIES_A_JOB);
    let mut unfinished = Some(read_queries(bytes, grid.size()));
    let mut has_warned = false;
    let jobs = iter::from_fn(|| {
        let mut queries = unfinished.take().filter(|_| !task.has_ended())?;
        let batch: Vec<Result<Query, Error>> = queries.by_ref().take(count as usize).collect();
        let is_full = batch.len() == count as usize;
        let doubt = queries.warning().filter(|_| !std::mem::replace(&mut has_warned, true));
        unfinished = is_full.then_some(queries);
        Some(task.job(batch.len() as u64 * JOB_WEIGHT / count, move |searcher, outbox| {
            if let Some(doubt) = doubt {
                outbox.warn(scenario.warning(Doubt::General(doubt)));
            }
            for query in batch {
                let query = query.map_err(|error| scenario.error(error))?;
                answer(task, grid, query, moves, searcher, outbox).map_err(|error| InputError {
                    input: format!(
                        "{}:{}: query {}",
                        scenario.name(),
                        query.line(),
                        query.number()
                    ),
                    cause: Arc::new(error.into()),
                })?;
                progress::add_dungeons(1);
            }
            Ok(if is_full { Rest::More } else { Rest::Nothing })
        }))
    });
    Ok(run_jobs(threads, jobs))
}

fn answer(
    task: &Task,
    grid: &Grid,
    query: Query,
    moves: Option<Moves>,
    searcher: &mut Searcher,
    outbox: &mut Outbox,
) -> Result<(), Error> {
    let answer = searcher
        .answer(grid, &Question::between(query.start(), query.exit(), task.wanted, moves))?;
    let origin = Origin { case: query.number(), line: Some(query.line()) };
    task.style.print(outbox, origin, grid.size(), Some(query), &answer)
}
