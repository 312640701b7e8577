//! The cells at one distance from an end, brick by brick.

use std::hint::select_unpredictable;

use crate::error::OutOfMemory;
use crate::grid::{BRICK_CELLS, Brick};

/// On a cache line of its own.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Cells(pub Brick);

/// A list of bricks, each once, and their cells.
///
/// It is filled with the help of a table of slots, one for each brick of the grid. A slot counts
/// only if the entry that it names is that brick's, so the table never needs clearing.
#[derive(Default)]
pub struct Front {
    bricks: Vec<usize>,
    cells: Vec<Cells>,
    /// The entries in use. The rest is room.
    len: usize,
}

impl Front {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn bricks(&self) -> &[usize] {
        &self.bricks[..self.len]
    }

    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = (usize, &Brick)> {
        self.bricks().iter().copied().zip(self.cells.iter().map(|cells| &cells.0))
    }

    #[inline(always)]
    pub fn entries_mut(&mut self) -> (&[usize], &mut [Cells]) {
        (&self.bricks[..self.len], &mut self.cells[..self.len])
    }

    #[inline(always)]
    pub fn count_cells(&self) -> u64 {
        let words = self.cells[..self.len].iter().flat_map(|cells| cells.0);
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    /// The cells of a brick that is in the list.
    pub fn cells_of(&self, brick: usize, slots: &[u32]) -> &Brick {
        &self.cells[slots[brick] as usize].0
    }

    /// Makes room for `more` bricks.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        if self.bricks.len() < self.len + more { self.grow(self.len + more) } else { Ok(()) }
    }

    /// Capacity doubles, but only what is asked for is touched.
    #[cold]
    fn grow(&mut self, needed: usize) -> Result<(), OutOfMemory> {
        u32::try_from(needed).map_err(|_| OutOfMemory)?;
        self.cells.try_reserve(needed - self.bricks.len())?;
        self.bricks.try_reserve(needed - self.bricks.len())?;
        self.cells.resize(needed, Cells::default());
        self.bricks.resize(needed, 0);
        Ok(())
    }

    /// The cells of `brick`, which joins the list if it must. There must be room for it.
    #[inline(always)]
    pub fn entry(&mut self, brick: usize, slots: &mut [u32]) -> &mut Brick {
        // Whether a brick is new cannot be predicted, so nothing here branches on it.
        let fresh = self.len;
        self.bricks[fresh] = brick;
        self.cells[fresh] = Cells::default();
        let named = fresh.min(slots[brick] as usize);
        let slot = select_unpredictable(self.bricks[named] == brick, named, fresh);
        slots[brick] = slot as u32;
        self.len += usize::from(slot == fresh);
        &mut self.cells[slot].0
    }

    /// Adds the cells of one word, bit 0 being the cell numbered `index`.
    #[inline(always)]
    pub fn add(&mut self, index: usize, bits: u64, slots: &mut [u32]) -> Result<(), OutOfMemory> {
        self.reserve(1)?;
        self.entry(index / BRICK_CELLS, slots)[index % BRICK_CELLS / 64] |= bits << (index % 64);
        Ok(())
    }
}
