//! Offers from one row of a tile to the next sheet of cells.
//!
//! ```text
//! next sheet    d e d       A cell makes up to nine offers. Moves of one length share the half of
//!               b a b       their cost that the cell at their end adds. So that is added once, to
//!               d e d       the lesser of what the two cells beside it bring.
//! ```

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::row_halves::RowHalves;
use super::tiling::SQUARE_SIDE;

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
    /// From one row of a sheet to the next.
    pub row_stride: usize,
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

/// Offers from the row at `source` to the one at `target` and the two beside that, where `wanted` has
/// a bit for them. Returns for each of the three a bit for every total that fell. With `lanes`, each
/// cell lies in a row of the grid that has a size of its own.
#[inline(always)]
pub fn relax_row<S: Simd, const SIDE: usize, const AVOIDS_CORNERS: bool>(
    simd: S,
    moves: &SweepMoves,
    lanes: Option<&RowHalves>,
    (totals, costs): (&mut [f64], &[f64]),
    [source, target]: [usize; 2],
    wanted: u64,
) -> [u64; 3] {
    let zero = f64x8::splat(simd, 0.0);
    let mut row = [[(zero, zero); 3]; SQUARE_SIDE / LANES];
    let from_totals = &totals[source - LANES..][..SIDE + 2 * LANES];
    let from_costs = &costs[source - 1..][..SIDE + 2];
    for (at, shifted) in (0..SIDE).step_by(LANES).zip(&mut row) {
        // A load across two recent stores would stall, so the totals are shifted in registers.
        let own = load(simd, from_totals, at + LANES);
        let before = load(simd, from_totals, at).slide::<{ LANES - 1 }>(own);
        let after = own.slide::<1>(load(simd, from_totals, at + 2 * LANES));
        for (shift, total) in [before, own, after].into_iter().enumerate() {
            shifted[shift] = (total, load(simd, from_costs, at + shift));
        }
    }
    let mut fallen = [0; 3];
    macro_rules! offer_to {
        ($nth:literal, $half:expr, $half_along:expr) => {
            if wanted >> $nth & 1 != 0 {
                let aside = ($nth - 1) * moves.row_stride as isize;
                let [beside, own] = [source, target].map(|row| row.wrapping_add_signed(aside));
                let own_totals = &mut totals[own..][..SIDE];
                let own_costs = &costs[own..][..SIDE];
                for (at, &(mut shifted)) in (0..SIDE).step_by(LANES).zip(&row) {
                    if AVOIDS_CORNERS {
                        let rows = [source + at, beside + at, target + at, own + at];
                        shut_out_corners(simd, &mut shifted, costs, rows);
                    }
                    let cost = load(simd, own_costs, at);
                    let offered = match lanes {
                        None => least_offer(shifted, cost, $half, $half_along),
                        Some(lanes) => least_offer_by_lane(simd, shifted, cost, moves, lanes, at),
                    };
                    let old = load(simd, own_totals, at);
                    fallen[$nth as usize] |= offered.simd_lt(old).to_bitmask() << at;
                    offered.min(old).store_slice(&mut own_totals[at..][..LANES]);
                }
            }
        };
    }
    offer_to!(1, moves.straight, moves.along);
    if SIDE != SQUARE_SIDE
        && let Some(half) = moves.aside
    {
        offer_to!(0, half, moves.both);
        offer_to!(2, half, moves.both);
    }
    fallen
}

#[inline(always)]
fn least_offer<S: Simd>(
    [before, own, after]: Shifted<S>,
    cost: f64x8<S>,
    half: f64,
    half_along: Option<f64>,
) -> f64x8<S> {
    let offered = cost.mul_add(half, own.1.mul_add(half, own.0));
    let Some(half) = half_along else { return offered };
    let brought = before.1.mul_add(half, before.0).min(after.1.mul_add(half, after.0));
    offered.min(cost.mul_add(half, brought))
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
fn shut_out_corners<S: Simd>(simd: S, shifted: &mut Shifted<S>, costs: &[f64], rows: [usize; 4]) {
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
    // Three perfect shuffles.
    for _ in 0..LANES.ilog2() {
        let old = rows;
        for nth in 0..LANES / 2 {
            (rows[2 * nth], rows[2 * nth + 1]) = old[nth].interleave(old[nth + LANES / 2]);
        }
    }
    for (nth, row) in rows.into_iter().enumerate() {
        row.store_slice(&mut to[nth * stride..][..LANES]);
    }
}
