//! From what an engine finds for a pair to its answer: within the cut-off, and perhaps straightened.

use crate::error::does_not_fit;
use crate::question::{Request, Setting, Wanted, Watcher};
use crate::straighten::Straightener;
use crate::{Answer, Corners, Error, Grid, Metric, Moves};

/// Rounding must not shut out a route that is right on the cut-off. The engines round too, and get more.
const CUT_OFF_SLACK: f64 = 1.0 + 3e-7;
const ENGINE_SLACK: f64 = 1.0 + 1e-6;

/// The moves along a clear line are at most this many times as long as it is.
const MOST_STRETCH: f64 = 1.7321;

/// While a line advances by one cell, it lies in at most this many.
const CELLS_AN_ADVANCE: f64 = 4.0;

/// What the engine is asked.
pub fn for_engine<'a>(grid: &Grid, request: &Request<'a>) -> Result<Request<'a>, Error> {
    let cut_off = request.cut_off * ENGINE_SLACK;
    match (request.straightens, request.rows) {
        (false, _) => Ok(Request { cut_off, ..*request }),
        (true, None) => {
            let cut_off = cut_off_on_the_grid(grid, request.metric, cut_off)?;
            Ok(Request { cut_off, wanted: Wanted::Route, ..*request })
        }
        (true, Some(_)) => Err(does_not_fit(
            "a route cannot be straightened where each row has its own cell size, as on a map in degrees",
        )),
    }
}

/// No best route on the grid that is past this can be straightened to within `cut_off`.
fn cut_off_on_the_grid(grid: &Grid, metric: Metric, cut_off: f64) -> Result<f64, Error> {
    let Metric::Cost(moves) = metric else { return Ok(cut_off * MOST_STRETCH) };
    // A line may graze a dear cell for next to nothing. With every diagonal, moves can keep to the
    // cells that hold a good share of the line. Without, they may have to pay for that cell in full.
    let setting = Setting::new(grid, moves)?;
    let neighbours =
        grid.size().0.map(|side| if side > 1 { 3 } else { 1 }).iter().product::<usize>() - 1;
    let has_all_diagonals =
        moves.corners() == Corners::Cut && setting.steps().count() == neighbours;
    Ok(if has_all_diagonals {
        cut_off * CELLS_AN_ADVANCE * setting.spread()
    } else {
        f64::INFINITY
    })
}

#[inline(always)]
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
    let (moves, costs) = match request.metric {
        Metric::Steps => (Moves::new(), None),
        Metric::Length(moves) => (moves, None),
        Metric::Cost(moves) => (moves, grid.costs()?),
    };
    let mut straightener = Straightener::new(grid, Setting::new(grid, moves)?, costs);
    // Where no line is shorter, the two differ by rounding.
    let figure = straightener.pull(route.start(), route.grid_steps(), watcher)?.min(on_the_grid);
    let route = request.wants_route().then(|| straightener.route()).transpose()?;
    Ok(if costs.is_some() { Answer::Cost(figure, route) } else { Answer::Length(figure, route) })
}
