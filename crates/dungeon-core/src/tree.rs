//! The routes that follow from a finished search to many cells.

use crate::bits::lists::TryPush;
use crate::geometry::step::Step;
use crate::question::Watcher;
use crate::{Answer, Error, Grid, Position, Route, prices};

/// The shortest routes from the starts to every reached cell. `ordinal` is that of `cell`.
pub trait Tree: Sync {
    fn is_reached(&self, ordinal: usize) -> bool;

    /// The first step of a shortest route from a reached cell back to a start; at one, `Step::NONE`.
    /// `likely` is taken if it will do. `None` if the neighbours alone do not show the step.
    fn back(&self, cell: Position, ordinal: usize, likely: Step) -> Option<Step>;

    /// The step for a cell of which `back` says nothing.
    fn search_back(&mut self, _: Position, _: &mut Watcher) -> Result<Step, Error> {
        unreachable!("every cell has a step back")
    }
}

/// Takes the answers of one search to many exits, one at a time, so that it can stop them piling up.
pub type Recipient<'a> = dyn FnMut(Answer) -> Result<(), Error> + 'a;

/// The route from a start to `last`, if that is reached.
pub fn route_to(
    tree: &mut impl Tree,
    grid: &Grid,
    last: Position,
    watcher: &mut Watcher,
) -> Result<Answer, Error> {
    let size = grid.size();
    if !tree.is_reached(size.ordinal(last)) {
        return Ok(Answer::Trapped);
    }
    let mut cell = last;
    let mut step = Step::NONE;
    let mut steps = Vec::new();
    loop {
        step = match tree.back(cell, size.ordinal(cell), step) {
            Some(step) => step,
            None => tree.search_back(cell, watcher)?,
        };
        if step == Step::NONE {
            return Ok(Answer::Route(Route::new(last, cell, steps).reversed()));
        }
        steps.try_push(step)?;
        cell = cell.moved(step);
        watcher.add(prices::WALK_CELL, 0)?;
    }
}
