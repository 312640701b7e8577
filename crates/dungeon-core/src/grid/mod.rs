//! Grids of open and rock cells, and places in them.

mod bricks;
mod builder;
mod cells;
mod cost_store;
mod costs;
mod dungeon;
mod edit;
mod layout;
mod least_cost;
mod marks;
mod plane;
mod runs;
mod surroundings;
mod turn;
mod turn_costs;
mod writer;

pub(crate) use bricks::{BRICK_CELLS, BRICK_ROWS, Brick, BrickGroup, BrickLayout, BrickMove};
pub use builder::GridBuilder;
pub use cells::Cells;
pub(crate) use cells::Set;
pub(crate) use cost_store::{CostStore, ListedCost};
pub(crate) use costs::Costs;
pub use dungeon::Dungeon;
pub(crate) use layout::{Layout, Locator};
pub(crate) use marks::Marks;
pub(crate) use plane::{Plane, Spot};
pub(crate) use runs::Runs;
pub(crate) use surroundings::Surroundings;
pub(crate) use writer::{GridWriter, MOST_WORDS_A_BLOCK, Rows};

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Error;
use crate::bits::vectors::ones_roughly;
use crate::bits::words::{Words, bit, bits_at, clear_bits, low_bits, set_bit};
use crate::geometry::{Position, Size};

/// A block of open and rock cells, at about a bit each. It may also have [a cost](Grid::from_costs)
/// for each cell, which takes four bytes more.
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
    costs: Option<Box<CostStore>>,
    /// 0 until it is asked for, and again after any change.
    edition: AtomicU64,
}

impl Grid {
    #[inline]
    fn new(layout: Layout, words: Words) -> Self {
        Self { layout, words, costs: None, edition: AtomicU64::new(0) }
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
    #[inline(always)]
    pub fn is_open(&self, position: Position) -> bool {
        self.size().contains(position) && bit(&self.words, self.layout.index(position))
    }

    /// Makes one cell open or rock, in place. The next search sees it, on any solver. On a grid
    /// with costs, a cell that was rock then costs 1.
    ///
    /// # Panics
    /// If `position` is outside the grid, or memory for its costs is refused.
    #[inline]
    pub fn set_open(&mut self, position: Position, open: bool) {
        let size = self.size();
        assert!(size.contains(position), "{position} is outside the grid of size {size}");
        if self.is_weighted() {
            return self.set_cells(position, open).expect("memory for the costs");
        }
        let index = self.layout.index(position);
        if open {
            set_bit(self.words_mut(), index);
        } else {
            clear_bits(self.words_mut(), index, 1);
        }
    }

    /// A copy.
    ///
    /// # Errors
    /// Memory is refused.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut words = Words::zeroed(self.layout.words)?;
        words[..self.layout.words].copy_from_slice(self.words());
        let copy = Self::new(self.layout, words);
        let Some(costs) = self.costs()? else { return Ok(copy) };
        let mut own = Costs::all_rock(self.size())?;
        own.cells.copy_from_slice(costs);
        Ok(copy.with_costs(own))
    }

    /// Whether any cell is open.
    pub fn has_open_cell(&self) -> bool {
        self.words().iter().any(|&word| word != 0)
    }

    /// About how many cells are open, from a few of the words.
    pub(crate) fn open_cells_roughly(&self) -> u64 {
        ones_roughly(self.words())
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

    /// A bit for each of `count` cells, from `first` on along `axis`. They are 1 to 64 cells of the grid.
    #[inline]
    pub(crate) fn run_along(&self, axis: usize, first: Position, count: usize) -> u64 {
        if axis == self.layout.run_axis() {
            return self.run_from(first) & low_bits(count);
        }
        let words = self.words();
        let index = self.layout.index(first);
        let stride = self.layout.strides()[axis];
        (0..count).fold(0, |run, nth| run | u64::from(bit(words, index + nth * stride)) << nth)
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
        self.size() == other.size()
            && self.words() == other.words()
            && self.is_weighted() == other.is_weighted()
            && self.open_costs().eq(other.open_costs())
    }
}

impl Eq for Grid {}
