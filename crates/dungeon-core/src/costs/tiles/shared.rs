//! The totals, in pieces that threads can read and write side by side.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::tiling::{CUBE_SIDE, Tiling};
use crate::bits::OutOfMemory;
use crate::bits::words::touch_pages;
use crate::costs::totals::{Totals, TotalsMemory};

/// A piece is the rows of one level that lie in one row of tiles, or several whole levels if they are tiny.
pub struct SharedTotals<'a> {
    pieces: Vec<Piece<'a>>,
    tiling: Tiling,
    /// A piece has 2 to this power levels.
    depth_power: u32,
    is_dense: bool,
    /// Of the high halves and the low ones, which may be prefetched without a lock.
    pub addresses: [usize; 2],
}

struct Piece<'a> {
    totals: RwLock<Totals<'a>>,
    is_touched: AtomicBool,
}

impl Piece<'_> {
    /// All its pages, if most will be used.
    #[cold]
    fn touch(&self, is_dense: bool) {
        let totals = &mut *self.totals.write().expect("no panic in a search");
        let cells = if is_dense { totals.high.len() } else { 1 };
        touch_pages(&mut totals.high[..cells]);
        touch_pages(&mut totals.low[..cells]);
        self.is_touched.store(true, Relaxed);
    }
}

impl<'a> SharedTotals<'a> {
    pub fn new(memory: &'a mut TotalsMemory, tiling: Tiling) -> Result<Self, OutOfMemory> {
        let is_dense = memory.is_dense();
        let totals = memory.totals();
        let level = tiling.size.strides()[0];
        let band = tiling.sides[1] * tiling.size.columns();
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
        let addresses = [totals.high.as_ptr().addr(), totals.low.as_ptr().addr()];
        let mut pieces = Vec::new();
        pieces.try_reserve_exact(
            tiling.size.levels().div_ceil(1 << depth_power) * tiling.counts.rows(),
        )?;
        pieces.extend(cut(totals.high).zip(cut(totals.low)).map(|(high, low)| Piece {
            totals: RwLock::new(Totals { high, low }),
            is_touched: AtomicBool::new(false),
        }));
        Ok(Self { pieces, tiling, depth_power, is_dense, addresses })
    }

    /// The piece with the rows of `level` in `band`, which counts the rows of tiles; and where they begin in it.
    #[inline(always)]
    fn piece(&self, level: usize, band: usize) -> (&Piece<'a>, usize) {
        let nth = level >> self.depth_power;
        let within = level & ((1 << self.depth_power) - 1);
        (
            &self.pieces[nth * self.tiling.counts.rows() + band],
            within * self.tiling.size.strides()[0],
        )
    }

    #[inline(always)]
    pub fn read(&self, level: usize, band: usize) -> (RwLockReadGuard<'_, Totals<'a>>, usize) {
        let (piece, first) = self.piece(level, band);
        if !piece.is_touched.load(Relaxed) {
            piece.touch(self.is_dense);
        }
        (piece.totals.read().expect("no panic in a search"), first)
    }

    #[inline(always)]
    pub fn write(&self, level: usize, band: usize) -> (RwLockWriteGuard<'_, Totals<'a>>, usize) {
        let (piece, first) = self.piece(level, band);
        (piece.totals.write().expect("no panic in a search"), first)
    }

    pub fn get(&self, ordinal: usize) -> f64 {
        let level = self.tiling.size.strides()[0];
        let band = self.tiling.sides[1] * self.tiling.size.columns();
        let (piece, first) = self.piece(ordinal / level, ordinal % level / band);
        piece.totals.read().expect("no panic in a search").get(first + ordinal % level % band)
    }
}
