//! What follows from a finished search to many cells: a route to each, and which start it leads to.

use crate::bits::words::{ones, try_push};
use crate::effort::CELL_COST;
use crate::geometry::step::Step;
use crate::question::Watcher;
use crate::{Cells, Error, Field, Grid, Position, Route};

/// The shortest routes from the starts to every reached cell. `ordinal` is that of `cell`.
pub trait Tree {
    fn is_reached(&self, ordinal: usize) -> bool;

    /// The first step of a shortest route from a reached cell back to a start; at one, `Step::NONE`.
    /// `likely` is taken if it will do.
    fn back(&mut self, cell: Position, ordinal: usize, likely: Step) -> Result<Step, Error>;
}

/// The route from a start to `last`, if that is reached.
pub fn route_to(
    tree: &mut impl Tree,
    grid: &Grid,
    last: Position,
    watcher: &mut Watcher,
) -> Result<Option<Route>, Error> {
    let size = grid.size();
    if !tree.is_reached(size.ordinal(last)) {
        return Ok(None);
    }
    let (mut cell, mut step, mut steps) = (last, Step::NONE, Vec::new());
    loop {
        step = tree.back(cell, size.ordinal(cell), step)?;
        if step == Step::NONE {
            return Ok(Some(Route::new(last, cell, steps).reversed()));
        }
        try_push(&mut steps, step)?;
        cell = cell.moved(step);
        watcher.add(CELL_COST, 0)?;
    }
}

/// For each reached cell, the number of the start that its route leads back to.
pub fn nearest_starts(
    tree: &mut impl Tree,
    grid: &Grid,
    starts: &Cells,
    watcher: &mut Watcher,
) -> Result<Field, Error> {
    let size = grid.size();
    let mut field = Field::unreached(size)?;
    let (labels, mut trail, mut step) = (field.cells_mut(), Vec::new(), Step::NONE);
    for (label, start) in (1..).zip(starts.regions().map(|start| start.first())) {
        if grid.is_open(start) && labels[size.ordinal(start)] == 0 {
            labels[size.ordinal(start)] = label;
        }
    }
    // Each cell follows its route until that meets a labelled cell, which is mostly the next.
    for (first, open) in Cells::from(size.region()).open_runs(grid) {
        for nth in ones(open) {
            let mut cell = first;
            cell.0[grid.layout().run_axis()] += nth;
            let own = size.ordinal(cell);
            if labels[own] != 0 || !tree.is_reached(own) {
                continue;
            }
            step = tree.back(cell, own, step)?;
            cell = cell.moved(step);
            let mut onward = step;
            while labels[size.ordinal(cell)] == 0 {
                try_push(&mut trail, size.ordinal(cell))?;
                onward = tree.back(cell, size.ordinal(cell), onward)?;
                cell = cell.moved(onward);
            }
            labels[own] = labels[size.ordinal(cell)];
            for ordinal in trail.drain(..) {
                labels[ordinal] = labels[own];
            }
        }
        watcher.add(u64::from(open.count_ones()) * CELL_COST, 0)?;
    }
    Ok(field)
}
