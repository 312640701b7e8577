//! The cells at one distance from an end, brick by brick.

use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_grow};
use crate::bits::words::Words;
use crate::grid::{BRICK_CELLS, Brick};

/// On a cache line of its own.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct AlignedBrick(pub Brick);

/// A list of bricks, each once, and their cells. Slot 0 is no brick's, and is always empty.
#[derive(Default)]
pub struct Frontier {
    pub bricks: Vec<usize>,
    /// For each of `bricks`, and then some room.
    pub cells: Vec<AlignedBrick>,
    /// A `u32` for each brick of the grid: where it is in the list, or 0.
    pub slots: Words,
}

impl Frontier {
    /// Makes it empty, for a grid of `count` bricks.
    pub fn begin(&mut self, count: usize) -> Result<(), OutOfMemory> {
        self.clear();
        self.slots.at_least(count.div_ceil(2))?;
        try_grow(&mut self.cells, 1, AlignedBrick::default())?;
        try_grow(&mut self.bricks, 1, 0)
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        let slots: &mut [u32] = bytemuck::cast_slice_mut(&mut self.slots);
        for &brick in self.bricks.iter().skip(1) {
            slots[brick] = 0;
        }
        self.bricks.truncate(1);
    }

    #[inline(always)]
    pub fn bricks(&self) -> &[usize] {
        self.bricks.get(1..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = (usize, &Brick)> {
        self.bricks
            .iter()
            .zip(&self.cells)
            .skip(1)
            .map(|(&brick, AlignedBrick(cells))| (brick, cells))
    }

    #[inline(always)]
    pub fn count_cells(&self) -> u64 {
        let words = self.cells[..self.bricks.len()].iter().flat_map(|cells| cells.0);
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    pub fn cells_of(&self, brick: usize) -> &Brick {
        &self.cells[bytemuck::cast_slice::<u64, u32>(&self.slots)[brick] as usize].0
    }

    /// Puts the bricks in the order of their numbers. What `spare` holds is lost.
    #[inline(never)]
    pub fn sort(&mut self, spare: &mut Vec<AlignedBrick>) -> Result<(), OutOfMemory> {
        try_grow(spare, self.bricks.len(), AlignedBrick::default())?;
        self.bricks[1..].sort_unstable();
        let slots: &mut [u32] = bytemuck::cast_slice_mut(&mut self.slots);
        for (slot, &brick) in self.bricks.iter().enumerate().skip(1) {
            spare[slot] = self.cells[std::mem::replace(&mut slots[brick], slot as u32) as usize];
        }
        std::mem::swap(&mut self.cells, spare);
        Ok(())
    }

    /// Adds the cells of one word, bit 0 being the cell numbered `index`.
    #[inline(always)]
    pub fn add(&mut self, index: usize, bits: u64) -> Result<(), OutOfMemory> {
        let brick = index / BRICK_CELLS;
        let slot = &mut bytemuck::cast_slice_mut::<u64, u32>(&mut self.slots)[brick];
        if *slot == 0 {
            let fresh = u32::try_from(self.bricks.len()).map_err(|_| OutOfMemory)?;
            try_grow(&mut self.cells, self.bricks.len() + 1, AlignedBrick::default())?;
            self.cells[self.bricks.len()] = AlignedBrick::default();
            self.bricks.try_push(brick)?;
            *slot = fresh;
        }
        self.cells[*slot as usize].0[index % BRICK_CELLS / 64] |= bits << (index % 64);
        Ok(())
    }
}
