//! Moving all the cells of a brick by one step.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::bits::words::low_bits;
use crate::grid::{Brick, BrickLayout};

/// The six ways out of a cell or a brick are numbered: down and up the rows, then the columns,
/// then the levels.
pub const WAYS: usize = 6;

/// The shifts and masks for one shape of brick.
#[derive(Clone, Copy)]
pub struct BrickShape<S: Simd> {
    pub simd: S,
    pillar_stride: usize,
    pub slab_stride: usize,
    first_column: u64x8<S>,
    last_column: u64x8<S>,
    /// All but the last. With one level there are none, and `level_shift` must not be 64.
    inner_levels: u64x8<S>,
    level_shift: u32,
    /// From the first column to the last, and from the first level to the last.
    across_columns: u32,
    across_levels: u32,
}

impl<S: Simd> BrickShape<S> {
    #[inline(always)]
    pub fn new(simd: S, layout: &BrickLayout) -> Self {
        let strides = [layout.slab_stride, layout.pillar_stride];
        Self::of_width(simd, layout.width(), layout.first_column(), strides)
    }

    /// The same if there is one level, but in constants that the compiler can fold.
    #[inline(always)]
    pub fn flat(self) -> Self {
        Self::of_width(self.simd, 64, 1, [0, self.pillar_stride])
    }

    #[inline(always)]
    fn of_width(simd: S, width: usize, first_column: u64, strides: [usize; 2]) -> Self {
        let [slab_stride, pillar_stride] = strides;
        Self {
            simd,
            pillar_stride,
            slab_stride,
            first_column: u64x8::splat(simd, first_column),
            last_column: u64x8::splat(simd, first_column << (width - 1)),
            inner_levels: u64x8::splat(simd, low_bits(64 - width)),
            level_shift: width as u32 % 64,
            across_columns: width as u32 - 1,
            across_levels: 64 - width as u32,
        }
    }

    #[inline(always)]
    pub fn load(self, brick: &Brick) -> u64x8<S> {
        u64x8::load_array_ref(self.simd, brick)
    }

    /// With only one slab, the last two are no neighbours.
    #[inline(always)]
    pub fn neighbours(self, brick: usize) -> [usize; WAYS] {
        let pillar = self.pillar_stride;
        let slab = self.slab_stride;
        [brick - 1, brick + 1, brick - pillar, brick + pillar, brick - slab, brick + slab]
    }

    /// For each way, the cells of `brick` whose neighbour that way is set. `own` has the bits of
    /// this brick, and `of` gives those of another.
    #[inline(always)]
    pub fn beside<'a>(
        self,
        brick: usize,
        own: u64x8<S>,
        of: impl Fn(usize) -> &'a Brick,
    ) -> [u64x8<S>; WAYS] {
        let [above, below, left, right, under, over] = self.neighbours(brick);
        let mut cells = [
            self.load(of(above)).slide::<7>(own),
            own.slide::<1>(self.load(of(below))),
            (own & !self.last_column) << 1 | self.onto_first_column(self.load(of(left))),
            (own & !self.first_column) >> 1 | self.onto_last_column(self.load(of(right))),
            (own & self.inner_levels) << self.level_shift,
            own >> self.level_shift & self.inner_levels,
        ];
        if self.slab_stride > 0 {
            cells[4] |= self.onto_first_level(self.load(of(under)));
            cells[5] |= self.onto_last_level(self.load(of(over)));
        }
        cells
    }

    // Each of these takes one face of a brick to where it touches the next brick.

    #[inline(always)]
    pub fn onto_first_column(self, cells: u64x8<S>) -> u64x8<S> {
        cells >> self.across_columns & self.first_column
    }

    #[inline(always)]
    pub fn onto_last_column(self, cells: u64x8<S>) -> u64x8<S> {
        cells << self.across_columns & self.last_column
    }

    #[inline(always)]
    pub fn onto_first_level(self, cells: u64x8<S>) -> u64x8<S> {
        cells >> self.across_levels
    }

    #[inline(always)]
    pub fn onto_last_level(self, cells: u64x8<S>) -> u64x8<S> {
        cells << self.across_levels
    }
}
