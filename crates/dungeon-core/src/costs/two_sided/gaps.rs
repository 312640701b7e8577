//! The moves from the cells of one side to those of the other.
//!
//! Both sides may have put off such a move. They meet on a cell only when one of them makes it.

use super::bricking::Bricking;
use super::side::Side;
use crate::bits::OutOfMemory;
use crate::bits::vectors::InstructionSet;

/// Makes some such moves early: those from these bricks, which both sides have, if the route would end
/// the search. Otherwise a side may flood all of a web that passes one cell from the other side.
pub fn probe_gaps(
    sides: &mut [Box<Side>; 2],
    numbers: &[usize],
    set: InstructionSet,
) -> Result<(), OutOfMemory> {
    for &number in numbers {
        // A route ends the search if it costs at most the sum of the keys. So one side may go as far
        // past its key as the other has come since it reached this brick.
        let leads = sides.each_ref().map(|side| side.key - side.labels.least_of_brick(number));
        let (side, lead) = if leads[0] < leads[1] { (0, leads[1]) } else { (1, leads[0]) };
        if lead > 0.0 {
            sides[side].make_moves_of_brick(set, number, sides[side].key + lead)?;
        }
    }
    Ok(())
}

/// Makes each such move that lies on a route of at most `bound`, which is finite, and some others.
pub fn close_gaps(
    sides: &mut [Box<Side>; 2],
    bricking: &Bricking,
    bound: f64,
    set: InstructionSet,
) -> Result<(), OutOfMemory> {
    // The other side has put off the move back, so the rest of the route costs at least its key.
    let may_have_gap = |side: &Side, other: &Side, number: usize| {
        side.labels.least_of_brick(number) + other.key <= bound
    };
    let work = |side: &Side, other: &Side| {
        side.labels.made().iter().filter(|&&number| may_have_gap(side, other, number)).count()
    };
    let [mut side, mut other] = sides.each_mut();
    if work(side, other) > work(other, side) {
        std::mem::swap(&mut side, &mut other);
    }
    // At a face of the grid some offsets lead to far bricks, which only widens a horizon.
    let offsets = bricking.brick_offsets();
    for nth in 0..side.labels.made().len() {
        let number = side.labels.made()[nth];
        if !may_have_gap(side, other, number) {
            continue;
        }
        let least_at = |&offset| other.labels.least_of_brick(number.wrapping_add(offset));
        let horizon = bound - offsets.iter().map(least_at).fold(f64::INFINITY, f64::min);
        if horizon >= side.key {
            side.make_moves_of_brick(set, number, horizon)?;
        }
    }
    Ok(())
}
