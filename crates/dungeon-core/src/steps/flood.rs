//! Breadth-first search of a grid so small that all of it fits in one vector: each step shifts
//! the whole reached set in the six directions.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::lanes::Lanes;
use crate::bits::OutOfMemory;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::bits::words::{VECTOR_WORDS, bit};
use crate::grid::Layout;
use crate::{Answer, Grid, Position, Route};

#[inline(always)]
pub(super) fn suits(layout: &Layout) -> bool {
    layout.words <= VECTOR_WORDS && layout.level_stride < 64
}

/// The fewest steps, if there is a route.
#[inline(always)]
pub(super) fn distance(
    set: InstructionSet,
    grid: &Grid,
    start: Position,
    exit: Position,
) -> Option<u64> {
    let rounds = rounds_to_meet(set, grid, grid.layout().index(start), grid.layout().index(exit))?;
    // All routes between two cells are even, or all are odd.
    Some(2 * rounds - start.manhattan(exit) % 2)
}

/// Both ends step at once, in the time that one would take. Inlined, each of its many callers would
/// compile it for every set.
#[inline(never)]
fn rounds_to_meet(set: InstructionSet, grid: &Grid, start: usize, exit: usize) -> Option<u64> {
    dispatch!(set, simd => Flood::new(simd, grid).rounds_to_meet(start, exit))
}

/// A shortest route, or that there is none.
#[inline(never)]
pub(super) fn route(
    set: InstructionSet,
    grid: &Grid,
    start: Position,
    exit: Position,
) -> Result<Answer, OutOfMemory> {
    let layout = grid.layout();
    let [from, to] = [exit, start].map(|end| layout.index(end));
    let Some(layers) = dispatch!(set, simd => Flood::new(simd, grid).layers(from, to)) else {
        return Ok(Answer::Trapped);
    };
    let route = Route::trace(start, layers.count, |cell, step, steps_left| {
        let neighbour = layout.index(cell).wrapping_add(layout.offsets()[step.ordinal()]);
        bit(&layers.reached, neighbour)
            && bit(&layers.labels, neighbour) == distance_label(steps_left)
    })?;
    Ok(Answer::Route(route))
}

/// The cells up to so many steps from one.
struct Layers {
    count: u64,
    reached: [u64; VECTOR_WORDS],
    labels: [u64; VECTOR_WORDS],
}

/// Each neighbour of a cell is one step nearer to a single origin or one step further, never
/// level with it. So this one bit of the distance is enough to tell which.
#[inline(always)]
fn distance_label(distance: u64) -> bool {
    distance & 2 != 0
}

struct Flood<S: Simd> {
    simd: S,
    open: u64x4<S>,
    strides: [u32; 3],
}

impl<S: Simd> Flood<S> {
    #[inline(always)]
    fn new(simd: S, grid: &Grid) -> Self {
        let layout = grid.layout();
        let words = grid.words();
        let open = u64x4::from_words(simd, |nth| words.get(nth).copied().unwrap_or(0));
        Self { simd, open, strides: [1, layout.row_stride as u32, layout.level_stride as u32] }
    }

    #[inline(always)]
    fn only(&self, index: usize) -> u64x4<S> {
        u64x4::from_words(self.simd, |nth| u64::from(index / 64 == nth) << (index % 64))
    }

    /// `cells` and their open neighbours.
    #[inline(always)]
    fn grown(&self, cells: u64x4<S>) -> u64x4<S> {
        let lower = cells.lower_words(0);
        let higher = cells.higher_words(0);
        let mut near = cells;
        for by in self.strides {
            near |= cells << by | lower >> (64 - by) | cells >> by | higher << (64 - by);
        }
        near & self.open
    }

    #[inline(always)]
    fn rounds_to_meet(&self, start: usize, exit: usize) -> Option<u64> {
        let mut sides = [self.only(start), self.only(exit)];
        let mut rounds = 0;
        while !(sides[0] & sides[1]).any() {
            let grown = [self.grown(sides[0]), self.grown(sides[1])];
            if !((grown[0] ^ sides[0]).any() & (grown[1] ^ sides[1]).any()) {
                return None;
            }
            sides = grown;
            rounds += 1;
        }
        Some(rounds)
    }

    /// `None` if they never reach `to`.
    #[inline(always)]
    fn layers(&self, from: usize, to: usize) -> Option<Layers> {
        let mut reached = self.only(from);
        let goal = self.only(to);
        let mut labels = u64x4::splat(self.simd, 0);
        let mut count = 0;
        while !(reached & goal).any() {
            let fresh = self.grown(reached) & !reached;
            if !fresh.any() {
                return None;
            }
            count += 1;
            reached |= fresh;
            labels |= fresh & u64::from(distance_label(count)).wrapping_neg();
        }
        Some(Layers { count, reached: reached.to_array(), labels: labels.to_array() })
    }
}
