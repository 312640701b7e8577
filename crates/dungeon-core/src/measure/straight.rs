//! The lengths of straightened routes from one face to the other.

use crate::bits::lists::TryPush;
use crate::bits::ordinal_map::OrdinalMap;
use crate::geometry::step::Step;
use crate::lengths::RunningStats;
use crate::question::Setting;
use crate::straighten::Straightener;
use crate::tree::Tree;
use crate::{Cells, Error, Grid, Region, Solver, prices};

/// In a maze, thousands of routes share a way of millions of moves. So after this many moves, a route
/// that meets a corner of an earlier one takes over its lines from there.
const OWN_MOVES: usize = 2048;

pub fn straight_lengths(
    solver: &mut Solver,
    grid: &Grid,
    [first, last]: [Region; 2],
    setting: Setting,
) -> Result<RunningStats, Error> {
    let size = grid.size();
    let mut inlets = Vec::new();
    Cells::from(first).open_positions(grid).try_for_each(|cell| inlets.try_push(cell))?;
    let tree = solver.lengths.tree(
        grid,
        &last.into(),
        &inlets,
        setting,
        f64::INFINITY,
        &mut solver.context,
    )?;
    let watcher = &mut solver.context.watcher;
    let mut straightener = Straightener::new(grid, setting, None);
    let mut rests = OrdinalMap::<f64>::default();
    let mut steps = Vec::new();
    let mut tally = RunningStats::default();
    for inlet in inlets.into_iter().filter(|&inlet| tree.is_reached(size.ordinal(inlet))) {
        let mut cell = inlet;
        let mut rest = None;
        steps.clear();
        while rest.is_none()
            && let Some(step) = tree.back(cell, size.ordinal(cell), Step::NONE)
            && step != Step::NONE
        {
            steps.try_push(step)?;
            cell = cell.moved(step);
            rest = (steps.len() > OWN_MOVES)
                .then(|| rests.get(&size.ordinal(cell)))
                .flatten()
                .copied();
        }
        watcher.add(steps.len() as u64 * prices::WALK_CELL, 0)?;
        let mut length = straightener.pull(inlet, &steps, watcher)? + rest.unwrap_or(0.0);
        tally.add(length);
        if steps.len() > OWN_MOVES {
            rests.try_reserve(straightener.corners().len()).map_err(|_| Error::OutOfMemory)?;
            for (corner, line) in straightener.corners() {
                length -= line;
                rests.entry(size.ordinal(corner)).or_insert(length);
            }
        }
    }
    Ok(tally)
}
