//! Copies a tile from the grid, and back.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::relax::LANES;
use super::shared::SharedTotals;
use super::sweeper::{PLAIN, Sweeper, TURNED, level_stride, row_stride};
use crate::Position;
use crate::bits::vectors::prefetch;
use crate::bits::words::ones;
use crate::costs::totals::{decode, encode};
use crate::grid::Costs;

/// The work of each row that is copied in.
const COPY_COST: u64 = 25;

impl<S: Simd, const SIDE: usize> Sweeper<'_, S, SIDE> {
    /// The levels that are copied. On a flat grid, the two borders stay rock.
    #[inline(always)]
    fn levels(&self) -> std::ops::Range<usize> {
        if self.tiling.size.levels() <= self.depth() {
            1..self.depth() + 1
        } else {
            0..self.depth() + 2
        }
    }

    #[inline(always)]
    pub fn copy_in(&mut self, costs: &[u32], shared: &SharedTotals) {
        let (size, first) = (self.tiling.size, self.first);
        let columns = self.tiling.with_borders(first, 2);
        let (skipped, band) = (usize::from(first.column() == 0), first.row() / SIDE);
        for level in self.levels() {
            let in_grid = (first.level() + level).wrapping_sub(1);
            // The lower border, the tile's own rows and the upper border lie in three pieces.
            for (rows, band) in
                [(0..1, band.wrapping_sub(1)), (1..SIDE + 1, band), (SIDE + 1..SIDE + 2, band + 1)]
            {
                let exists = in_grid < size.levels() && band < self.tiling.counts.rows();
                let piece = exists.then(|| shared.read(in_grid, band));
                for row in rows {
                    let at = Self::at(level, row) - 1;
                    let (totals, own_costs) = (
                        &mut self.totals[PLAIN][at..][..SIDE + 2],
                        &mut self.costs[PLAIN][at..][..SIDE + 2],
                    );
                    let grid_row = (first.row() + row).wrapping_sub(1);
                    let is_there = piece.is_some() && grid_row < size.rows();
                    if !is_there || columns.len() < SIDE + 2 {
                        totals.fill(f64::INFINITY);
                        own_costs.fill(f64::INFINITY);
                    }
                    let (Some(piece), true) = (&piece, is_there) else { continue };
                    let (ordinal, in_piece) = (
                        size.ordinal(Position::new(in_grid, grid_row, columns.start)),
                        grid_row % SIDE * size.columns() + columns.start,
                    );
                    let (costs, high, low) =
                        (&costs[ordinal..], &piece.high[in_piece..], &piece.low[in_piece..]);
                    // The same row of the next level, which lies as far on in all three.
                    for halves in [costs, high, low] {
                        let ahead =
                            if size.levels() > 1 { size.strides()[0] } else { 8 * size.columns() };
                        prefetch(self.simd, halves, ahead);
                        prefetch(self.simd, halves, ahead + SIDE + 1);
                    }
                    match columns.len() {
                        count if count == SIDE + 2 => {
                            copy_row(totals, own_costs, [costs, high, low], SIDE + 2)
                        }
                        count => copy_row(
                            &mut totals[skipped..],
                            &mut own_costs[skipped..],
                            [costs, high, low],
                            count,
                        ),
                    }
                }
            }
            self.turn_level(level);
        }
        self.work += (self.levels().len() * (SIDE + 2)) as u64 * COPY_COST;
    }

    /// Makes the turned copy of a level, and notes its open rows.
    #[inline(always)]
    fn turn_level(&mut self, level: usize) {
        let first = Self::at(level, 0) - 1;
        for [plain, turned] in [&mut self.totals, &mut self.costs] {
            let (plain, turned) =
                (&plain[first..][..level_stride(SIDE)], &mut turned[first..][..level_stride(SIDE)]);
            for row in 0..SIDE + 2 {
                for column in 0..SIDE + 2 {
                    turned[column * row_stride(SIDE) + row] =
                        plain[row * row_stride(SIDE) + column];
                }
            }
        }
        for copy in [PLAIN, TURNED] {
            for row in 0..SIDE + 2 {
                let mut cheapest = f64x8::splat(self.simd, f64::INFINITY);
                for costs in self.costs[copy][Self::at(level, row)..][..SIDE].chunks_exact(LANES) {
                    cheapest = cheapest.min(f64x8::from_slice(self.simd, costs));
                }
                self.open[copy][level] |=
                    u64::from(cheapest.simd_lt(f64::INFINITY).any_true()) << row;
            }
        }
    }

    /// Returns how many cells were reached for the first time.
    #[inline(always)]
    pub fn copy_out(&mut self, shared: &SharedTotals) -> u64 {
        let (first, columns) = (self.first, self.tiling.size.columns());
        let (count, mut reached) = (SIDE.min(columns - first.column()), 0);
        for (level, rows) in
            self.changed[PLAIN].into_iter().enumerate().filter(|&(_, rows)| rows != 0)
        {
            let piece = &mut *shared.write(first.level() + level - 1, first.row() / SIDE);
            for row in ones(rows) {
                let (totals, at) = (
                    &self.totals[PLAIN][Self::at(level, row)..],
                    (row - 1) * columns + first.column(),
                );
                let (high, low) = (&mut piece.high[at..], &mut piece.low[at..]);
                reached += if count == SIDE {
                    store_row(&totals[..SIDE], high, low)
                } else {
                    store_row(&totals[..count], high, low)
                };
            }
        }
        reached
    }
}

#[inline(always)]
fn copy_row(
    totals: &mut [f64],
    costs: &mut [f64],
    [stored_costs, high, low]: [&[u32]; 3],
    count: usize,
) {
    for (cost, &stored) in costs[..count].iter_mut().zip(&stored_costs[..count]) {
        *cost = Costs::decode(stored).into();
    }
    for ((total, &high), &low) in totals[..count].iter_mut().zip(&high[..count]).zip(&low[..count])
    {
        *total = decode(high, low);
    }
}

#[inline(always)]
fn store_row(totals: &[f64], high: &mut [u32], low: &mut [u32]) -> u64 {
    let mut reached = 0u32;
    for ((&total, high), low) in
        totals.iter().zip(&mut high[..totals.len()]).zip(&mut low[..totals.len()])
    {
        let new = encode(total);
        reached += u32::from((*high == 0) & (new.0 != 0));
        (*high, *low) = new;
    }
    reached.into()
}
