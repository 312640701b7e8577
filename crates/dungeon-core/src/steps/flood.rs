//! Breadth-first search of a grid so small that all of it fits in one vector: each step shifts
//! the whole reached set in the six directions.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::lanes::Lanes;
use crate::Route;
use crate::bits::OutOfMemory;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::bits::words::{VECTOR_WORDS, bit};
use crate::grid::Layout;
use crate::{Grid, Position};

pub(super) struct Flood {
    reached: [u64; VECTOR_WORDS],
    labels: [u64; VECTOR_WORDS],
    pub distance: u64,
}

impl Flood {
    #[inline(always)]
    pub fn suits(layout: &Layout) -> bool {
        layout.words <= VECTOR_WORDS && layout.level_stride < 64
    }

    /// `None` if there is no route. Inlined, each of its many callers would compile it for every set.
    #[inline(never)]
    pub fn new(set: InstructionSet, grid: &Grid, from: Position, to: Position) -> Option<Self> {
        dispatch!(set, simd => Self::run(simd, grid, from, to))
    }

    #[inline(always)]
    fn run<S: Simd>(simd: S, grid: &Grid, from: Position, to: Position) -> Option<Self> {
        let layout = grid.layout();
        let words = grid.words();
        let open = u64x4::from_words(simd, |nth| words.get(nth).copied().unwrap_or(0));
        let only = |index: usize, nth: usize| u64::from(index / 64 == nth) << (index % 64);
        let mut reached = u64x4::from_words(simd, |nth| only(layout.index(from), nth));
        let goal = u64x4::from_words(simd, |nth| only(layout.index(to), nth));
        let mut labels = u64x4::splat(simd, 0);
        let mut distance = 0;
        while !(reached & goal).any() {
            let lower = reached.lower_words(0);
            let higher = reached.higher_words(0);
            let mut fresh = u64x4::splat(simd, 0);
            for by in [1, layout.row_stride as u32, layout.level_stride as u32] {
                fresh |= reached << by | lower >> (64 - by) | reached >> by | higher << (64 - by);
            }
            fresh &= open & !reached;
            if !fresh.any() {
                return None;
            }
            distance += 1;
            reached |= fresh;
            labels |= fresh & u64::from(distance_label(distance)).wrapping_neg();
        }
        Some(Self { reached: reached.to_array(), labels: labels.to_array(), distance })
    }

    /// The route from `to` back to the origin.
    pub fn trace(&self, layout: &Layout, to: Position) -> Result<Route, OutOfMemory> {
        Route::trace(to, self.distance, |cell, step, steps_left| {
            let neighbour = layout.index(cell).wrapping_add(layout.offsets()[step.ordinal()]);
            bit(&self.reached, neighbour)
                && bit(&self.labels, neighbour) == distance_label(steps_left)
        })
    }
}

/// Each neighbour of a cell is one step nearer to a single origin or one step further, never
/// level with it. So this one bit of the distance is enough to tell which.
#[inline(always)]
fn distance_label(distance: u64) -> bool {
    distance & 2 != 0
}
