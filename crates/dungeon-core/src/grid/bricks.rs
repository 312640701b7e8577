//! The same cells in bricks, each a cache line: eight words, one for each of eight rows.
//!
//! A word is a slice across the rows, of 8 levels by 8 columns. A grid with fewer levels has
//! wider slices: 4 by 16, 2 by 32 or 1 by 64. Bricks follow one another along the rows, so the
//! next row is always the next word:
//!
//! ```text
//! a word       level 0  cccccccc      the bricks     guard
//!              level 1  cccccccc                     slab 0: pillar 0, pillar 1, ...
//!              ...                                   slab 1: pillar 0, pillar 1, ...
//!              level 7  cccccccc                     guard
//! ```
//!
//! A pillar ends in a row of rock, and a slab in a column of it. With the guards, a move over any
//! edge meets rock. Levels, rows and columns are the stored ones throughout.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::{Grid, Layout};
use crate::Position;
use crate::bits::OutOfMemory;
use crate::bits::vectors::trade;
use crate::bits::words::{bits_at, low_bits};
use crate::geometry::Axes;
use crate::geometry::step::Step;

pub(crate) const BRICK_ROWS: usize = 8;
pub(crate) const BRICK_CELLS: usize = 64 * BRICK_ROWS;
const MOST_BRICK_LEVELS: usize = 8;

/// Strides that are multiples of this many bricks would compete for the same few cache sets.
const ALIASING_BRICKS: usize = 16;

pub(crate) type Brick = [u64; BRICK_ROWS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BrickLayout {
    axes: Axes,
    /// A brick is 2 to the power of this many columns wide.
    width_log: u32,
    /// How many bricks hold cells along the levels, the rows and the columns.
    extent: [usize; 3],
    /// Bricks from one slab to the next; 0 if there is only one.
    pub slab_stride: usize,
    /// Bricks from one pillar to the next.
    pub pillar_stride: usize,
    guard: usize,
    /// Bricks in all.
    pub count: usize,
}

/// The bricks that share one word of each of their rows in the grid, and so are filled together.
#[derive(Clone, Copy)]
pub(crate) struct BrickGroup([usize; 3]);

/// One of the six moves, on the numbers of cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct BrickMove {
    /// The bits of a number that give its place along this axis, and those on the face ahead.
    mask: usize,
    face: usize,
    /// What is added inside a brick, and over that face; wrapping.
    inside: usize,
    over: usize,
}

impl BrickMove {
    /// The cell that it leads to. With a plain `if`, each step of a walk would wait for a load.
    #[inline(always)]
    pub fn next(self, index: usize) -> usize {
        let [over, inside] = [self.over, self.inside].map(|offset| index.wrapping_add(offset));
        select_unpredictable(index & self.mask == self.face, over, inside)
    }
}

impl BrickLayout {
    pub fn new(layout: &Layout) -> Result<Self, OutOfMemory> {
        let [levels, rows, columns] = layout.stored_size().0;
        let height = levels.min(MOST_BRICK_LEVELS).next_power_of_two();
        let width = 64 / height;
        let spread = |stride: usize| stride + usize::from(stride.is_multiple_of(ALIASING_BRICKS));
        let bricks = || {
            let pillar_stride = spread(rows / BRICK_ROWS + 1);
            let slab = spread(pillar_stride.checked_mul(columns / width + 1)?);
            let slabs = levels.div_ceil(height);
            let slab_stride = if slabs > 1 { slab } else { 0 };
            let guard = slab_stride.max(pillar_stride);
            let count = slab.checked_mul(slabs)?.checked_add(2 * guard)?;
            count.checked_mul(BRICK_CELLS)?;
            let extent = [slabs, rows.div_ceil(BRICK_ROWS), columns.div_ceil(width)];
            let axes = layout.axes;
            let width_log = width.ilog2();
            Some(Self { axes, width_log, extent, slab_stride, pillar_stride, guard, count })
        };
        bricks().ok_or(OutOfMemory)
    }

    /// The columns of a brick.
    #[inline(always)]
    pub fn width(&self) -> usize {
        1 << self.width_log
    }

    /// The levels of a brick.
    #[inline(always)]
    pub fn height(&self) -> usize {
        64 >> self.width_log
    }

    /// The cells of a word that are in its first column.
    #[inline(always)]
    pub fn first_column(&self) -> u64 {
        u64::MAX / low_bits(self.width())
    }

    /// The number of a cell of the grid: 512 times its brick's, plus its bit in that.
    #[inline(always)]
    pub fn index(&self, position: Position) -> usize {
        let [level, row, column] = self.axes.apply(position.0);
        let slab = level >> (6 - self.width_log);
        let pillar = self.brick([slab, 0, column >> self.width_log]);
        pillar * BRICK_CELLS + row * 64 + (level << self.width_log) % 64 + column % self.width()
    }

    /// The moves down and up the rows, then the columns, then the levels.
    pub fn moves(&self) -> [BrickMove; 6] {
        let axes = [
            (64, BRICK_ROWS, 1),
            (1, self.width(), self.pillar_stride),
            (self.width(), self.height(), self.slab_stride),
        ];
        std::array::from_fn(|way| {
            let (inside, length, bricks_apart) = axes[way / 2];
            let mask = (length - 1) * inside;
            let over = (bricks_apart * BRICK_CELLS).wrapping_sub(mask);
            match way % 2 {
                0 => BrickMove {
                    mask,
                    face: 0,
                    inside: inside.wrapping_neg(),
                    over: over.wrapping_neg(),
                },
                _ => BrickMove { mask, face: mask, inside, over },
            }
        })
    }

    /// The same moves, along the axes of the grid.
    pub fn steps(&self) -> [Step; 6] {
        let [level, row, column] = self.axes.apply([0, 1, 2]);
        std::array::from_fn(|way| Step::along([row, column, level][way / 2], way % 2 == 1))
    }

    /// A single slab has no guard above or below, so a move out of it comes back in at the other side.
    #[inline(always)]
    pub fn wraps_round(&self, way: usize, brick_move: BrickMove, index: usize) -> bool {
        (way >= 4) & (self.slab_stride == 0) & (index & brick_move.mask == brick_move.face)
    }

    pub fn position(&self, index: usize) -> Position {
        let [slab, band, pillar] = self.place(index / BRICK_CELLS);
        let level = slab * self.height() + ((index % 64) >> self.width_log);
        let row = band * BRICK_ROWS + index / 64 % BRICK_ROWS;
        Position(self.axes.undo([level, row, pillar * self.width() + index % self.width()]))
    }

    #[inline(always)]
    fn brick(&self, [slab, band, pillar]: [usize; 3]) -> usize {
        self.guard + slab * self.slab_stride + pillar * self.pillar_stride + band
    }

    #[inline(always)]
    fn place(&self, brick: usize) -> [usize; 3] {
        let past_guard = brick - self.guard;
        let slab = past_guard.checked_div(self.slab_stride).unwrap_or(0);
        let in_slab = past_guard - slab * self.slab_stride;
        [slab, in_slab % self.pillar_stride, in_slab / self.pillar_stride]
    }

    /// The group of a brick that has cells.
    #[inline(always)]
    pub fn group(&self, brick: usize) -> BrickGroup {
        let [slab, band, pillar] = self.place(brick);
        BrickGroup([slab, band, pillar & !(self.height() - 1)])
    }

    /// The group next to `group` along a stored axis, if the grid goes on there.
    #[inline(always)]
    pub fn beside(
        &self,
        BrickGroup(mut place): BrickGroup,
        axis: usize,
        rising: bool,
    ) -> Option<BrickGroup> {
        let apart = if axis == 2 { self.height() } else { 1 };
        place[axis] = if rising { place[axis] + apart } else { place[axis].wrapping_sub(apart) };
        (place[axis] < self.extent[axis]).then_some(BrickGroup(place))
    }

    #[inline(always)]
    pub fn first_brick(&self, BrickGroup(place): BrickGroup) -> usize {
        self.brick(place)
    }

    #[inline(always)]
    pub fn bricks(&self, group: BrickGroup) -> impl Iterator<Item = usize> + use<> {
        let first = self.first_brick(group);
        let stride = self.pillar_stride;
        (0..self.height().min(self.extent[2] - group.0[2])).map(move |nth| first + nth * stride)
    }

    /// Copies the cells of `group` from `grid` into `bricks`.
    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, group: BrickGroup, grid: &Grid, bricks: &mut [Brick]) {
        let layout = grid.layout();
        let words = grid.words();
        let [levels, rows, columns] = layout.stored_size().0;
        let BrickGroup([slab, band, pillar]) = group;
        let level = slab * self.height();
        let row = band * BRICK_ROWS;
        let column = pillar * self.width();
        let mut sheets = [u64x8::splat(simd, 0); MOST_BRICK_LEVELS];
        for (level, sheet) in (level..levels).zip(&mut sheets[..self.height()]) {
            let first = level * layout.level_stride + row * layout.row_stride + column;
            let mut cells = [0; BRICK_ROWS];
            if layout.rows_are_aligned() && row + BRICK_ROWS <= rows {
                for (nth, word) in cells.iter_mut().enumerate() {
                    *word = words[first / 64 + nth * (layout.row_stride / 64)];
                }
            } else {
                for (nth, word) in cells.iter_mut().enumerate().take(rows - row) {
                    *word = bits_at(words, first + nth * layout.row_stride)
                        & low_bits(columns - column);
                }
            }
            *sheet = u64x8::load_array(simd, cells);
        }
        // Each sheet is a level of all the bricks. Trading pieces makes each a brick of all levels.
        match self.height() {
            8 => {
                trade::<S, 32>(&mut sheets, &[0, 1, 2, 3], 4);
                trade::<S, 16>(&mut sheets, &[0, 1, 4, 5], 2);
                trade::<S, 8>(&mut sheets, &[0, 2, 4, 6], 1);
            }
            4 => {
                trade::<S, 32>(&mut sheets, &[0, 1], 2);
                trade::<S, 16>(&mut sheets, &[0, 2], 1);
            }
            2 => trade::<S, 32>(&mut sheets, &[0], 1),
            _ => {}
        }
        for (brick, sheet) in self.bricks(group).zip(sheets) {
            sheet.store_array(&mut bricks[brick]);
        }
    }
}
