//! The route through the cell where two fronts met.

use super::record::{label, label_at};
use crate::bits::OutOfMemory;
use crate::geometry::step::Step;
use crate::grid::{Brick, BrickLayout};
use crate::steps::{Route, StepQuery};
use crate::{End, Position};

/// `steps` has the distances of `middle` from the start and from the exit. Every cell that is
/// nearer to either has its label.
pub fn trace(
    query: &StepQuery,
    layout: &BrickLayout,
    planes: &[[Brick; 2]],
    middle: Position,
    steps: [u64; 2],
) -> Result<Route, OutOfMemory> {
    let size = query.grid.size();
    let toward = |end: End| {
        let is_at = |cell: Position, distance: u64| {
            size.contains(cell) && label_at(planes, layout.index(cell)) == label(end, distance)
        };
        // Next to the middle, a cell from the other end may have the same label. But nothing
        // leads on from it, since it is as far as that end got.
        let leads_on = |cell: Position, distance: u64| match distance.checked_sub(1) {
            None => query.end(end).contains(cell),
            Some(nearer) => Step::ALL.iter().any(|&step| is_at(cell.moved(step), nearer)),
        };
        Route::trace(middle, steps[end as usize], |from, step, steps_left| {
            let cell = from.moved(step);
            is_at(cell, steps_left) && (from != middle || leads_on(cell, steps_left))
        })
    };
    toward(End::Start)?.reversed().joined(toward(End::Exit)?)
}
