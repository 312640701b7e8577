//! The length to every cell.

use std::num::NonZero;
use std::ops::DerefMut;

use crate::bits::OutOfMemory;
use crate::bits::words_as::WordsAs;
use crate::error::QuestionError;
use crate::threads::Threads;
use crate::{Error, Moves, Position, Size};

/// Encoded bits differ from the float's by these, so that fresh memory is unreached.
const UNREACHED: u32 = f32::INFINITY.to_bits();

/// The length or the cost from a start to every cell of a grid, at four bytes a cell.
/// [`Solver::length_field`](crate::Solver::length_field) makes one.
#[derive(Debug)]
pub struct LengthField {
    size: Size,
    spacing: [f64; 3],
    /// In reading order.
    pub(crate) cells: WordsAs<u32>,
    /// The bits by which they differ from plain floats: none, or as from [`LengthField::encode`].
    flipped: u32,
}

impl LengthField {
    pub(crate) fn new(size: Size, moves: Moves, cells: WordsAs<u32>) -> Self {
        Self { size, spacing: moves.spacing(), cells, flipped: UNREACHED }
    }

    /// Only a large one is encoded. The memory of a small one has to be written anyway.
    pub(crate) fn unreached(size: Size, moves: Moves) -> Result<Self, OutOfMemory> {
        Ok(match WordsAs::small(size.cells(), UNREACHED)? {
            Some(cells) => Self::of_values(size, moves, cells.cast()),
            None => Self::new(size, moves, WordsAs::zeroed(size.cells())?),
        })
    }

    /// From plain numbers, with infinity for unreached.
    pub(crate) fn of_values(size: Size, moves: Moves, values: WordsAs<f32>) -> Self {
        Self { flipped: 0, ..Self::new(size, moves, values.cast()) }
    }

    #[inline(always)]
    pub(crate) fn encode(value: f32) -> u32 {
        value.to_bits() ^ UNREACHED
    }

    #[inline(always)]
    pub(crate) fn set_all(
        &mut self,
        lengths: impl Iterator<Item = (usize, f64)>,
    ) -> Result<(), Error> {
        let cells = &mut *self.cells;
        for (ordinal, length) in lengths {
            cells[ordinal] = narrowed(length)?.to_bits() ^ self.flipped;
        }
        Ok(())
    }

    /// What one of `cells` stands for.
    #[inline(always)]
    pub(crate) fn decode(&self, cell: u32) -> f32 {
        f32::from_bits(cell ^ self.flipped)
    }

    #[inline]
    fn reached(&self, cell: u32) -> Option<f32> {
        Some(self.decode(cell)).filter(|&value| value != f32::INFINITY)
    }

    /// The size of the grid.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The size of a cell that the lengths are for. With a size for each row, it is 1.
    pub fn spacing(&self) -> [f64; 3] {
        self.spacing
    }

    /// The length to `position`; `None` if it is rock, cut off or outside the grid.
    pub fn get(&self, position: Position) -> Option<f32> {
        self.size
            .contains(position)
            .then(|| self.reached(self.cells[self.size.ordinal(position)]))?
    }

    /// [`LengthField::get`] for every cell, in the order of [`Size::positions`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<f32>> {
        self.cells.iter().map(|&cell| self.reached(cell))
    }

    /// The same as plain numbers, with infinity for `None`. They take the field's memory, not a copy.
    pub fn into_values(self) -> impl DerefMut<Target = [f32]> + Send + Sync {
        self.into_values_on(NonZero::new(1))
    }

    /// The same on at most so many threads; by default, one for each core.
    #[doc(hidden)]
    pub fn into_values_on(
        mut self,
        threads: Option<NonZero<usize>>,
    ) -> impl DerefMut<Target = [f32]> + Send + Sync {
        if self.flipped != 0 {
            Threads::new(threads).change_each(&mut self.cells, |cell| cell ^ UNREACHED);
        }
        self.cells.cast::<f32>()
    }
}

#[inline(always)]
fn narrowed(length: f64) -> Result<f32, Error> {
    let single = length as f32;
    match single.is_normal() || length == 0.0 {
        true => Ok(single),
        false => Err(QuestionError::OutOfRange.into()),
    }
}
