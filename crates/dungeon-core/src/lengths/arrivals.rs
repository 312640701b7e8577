//! The step by which a search reached each cell, at a byte a cell.

use std::ops::Range;

use crate::bits::OutOfMemory;
use crate::bits::lists::try_collect;
use crate::bits::words::union;
use crate::bits::words_as::WordsAs;
use crate::geometry::step::Step;
use crate::tree::Tree;
use crate::{Position, Size};

pub struct Arrivals {
    pub size: Size,
    /// In reading order: the ordinal of the step plus 1, or 0.
    pub steps: WordsAs<u8>,
    /// Those not yet known to be reached.
    exits: Vec<Position>,
}

impl Arrivals {
    pub fn new(size: Size, exits: &[Position]) -> Result<Self, OutOfMemory> {
        Ok(Self {
            size,
            steps: WordsAs::zeroed(size.cells())?,
            exits: try_collect(exits.iter().copied())?,
        })
    }

    #[inline(always)]
    pub fn set_all(&mut self, steps: impl Iterator<Item = (usize, Step)>) {
        let bytes = &mut *self.steps;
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
        self.steps[ordinal] != 0
    }

    fn may_reach_any(&self, ordinals: Range<usize>) -> bool {
        union(&self.steps[ordinals]) != 0
    }

    #[inline(always)]
    fn back(&self, _: Position, ordinal: usize, _: Step) -> Option<Step> {
        let arrival = Step::nth(usize::from(self.steps[ordinal] - 1));
        Some(if arrival == Step::NONE { arrival } else { arrival.reversed() })
    }
}
