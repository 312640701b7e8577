//! Connected spaces, filled a run of cells at a time.

use std::collections::VecDeque;

use crate::bits::lists::TryPush;
use crate::grid::Runs;
use crate::question::Watcher;
use crate::{Cells, Connectivity, Corners, Error, Grid, Moves, Region, prices};

/// The cells in spaces that touch both `faces`.
pub fn spanning_cells(
    grid: &Grid,
    faces: [Region; 2],
    moves: Moves,
    watcher: &mut Watcher,
) -> Result<u64, Error> {
    // A diagonal whose whole box is open joins nothing that straight moves do not.
    let most_axes = match (moves.corners(), moves.connectivity()) {
        (Corners::Avoid, _) | (_, Connectivity::Faces) => 1,
        (Corners::Cut, Connectivity::Edges) => 2,
        (Corners::Cut, Connectivity::Corners) => 3,
    };
    let mut unfilled = Runs::new(grid)?;
    let beside = unfilled.rows_beside(most_axes);
    let mut queue = VecDeque::new();
    let mut spanning = 0;
    for first in Cells::from(faces[0]).open_positions(grid) {
        let mut cells = 0;
        let mut touches_last = false;
        unfilled.take_touching(unfilled.cell(first), |run| queue.try_push(run))?;
        while let Some(run) = queue.pop_front() {
            cells += run.cells();
            touches_last = touches_last || unfilled.meets(run, faces[1]);
            for &way in &beside {
                unfilled.take_touching(run.moved(way), |run| queue.try_push(run))?;
            }
            watcher.add(prices::SPACE_RUN, 0)?;
        }
        spanning += if touches_last { cells } else { 0 };
    }
    Ok(spanning)
}
