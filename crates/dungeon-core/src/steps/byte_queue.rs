//! Breadth-first search of a small maze, at a byte a cell.
//!
//! In a corridor each step waits for the one before, so all that counts is how soon one step is
//! done. With the whole grid unpacked in the cache, that is one wait for a load, and a few sums.

use std::array;
use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::bits::OutOfMemory;
use crate::bits::lists::try_grow;
use crate::bits::words::{Words, bits_at};
use crate::geometry::step::Step;
use crate::grid::Layout;
use crate::{Answer, Grid, Position, Route};

/// Unpacked, this many words stay in the second-level cache, and take a few microseconds.
const MOST_WORDS: usize = 4096;

/// Corridors have no open square of two by two cells. Scattered rock that can still be crossed
/// has one for every 30 open cells.
const CELLS_A_SQUARE: u32 = 128;

/// One word in this many is looked at. It is prime, so as not to fall in step with a pattern.
const SAMPLE_STRIDE: usize = 7;

#[derive(Clone, Copy, Default)]
struct Visit {
    cell: u32,
    distance: u32,
}

#[derive(Default)]
pub(super) struct ByteQueue {
    /// A byte for each bit of the grid, -1 if unreached, between margins of a level.
    bytes: Words,
    /// Every cell reached, in order.
    visits: Vec<Visit>,
}

impl ByteQueue {
    #[inline(always)]
    pub fn suits(grid: &Grid) -> bool {
        let layout = grid.layout();
        let words = grid.words();
        if words.len() > MOST_WORDS {
            return false;
        }
        // Along the rows and the columns; or where there is one row, the levels and the columns.
        let stride =
            if layout.stored_size().rows() > 1 { layout.row_stride } else { layout.level_stride };
        let mut cells = 0;
        let mut squares = 0;
        for nth in (0..words.len().saturating_sub(stride / 64)).step_by(SAMPLE_STRIDE) {
            let pairs = words[nth] & bits_at(words, nth * 64 + stride);
            cells += words[nth].count_ones();
            squares += (pairs & pairs >> 1).count_ones();
        }
        squares * CELLS_A_SQUARE < cells
    }

    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        from: Position,
        to: Position,
    ) -> Result<Answer, OutOfMemory> {
        let layout = grid.layout();
        let words = grid.words();
        let margin = margin_bytes(layout) / 64;
        self.bytes.at_least((words.len() + 2 * margin + 1) * 8)?;
        let lines = &mut self.bytes.lines_mut()[..words.len() + 2 * margin];
        lines[..margin].fill([0; 8]);
        lines[margin + words.len()..].fill([0; 8]);
        let [open, rock] = [u8::MAX, 0].map(|byte| u8x64::splat(simd, byte));
        for (line, &word) in lines[margin..].iter_mut().zip(words) {
            mask8x64::from_bitmask(simd, word)
                .select(open, rock)
                .store_array(bytemuck::cast_mut(line));
        }
        // One more, for the visit that a dead end writes and does not count.
        try_grow(&mut self.visits, grid.size().cells() as usize + 1, Visit::default())?;
        let from = layout.index(from);
        let to = layout.index(to);
        Ok(search(bytemuck::cast_slice_mut(lines), &mut self.visits, layout, from, to))
    }

    /// The route from `to` back to the origin, `distance` away, after a `run` that arrived.
    pub fn trace(
        &self,
        layout: &Layout,
        to: Position,
        distance: u64,
    ) -> Result<Route, OutOfMemory> {
        let arrival = self.visits.iter().position(|visit| visit.cell as usize == layout.index(to));
        let mut earlier = self.visits[..arrival.expect("the search arrived")].iter().rev();
        let mut steps = Vec::new();
        steps.try_reserve_exact(distance as usize)?;
        let offsets = layout.offsets();
        let mut at = to;
        for steps_left in (0..distance).rev() {
            let way_to = |visit: &Visit| {
                let offset = (visit.cell as usize).wrapping_sub(layout.index(at));
                let is_nearer = u64::from(visit.distance) == steps_left;
                offsets.iter().position(|&way| is_nearer && way == offset)
            };
            let step =
                Step::ALL[earlier.find_map(way_to).expect("each cell was reached from another")];
            at = at.moved(step);
            steps.push(step);
        }
        Ok(Route::new(to, at, steps))
    }
}

/// A level, in whole cache lines.
#[inline(always)]
fn margin_bytes(layout: &Layout) -> usize {
    layout.level_stride.next_multiple_of(64)
}

/// Seven views of the bytes, in which one index finds a cell and its neighbours.
struct Views<'a> {
    own: &'a [Cell<i8>],
    neighbours: [&'a [Cell<i8>]; 6],
}

impl<'a> Views<'a> {
    #[inline(always)]
    fn new(bytes: &'a mut [i8], layout: &Layout, offsets: [isize; 6]) -> Self {
        let cells = Cell::from_mut(bytes).as_slice_of_cells();
        let margin = margin_bytes(layout);
        let view = |offset: isize| {
            &cells[margin.wrapping_add_signed(offset)..][..cells.len() - 2 * margin]
        };
        let [under, over, above, below, left, right] = offsets;
        Self {
            own: view(0),
            neighbours: [
                view(under),
                view(over),
                view(above),
                view(below),
                view(left),
                view(right),
            ],
        }
    }

    /// For each neighbour, -1 if it is unreached.
    #[inline(always)]
    fn around(&self, cell: usize) -> [isize; 6] {
        array::from_fn(|nth| self.neighbours[nth][cell].get().into())
    }
}

#[inline(always)]
fn search(
    bytes: &mut [i8],
    visits: &mut [Visit],
    layout: &Layout,
    from: usize,
    to: usize,
) -> Answer {
    let level = layout.level_stride as isize;
    let row = layout.row_stride as isize;
    let offsets = [-level, level, -row, row, -1, 1];
    // By a set of ways, what the first of them adds to a cell's number. Any byte is a valid index.
    let mut first_offsets = [0; 256];
    for (ways, first) in first_offsets.iter_mut().enumerate().take(64).skip(1) {
        *first = offsets[ways.trailing_zeros() as usize];
    }
    let views = Views::new(bytes, layout, offsets);
    let own = views.own;
    own[from].set(0);
    visits[0] = Visit { cell: from as u32, distance: 0 };
    let mut head = 0;
    let mut tail = 1;
    while head < tail {
        let mut cell = visits[head].cell as usize;
        let mut distance = visits[head].distance;
        head += 1;
        let mut around = views.around(cell);
        if head == tail {
            // A lone cell goes on without a round trip through the queue.
            while around.iter().sum::<isize>() == -1 && cell != to {
                // The one way is -1, which serves as a mask or a number. `first_offsets` would
                // be a second load.
                let [under, over, above, below, left, right] = around;
                let across = (over & level) - (under & level) + (below & row) - (above & row);
                cell = cell.wrapping_add_signed(left - right + across);
                distance += 1;
                around = views.around(cell);
                own[cell].set(0);
                visits[head] = Visit { cell: cell as u32, distance };
                head += 1;
            }
            tail = head;
        }
        if cell == to {
            return Answer::Steps(distance.into());
        }
        let mut ways = (0..6).fold(0, |ways, nth| ways | around[nth] & 1 << nth) as u8;
        // A dead end cannot be predicted, so it takes no branch of its own.
        loop {
            let next = cell.wrapping_add_signed(first_offsets[usize::from(ways)]);
            own[next].set(0);
            visits[tail] = Visit { cell: next as u32, distance: distance + 1 };
            tail += usize::from(ways != 0);
            ways &= ways.wrapping_sub(1);
            if ways == 0 {
                break;
            }
        }
    }
    Answer::Trapped
}
