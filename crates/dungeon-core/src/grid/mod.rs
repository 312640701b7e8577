//! Grids of open and rock cells, and places in them.

mod bricks;
mod builder;
mod cells;
mod dungeon;
mod layout;
mod marks;
mod plane;
mod runs;
mod surroundings;
mod turn;
mod writer;

pub(crate) use bricks::{BRICK_CELLS, BRICK_ROWS, Brick, BrickGroup, BrickLayout, BrickMove};
pub use builder::GridBuilder;
pub use cells::Cells;
pub(crate) use cells::Set;
pub use dungeon::Dungeon;
pub(crate) use layout::{Layout, Locator};
pub(crate) use marks::Marks;
pub(crate) use plane::{Plane, Spot};
pub(crate) use runs::{CellRun, Runs};
pub(crate) use surroundings::Surroundings;
pub(crate) use writer::{GridWriter, MOST_WORDS_A_BLOCK, Rows};

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Error;
use crate::bits::words::{Words, bit, bits_at, clear_bit, low_bits, set_bit};
pub use crate::geometry::{End, Position, Region, Size};

/// A block of open and rock cells, at about a bit each.
///
/// A grid knows nothing of starts and exits, and a search never changes it, so any number of
/// queries and threads can share one.
///
/// ```
/// use dungeon_core::{Grid, Position, Size};
///
/// // A hollow cube.
/// let grid = Grid::from_fn(Size::new(3, 3, 3), |cell| cell != Position::new(1, 1, 1))?;
/// assert!(grid.is_open(Position::new(0, 1, 1)));
/// assert!(!grid.is_open(Position::new(1, 1, 1)));
/// assert_eq!(grid.open_cells(), 26);
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Grid {
    layout: Layout,
    words: Words,
    /// 0 until it is asked for, and again after any change.
    edition: AtomicU64,
}

impl Grid {
    #[inline]
    fn new(layout: Layout, words: Words) -> Self {
        Self { layout, words, edition: AtomicU64::new(0) }
    }

    /// Takes no memory.
    #[inline(always)]
    pub(crate) fn one_rock() -> Self {
        Self::new(Layout::new(Size::new(1, 1, 1)).expect("one cell fits"), Words::default())
    }

    /// The number of levels, rows and columns.
    #[inline]
    pub fn size(&self) -> Size {
        self.layout.size
    }

    /// Whether the cell can be walked. Everything outside the grid is rock.
    #[inline]
    pub fn is_open(&self, position: Position) -> bool {
        self.size().contains(position) && bit(&self.words, self.layout.index(position))
    }

    /// Makes one cell open or rock, in place. The next search sees it, on any solver.
    ///
    /// # Panics
    /// If `position` is outside the grid.
    #[inline]
    pub fn set_open(&mut self, position: Position, open: bool) {
        let size = self.size();
        assert!(size.contains(position), "{position} is outside the grid of size {size}");
        let change = if open { set_bit } else { clear_bit };
        let index = self.layout.index(position);
        change(self.words_mut(), index);
    }

    /// A copy.
    ///
    /// # Errors
    /// Memory is refused.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut words = Words::zeroed(self.layout.words)?;
        words[..self.layout.words].copy_from_slice(self.words());
        Ok(Self::new(self.layout, words))
    }

    /// Makes rock of each cell that is rock in `mask`, which has the same size.
    #[cfg(feature = "tiff")]
    pub(crate) fn keep_only(&mut self, mask: &Self) {
        for (word, mask) in self.words_mut().iter_mut().zip(mask.words()) {
            *word &= mask;
        }
    }

    /// Whether any cell is open.
    pub fn has_open_cell(&self) -> bool {
        self.words().iter().any(|&word| word != 0)
    }

    /// Counts the open cells.
    pub fn open_cells(&self) -> u64 {
        self.words().iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words[..self.layout.words]
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut Words {
        *self.edition.get_mut() = 0;
        &mut self.words
    }

    /// A number that no other grid has, nor this one after a change. What a solver has learnt of a
    /// grid holds for as long as this stays the same.
    pub(crate) fn edition(&self) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        if self.edition.load(Relaxed) == 0 {
            // If another thread was first, its number stays.
            let _ = self.edition.compare_exchange(0, NEXT.fetch_add(1, Relaxed), Relaxed, Relaxed);
        }
        self.edition.load(Relaxed)
    }

    /// The 64 bits from `first` on along its stored row. Those past the row's end mean nothing.
    #[inline]
    pub(crate) fn run_from(&self, first: Position) -> u64 {
        bits_at(&self.words, self.layout.index(first))
    }

    /// The open cells of `region`, which is in the grid, in runs of 64 along the stored rows.
    /// Each comes with its first cell, which begins a word and may be outside the region.
    pub(crate) fn open_runs(&self, region: Region) -> impl Iterator<Item = (Position, u64)> {
        let (first, last) = (self.layout.stored(region.first()), self.layout.stored(region.last()));
        let in_words = |cell: Position| Position::new(cell.level(), cell.row(), cell.column() / 64);
        Region::new(in_words(first), in_words(last)).positions().map(move |word| {
            let column = word.column() * 64;
            let cell = Position(self.layout.axes.undo([word.level(), word.row(), column]));
            let inside = low_bits(last.column() + 1 - column)
                & !low_bits(first.column().saturating_sub(column));
            (cell, self.run_from(cell) & inside)
        })
    }
}

impl Clone for Grid {
    /// # Panics
    /// If memory is refused.
    fn clone(&self) -> Self {
        self.try_clone().expect("memory for a copy of the grid")
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.size() == other.size() && self.words() == other.words()
    }
}

impl Eq for Grid {}
