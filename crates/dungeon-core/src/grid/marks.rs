//! A byte for each cell that a search comes to, in small blocks that are made as it gets there.

use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::{Words, debug_assert_zero};
use crate::{Position, Size};

/// A block of 8×8×8 cells, or of as many in a flatter shape.
const BLOCK_BITS: u32 = 9;
const BLOCK_CELLS: usize = 1 << BLOCK_BITS;

#[derive(Default)]
pub struct Marks {
    /// A block is 2 to the power of these long.
    side_bits: [u32; 3],
    /// From one block to the next in `places`, and from one cell to the next in a block.
    block_strides: [usize; 3],
    cell_strides: [usize; 3],
    /// A `u32` for each block of the grid: its place in `blocks` plus 1, or 0.
    places: Words,
    blocks: Vec<[u8; BLOCK_CELLS]>,
    /// For each of `blocks`, which it is.
    owners: Vec<usize>,
}

impl Marks {
    /// Makes every mark 0.
    pub fn begin(&mut self, size: Size) -> Result<(), OutOfMemory> {
        for owner in self.owners.drain(..) {
            bytemuck::cast_slice_mut::<u64, u32>(&mut self.places)[owner] = 0;
        }
        self.blocks.clear();
        let mut bits = [0; 3];
        for _ in 0..BLOCK_BITS {
            let has_room = |axis: &usize| size.0[*axis] > 1 << bits[*axis];
            bits[(0..3).rev().filter(has_room).min_by_key(|&axis| bits[axis]).unwrap_or(2)] += 1;
        }
        let [levels, rows, columns] = [0, 1, 2].map(|axis| size.0[axis].div_ceil(1 << bits[axis]));
        self.side_bits = bits;
        self.block_strides = [rows * columns, columns, 1];
        self.cell_strides = [1 << (bits[1] + bits[2]), 1 << bits[2], 1];
        debug_assert_zero(self.places.at_least((levels * rows * columns).div_ceil(2))?);
        Ok(())
    }

    /// The block of a cell, and its place in that.
    #[inline(always)]
    fn locate(&self, cell: Position) -> (usize, usize) {
        let mut block = 0;
        let mut offset = 0;
        for axis in 0..3 {
            let along = cell.0[axis] >> self.side_bits[axis];
            block += along * self.block_strides[axis];
            offset += (cell.0[axis] - (along << self.side_bits[axis])) * self.cell_strides[axis];
        }
        (block, offset % BLOCK_CELLS)
    }

    pub fn get(&self, cell: Position) -> u8 {
        let (block, offset) = self.locate(cell);
        match bytemuck::cast_slice::<u64, u32>(&self.places)[block] {
            0 => 0,
            place => self.blocks[place as usize - 1][offset],
        }
    }

    #[inline(always)]
    pub fn at(&mut self, cell: Position) -> Result<&mut u8, OutOfMemory> {
        let (block, offset) = self.locate(cell);
        let place = match bytemuck::cast_slice::<u64, u32>(&self.places)[block] {
            0 => self.add_block(block)?,
            place => place,
        };
        Ok(&mut self.blocks[place as usize - 1][offset])
    }

    #[cold]
    fn add_block(&mut self, block: usize) -> Result<u32, OutOfMemory> {
        let place = u32::try_from(self.blocks.len() + 1).map_err(|_| OutOfMemory)?;
        self.blocks.try_push([0; BLOCK_CELLS])?;
        self.owners.try_push(block)?;
        bytemuck::cast_slice_mut::<u64, u32>(&mut self.places)[block] = place;
        Ok(place)
    }
}
