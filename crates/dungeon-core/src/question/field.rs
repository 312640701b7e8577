//! The distance to every cell.

use std::ops::DerefMut;

use crate::bits::OutOfMemory;
use crate::bits::words::{Words, WordsAs};
use crate::{Position, Size};

/// The steps from a start to every cell of a grid, at four bytes a cell.
/// [`Solver::distance_field`](crate::Solver::distance_field) makes one.
#[derive(Debug)]
pub struct Field {
    pub(crate) size: Size,
    /// Pairs of `u32` in reading order: the distance plus 1, so that fresh memory is unreached.
    pub(crate) words: Words,
}

impl Field {
    /// Every distance fits an `i32`.
    pub(crate) const MAX_DISTANCE: u64 = i32::MAX as u64;

    pub(crate) fn unreached(size: Size) -> Result<Self, OutOfMemory> {
        Ok(Self { size, words: Words::zeroed(size.cells().div_ceil(2) as usize)? })
    }

    pub(crate) fn cells_mut(&mut self) -> &mut [u32] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.size.cells() as usize]
    }

    /// Each distance plus 1, or 0.
    pub(crate) fn cells(&self) -> &[u32] {
        &bytemuck::cast_slice(&self.words)[..self.size.cells() as usize]
    }

    /// The size of the grid.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The steps to `position`; `None` if it is rock, cut off or outside the grid.
    pub fn get(&self, position: Position) -> Option<u64> {
        self.size.contains(position).then(|| decode(self.cells()[self.size.ordinal(position)]))?
    }

    /// [`Field::get`] for every cell, in the order of [`Size::positions`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<u64>> {
        self.cells().iter().map(|&cell| decode(cell))
    }

    /// The same as plain numbers, with -1 for `None`. They take the field's memory, not a copy.
    pub fn into_values(mut self) -> impl DerefMut<Target = [i32]> + Send + Sync {
        for cell in self.cells_mut() {
            *cell = cell.wrapping_sub(1);
        }
        WordsAs::new(self.words, self.size.cells() as usize)
    }
}

#[inline]
fn decode(cell: u32) -> Option<u64> {
    cell.checked_sub(1).map(u64::from)
}
