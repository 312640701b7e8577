//! The distance to every cell.

use std::num::NonZero;
use std::ops::DerefMut;

use crate::bits::OutOfMemory;
use crate::bits::words_as::WordsAs;
use crate::threads::Threads;
use crate::{Position, Size};

/// The steps from a start to every cell of a grid, at four bytes a cell.
/// [`Solver::distance_field`](crate::Solver::distance_field) makes one.
#[derive(Debug)]
pub struct Field {
    pub(crate) size: Size,
    /// In reading order: the distance plus 1, so that fresh memory is unreached.
    pub(crate) cells: WordsAs<u32>,
}

impl Field {
    /// Every distance fits an `i32`.
    pub(crate) const MAX_DISTANCE: u64 = i32::MAX as u64;

    pub(crate) fn unreached(size: Size) -> Result<Self, OutOfMemory> {
        Ok(Self { size, cells: WordsAs::zeroed(size.cells())? })
    }

    /// The same for a search with this cut-off and these exits. If it has neither, it will need most
    /// pages, and used ones are worth clearing.
    pub(crate) fn for_search(
        size: Size,
        cut_off: f64,
        exits: &[Position],
        threads: &Threads,
    ) -> Result<Self, OutOfMemory> {
        if cut_off < f64::INFINITY || !exits.is_empty() {
            return Self::unreached(size);
        }
        Ok(Self { size, cells: threads.filled(size.cells(), 0)? })
    }

    /// The size of the grid.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The steps to `position`; `None` if it is rock, cut off or outside the grid.
    pub fn get(&self, position: Position) -> Option<u64> {
        self.size.contains(position).then(|| decode(self.cells[self.size.ordinal(position)]))?
    }

    /// [`Field::get`] for every cell, in the order of [`Size::positions`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<u64>> {
        self.cells.iter().map(|&cell| decode(cell))
    }

    /// The same as plain numbers, with -1 for `None`. They take the field's memory, not a copy.
    pub fn into_values(self) -> impl DerefMut<Target = [i32]> + Send + Sync {
        self.into_values_on(NonZero::new(1))
    }

    /// The same on at most so many threads; by default, one for each core.
    #[doc(hidden)]
    pub fn into_values_on(
        mut self,
        threads: Option<NonZero<usize>>,
    ) -> impl DerefMut<Target = [i32]> + Send + Sync {
        Threads::new(threads).change_each(&mut self.cells, |cell| cell.wrapping_sub(1));
        self.cells.cast::<i32>()
    }
}

#[inline]
fn decode(cell: u32) -> Option<u64> {
    cell.checked_sub(1).map(u64::from)
}
