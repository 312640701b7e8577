//! A try at showing that the start is shut in a small room of a flat grid.
//!
//! That takes no distances, so the room is filled depth-first, whole runs of a word at a time.
//! If the fill ends without the exit, the query is trapped. Giving up proves nothing, and in open
//! space it comes after a few words, because the fill runs straight out of its window.

use std::ops::Range;

use super::lanes::{fill_down, fill_up};
use crate::bits::OutOfMemory;
use crate::bits::words::{Words, debug_assert_zero, try_push};
use crate::effort::RUN_COST;
use crate::{Grid, Position};

/// With so few levels, the wave is barely faster than a queue in a room. With more, the fill would
/// cost ordinary queries a tenth of their time.
const MOST_LEVELS: usize = 4;

/// The window round the start, in words along a row and in all. It holds every level, and the rows
/// get what is left. A room that does not fit is large enough for the wave to do well.
const WINDOW_WIDTH: usize = 7;
const WINDOW_WORDS: usize = 1 << 13;

/// Where a word gives fewer cells than this, the fill saves too little to be worth a bet.
/// The spare cells get it through a thin beginning.
const CELLS_A_RUN: u64 = 8;
const SPARE_CELLS: u64 = 128;

/// The fill and its memory. The grid's rows must be aligned to words.
#[derive(Default)]
pub(super) struct Pocket {
    state: PocketState,
    /// The window. Zero but for what is `used`.
    reached: Words,
    used: Range<usize>,
    /// Reached, but not yet followed into their neighbours.
    runs: Vec<WordFill>,
    followed: u64,
    cells: u64,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum PocketState {
    #[default]
    Waiting,
    Filling,
    GaveUp,
}

/// Cells of one word.
#[derive(Clone, Copy)]
struct WordFill {
    cells: u64,
    /// In the grid.
    word: usize,
    /// The level, row and word in the window.
    place: [usize; 3],
}

impl Pocket {
    /// Forgets the last query.
    pub fn retire(&mut self) {
        self.state = PocketState::Waiting;
        (self.followed, self.cells) = (0, 0);
    }

    pub fn can_go_on(&self, grid: &Grid) -> bool {
        self.state != PocketState::GaveUp && grid.layout().stored_size().levels() <= MOST_LEVELS
    }

    pub fn work(&self) -> u64 {
        self.followed * RUN_COST
    }

    /// Goes on for about `work`, and says whether the start is now known to be shut in.
    #[inline(always)]
    pub fn advance(
        &mut self,
        grid: &Grid,
        ends: [Position; 2],
        work: u64,
    ) -> Result<bool, OutOfMemory> {
        let (layout, open) = (grid.layout(), grid.words());
        let [start, exit] = ends.map(|end| layout.index(end));
        let levels = 2 * layout.stored_size().levels() - 1;
        let sides = [levels, WINDOW_WORDS / WINDOW_WIDTH / levels, WINDOW_WIDTH];
        let strides = [layout.level_stride / 64, layout.row_stride / 64, 1];
        if self.state == PocketState::Waiting {
            let place = sides.map(|side| side / 2);
            self.begin(slot(place, sides))?;
            let first = WordFill { cells: 1 << (start % 64), word: start / 64, place };
            self.enter(first, open[first.word], sides)?;
        }

        let limit = self.work() + work;
        while let Some(WordFill { cells, word, place }) = self.runs.pop() {
            self.followed += 1;
            let has_exit = word == exit / 64 && cells >> (exit % 64) & 1 != 0;
            let is_thin = self.cells + SPARE_CELLS < self.followed * CELLS_A_RUN;
            if has_exit || is_thin {
                self.state = PocketState::GaveUp;
                return Ok(false);
            }
            // Along the row comes last, and so is followed first: it leaves the window soonest.
            let ways = [[cells; 2], [cells; 2], [cells << 63, cells >> 63]];
            for (axis, [down, up]) in ways.into_iter().enumerate() {
                for (sign, cells) in [(-1, down), (1, up)] {
                    let word = word.wrapping_add_signed(sign * strides[axis] as isize);
                    let mut place = place;
                    place[axis] = place[axis].wrapping_add_signed(sign);
                    let open = open.get(word).copied().unwrap_or(0);
                    if cells & open == 0 {
                        continue;
                    }
                    if place[axis] >= sides[axis] {
                        self.state = PocketState::GaveUp;
                        return Ok(false);
                    }
                    self.enter(WordFill { cells, word, place }, open, sides)?;
                }
            }
            if self.work() >= limit {
                break;
            }
        }
        Ok(self.runs.is_empty())
    }

    fn begin(&mut self, first_slot: usize) -> Result<(), OutOfMemory> {
        let reached = self.reached.at_least(WINDOW_WORDS)?;
        reached[std::mem::replace(&mut self.used, first_slot..first_slot)].fill(0);
        debug_assert_zero(reached);
        self.runs.clear();
        self.state = PocketState::Filling;
        Ok(())
    }

    /// Reaches the runs of `open` that hold one of the `seeds`, unless they were reached before.
    #[inline(always)]
    fn enter(&mut self, seeds: WordFill, open: u64, sides: [usize; 3]) -> Result<(), OutOfMemory> {
        let slot = slot(seeds.place, sides);
        let fresh = seeds.cells & open & !self.reached[slot];
        if fresh == 0 {
            return Ok(());
        }
        let cells = fill_up::<(), _>(fresh, open) | fill_down::<(), _>(fresh, open);
        self.reached[slot] |= cells;
        self.used = self.used.start.min(slot)..self.used.end.max(slot + 1);
        self.cells += u64::from(cells.count_ones());
        try_push(&mut self.runs, WordFill { cells, ..seeds })
    }
}

#[inline(always)]
fn slot([level, row, word]: [usize; 3], [_, rows, width]: [usize; 3]) -> usize {
    (level * rows + row) * width + word
}
