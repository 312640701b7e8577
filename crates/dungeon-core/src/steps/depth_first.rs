//! A short depth-first try for a route on which every move is toward the exit.
//!
//! No route can be shorter than such a one, so success is exact. Failure proves nothing.

use std::array;

use crate::bits::OutOfMemory;
use crate::bits::words::{bit, set_bit, slot_by_hash};
use crate::geometry::step::Step;
use crate::{Grid, Position};

/// Dead ends share this many bits by hash. A collision can only make the try fail.
const DEAD_END_BITS: usize = 2048;

/// Longer routes are left to the sweep, which passes 64 cells of a row at once and keeps no trail.
const MAX_STEPS: u64 = 1 << 20;

/// A try that has to go back more often than this is in rock too thick for it.
const STEPS_A_RETREAT: u64 = 2;
const SPARE_RETREATS: u64 = 8;

/// One that goes back this often without getting further than before has met a wall.
const RETREATS_AT_A_WALL: u64 = 40;

/// On success, `trail` holds the steps from `from` to `to`.
#[inline(always)]
pub(super) fn depth_first(
    grid: &Grid,
    from: Position,
    to: Position,
    trail: &mut Vec<Step>,
) -> Result<bool, OutOfMemory> {
    let length = from.manhattan(to);
    if length > MAX_STEPS {
        return Ok(false);
    }
    trail.clear();
    trail.try_reserve(length as usize)?;

    let layout = grid.layout();
    let open = grid.words();
    let steps: [Step; 3] = array::from_fn(|axis| Step::along(axis, to.0[axis] > from.0[axis]));
    let offsets = steps.map(|step| layout.offsets()[step.ordinal()]);
    let mut left: [usize; 3] = array::from_fn(|axis| from.0[axis].abs_diff(to.0[axis]));
    let mut dead_ends = [0; DEAD_END_BITS / 64];
    let hash = |index: usize| slot_by_hash(index as u64, DEAD_END_BITS);
    let mut retreats = length / STEPS_A_RETREAT + SPARE_RETREATS;
    let mut deepest = 0;
    let mut retreats_at_wall = 0;
    let mut at = layout.index(from);
    while (trail.len() as u64) < length {
        // The axis with most left to go keeps all three in play, and so the most ways round rock.
        // The low two bits of the score name the axis.
        let best = (0..3).fold(0, |best, axis| {
            let next = at.wrapping_add(offsets[axis]);
            let usable = bit(open, next) & !bit(&dead_ends, hash(next));
            best.max(left[axis] * usize::from(usable) * 4 + axis)
        });
        if best >= 4 {
            let axis = (best % 4).min(2);
            left[axis] -= 1;
            at = at.wrapping_add(offsets[axis]);
            trail.push(steps[axis]);
        } else if retreats > 0
            && retreats_at_wall < RETREATS_AT_A_WALL
            && let Some(step) = trail.pop()
        {
            if trail.len() >= deepest {
                deepest = trail.len() + 1;
                retreats_at_wall = 0;
            }
            retreats_at_wall += 1;
            set_bit(&mut dead_ends, hash(at));
            retreats -= 1;
            left[step.axis()] += 1;
            at = at.wrapping_sub(offsets[step.axis()]);
        } else {
            return Ok(false);
        }
    }
    Ok(true)
}
