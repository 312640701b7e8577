//! Answering a scenario's queries on one map.

use std::iter;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use dungeon_core::{Error, Grid, Markers, Moves, Queries, Query};

use super::job::Rest;
use super::{Task, run_jobs};
use crate::args::Reading;
use crate::commands::load_one;
use crate::input::{self, Input, Origin};
use crate::output::outbox::Outbox;
use crate::pool::{JOB_WEIGHT, Threads};
use crate::problem::InputError;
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
    let moves = task.args.moving.moves(task.input.format, &map.loaded);
    let moves = moves.map_err(|error| task.input.error(error))?;
    let count = (JOB_WEIGHT * EXPLORED_SHARE / grid.size().cells()).clamp(1, MOST_QUERIES_A_JOB);
    let mut queries = read_queries(bytes, grid.size());
    let first = queries.next();
    if let (Some(Ok(_)), Some(name)) = (&first, queries.map_name()) {
        check_map(name, &task.input, grid, scenario).map_err(|error| scenario.error(error))?;
    }
    let mut unfinished = Some(first.into_iter().chain(queries));
    let jobs = iter::from_fn(|| {
        let mut queries = unfinished.take().filter(|_| !task.has_ended())?;
        let batch: Vec<Result<Query, Error>> = queries.by_ref().take(count as usize).collect();
        let is_full = batch.len() == count as usize;
        unfinished = is_full.then_some(queries);
        Some(task.job(batch.len() as u64 * JOB_WEIGHT / count, move |searcher, outbox| {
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

/// Maps get renamed, so another name is a mistake only if that map is at hand and has other cells.
fn check_map(name: &str, map: &Input, grid: &Grid, scenario: &Input) -> Result<()> {
    let name = name.replace('\\', "/");
    let file = Path::new(name.rsplit('/').next().unwrap_or_default());
    if input::without_gz(&map.relative) == file {
        return Ok(());
    }
    let beside = |input: &Input, name: &Path| input.path.with_file_name("").join(name);
    let places = [
        beside(map, file),
        beside(scenario, file),
        beside(scenario, name.as_ref()),
        (&name).into(),
    ];
    let mut found = places.into_iter().flat_map(|path| [path.with_added_extension("gz"), path]);
    let Some(named) = found.find(|path| path.is_file()).map(|path| Input::new(&path)) else {
        return Ok(());
    };
    let loaded = load_one(&named, None, &Reading::default(), Markers::Neither);
    if loaded.is_ok_and(|chosen| chosen.loaded.grid() == grid) {
        return Ok(());
    }
    bail!(
        "its queries are for the map {}, not for {}; use that map, or to try them on this one, give it that name",
        named.name(),
        map.name()
    )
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
