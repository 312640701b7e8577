//! A grid while its cells can still change.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Grid, Layout};
use crate::error::OutOfMemory;
use crate::words::{VECTOR_WORDS, Words, bit, clear_bit, low_bits, set_bit, set_bits};
use crate::{Error, Position, Size};

/// What a header alone may reserve: 32 MiB of address space, untouched until cells arrive.
const FIRST_RESERVATION_WORDS: usize = 4 << 20;

/// Builds a [`Grid`] cell by cell, in any order.
///
/// ```
/// use dungeon_core::{GridBuilder, Position, Size};
///
/// let mut builder = GridBuilder::all_open(Size::new(1, 2, 2))?;
/// builder.set_open(Position::new(0, 1, 1), false);
/// assert_eq!(builder.build().open_cells(), 3);
/// # Ok::<(), dungeon_core::Error>(())
/// ```
pub struct GridBuilder {
    layout: Layout,
    /// Shorter than the layout only between `growing` and the arrival of the last cell.
    words: Words,
}

impl GridBuilder {
    /// Begins with every cell rock.
    ///
    /// # Errors
    /// A side is 0, or memory is refused.
    pub fn all_rock(size: Size) -> Result<Self, Error> {
        if size.cells() == 0 {
            return Err(Error::EmptyGrid { size });
        }
        let layout = Layout::new(size)?;
        Ok(Self { layout, words: Words::zeroed(layout.words)? })
    }

    /// Begins with every cell open.
    ///
    /// # Errors
    /// A side is 0, or memory is refused.
    pub fn all_open(size: Size) -> Result<Self, Error> {
        let mut builder = Self::all_rock(size)?;
        for row in Size::new(size.levels(), size.rows(), 1).positions() {
            for column in (0..size.columns()).step_by(64) {
                let first = Position::new(row.level(), row.row(), column);
                builder.open_run(first, low_bits(size.columns() - column))?;
            }
        }
        Ok(builder)
    }

    /// Makes one cell open or rock.
    ///
    /// # Panics
    /// If `position` is outside the grid.
    #[inline]
    pub fn set_open(&mut self, position: Position, open: bool) {
        let size = self.layout.size;
        assert!(size.contains(position), "{position} is outside the grid of size {size}");
        let change = if open { set_bit } else { clear_bit };
        change(&mut self.words, self.layout.index(position));
    }

    /// Whether the cell is open so far. Everything outside the grid is rock.
    #[inline]
    pub fn is_open(&self, position: Position) -> bool {
        self.layout.size.contains(position) && bit(&self.words, self.layout.index(position))
    }

    /// Freezes the cells.
    #[inline]
    pub fn build(self) -> Grid {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Grid { layout: self.layout, words: self.words, id }
    }

    /// For readers, which cannot trust a header: memory is taken as cells arrive.
    /// `size` must have cells, and `room_for` must reach the last one before `build`.
    #[inline]
    pub(crate) fn growing(size: Size) -> Result<Self, OutOfMemory> {
        let layout = Layout::new(size)?;
        Ok(Self { layout, words: Words::zeroed(layout.words.min(FIRST_RESERVATION_WORDS))? })
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The words, with room to `set_bits` at any cell up to `index`.
    #[inline]
    pub(crate) fn room_for(&mut self, index: usize) -> Result<&mut [u64], OutOfMemory> {
        let needed = self.layout.words.min(index / 64 + 1 + VECTOR_WORDS);
        if self.words.len() < needed {
            self.grow(needed)?;
        }
        Ok(&mut self.words)
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> Result<(), OutOfMemory> {
        let mut larger = Words::zeroed(self.layout.words.min(needed.saturating_mul(4)))?;
        larger[..self.words.len()].copy_from_slice(&self.words);
        self.words = larger;
        Ok(())
    }

    /// Opens the cells of one row whose bits are set, bit 0 being `first`.
    #[inline]
    pub(crate) fn open_run(&mut self, first: Position, bits: u64) -> Result<(), OutOfMemory> {
        let index = self.layout.index(first);
        set_bits(self.room_for(index + 63)?, index, bits);
        Ok(())
    }
}

impl fmt::Debug for GridBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GridBuilder").field("size", &self.layout.size).finish_non_exhaustive()
    }
}
