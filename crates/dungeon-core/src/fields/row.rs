//! One row of a tile, in vectors.
//!
//! A cell holds its *credit*: how much further a route may go from there. A move takes its length
//! off, the greatest credit wins, and 0 or less is unreached. So rock and the cut-off need no tests.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16};

pub const LANES: usize = 16;

pub const VECTORS: usize = 2;
pub const COLUMNS: usize = VECTORS * LANES;

/// In whole cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct StoredRow(pub [i32; COLUMNS]);

#[derive(Clone, Copy)]
pub struct Row<S: Simd>(pub [i32x16<S>; VECTORS]);

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn unreached(simd: S) -> Self {
        Self([i32x16::splat(simd, 0); VECTORS])
    }

    #[inline(always)]
    pub fn load(simd: S, cells: &[i32; COLUMNS]) -> Self {
        let mut row = Self::unreached(simd);
        for (vector, line) in row.0.iter_mut().zip(cells.as_chunks().0) {
            *vector = i32x16::load_array_ref(simd, line);
        }
        row
    }

    #[inline(always)]
    pub fn store(self, cells: &mut [i32; COLUMNS]) {
        for (vector, line) in self.0.into_iter().zip(cells.as_chunks_mut().0) {
            vector.store_array(line);
        }
    }

    #[inline(always)]
    pub fn max(mut self, other: Self) -> Self {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.max(other);
        }
        self
    }

    #[inline(always)]
    pub fn less(mut self, length: i32) -> Self {
        for vector in &mut self.0 {
            *vector -= length;
        }
        self
    }

    /// A mask: all ones in the cells that have a bit in `cells`, and 0 in the others.
    #[inline(always)]
    pub fn with_bits(simd: S, cells: u64) -> Self {
        let mut mask = Self::unreached(simd);
        for (nth, vector) in mask.0.iter_mut().enumerate() {
            *vector = mask32x16::from_bitmask(simd, cells >> (nth * LANES)).to_vector();
        }
        mask
    }

    /// A bit for each cell whose number has this bit.
    #[inline(always)]
    pub fn that_have_bit(self, bit: usize) -> u64 {
        let mut cells = 0;
        for (nth, vector) in self.0.into_iter().enumerate() {
            cells |= (vector & (1 << bit)).simd_ne(0).to_bitmask() << (nth * LANES);
        }
        cells
    }

    /// Outside the mask, cells are unreached.
    #[inline(always)]
    pub fn and(mut self, mask: Self) -> Self {
        for (own, mask) in self.0.iter_mut().zip(mask.0) {
            *own &= mask;
        }
        self
    }

    #[inline(always)]
    pub fn only(self, simd: S, cells: u64) -> Self {
        self.and(Self::with_bits(simd, cells))
    }

    #[inline(always)]
    pub fn beats_anywhere(self, other: Self) -> bool {
        let mut beats = self.0[0].simd_gt(other.0[0]);
        for nth in 1..VECTORS {
            beats |= self.0[nth].simd_gt(other.0[nth]);
        }
        beats.any_true()
    }

    #[inline(always)]
    pub fn greatest(self) -> i32 {
        let mut greatest = self.0[0];
        for nth in 1..VECTORS {
            greatest = greatest.max(self.0[nth]);
        }
        greatest.reduce_max()
    }

    /// Each cell gets the credit of the one `LANES - REST` before it.
    #[inline(always)]
    fn moved_right<const REST: usize>(self, simd: S) -> Self {
        let mut moved = self;
        for nth in 0..VECTORS {
            let before = if nth > 0 { self.0[nth - 1] } else { i32x16::splat(simd, 0) };
            moved.0[nth] = before.slide::<REST>(self.0[nth]);
        }
        moved
    }

    /// Each cell gets the credit of the one `CELLS` after it.
    #[inline(always)]
    fn moved_left<const CELLS: usize>(self, simd: S) -> Self {
        let mut moved = self;
        for nth in 0..VECTORS {
            let after = if nth + 1 < VECTORS { self.0[nth + 1] } else { i32x16::splat(simd, 0) };
            moved.0[nth] = self.0[nth].slide::<CELLS>(after);
        }
        moved
    }

    /// Each cell gets the greater credit of the two beside it.
    #[inline(always)]
    pub fn beside(self, simd: S) -> Self {
        self.moved_right::<{ LANES - 1 }>(simd).max(self.moved_left::<1>(simd))
    }

    /// Makes all the moves along the row, which have this length: 1 at a time, then 2, then 4 and so on.
    #[inline(always)]
    pub fn spread(self, simd: S, open: u64, length: i32) -> Self {
        let mut right = self;
        let mut left = self;
        // The cells that end a run of so many open ones, and those that begin one.
        let mut ends = open;
        let mut beginnings = open;
        macro_rules! leap {
            ($($cells:literal),*) => {$(
                let from_before = right.moved_right::<{ LANES - $cells }>(simd);
                let from_after = left.moved_left::<$cells>(simd);
                if $cells > 1 {
                    ends &= ends << ($cells / 2);
                    beginnings &= beginnings >> ($cells / 2);
                }
                right = right.max(from_before.less($cells * length).only(simd, ends));
                left = left.max(from_after.less($cells * length).only(simd, beginnings));
            )*};
        }
        leap!(1, 2, 4, 8, 16);
        right.max(left)
    }
}
