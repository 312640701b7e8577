//! Copies a tile from the grid, and back.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u32x16};

use super::relax::{LANES, transpose};
use super::shared::SharedTotals;
use super::sweeper::{PLAIN, TURNED, TileSweeper, level_stride, row_stride};
use super::tiling::SQUARE_SIDE;
use crate::Position;
use crate::bits::vectors::{prefetch_address, vectorized};
use crate::bits::words::ones;
use crate::costs::tariff::Tariff;
use crate::costs::totals::{decode, decode_vector, encode, encode_vector};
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
            let rows = if level < levels.end { self.copy_costs(level, tariff, shared) } else { 0 };
            if rows_before != 0 {
                self.copy_totals(level - 1, rows_before, shared);
            }
            rows_before = rows;
        }
        self.work += (levels.len() * (SIDE + 2)) as u64 * prices::TILE_COPIED_ROW;
    }

    /// Notes the open rows of both copies. Returns those of the plain one, with its borders counted.
    #[inline(always)]
    fn copy_costs(&mut self, level: usize, tariff: &Tariff, shared: &SharedTotals) -> u64 {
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
            prefetch_row::<S, SIDE>(self.simd, costs.as_ptr().addr(), ordinal + ahead);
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
            // Row by row, since a processor drops hints that come in a burst. Rock gets the first row's.
            let wanted = select_unpredictable(open != 0, ordinal, 0);
            for halves in shared.addresses {
                prefetch_row::<S, SIDE>(self.simd, halves, wanted);
            }
            open_columns |= if (1..=SIDE).contains(&row) { open } else { 0 };
        }
        self.open[TURNED][level] = open_columns;
        Self::turn(self.simd, &mut self.costs, level);
        rows
    }

    #[inline(always)]
    fn copy_totals(&mut self, level: usize, rows: u64, shared: &SharedTotals) {
        let count = self.tiling.with_borders(self.first, 2).len();
        let first = self.first;
        let columns = self.tiling.size.columns();
        let before = usize::from(first.column() > 0);
        // The lower border, the tile's own rows and the upper border lie in three pieces.
        for (nth, part) in [1, Self::OWN_ROWS, 2 << SIDE].into_iter().enumerate() {
            if rows & part == 0 {
                continue;
            }
            let (piece, top) = shared.read(first.level() + level - 1, first.row() / SIDE + nth - 1);
            for row in ones(rows & part) {
                let at = top + (row + SIDE - 1) % SIDE * columns + first.column() - before;
                let totals = &mut self.totals[PLAIN][Self::at(level, row) - before..][..count];
                let high = &piece.high[at..][..count];
                let low = &piece.low[at..][..count];
                if count >= before + SIDE {
                    totals[0] = decode(high[0], low[0]);
                    totals[count - 1] = decode(high[count - 1], low[count - 1]);
                    load_row(
                        self.simd,
                        &mut totals[before..][..SIDE],
                        &high[before..],
                        &low[before..],
                    );
                } else {
                    load_row(self.simd, totals, high, low);
                }
            }
        }
        Self::turn(self.simd, &mut self.totals, level);
    }

    /// Makes the turned copy of a level.
    fn turn(simd: S, [plain, turned]: &mut [&mut [f64]; 2], level: usize) {
        vectorized!(simd, _ => {
            let first = Self::at(level, 0) - 1;
            let stride = row_stride(SIDE);
            let plain = &plain[first..][..level_stride(SIDE)];
            let turned = &mut turned[first..][..level_stride(SIDE)];
            for row in (0..SIDE / LANES).map(|nth| 1 + nth * LANES) {
                for column in (0..SIDE / LANES).map(|nth| 1 + nth * LANES) {
                    let to = &mut turned[column * stride + row..];
                    transpose(simd, &plain[row * stride + column..], to, stride);
                }
            }
            for border in [0, SIDE + 1] {
                for nth in 0..SIDE + 2 {
                    turned[border * stride + nth] = plain[nth * stride + border];
                    turned[nth * stride + border] = plain[border * stride + nth];
                }
            }
        });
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
                    store_row(self.simd, &totals[..SIDE], high, low)
                } else {
                    store_row(self.simd, &totals[..count], high, low)
                };
            }
        }
        reached
    }
}

/// The cache lines of a row with its borders, in the array of four bytes a cell at this `address`.
#[inline(always)]
fn prefetch_row<S: Simd, const SIDE: usize>(simd: S, address: usize, first: usize) {
    let first = address + first * size_of::<u32>();
    for line in 0..SIDE / HALVES_A_LINE + 1 {
        prefetch_address(simd, first + line * HALVES_A_LINE * size_of::<u32>());
    }
    prefetch_address(simd, first + (SIDE + 1) * size_of::<u32>());
}

#[inline(always)]
fn load_row<S: Simd>(simd: S, totals: &mut [f64], high: &[u32], low: &[u32]) {
    let count = totals.len();
    let whole = count - count % HALVES_A_LINE;
    for at in (0..whole).step_by(HALVES_A_LINE) {
        let high = u32x16::from_slice(simd, &high[at..][..HALVES_A_LINE]);
        let low = u32x16::from_slice(simd, &low[at..][..HALVES_A_LINE]);
        let (first, second) = decode_vector(high, low);
        first.store_slice(&mut totals[at..][..LANES]);
        second.store_slice(&mut totals[at + LANES..][..LANES]);
    }
    for at in whole..count {
        totals[at] = decode(high[at], low[at]);
    }
}

/// Returns how many cells were unreached before, and are not now.
#[inline(always)]
fn store_row<S: Simd>(simd: S, totals: &[f64], high: &mut [u32], low: &mut [u32]) -> u64 {
    let count = totals.len();
    let whole = count - count % HALVES_A_LINE;
    let mut reached = 0;
    for at in (0..whole).step_by(HALVES_A_LINE) {
        let first = f64x8::from_slice(simd, &totals[at..][..LANES]);
        let second = f64x8::from_slice(simd, &totals[at + LANES..][..LANES]);
        let new = encode_vector(first, second);
        let high = &mut high[at..][..HALVES_A_LINE];
        let was_unreached = u32x16::from_slice(simd, high).simd_eq(0);
        reached += (was_unreached & !new.0.simd_eq(0)).to_bitmask().count_ones();
        new.0.store_slice(high);
        new.1.store_slice(&mut low[at..][..HALVES_A_LINE]);
    }
    for at in whole..count {
        let new = encode(totals[at]);
        reached += u32::from((high[at] == 0) & (new.0 != 0));
        (high[at], low[at]) = new;
    }
    reached.into()
}
