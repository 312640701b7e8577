//! From what an engine finds for a pair to its answer: within the cut-off, and perhaps straightened.

use crate::error::does_not_fit;
use crate::question::{Request, Setting, Wanted, Watcher};
use crate::straighten::Straightener;
use crate::{Answer, Error, Grid, Metric, Moves};

/// Rounding must not shut out a route that is right on the cut-off. The engines round too, and get more.
const CUT_OFF_SLACK: f64 = 1.0 + 3e-7;
const ENGINE_SLACK: f64 = 1.0 + 1e-6;

/// The moves along a clear line are at most this many times as long as it is.
const MOST_STRETCH: f64 = 1.7321;

/// What the engine is asked.
pub fn for_engine<'a>(request: &Request<'a>) -> Result<Request<'a>, Error> {
    let cut_off = request.cut_off * ENGINE_SLACK;
    match (request.straightens, request.rows) {
        (false, _) => Ok(Request { cut_off, ..*request }),
        (true, None) => {
            Ok(Request { cut_off: cut_off * MOST_STRETCH, wanted: Wanted::Route, ..*request })
        }
        (true, Some(_)) => Err(does_not_fit(
            "a route cannot be straightened where each row has its own cell size, as on a map in degrees",
        )),
    }
}

pub fn finish(
    found: Answer,
    grid: &Grid,
    request: &Request,
    watcher: &mut Watcher,
) -> Result<Answer, Error> {
    let answer =
        if request.straightens { straightened(found, grid, request, watcher)? } else { found };
    let slack =
        if matches!(answer, Answer::Steps(_) | Answer::Route(_)) { 1.0 } else { CUT_OFF_SLACK };
    let is_within = answer.distance().is_some_and(|distance| distance <= request.cut_off * slack);
    Ok(if is_within { answer } else { Answer::Trapped })
}

fn straightened(
    found: Answer,
    grid: &Grid,
    request: &Request,
    watcher: &mut Watcher,
) -> Result<Answer, Error> {
    let (Some(route), Some(on_the_grid)) = (found.route(), found.distance()) else {
        return Ok(found);
    };
    let (moves, has_costs) = match request.metric {
        Metric::Steps => (Moves::new(), false),
        Metric::Length(moves) => (moves, false),
        Metric::Cost(moves) => (moves, true),
    };
    let mut straightener = Straightener::new(grid, Setting::new(grid, moves)?, has_costs);
    // Where no line is shorter, the two differ by rounding.
    let figure = straightener.pull(route.start(), route.grid_steps(), watcher)?.min(on_the_grid);
    let route = request.wants_route().then(|| straightener.route()).transpose()?;
    Ok(if has_costs { Answer::Cost(figure, route) } else { Answer::Length(figure, route) })
}
