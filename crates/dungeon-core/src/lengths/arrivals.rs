//! The step by which a search reached each cell, at a byte a cell.

use crate::bits::OutOfMemory;
use crate::bits::words::Words;
use crate::geometry::step::Step;
use crate::tree::Tree;
use crate::{Position, Size};

pub struct Arrivals {
    pub size: Size,
    /// In reading order: the ordinal of the step plus 1, or 0.
    words: Words,
    /// Those not yet known to be reached.
    exits: Vec<Position>,
}

impl Arrivals {
    pub fn new(size: Size, exits: &[Position]) -> Result<Self, OutOfMemory> {
        Ok(Self {
            size,
            words: Words::zeroed(size.cells().div_ceil(8) as usize)?,
            exits: exits.to_vec(),
        })
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    #[inline(always)]
    pub fn set_all(&mut self, steps: impl Iterator<Item = (usize, Step)>) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        for (ordinal, step) in steps {
            bytes[ordinal] = step.ordinal() as u8 + 1;
        }
    }

    pub fn has_all_exits(&mut self) -> bool {
        while self.exits.last().is_some_and(|&exit| self.is_reached(self.size.ordinal(exit))) {
            self.exits.pop();
        }
        self.exits.is_empty()
    }
}

impl Tree for Arrivals {
    #[inline(always)]
    fn is_reached(&self, ordinal: usize) -> bool {
        self.bytes()[ordinal] != 0
    }

    #[inline(always)]
    fn back(&self, _: Position, ordinal: usize, _: Step) -> Option<Step> {
        let arrival = Step::nth(usize::from(self.bytes()[ordinal] - 1));
        Some(if arrival == Step::NONE { arrival } else { arrival.reversed() })
    }
}
