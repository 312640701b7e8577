//! The least cost in a grid, by which a search aims. It stays exact through edits, so that a route
//! does not depend on how its grid came about.

use super::Costs;
use crate::bits::vectors::{InstructionSet, dispatch};

/// Cells are looked at in pieces that stay in the first-level cache.
const PIECE: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct LeastCost {
    /// Those of the float. For costs, they are in the order of the values.
    bits: u32,
    /// How many cells have it.
    cells: u64,
}

#[inline(always)]
fn bits_of(cell: &u32) -> u32 {
    Costs::decode(*cell).to_bits()
}

impl LeastCost {
    pub fn of(cells: &[u32]) -> Self {
        let mut least = Self { bits: u32::MAX, cells: 0 };
        for piece in cells.chunks(PIECE) {
            dispatch!(InstructionSet::new(), _ => least.add(piece));
        }
        least
    }

    pub fn cost(self) -> f32 {
        f32::from_bits(self.bits)
    }

    pub fn cells(self) -> u64 {
        self.cells
    }

    /// Then all the cells must be looked at again.
    pub fn is_gone(self) -> bool {
        self.cells == 0
    }

    #[inline(always)]
    pub fn add(&mut self, cells: &[u32]) {
        let bits = cells.iter().map(bits_of).fold(u32::MAX, u32::min);
        if bits < self.bits {
            *self = Self { bits, cells: 0 };
        }
        if bits == self.bits {
            self.cells += self.count_in(cells);
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, cells: &[u32]) {
        self.cells -= self.count_in(cells);
    }

    #[inline(always)]
    fn count_in(self, cells: &[u32]) -> u64 {
        cells.iter().map(|cell| u32::from(bits_of(cell) == self.bits)).sum::<u32>().into()
    }
}
