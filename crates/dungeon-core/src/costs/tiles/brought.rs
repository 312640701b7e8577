//! The offers of a sheet where all 26 moves may be made.
//!
//! A row makes offers to three rows of the next sheet. What it brings to them is worked out once,
//! which halves the loads. The vectors have the processor's own width, so that all stay in registers.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::relax::{ByRow, Sheet, SweepMoves};
use super::tiling::CUBE_SIDE;
use crate::bits::vectors::vectorized;
use crate::bits::words::ones;

/// A power of two, so that no index needs a check.
const ROWS: usize = 32;

/// The row that stands for those that make no offers. It stays infinite.
const SILENT: usize = ROWS - 1;

/// For each row and each of the four lengths: the least total that comes to a place, with its own
/// cell's half of the move.
pub type Brought = [[[f64; CUBE_SIDE]; 4]; ROWS];

/// Half the lengths of the moves: straight on, and also along the row, a row aside, and both.
#[derive(Clone, Copy)]
pub struct AllMoves([f64; 4]);

impl AllMoves {
    /// `None` if a move is missing, or depends on the cells that it passes.
    #[inline(always)]
    pub fn of(moves: &SweepMoves) -> Option<Self> {
        let halves = [moves.straight, moves.along?, moves.aside?, moves.both?];
        (!moves.avoids_corners).then_some(Self(halves))
    }

    /// As [`relax_rows`](super::relax::relax_rows). Inlined, it would lose its registers to the sweep.
    #[inline(never)]
    pub fn relax<S: Simd>(
        &self,
        simd: S,
        sheet: &mut Sheet,
        brought: &mut Brought,
        cells: &mut ByRow,
    ) -> u64 {
        vectorized!(simd, _ => {
            self.bring(simd, sheet, brought);
            self.offer(simd, sheet, brought, cells)
        })
    }

    #[inline(always)]
    fn bring<S: Simd>(self, simd: S, sheet: &Sheet, brought: &mut Brought) {
        let Sheet { firsts: [first, _], stride, sources, targets, .. } = *sheet;
        let Self([straight, along, aside, both]) = self;
        let all_costs = &sheet.costs[..sheet.totals.len()];
        for nth in ones(sources & (targets << 1 | targets | targets >> 1)) {
            let with_borders = first + nth * stride - 1..first + nth * stride + CUBE_SIDE + 1;
            let totals = &sheet.totals[with_borders.clone()];
            let costs = &all_costs[with_borders];
            for at in (0..CUBE_SIDE).step_by(S::f64s::LEN) {
                let totals = [
                    load(simd, totals, at),
                    load(simd, totals, at + 1),
                    load(simd, totals, at + 2),
                ];
                let costs =
                    [load(simd, costs, at), load(simd, costs, at + 1), load(simd, costs, at + 2)];
                let least = [
                    costs[1].mul_add(straight, totals[1]),
                    costs[0].mul_add(along, totals[0]).min(costs[2].mul_add(along, totals[2])),
                    costs[1].mul_add(aside, totals[1]),
                    costs[0].mul_add(both, totals[0]).min(costs[2].mul_add(both, totals[2])),
                ];
                for (least, brought) in least.into_iter().zip(&mut brought[nth % ROWS]) {
                    least.store_slice(&mut brought[at..][..S::f64s::LEN]);
                }
            }
        }
    }

    #[inline(always)]
    fn offer<S: Simd>(
        self,
        simd: S,
        sheet: &mut Sheet,
        brought: &Brought,
        cells: &mut ByRow,
    ) -> u64 {
        let Sheet { firsts: [_, first], stride, sources, targets, .. } = *sheet;
        let Self([straight, along, aside, both]) = self;
        let all_costs = &sheet.costs[..sheet.totals.len()];
        let row = |nth: usize| {
            &brought[select_unpredictable(sources >> nth & 1 != 0, nth % ROWS, SILENT)]
        };
        let mut fallen = 0;
        for nth in ones(targets) {
            let own = first + nth * stride..first + nth * stride + CUBE_SIDE;
            let totals = &mut sheet.totals[own.clone()];
            let costs = &all_costs[own];
            let [below, facing, above] = [row(nth - 1), row(nth), row(nth + 1)];
            let mut lowered = 0;
            for at in (0..CUBE_SIDE).step_by(S::f64s::LEN) {
                let cost = load(simd, costs, at);
                let by_straight = cost.mul_add(straight, load(simd, &facing[0], at));
                let by_along = cost.mul_add(along, load(simd, &facing[1], at));
                let by_aside =
                    cost.mul_add(aside, load(simd, &below[2], at).min(load(simd, &above[2], at)));
                let by_both =
                    cost.mul_add(both, load(simd, &below[3], at).min(load(simd, &above[3], at)));
                let offered = by_straight.min(by_along).min(by_aside.min(by_both));
                let old = load(simd, totals, at);
                lowered |= offered.simd_lt(old).to_bitmask() << at;
                offered.min(old).store_slice(&mut totals[at..][..S::f64s::LEN]);
            }
            cells[nth] |= lowered << 1;
            fallen |= u64::from(lowered != 0) << nth;
        }
        fallen
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64], at: usize) -> S::f64s {
    S::f64s::from_slice(simd, &values[at..at + S::f64s::LEN])
}
