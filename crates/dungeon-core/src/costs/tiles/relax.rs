//! Offers to one row of a tile, from the sheet of cells before it.
//!
//! ```text
//! sheet before    d e d       A cell takes the least of up to nine offers. Moves of one length
//!                 b a b       share the cell's own half of their cost, so that is added once,
//!                 d e d       to the least of what they bring.
//! ```

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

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

/// Lowers the `SIDE` totals from `target` on, by the row at `source` and those beside it. Returns a
/// bit for each that fell.
#[inline(always)]
pub fn relax_row<S: Simd, const SIDE: usize>(
    simd: S,
    moves: &SweepMoves,
    (totals, costs): (&mut [f64], &[f64]),
    source: usize,
    target: usize,
) -> u64 {
    let mut lowest = [f64x8::splat(simd, 0.0); SQUARE_SIDE / LANES];
    let reach = if moves.aside.is_some() { moves.row_stride } else { 0 };
    // Three rows, each with a cell more at both ends.
    let (first, second, third) = (source - reach - 1, source - 1, source + reach - 1);
    let from_totals =
        [&totals[first..][..SIDE + 2], &totals[second..][..SIDE + 2], &totals[third..][..SIDE + 2]];
    let from_costs =
        [&costs[first..][..SIDE + 2], &costs[second..][..SIDE + 2], &costs[third..][..SIDE + 2]];
    let own_costs = &costs[target..][..SIDE];
    for (nth, lowest) in lowest.iter_mut().enumerate().take(SIDE / LANES) {
        let at = nth * LANES;
        let own = load(simd, own_costs, at);
        macro_rules! brings {
            ($half:expr, $row:literal, $shift:literal) => {{
                let brought = load(simd, from_costs[$row], at + $shift)
                    .mul_add($half, load(simd, from_totals[$row], at + $shift));
                match moves.avoids_corners && ($row, $shift) != (1, 1) {
                    true => unless_blocked(
                        simd,
                        brought,
                        costs,
                        [source + at, target + at],
                        [($row - 1) * reach as isize, $shift - 1],
                    ),
                    false => brought,
                }
            }};
        }
        *lowest = own.mul_add(moves.straight, brings!(moves.straight, 1, 1));
        if let Some(half) = moves.along {
            *lowest = lowest.min(own.mul_add(half, brings!(half, 1, 0).min(brings!(half, 1, 2))));
        }
        if let Some(half) = moves.aside {
            *lowest = lowest.min(own.mul_add(half, brings!(half, 0, 1).min(brings!(half, 2, 1))));
        }
        if let Some(half) = moves.both {
            let (before, after) = (
                brings!(half, 0, 0).min(brings!(half, 0, 2)),
                brings!(half, 2, 0).min(brings!(half, 2, 2)),
            );
            *lowest = lowest.min(own.mul_add(half, before.min(after)));
        }
    }
    let mut fallen = 0;
    for (nth, (own, lowest)) in
        totals[target..][..SIDE].chunks_exact_mut(LANES).zip(lowest).enumerate()
    {
        let old = load(simd, own, 0);
        fallen |= lowest.simd_lt(old).to_bitmask() << (nth * LANES);
        lowest.min(old).store_slice(own);
    }
    fallen
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64], at: usize) -> f64x8<S> {
    f64x8::from_slice(simd, &values[at..at + LANES])
}

/// Infinity where there is rock in the box of a move. That has its corners in both `sheets`, at
/// either or both of the `offsets`.
#[inline(always)]
fn unless_blocked<S: Simd>(
    simd: S,
    brought: f64x8<S>,
    costs: &[f64],
    sheets: [usize; 2],
    [aside, along]: [isize; 2],
) -> f64x8<S> {
    let rock = f64x8::splat(simd, f64::INFINITY);
    let mut dearest = f64x8::splat(simd, 0.0);
    for sheet in sheets {
        for offset in [0, aside, along, aside + along] {
            dearest = dearest.max(load(simd, costs, sheet.wrapping_add_signed(offset)));
        }
    }
    dearest.simd_eq(rock).select(rock, brought)
}
