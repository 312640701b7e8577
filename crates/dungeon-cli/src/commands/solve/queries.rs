//! Answering a scenario's queries on one map.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use dungeon_core::{Batch, Grid, Markers, Queries, Query};

use super::Task;
use crate::Status;
use crate::args::Reading;
use crate::commands::load_one;
use crate::input::{self, Input, Outline};
use crate::output::outbox::Outbox;
use crate::output::sink::{Event, Sink};
use crate::problem::{InputError, Origin};
use crate::terminal::progress;

pub(super) fn run(task: &Task, scenario: &Input, batch: &Batch) -> Result<Status> {
    let read_queries = match scenario.extension().as_str() {
        "scen" => Queries::from_scen,
        "3dscen" => Queries::from_3dscen,
        _ => bail!(scenario.error(anyhow!("expected a .scen or .3dscen file for --queries"))),
    };
    let bytes = scenario.open().map_err(|error| scenario.error(error))?;
    let map = load_one(&task.input, None, &task.args.reading, task.outline, Markers::Neither)?;
    if map.more_follow {
        bail!(
            task.input.error(anyhow!("--queries needs exactly one map, but this file holds more"))
        );
    }
    progress::expect_long_work();

    let grid = map.loaded.grid();
    let rule = task.args.moving.rule(task.input.format, &map.loaded, task.args.lines.straighten);
    let rule = rule.map_err(|error| task.input.error(error))?;
    let mut queries = read_queries(bytes, grid.size());
    let first = queries.next();
    if let (Some(Ok(_)), Some(name)) = (&first, queries.map_name()) {
        check_map(name, (&task.input, task.outline), grid, scenario)
            .map_err(|error| scenario.error(error))?;
    }
    let mut unread = None;
    let mut unanswered = None;
    let queries = first.into_iter().chain(queries);
    let queries = queries.map_while(|query| query.map_err(|error| unread = Some(error)).ok());
    let wants_route = task.wants_route(rule.metric);
    let question = |query: &Query| rule.pair(query.start(), query.exit(), wants_route);

    let mut sink = Sink::new();
    let mut deliver = |event| sink.take(event);
    let mut outbox = Outbox::new(&mut deliver);
    outbox.send(Event::Begin(task.destination.clone()));
    batch.answer(grid, queries.fuse(), question, |answers| {
        progress::add_dungeons(answers.len());
        for (query, answer) in answers {
            let origin = Origin { case: query.number(), line: Some(query.line()) };
            let print = |answer| {
                task.style.print(&mut outbox, origin, grid.size(), Some(query), &answer, &rule)
            };
            if let Err(error) = answer.and_then(print) {
                let input =
                    format!("{}:{}: query {}", scenario.name(), query.line(), query.number());
                unanswered = Some(InputError { input, cause: Arc::new(map.loaded.explain(error)) });
                return ControlFlow::Break(());
            }
        }
        outbox.flush();
        if outbox.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if !outbox.is_closed() {
        let error = unanswered.or(unread.map(|error| scenario.error(error)));
        outbox.send(Event::End(error.map_or(Ok(()), Err)));
    }
    Ok(sink.status)
}

/// Maps get renamed, so another name is a mistake only if that map is at hand and has other cells.
fn check_map(
    name: &str,
    (map, outline): (&Input, Option<&Outline>),
    grid: &Grid,
    scenario: &Input,
) -> Result<()> {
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
    let loaded = load_one(&named, None, &Reading::default(), outline, Markers::Neither);
    if loaded.is_ok_and(|chosen| chosen.loaded.grid() == grid) {
        return Ok(());
    }
    bail!(
        "its queries are for the map {}, not for {}; use that map, or to try them on this \
         one, give it that name",
        named.name(),
        map.name()
    )
}
