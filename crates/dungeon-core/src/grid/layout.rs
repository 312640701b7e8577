//! Where each cell's bit lives.
//!
//! Cells lie in reading order, 1 for open. Zero guard bits follow each row and each level,
//! and a zero word ends the grid, so a move over an edge meets rock and needs no test:
//!
//! ```text
//! level 0   row 0  cccccccccc000000     wide rows are padded to whole words,
//!           row 1  cccccccccc000000     narrow ones get a single guard bit
//!           guard  0000000000000000
//! level 1   row 0  cccccccccc000000
//! ```
//!
//! A large grid with short rows or few of them is stored turned, with longer axes in their place.
//! So neither its memory nor its search depends much on which axis is which.

use crate::bits::OutOfMemory;
use crate::bits::words::{VECTOR_WORDS, low_bits};
use crate::geometry::Axes;
use crate::{Position, Region, Size};

/// Narrower rows would waste over three quarters of a word each.
const MIN_ALIGNED_COLUMNS: usize = 16;

/// Smaller grids, which include all at the judge, are searched sooner than they could be turned.
const MIN_TURNED_CELLS: u64 = 1 << 15;

/// The same for a grid of one column, which must be turned to be a plane.
const MIN_TURNED_FLAT_CELLS: u64 = 1 << 10;

/// Sides from these lengths on fill a tile of a sweep, and leave little to padding and guards.
const AMPLE_ROWS: usize = 64;
const AMPLE_COLUMNS: usize = 128;

/// An axis gives way only to one this many times as long.
const TURNING_GAIN: usize = 2;

/// Rows that will be turned are packed end to end, if two would fit a word.
const MOST_PACKED_COLUMNS: usize = 32;

/// Levels a multiple of this many bits apart would compete for the same few cache sets.
const ALIASING_BITS: usize = 8 * CACHE_LINE_BITS;
const CACHE_LINE_BITS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub size: Size,
    /// Which of the grid's axes are stored as levels, rows and columns.
    pub axes: Axes,
    /// Bits from one stored level to the next.
    pub level_stride: usize,
    /// Bits from one stored row to the next.
    pub row_stride: usize,
    /// Words in all. The last is zero; with aligned rows, a whole vector of them is.
    pub words: usize,
}

impl Layout {
    /// `size` must have cells.
    #[inline(always)]
    pub fn new(size: Size) -> Result<Self, OutOfMemory> {
        Self::guarded(size).ok_or(OutOfMemory)
    }

    /// The same, unless it would be turned or is too large.
    #[inline(always)]
    pub(super) fn as_written(size: Size) -> Option<Self> {
        Self::guarded(size).filter(|layout| layout.axes == Axes::READING_ORDER)
    }

    #[inline(always)]
    fn guarded(size: Size) -> Option<Self> {
        let axes = Self::stored_axes(size);
        let [_, rows, columns] = axes.apply(size.0);
        let mut row_stride = columns.checked_add(1)?;
        if columns >= MIN_ALIGNED_COLUMNS {
            row_stride = row_stride.checked_next_multiple_of(64)?;
        }
        let mut level_stride = rows.checked_add(1)?.checked_mul(row_stride)?;
        if level_stride.is_multiple_of(ALIASING_BITS) {
            level_stride = level_stride.checked_add(CACHE_LINE_BITS)?;
        }
        Self::with_strides(size, axes, level_stride, row_stride)
    }

    #[inline(always)]
    pub(super) fn stored_axes(size: Size) -> Axes {
        if size.cells() < if size.columns() == 1 { MIN_TURNED_FLAT_CELLS } else { MIN_TURNED_CELLS }
        {
            Axes::READING_ORDER
        } else {
            Self::best_axes(size.levels(), size.rows(), size.columns())
        }
    }

    #[inline(never)]
    fn best_axes(levels: usize, rows: usize, columns: usize) -> Axes {
        let size = Size::new(levels, rows, columns);
        let gives_way = |short: usize, long: usize, ample: usize| {
            size.0[short] < ample && size.0[long] / TURNING_GAIN >= size.0[short]
        };
        let mut axes = match usize::from(size.rows() >= size.levels()) {
            longer if gives_way(2, longer, AMPLE_COLUMNS) => [2, 1 - longer, longer],
            _ => [0, 1, 2],
        };
        if size.0[axes[0]] > size.0[axes[1]] && size.0[axes[1]] < AMPLE_ROWS {
            axes.swap(0, 1);
        }
        Axes::new(axes)
    }

    /// Without guards, for cells on their way to another order of axes. It cannot be searched.
    /// Only rows that are `written_whole` need to begin a word.
    #[inline(always)]
    pub(super) fn unguarded(size: Size, written_whole: bool) -> Result<Self, OutOfMemory> {
        let layout = || {
            let row_stride = match size.columns() {
                columns if columns <= MOST_PACKED_COLUMNS || !written_whole => columns,
                columns => columns.checked_next_multiple_of(64)?,
            };
            let level_stride = size.rows().checked_mul(row_stride)?;
            Self::with_strides(size, Axes::READING_ORDER, level_stride, row_stride)
        };
        layout().ok_or(OutOfMemory)
    }

    #[inline(always)]
    fn with_strides(
        size: Size,
        axes: Axes,
        level_stride: usize,
        row_stride: usize,
    ) -> Option<Self> {
        // Within `isize`, no index plus or minus a stride can wrap back into the grid.
        isize::try_from(level_stride.checked_mul(axes.apply(size.0)[0])?).ok()?;
        let mut layout = Self { size, axes, level_stride, row_stride, words: 0 };
        layout.words = layout.index(Position(size.0.map(|side| side - 1))) / 64 + 1;
        layout.words += if layout.rows_are_aligned() { VECTOR_WORDS } else { 1 };
        Some(layout)
    }

    #[inline]
    pub fn stored_size(&self) -> Size {
        Size(self.axes.apply(self.size.0))
    }

    #[inline]
    pub fn stored(&self, position: Position) -> Position {
        Position(self.axes.apply(position.0))
    }

    /// Whether every stored row begins a word.
    #[inline]
    pub fn rows_are_aligned(&self) -> bool {
        self.row_stride.is_multiple_of(64)
    }

    #[inline]
    pub fn index(&self, position: Position) -> usize {
        let [level, row, column] = self.axes.apply(position.0);
        level * self.level_stride + row * self.row_stride + column
    }

    /// The axis along which the cells of a word lie.
    #[inline]
    pub fn run_axis(&self) -> usize {
        self.axes.apply([0, 1, 2])[2]
    }

    /// The cells of `region`, which is in the grid, in runs of 64 along the stored rows. Each comes
    /// with its first cell, which begins a word and may be outside the region.
    pub fn runs(self, region: Region) -> impl Iterator<Item = (Position, u64)> {
        let first = self.stored(region.first());
        let last = self.stored(region.last());
        let in_words = |cell: Position| Position::new(cell.level(), cell.row(), cell.column() / 64);
        Region::new(in_words(first), in_words(last)).positions().map(
            #[inline(always)]
            move |word| {
                let column = word.column() * 64;
                let cell = Position(self.axes.undo([word.level(), word.row(), column]));
                (
                    cell,
                    low_bits(last.column() + 1 - column)
                        & !low_bits(first.column().saturating_sub(column)),
                )
            },
        )
    }

    /// What a change of coordinates adds to an index, wrapping.
    pub fn offset(&self, change: [isize; 3]) -> usize {
        let strides = self.strides();
        (0..3).map(|axis| change[axis] * strides[axis] as isize).sum::<isize>() as usize
    }

    /// What a step up each axis adds to an index.
    #[inline]
    pub fn strides(&self) -> [usize; 3] {
        self.axes.undo([self.level_stride, self.row_stride, 1])
    }

    /// What each of `Step::ALL` adds to an index, wrapping.
    #[inline]
    pub fn offsets(&self) -> [usize; 6] {
        let [level, row, column] = self.strides();
        [level.wrapping_neg(), level, row.wrapping_neg(), row, column.wrapping_neg(), column]
    }
}

/// From an index to a weighted sum of its cell's coordinates, without the time that dividing takes.
#[derive(Clone, Copy)]
pub(crate) struct Locator {
    level_stride: usize,
    /// 2⁶⁴ over the strides of the stored levels and rows, rounded up.
    inverses: [u64; 2],
    /// Of the stored level, the stored row and the index itself; wrapping.
    weights: [usize; 3],
}

impl Locator {
    /// Whether the inverses fit a word, and their rounding is too small to show.
    pub fn suits(layout: &Layout) -> bool {
        layout.row_stride > 1
            && (layout.words as u64 * 64).checked_mul(layout.level_stride as u64).is_some()
    }

    /// With a weight for the level, the row and the column.
    pub fn new(layout: &Layout, weights: [usize; 3]) -> Self {
        let [level, row, column] = layout.axes.apply(weights);
        let less_columns =
            |weight: usize, stride: usize| weight.wrapping_sub(stride.wrapping_mul(column));
        Self {
            level_stride: layout.level_stride,
            inverses: [layout.level_stride, layout.row_stride]
                .map(|stride| u64::MAX / stride as u64 + 1),
            weights: [
                less_columns(level, layout.level_stride),
                less_columns(row, layout.row_stride),
                column,
            ],
        }
    }

    #[inline(always)]
    pub fn sum(&self, index: usize) -> usize {
        let divide =
            |number: usize, inverse: u64| ((number as u128 * u128::from(inverse)) >> 64) as usize;
        let level = divide(index, self.inverses[0]);
        let row = divide(index - level * self.level_stride, self.inverses[1]);
        let [by_level, by_row, by_index] = self.weights;
        level
            .wrapping_mul(by_level)
            .wrapping_add(row.wrapping_mul(by_row))
            .wrapping_add(index.wrapping_mul(by_index))
    }
}
