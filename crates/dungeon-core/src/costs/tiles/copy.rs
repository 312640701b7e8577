//! Copies a tile from the grid, and back.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::relax::{LANES, transpose};
use super::shared::SharedTotals;
use super::sweeper::{PLAIN, TURNED, TileSweeper, level_stride, row_stride};
use super::tiling::SQUARE_SIDE;
use crate::Position;
use crate::bits::vectors::{prefetch, vectorized};
use crate::bits::words::ones;
use crate::costs::tariff::Tariff;
use crate::costs::totals::{Totals, decode, encode};
use crate::grid::Costs;
use crate::prices;

const HALVES_A_LINE: usize = 16;

/// On a flat grid, the costs of a row are asked for this early.
const ROWS_AHEAD: usize = 8;

impl<S: Simd, const SIDE: usize> TileSweeper<'_, S, SIDE> {
    /// The levels that are copied. On a flat grid, the two borders stay rock.
    #[inline(always)]
    fn levels(&self) -> std::ops::Range<usize> {
        if self.tiling.size.levels() <= self.depth() {
            1..self.depth() + 1
        } else {
            0..self.depth() + 2
        }
    }

    /// Waiting for memory takes much of a visit. So the costs are copied a level ahead of the totals,
    /// and only the totals of rows with an open cell are fetched: those of rock are never looked at.
    #[inline(always)]
    pub fn copy_in(&mut self, tariff: &Tariff, shared: &SharedTotals) {
        let levels = self.levels();
        let mut rows_before = 0;
        for level in levels.start..=levels.end {
            let rows = if level < levels.end { self.copy_costs(level, tariff) } else { 0 };
            self.for_rows(level, rows, shared, |tile, _, piece, at| {
                prefetch_row::<S, SIDE>(tile.simd, piece.high, at);
                prefetch_row::<S, SIDE>(tile.simd, piece.low, at);
            });
            if rows_before != 0 {
                self.copy_totals(level - 1, rows_before, shared);
            }
            rows_before = rows;
        }
        self.work += (levels.len() * (SIDE + 2)) as u64 * prices::TILE_COPIED_ROW;
    }

    /// Notes the open rows of both copies. Returns those of the plain one, with its borders counted.
    #[inline(always)]
    fn copy_costs(&mut self, level: usize, tariff: &Tariff) -> u64 {
        let costs = tariff.costs;
        let size = self.tiling.size;
        let first = self.first;
        let columns = self.tiling.with_borders(first, 2);
        let skipped = usize::from(first.column() == 0);
        let ahead = if size.levels() > 1 { size.strides()[0] } else { ROWS_AHEAD * size.columns() };
        let grid_level = (first.level() + level).wrapping_sub(1);
        let mut rows = 0;
        let mut open_columns = 0;
        for row in 0..SIDE + 2 {
            let own = &mut self.costs[PLAIN][Self::at(level, row) - 1..][..SIDE + 2];
            let grid_row = (first.row() + row).wrapping_sub(1);
            if grid_level >= size.levels() || grid_row >= size.rows() {
                own.fill(f64::INFINITY);
                continue;
            }
            let cell = Position::new(grid_level, grid_row, columns.start);
            let ordinal = size.ordinal(cell);
            prefetch_row::<S, SIDE>(self.simd, costs, ordinal + ahead);
            let mut padded = [Costs::encode(f32::INFINITY); SQUARE_SIDE + 2];
            let stored = if costs.is_empty() {
                let open = self.tiling.open_cells(tariff.grid, cell, columns.len()) << skipped;
                for (nth, cost) in padded[..SIDE + 2].iter_mut().enumerate() {
                    *cost = Costs::encode(if open >> nth & 1 != 0 { 1.0 } else { f32::INFINITY });
                }
                &padded[..SIDE + 2]
            } else if columns.len() == SIDE + 2 {
                &costs[ordinal..][..SIDE + 2]
            } else {
                padded[skipped..][..columns.len()]
                    .copy_from_slice(&costs[ordinal..][..columns.len()]);
                &padded[..SIDE + 2]
            };
            let mut open = 0;
            for nth in (1..SIDE).step_by(LANES) {
                let values =
                    f64x8::from_fn(self.simd, |lane| Costs::decode(stored[nth + lane]).into());
                values.store_slice(&mut own[nth..][..LANES]);
                open |= values.simd_lt(f64::INFINITY).to_bitmask() << nth;
            }
            for border in [0, SIDE + 1] {
                own[border] = Costs::decode(stored[border]).into();
                open |= u64::from(own[border] < f64::INFINITY) << border;
            }
            self.open[PLAIN][level] |= u64::from(open & Self::OWN_ROWS != 0) << row;
            rows |= u64::from(open != 0) << row;
            open_columns |= if (1..=SIDE).contains(&row) { open } else { 0 };
        }
        self.open[TURNED][level] = open_columns;
        Self::turn(self.simd, &mut self.costs, level);
        rows
    }

    #[inline(always)]
    fn copy_totals(&mut self, level: usize, rows: u64, shared: &SharedTotals) {
        let count = self.tiling.with_borders(self.first, 2).len();
        let skipped = usize::from(self.first.column() == 0);
        self.for_rows(
            level,
            rows,
            shared,
            #[inline(always)]
            |tile, row, piece, at| {
                let totals = &mut tile.totals[PLAIN][Self::at(level, row) - 1 + skipped..];
                let high = &piece.high[at..];
                let low = &piece.low[at..];
                if count == SIDE + 2 {
                    load_row(&mut totals[..1], high, low);
                    load_row(&mut totals[1..=SIDE], &high[1..], &low[1..]);
                    load_row(&mut totals[SIDE + 1..][..1], &high[SIDE + 1..], &low[SIDE + 1..]);
                } else {
                    load_row(&mut totals[..count], high, low);
                }
            },
        );
        Self::turn(self.simd, &mut self.totals, level);
    }

    /// Gives `each` one of the `rows`, the piece that has it, and its first cell there.
    #[inline(always)]
    fn for_rows(
        &mut self,
        level: usize,
        rows: u64,
        shared: &SharedTotals,
        mut each: impl FnMut(&mut Self, usize, &Totals, usize),
    ) {
        let first = self.first;
        let columns = self.tiling.size.columns();
        // The lower border, the tile's own rows and the upper border lie in three pieces.
        for (nth, part) in [1, Self::OWN_ROWS, 2 << SIDE].into_iter().enumerate() {
            if rows & part != 0 {
                let (piece, top) =
                    shared.read(first.level() + level - 1, first.row() / SIDE + nth - 1);
                for row in ones(rows & part) {
                    let at =
                        top + (row + SIDE - 1) % SIDE * columns + first.column().saturating_sub(1);
                    each(self, row, &piece, at);
                }
            }
        }
    }

    /// Makes the turned copy of a level.
    fn turn(simd: S, [plain, turned]: &mut [&mut [f64]; 2], level: usize) {
        let first = Self::at(level, 0) - 1;
        let stride = row_stride(SIDE);
        let plain = &plain[first..][..level_stride(SIDE)];
        let turned = &mut turned[first..][..level_stride(SIDE)];
        vectorized!(simd, _ => {
            for row in (1..SIDE).step_by(LANES) {
                for column in (1..SIDE).step_by(LANES) {
                    let to = &mut turned[column * stride + row..];
                    transpose(simd, &plain[row * stride + column..], to, stride);
                }
            }
        });
        for border in [0, SIDE + 1] {
            for nth in 0..SIDE + 2 {
                turned[border * stride + nth] = plain[nth * stride + border];
                turned[nth * stride + border] = plain[border * stride + nth];
            }
        }
    }

    /// Returns how many cells were reached for the first time.
    #[inline(always)]
    pub fn copy_out(&mut self, shared: &SharedTotals) -> u64 {
        let first = self.first;
        let columns = self.tiling.size.columns();
        let count = SIDE.min(columns - first.column());
        let mut reached = 0;
        for (level, rows) in
            self.changed[PLAIN].into_iter().enumerate().filter(|&(_, rows)| rows != 0)
        {
            let (mut guard, top) = shared.write(first.level() + level - 1, first.row() / SIDE);
            let piece = &mut *guard;
            for row in ones(rows) {
                let totals = &self.totals[PLAIN][Self::at(level, row)..];
                let at = top + (row - 1) * columns + first.column();
                let high = &mut piece.high[at..];
                let low = &mut piece.low[at..];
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

/// The cache lines of a row with its borders.
#[inline(always)]
fn prefetch_row<S: Simd, const SIDE: usize>(simd: S, halves: &[u32], first: usize) {
    for nth in 0..SIDE / HALVES_A_LINE + 1 {
        prefetch(simd, halves, first + nth * HALVES_A_LINE);
    }
    prefetch(simd, halves, first + SIDE + 1);
}

#[inline(always)]
fn load_row(totals: &mut [f64], high: &[u32], low: &[u32]) {
    let count = totals.len();
    for ((total, &high), &low) in totals.iter_mut().zip(&high[..count]).zip(&low[..count]) {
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
