//! A cell and a step in one word, as a queue holds them.

use super::step::{STEP_SLOTS, Step};
use super::{Position, Size};

const STEP_BITS: u32 = STEP_SLOTS.ilog2();

/// The coordinates of a cell side by side in a word, above a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Packing {
    shifts: [u32; 3],
    masks: [u64; 3],
}

impl Packing {
    pub fn new(size: Size) -> Self {
        let bits = size.0.map(|side| side.next_power_of_two().ilog2());
        let shifts = [STEP_BITS + bits[1] + bits[2], STEP_BITS + bits[2], STEP_BITS];
        Self { shifts, masks: bits.map(|bits| (1 << bits) - 1) }
    }

    #[inline(always)]
    pub fn pack(&self, cell: Position, step: Step) -> u64 {
        (0..3).fold(step.ordinal() as u64, |item, axis| {
            item | (cell.0[axis] as u64) << self.shifts[axis]
        })
    }

    #[inline(always)]
    pub fn unpack(&self, item: u64) -> (Position, Step) {
        let along = |axis: usize| (item >> self.shifts[axis] & self.masks[axis]) as usize;
        (Position([along(0), along(1), along(2)]), Step::nth(item as usize))
    }
}
