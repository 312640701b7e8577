//! The routes that follow from a finished search to many cells.

use std::ops::Range;

use crate::bits::lists::TryPush;
use crate::context::Context;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::question::Watcher;
use crate::{Answer, Error, Grid, Position, Route, Size, prices};

/// A link is this bit with the ordinal of a cell's step back; or with one that no step has, if the
/// neighbours alone do not show it.
pub const LINKED: u32 = 1 << 31;
pub const UNSURE: u32 = LINKED | (STEP_SLOTS - 1) as u32;

/// So many are noted at a time, which stay in the first-level cache.
pub const MOST_LINKS: usize = 256;

/// The shortest routes from the starts to every reached cell. `ordinal` is that of `cell`.
pub trait Tree: Sync {
    fn is_reached(&self, ordinal: usize) -> bool;

    /// If not, none of these cells is reached.
    fn may_reach_any(&self, ordinals: Range<usize>) -> bool;

    /// The first step of a shortest route from a reached cell back to a start; at one, `Step::NONE`.
    /// `likely` is taken if it will do. `None` if the neighbours alone do not show the step.
    fn back(&self, cell: Position, ordinal: usize, likely: Step) -> Option<Step>;

    /// The step for a cell of which `back` says nothing.
    fn search_back(&mut self, _: Position, _: &mut Watcher) -> Result<Step, Error> {
        unreachable!("every cell has a step back")
    }

    /// Sets the links of the reached cells among those of a row from `first` on.
    fn note_links(&self, size: Size, first: Position, links: &mut [u32]) {
        note_links_one_by_one(self, size, first, links);
    }
}

pub fn note_links_one_by_one(
    tree: &(impl Tree + ?Sized),
    size: Size,
    first: Position,
    links: &mut [u32],
) {
    let ordinal = size.ordinal(first);
    let mut likely = Step::NONE;
    for (nth, link) in
        links.iter_mut().enumerate().filter(|(nth, _)| tree.is_reached(ordinal + nth))
    {
        let cell = Position::new(first.level(), first.row(), first.column() + nth);
        let step = tree.back(cell, ordinal + nth, likely);
        *link = step.map_or(UNSURE, |step| LINKED | step.ordinal() as u32);
        likely = step.unwrap_or(Step::NONE);
    }
}

/// Something that is made of a whole tree, whichever engine has grown it.
pub(crate) trait TreeUse {
    type Output;

    fn apply(&self, tree: &mut impl Tree, context: &mut Context) -> Result<Self::Output, Error>;
}

/// Takes the answers of one search to many exits, one at a time, so that it can stop them piling up.
pub type Recipient<'a> = dyn FnMut(Answer, &mut Watcher) -> Result<(), Error> + 'a;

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
