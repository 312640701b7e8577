//! The cells of a grid, numbered brick by brick. Such a number is a cell's address.

use crate::geometry::step::Step;
use crate::{Position, Size};

const BRICK_BITS: u32 = 6;
pub const BRICK_CELLS: usize = 1 << BRICK_BITS;

#[derive(Clone, Copy)]
pub struct Bricking {
    /// Along each axis, a brick is 2 to this power long.
    bits: [u32; 3],
    counts: Size,
    /// What a step along each axis adds to an address: inside a brick, and from brick to brick.
    inner_strides: [usize; 3],
    outer_strides: [usize; 3],
}

impl Bricking {
    /// The bricks are as near to cubes as the grid allows.
    pub fn new(size: Size) -> Self {
        let mut bits = [0; 3];
        for _ in 0..BRICK_BITS {
            let rank = |&axis: &usize| (size.0[axis] <= 1 << bits[axis], bits[axis]);
            bits[(0..3).min_by_key(rank).expect("three axes")] += 1;
        }
        let counts = Size([0, 1, 2].map(|axis| size.0[axis].div_ceil(1 << bits[axis])));
        let inner_strides = Size(bits.map(|bits| 1 << bits)).strides();
        let outer_strides = counts.strides().map(|stride| stride * BRICK_CELLS);
        Self { bits, counts, inner_strides, outer_strides }
    }

    pub fn bricks(&self) -> u64 {
        self.counts.cells()
    }

    #[inline(always)]
    pub fn address(&self, cell: Position) -> usize {
        let along = |axis: usize| self.part(axis, cell.0[axis] as isize);
        (along(0) + along(1) + along(2)) as usize
    }

    /// Whether this is the first cell of a row of its brick. The others follow it one by one.
    #[inline(always)]
    pub fn begins_row(&self, address: usize) -> bool {
        address.trailing_zeros() >= self.bits[2]
    }

    /// What a coordinate adds to an address.
    #[inline(always)]
    fn part(&self, axis: usize, at: isize) -> isize {
        let brick = at >> self.bits[axis];
        let inside = at - (brick << self.bits[axis]);
        brick * self.outer_strides[axis] as isize + inside * self.inner_strides[axis] as isize
    }

    /// What `step` adds to the address of `cell`, wrapping. That is the same in every brick.
    pub fn offset(&self, cell: Position, step: Step) -> usize {
        let along = |axis: usize| self.part(axis, cell.0[axis] as isize + step.change()[axis]);
        ((along(0) + along(1) + along(2)) as usize).wrapping_sub(self.address(cell))
    }

    /// What leads from a brick's number to those of the bricks round it and to its own, wrapping.
    pub fn brick_offsets(&self) -> [usize; 27] {
        std::array::from_fn(|nth| self.counts.offset(Step::nth(nth)))
    }

    pub fn cell(&self, address: usize) -> Position {
        let brick = self.counts.position(address / BRICK_CELLS);
        let inside = Size(self.bits.map(|bits| 1 << bits)).position(address % BRICK_CELLS);
        Position([0, 1, 2].map(|axis| brick.0[axis] << self.bits[axis] | inside.0[axis]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offsets_lead_to_the_brick_of_every_neighbour() {
        for size in [Size::new(13, 14, 15), Size::new(1, 30, 17), Size::new(70, 2, 3)] {
            let bricking = Bricking::new(size);
            let offsets = bricking.brick_offsets();
            let number = |cell| bricking.address(cell) / BRICK_CELLS;
            for cell in size.positions() {
                for next in size.positions().filter(|next| next.squared_distance(cell) <= 3) {
                    assert!(offsets.contains(&number(next).wrapping_sub(number(cell))));
                }
            }
        }
    }
}
