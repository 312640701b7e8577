//! Breadth-first search of a grid so small that all of it fits in registers: each step shifts
//! the whole reached set in the six directions.

use std::array;

use super::route::{Route, distance_label};
use crate::error::OutOfMemory;
use crate::grid::Layout;
use crate::words::{INLINE_WORDS, bit, set_bit};
use crate::{Grid, Position};

/// The grid without its final zero word.
const WORDS: usize = INLINE_WORDS - 1;

type Cells = [u64; WORDS];

pub(super) struct Flood {
    reached: Cells,
    labels: Cells,
    pub distance: u64,
}

impl Flood {
    #[inline(always)]
    pub fn suits(layout: &Layout) -> bool {
        layout.words <= INLINE_WORDS && layout.level_stride < 64
    }

    /// `None` if there is no route.
    #[inline(always)]
    pub fn run(grid: &Grid, from: Position, to: Position) -> Option<Self> {
        let layout = grid.layout();
        let open: Cells = array::from_fn(|word| grid.words().get(word).copied().unwrap_or(0));
        let only = |cell| {
            let mut cells = [0; WORDS];
            set_bit(&mut cells, layout.index(cell));
            cells
        };
        let (mut reached, goal) = (only(from), only(to));
        let (mut labels, mut distance) = ([0; WORDS], 0);
        while (0..WORDS).fold(0, |any, word| any | reached[word] & goal[word]) == 0 {
            let mut fresh = [0; WORDS];
            for word in 0..WORDS {
                let lower = if word > 0 { reached[word - 1] } else { 0 };
                let higher = if word + 1 < WORDS { reached[word + 1] } else { 0 };
                let own = reached[word];
                for by in [1, layout.row_stride, layout.level_stride] {
                    fresh[word] |= own << by | lower >> (64 - by) | own >> by | higher << (64 - by);
                }
                fresh[word] &= open[word] & !own;
            }
            if fresh.iter().fold(0, |any, word| any | word) == 0 {
                return None;
            }
            distance += 1;
            for word in 0..WORDS {
                reached[word] |= fresh[word];
                labels[word] |= fresh[word] * u64::from(distance_label(distance));
            }
        }
        Some(Self { reached, labels, distance })
    }

    /// The route from `to` back to the origin.
    pub fn trace(&self, layout: &Layout, to: Position) -> Result<Route, OutOfMemory> {
        Route::trace(layout, to, self.distance, |_, _, _, neighbour, steps_left| {
            bit(&self.reached, neighbour)
                && bit(&self.labels, neighbour) == distance_label(steps_left)
        })
    }
}
