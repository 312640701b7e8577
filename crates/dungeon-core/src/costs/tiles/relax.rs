//! The offers that one row of a tile gets from the sheet of cells before it.
//!
//! ```text
//! sheet before    d e d     A cell gets up to nine offers. Moves of one length share the half of
//!                 b a b     their cost that this cell adds. So that is added once, to the least of
//!                 d e d     what they bring.
//! ```

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::row_halves::RowHalves;
use super::tiling::{CUBE_SIDE, SQUARE_SIDE};
use crate::bits::vectors::interleave_all;
use crate::bits::words::ones;

pub const LANES: usize = 8;

/// The moves of one sweep. A move that there is not has no half length.
#[derive(Clone, Copy, Default)]
pub struct SweepMoves {
    /// Straight on, and also a cell along the row, a row aside, and both.
    pub straight: f64,
    pub along: Option<f64>,
    pub aside: Option<f64>,
    pub both: Option<f64>,
    pub avoids_corners: bool,
}

impl SweepMoves {
    /// The same moves, from the row at the place `upper` to the next or back.
    #[inline(always)]
    pub fn between(&self, rows: &RowHalves, upper: usize) -> Self {
        Self {
            straight: rows.down[upper],
            along: self.along.map(|_| rows.diagonal[upper]),
            ..*self
        }
    }
}

/// The totals and the costs of a row: from the cell before each, from itself, and from the one after.
type Shifted<S> = [(f64x8<S>, f64x8<S>); 3];

/// A word for each row of a sheet, or for each level.
pub type ByRow = [u64; CUBE_SIDE + 2];

/// One step of a sweep, in one copy of the tile.
pub struct Sheet<'a> {
    pub totals: &'a mut [f64],
    pub costs: &'a [f64],
    /// Where row 0 begins, in the sheet before and in this one.
    pub firsts: [usize; 2],
    /// From one row to the next.
    pub stride: usize,
    /// A bit for each row that has new offers, and for each that is to take them.
    pub sources: u64,
    pub targets: u64,
}

/// Returns the rows that fell, and adds the places that fell in each to `cells`. With `lanes`, each
/// cell lies in a row of the grid that has a size of its own.
#[inline(always)]
pub fn relax_rows<S: Simd, const SIDE: usize>(
    simd: S,
    moves: &SweepMoves,
    lanes: Option<&RowHalves>,
    sheet: &mut Sheet,
    cells: &mut ByRow,
) -> u64 {
    let mut fallen = 0;
    for nth in ones(sheet.targets) {
        let values = (&mut *sheet.totals, sheet.costs);
        let rows = sheet.firsts.map(|first| first + nth * sheet.stride);
        let lowered = match moves.avoids_corners {
            true => relax_row::<S, SIDE, true>(simd, moves, lanes, values, rows, sheet.stride),
            false => relax_row::<S, SIDE, false>(simd, moves, lanes, values, rows, sheet.stride),
        };
        cells[nth] |= lowered << 1;
        fallen |= u64::from(lowered != 0) << nth;
    }
    fallen
}

/// Offers to the row at `target`, from the one at `source` and those a `stride` beside that. Returns
/// a bit for every total that fell.
#[inline(always)]
fn relax_row<S: Simd, const SIDE: usize, const AVOIDS_CORNERS: bool>(
    simd: S,
    moves: &SweepMoves,
    lanes: Option<&RowHalves>,
    (totals, costs): (&mut [f64], &[f64]),
    [source, target]: [usize; 2],
    stride: usize,
) -> u64 {
    let own_costs = &costs[target..][..SIDE];
    let mut offers = [f64x8::splat(simd, 0.0); SQUARE_SIDE / LANES];
    let facing = Row::<SIDE>::new(totals, costs, source);
    for (at, offered) in (0..SIDE).step_by(LANES).zip(&mut offers) {
        let mut shifted = facing.shifted(simd, at);
        if AVOIDS_CORNERS {
            shut_out_corners(simd, &mut shifted, costs, [source + at, target + at]);
        }
        let cost = load(simd, own_costs, at);
        *offered = match lanes {
            None => least_offer([shifted], cost, moves.straight, moves.along),
            Some(lanes) => least_offer_by_lane(simd, shifted, cost, moves, lanes, at),
        };
    }
    if SIDE != SQUARE_SIDE
        && let Some(half) = moves.aside
    {
        let lower = Row::<SIDE>::new(totals, costs, source - stride);
        let upper = Row::<SIDE>::new(totals, costs, source + stride);
        for (at, offered) in (0..SIDE).step_by(LANES).zip(&mut offers) {
            let mut beside = [lower.shifted(simd, at), upper.shifted(simd, at)];
            if AVOIDS_CORNERS {
                let [source, target] = [source + at, target + at];
                let rows = [source, target, source - stride, target - stride];
                shut_out_corners(simd, &mut beside[0], costs, rows);
                let rows = [source, target, source + stride, target + stride];
                shut_out_corners(simd, &mut beside[1], costs, rows);
            }
            let cost = load(simd, own_costs, at);
            *offered = offered.min(least_offer(beside, cost, half, moves.both));
        }
    }
    let own_totals = &mut totals[target..][..SIDE];
    let mut fallen = 0;
    for (at, offered) in (0..SIDE).step_by(LANES).zip(offers) {
        let old = load(simd, own_totals, at);
        fallen |= offered.simd_lt(old).to_bitmask() << at;
        offered.min(old).store_slice(&mut own_totals[at..][..LANES]);
    }
    fallen
}

/// A row that makes offers, with a vector's worth of cells on each side.
struct Row<'a, const SIDE: usize> {
    totals: &'a [f64],
    costs: &'a [f64],
}

impl<'a, const SIDE: usize> Row<'a, SIDE> {
    #[inline(always)]
    fn new(totals: &'a [f64], costs: &'a [f64], first: usize) -> Self {
        let range = first - LANES..first + SIDE + LANES;
        Self { totals: &totals[range.clone()], costs: &costs[range] }
    }

    #[inline(always)]
    fn shifted<S: Simd>(&self, simd: S, at: usize) -> Shifted<S> {
        let own = load(simd, self.totals, at + LANES);
        // A load across two recent stores would stall. In a flat tile, the row has just been written.
        let [before, after] = if SIDE == SQUARE_SIDE {
            [
                load(simd, self.totals, at).slide::<{ LANES - 1 }>(own),
                own.slide::<1>(load(simd, self.totals, at + 2 * LANES)),
            ]
        } else {
            [load(simd, self.totals, at + LANES - 1), load(simd, self.totals, at + LANES + 1)]
        };
        [
            (before, load(simd, self.costs, at + LANES - 1)),
            (own, load(simd, self.costs, at + LANES)),
            (after, load(simd, self.costs, at + LANES + 1)),
        ]
    }
}

/// From these `rows`, to cells of this `cost`.
#[inline(always)]
fn least_offer<S: Simd, const ROWS: usize>(
    rows: [Shifted<S>; ROWS],
    cost: f64x8<S>,
    half: f64,
    half_along: Option<f64>,
) -> f64x8<S> {
    let offered = cost.mul_add(half, least_brought(&rows, 1, half));
    let Some(half) = half_along else { return offered };
    let brought = least_brought(&rows, 0, half).min(least_brought(&rows, 2, half));
    offered.min(cost.mul_add(half, brought))
}

#[inline(always)]
fn least_brought<S: Simd>(rows: &[Shifted<S>], shift: usize, half: f64) -> f64x8<S> {
    let (total, cost) = rows[0][shift];
    let mut least = cost.mul_add(half, total);
    for row in &rows[1..] {
        let (total, cost) = row[shift];
        least = least.min(cost.mul_add(half, total));
    }
    least
}

/// The same for the lanes from `at` on, where no two moves are equally long.
#[inline(always)]
fn least_offer_by_lane<S: Simd>(
    simd: S,
    [before, own, after]: Shifted<S>,
    cost: f64x8<S>,
    moves: &SweepMoves,
    lanes: &RowHalves,
    at: usize,
) -> f64x8<S> {
    let straight = offer_by_lane(own, load(simd, &lanes.along, at + 1), cost);
    if moves.along.is_none() {
        return straight;
    }
    let from_before = offer_by_lane(before, load(simd, &lanes.diagonal, at), cost);
    let from_after = offer_by_lane(after, load(simd, &lanes.diagonal, at + 1), cost);
    straight.min(from_before.min(from_after))
}

#[inline(always)]
fn offer_by_lane<S: Simd>(
    (total, from): (f64x8<S>, f64x8<S>),
    half: f64x8<S>,
    to: f64x8<S>,
) -> f64x8<S> {
    to.mul_add(half, from.mul_add(half, total))
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64], at: usize) -> f64x8<S> {
    f64x8::from_slice(simd, &values[at..at + LANES])
}

/// Makes a total infinite where there is rock in the box of its move, which lies in these `rows`.
#[inline(always)]
fn shut_out_corners<S: Simd, const ROWS: usize>(
    simd: S,
    shifted: &mut Shifted<S>,
    costs: &[f64],
    rows: [usize; ROWS],
) {
    let rock = f64x8::splat(simd, f64::INFINITY);
    let mut dearest = [f64x8::splat(simd, 0.0); 3];
    for row in rows {
        for (shift, dearest) in dearest.iter_mut().enumerate() {
            *dearest = dearest.max(load(simd, costs, row + shift - 1));
        }
    }
    for (shift, (total, _)) in shifted.iter_mut().enumerate() {
        *total = dearest[shift].max(dearest[1]).simd_eq(rock).select(rock, *total);
    }
}

/// Writes a square of `LANES` rows, which are `stride` apart, as the columns of another.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, from: &[f64], to: &mut [f64], stride: usize) {
    let span = (LANES - 1) * stride + LANES;
    let from = &from[..span];
    let to = &mut to[..span];
    let mut rows = [f64x8::splat(simd, 0.0); LANES];
    for (nth, row) in rows.iter_mut().enumerate() {
        *row = load(simd, from, nth * stride);
    }
    interleave_all(&mut rows);
    for (nth, row) in rows.into_iter().enumerate() {
        row.store_slice(&mut to[nth * stride..][..LANES]);
    }
}
