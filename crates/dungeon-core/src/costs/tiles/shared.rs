//! The totals, in pieces that threads can read and write side by side.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::tiling::Tiling;
use crate::bits::OutOfMemory;
use crate::costs::totals::Totals;

/// A piece is the rows of one level that lie in one row of tiles.
pub struct SharedTotals<'a> {
    pieces: Vec<RwLock<Totals<'a>>>,
    tiling: Tiling,
}

impl<'a> SharedTotals<'a> {
    pub fn new(totals: Totals<'a>, tiling: Tiling) -> Result<Self, OutOfMemory> {
        let (level, piece) = (tiling.size.strides()[0], tiling.sides[1] * tiling.size.columns());
        let cut = |halves: &'a mut [u32]| {
            halves.chunks_mut(level).flat_map(move |level| level.chunks_mut(piece))
        };
        let mut pieces = Vec::new();
        pieces.try_reserve_exact(tiling.size.levels() * tiling.counts.rows())?;
        pieces.extend(
            cut(totals.high)
                .zip(cut(totals.low))
                .map(|(high, low)| RwLock::new(Totals { high, low })),
        );
        Ok(Self { pieces, tiling })
    }

    /// `band` counts the rows of tiles.
    #[inline(always)]
    pub fn read(&self, level: usize, band: usize) -> RwLockReadGuard<'_, Totals<'a>> {
        self.pieces[level * self.tiling.counts.rows() + band].read().expect("no panic in a search")
    }

    #[inline(always)]
    pub fn write(&self, level: usize, band: usize) -> RwLockWriteGuard<'_, Totals<'a>> {
        self.pieces[level * self.tiling.counts.rows() + band].write().expect("no panic in a search")
    }

    pub fn get(&self, ordinal: usize) -> f64 {
        let (level, piece) =
            (self.tiling.size.strides()[0], self.tiling.sides[1] * self.tiling.size.columns());
        self.read(ordinal / level, ordinal % level / piece).get(ordinal % level % piece)
    }
}
