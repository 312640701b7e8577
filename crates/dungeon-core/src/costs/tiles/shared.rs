//! The totals, in pieces that threads can read and write side by side.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::tiling::{CUBE_SIDE, Tiling};
use crate::bits::OutOfMemory;
use crate::costs::totals::Totals;

/// A piece is the rows of one level that lie in one row of tiles, or several whole levels if they are tiny.
pub struct SharedTotals<'a> {
    pieces: Vec<RwLock<Totals<'a>>>,
    tiling: Tiling,
    /// A piece has 2 to this power levels.
    depth_power: u32,
}

impl<'a> SharedTotals<'a> {
    pub fn new(totals: Totals<'a>, tiling: Tiling) -> Result<Self, OutOfMemory> {
        let (level, band) = (tiling.size.strides()[0], tiling.sides[1] * tiling.size.columns());
        // A lock for each of such levels would take more memory than their cells.
        let depth_power = if tiling.counts.rows() == 1 && level < CUBE_SIDE.pow(2) {
            CUBE_SIDE.ilog2()
        } else {
            0
        };
        let cut = |halves: &'a mut [u32]| {
            halves
                .chunks_mut(level << depth_power)
                .flat_map(move |levels| levels.chunks_mut(band << depth_power))
        };
        let mut pieces = Vec::new();
        pieces.try_reserve_exact(
            tiling.size.levels().div_ceil(1 << depth_power) * tiling.counts.rows(),
        )?;
        pieces.extend(
            cut(totals.high)
                .zip(cut(totals.low))
                .map(|(high, low)| RwLock::new(Totals { high, low })),
        );
        Ok(Self { pieces, tiling, depth_power })
    }

    /// The piece with the rows of `level` in `band`, which counts the rows of tiles; and where they begin in it.
    #[inline(always)]
    fn piece(&self, level: usize, band: usize) -> (&RwLock<Totals<'a>>, usize) {
        let (nth, within) = (level >> self.depth_power, level & ((1 << self.depth_power) - 1));
        (
            &self.pieces[nth * self.tiling.counts.rows() + band],
            within * self.tiling.size.strides()[0],
        )
    }

    #[inline(always)]
    pub fn read(&self, level: usize, band: usize) -> (RwLockReadGuard<'_, Totals<'a>>, usize) {
        let (piece, first) = self.piece(level, band);
        (piece.read().expect("no panic in a search"), first)
    }

    #[inline(always)]
    pub fn write(&self, level: usize, band: usize) -> (RwLockWriteGuard<'_, Totals<'a>>, usize) {
        let (piece, first) = self.piece(level, band);
        (piece.write().expect("no panic in a search"), first)
    }

    pub fn get(&self, ordinal: usize) -> f64 {
        let (level, band) =
            (self.tiling.size.strides()[0], self.tiling.sides[1] * self.tiling.size.columns());
        let (piece, first) = self.read(ordinal / level, ordinal % level / band);
        piece.get(first + ordinal % level % band)
    }
}
