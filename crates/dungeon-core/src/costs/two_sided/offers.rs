//! The moves from one cell, and which of them lower a total. They are compared a row at a time.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::block::{Block, LANES, ROW_LANES};
use super::labels::Labels;
use crate::Position;
use crate::bits::words::ones;

/// A bit for the first lane of each row.
const FIRST_LANES: u64 = 0x1_1111_1111;

/// By the lanes of the block. Only the lanes of the present cell's moves are up to date.
pub struct Offers {
    pub costs: [f32; LANES],
    pub totals: [f64; LANES],
    halves: [f64; LANES],
}

impl Offers {
    pub fn new(block: &Block) -> Self {
        let halves = std::array::from_fn(|lane| block.way(lane).half);
        Self { costs: [0.0; LANES], totals: [0.0; LANES], halves }
    }

    /// Works out the totals that `from` offers to these lanes, whose costs are set. Returns the lanes for
    /// which they are lower than the labels.
    #[inline(always)]
    pub fn make<S: Simd>(
        &mut self,
        simd: S,
        block: &Block,
        labels: &Labels,
        from: &Taken,
        lanes: u64,
    ) -> u64 {
        if block.tariff.rows.is_some() {
            for lane in ones(lanes) {
                let way = block.tariff.way(from.cell, block.way(lane).step);
                self.halves[lane] = way.expect("a lane with a move").half;
            }
        }
        let offsets = block.offsets(from.address);
        // Only one end of a row can lie in another brick than its middle.
        let far_end = if block.bricking.begins_row(from.address) { 0 } else { 2 };
        let is_far_end = f64x4::from_fn(simd, |lane| lane as f64).simd_eq(far_end as f64);
        let totals = labels.totals();
        let mut lowered = 0;
        for first in ones((lanes | lanes >> 1 | lanes >> 2) & FIRST_LANES) {
            let row = first..first + ROW_LANES;
            let offsets = &offsets[row.clone()];
            let costs = &self.costs[row.clone()];
            let costs = f64x4::from_fn(simd, |lane| costs[lane].into());
            let halves = f64x4::from_slice(simd, &self.halves[row.clone()]);
            // Rounded as `tariff::offer` rounds it.
            let offered = f64x4::splat(simd, from.total) + halves * from.cost + halves * costs;
            offered.store_slice(&mut self.totals[row]);
            let near =
                f64x4::from_slice(simd, totals.row_round(from.address.wrapping_add(offsets[1])));
            let far = f64x4::splat(simd, *totals.at(from.address.wrapping_add(offsets[far_end])));
            lowered |= offered.simd_lt(is_far_end.select(far, near)).to_bitmask() << first;
        }
        lowered & lanes
    }
}

/// The cell that makes the moves.
pub struct Taken {
    pub cell: Position,
    pub address: usize,
    pub total: f64,
    pub cost: f64,
}
