//! The route through the cell where two fronts met.

use std::hint::select_unpredictable;

use super::record::{label, label_at};
use crate::bits::OutOfMemory;
use crate::bits::words::ones;
use crate::grid::{Brick, BrickLayout, BrickMove};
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
    let moves = layout.moves();
    let ways = layout.steps();
    let toward = |end: End| {
        let ways_to =
            |index, distance| ways_to(layout, &moves, planes, index, label(end, distance));
        let mut index = layout.index(middle);
        let mut cell = middle;
        let mut route = Vec::new();
        route.try_reserve_exact(steps[end as usize] as usize)?;
        let mut straight_on = 0;
        for distance in (0..steps[end as usize]).rev() {
            let mut choices = ways_to(index, distance);
            if route.is_empty() {
                // Next to the middle, a cell from the other end may have the same label. But nothing
                // leads on from it, since it is as far as that end got.
                let leads_on = |&way: &usize| match distance.checked_sub(1) {
                    None => query.ends[end as usize].contains(cell.moved(ways[way])),
                    Some(nearer) => ways_to(moves[way].next(index), nearer) != 0,
                };
                choices = 1 << ones(choices.into()).find(leads_on).expect("a way to the end");
            }
            // This gives a route with few turns. In a maze it cannot be predicted.
            let choices = select_unpredictable(choices & straight_on != 0, straight_on, choices);
            let way = choices.trailing_zeros() as usize;
            straight_on = 1 << way;
            index = moves[way].next(index);
            cell = cell.moved(ways[way]);
            route.push(ways[way]);
        }
        Ok::<_, OutOfMemory>(Route::new(middle, cell, route))
    };
    toward(End::Start)?.reversed().joined(toward(End::Exit)?)
}

/// A bit for each way to a neighbour that has the label.
#[inline(always)]
fn ways_to(
    layout: &BrickLayout,
    moves: &[BrickMove; 6],
    planes: &[[Brick; 2]],
    index: usize,
    label: u8,
) -> u32 {
    let mut found = 0;
    for (way, &brick_move) in moves.iter().enumerate() {
        let fits = label_at(planes, brick_move.next(index)) == label;
        found |= u32::from(fits & !layout.wraps_round(way, brick_move, index)) << way;
    }
    found
}
