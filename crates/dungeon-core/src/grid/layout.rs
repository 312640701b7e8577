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

use crate::error::OutOfMemory;
use crate::words::VECTOR_WORDS;
use crate::{Position, Size};

/// Narrower rows would waste over three quarters of a word each.
const MIN_ALIGNED_COLUMNS: usize = 16;

/// Rows that will be turned are packed end to end, if two would fit a word.
const MOST_PACKED_COLUMNS: usize = 32;

/// Levels a multiple of this many bits apart would compete for the same few cache sets.
const ALIASING_BITS: usize = 8 * CACHE_LINE_BITS;
const CACHE_LINE_BITS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub size: Size,
    /// Bits from one level to the next.
    pub level_stride: usize,
    /// Bits from one row to the next.
    pub row_stride: usize,
    /// Words in all. The last is zero; with aligned rows, a whole vector of them is.
    pub words: usize,
}

impl Layout {
    /// `size` must have cells.
    #[inline]
    pub fn new(size: Size) -> Result<Self, OutOfMemory> {
        let layout = || {
            let mut row_stride = size.columns().checked_add(1)?;
            if size.columns() >= MIN_ALIGNED_COLUMNS {
                row_stride = row_stride.checked_next_multiple_of(64)?;
            }
            let mut level_stride = size.rows().checked_add(1)?.checked_mul(row_stride)?;
            if level_stride.is_multiple_of(ALIASING_BITS) {
                level_stride = level_stride.checked_add(CACHE_LINE_BITS)?;
            }
            Self::with_strides(size, level_stride, row_stride)
        };
        layout().ok_or(OutOfMemory)
    }

    /// Without guards, for cells on their way to another order of axes. It cannot be searched.
    pub(super) fn unguarded(size: Size) -> Result<Self, OutOfMemory> {
        let layout = || {
            let row_stride = match size.columns() {
                columns @ ..=MOST_PACKED_COLUMNS => columns,
                columns => columns.checked_next_multiple_of(64)?,
            };
            Self::with_strides(size, size.rows().checked_mul(row_stride)?, row_stride)
        };
        layout().ok_or(OutOfMemory)
    }

    #[inline]
    fn with_strides(size: Size, level_stride: usize, row_stride: usize) -> Option<Self> {
        // Within `isize`, no index plus or minus a stride can wrap back into the grid.
        isize::try_from(level_stride.checked_mul(size.levels())?).ok()?;
        let mut layout = Self { size, level_stride, row_stride, words: 0 };
        layout.words = layout.index(Position(size.0.map(|side| side - 1))) / 64 + 1;
        layout.words += if layout.rows_are_aligned() { VECTOR_WORDS } else { 1 };
        Some(layout)
    }

    /// Whether every row begins a word.
    #[inline]
    pub fn rows_are_aligned(&self) -> bool {
        self.row_stride.is_multiple_of(64)
    }

    #[inline]
    pub fn index(&self, position: Position) -> usize {
        position.level() * self.level_stride + position.row() * self.row_stride + position.column()
    }

    #[inline]
    pub fn position(&self, index: usize) -> Position {
        let in_level = index % self.level_stride;
        let level = index / self.level_stride;
        Position::new(level, in_level / self.row_stride, in_level % self.row_stride)
    }

    /// What a step up each axis adds to an index.
    #[inline]
    pub fn strides(&self) -> [usize; 3] {
        [self.level_stride, self.row_stride, 1]
    }

    /// What each of `Step::ALL` adds to an index, wrapping.
    #[inline]
    pub fn offsets(&self) -> [usize; 6] {
        let [level, row, column] = self.strides();
        [level.wrapping_neg(), level, row.wrapping_neg(), row, column.wrapping_neg(), column]
    }
}
