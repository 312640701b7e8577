//! Settling one tile: up to 64 rows of one level, one word or one vector wide.
//!
//! Rows are visited from the outside in. Each takes what its neighbours have reached, and fills on
//! from there toward the exit's column:
//!
//! ```text
//! row above   . x . . . . . .      x is reached, and the exit is to the right
//! this row    . . . . # . . .
//! taken       . x . . # . . .
//! filled      . x x x # . . .      its first cell is a move away, and waits for the next layer
//! ```

use fearless_simd::Simd;

use crate::bits::vectors::prefetch;
use crate::bits::words::low_bits;
use crate::steps::lanes::{Lanes, fill_up};

/// Something on both sides along one axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair<T> {
    pub lower: T,
    pub higher: T,
}

/// A tile and its surroundings.
pub(super) struct Tile<'a, S, L> {
    pub simd: S,
    pub open: &'a [u64],
    pub reached: &'a mut [u64],
    pub first_word: usize,
    pub row_stride: usize,
    /// In words, wrapping; 0 where the grid ends.
    pub level_offsets: Pair<usize>,
    /// In the same way, to the level that the next one will be the first to look at.
    pub ahead: usize,
    /// Whether the rows go on into another strip.
    pub continues: Pair<bool>,
    /// The cells of a row. At the end of one, a vector also covers the start of the next.
    pub in_row: L,
    /// Cells that a free move toward higher columns can enter, and toward lower ones.
    pub rising: L,
    pub falling: Option<L>,
    /// Cells to take as reached in the first row visited: the start of the search.
    pub origin: L,
    /// How many cells each word of the strip has gained; none at first.
    pub counts: L,
    /// Where to record the new cells as well, in odd layers of a search for a route.
    pub labels: Option<&'a mut [u64]>,
}

/// What settling a tile did. Each mask has a bit for each row.
#[derive(Default)]
pub(super) struct Settled {
    pub visited: u64,
    pub cells: u64,
    /// Rows with a new cell next to an unreached one in another level, row or strip.
    pub to_level: Pair<u64>,
    pub to_row: Pair<u64>,
    pub to_strip: Pair<u64>,
    /// Rows of this tile to visit in the next layer.
    pub again: u64,
}

/// The open cells of a word or a vector.
#[derive(Clone, Copy, Default)]
struct OpenCells<T> {
    reached: T,
    unreached: T,
}

impl<L> OpenCells<L> {
    /// The bit of `row`, if any of its `fresh` cells is next to one of these that is unreached.
    #[inline(always)]
    fn row_if_next_to<S>(self, fresh: L, row: u32) -> u64
    where
        L: Lanes<S>,
    {
        u64::from((fresh & self.unreached).any()) << row
    }
}

impl<S: Simd, L: Lanes<S>> Tile<'_, S, L> {
    /// Visits the `due` rows, and the rows that these lead to for free, from the outside in.
    /// `outer` has the rows on each side of the exit's.
    #[inline(always)]
    pub fn settle(&mut self, due: u64, outer: Pair<u64>) -> Settled {
        assert!(self.open.len() >= L::WORDS && self.reached.len() == self.open.len());
        let mut settled = Settled::default();
        self.settle_side::<true>(due, outer.lower, &mut settled);
        self.settle_side::<false>(due, outer.higher, &mut settled);
        let led_to = settled.to_row.lower >> 1 | settled.to_row.higher << 1;
        let middle = (due | led_to) & !(outer.lower | outer.higher);
        if middle != 0 {
            let row = middle.trailing_zeros();
            let word = self.word_of(row);
            let lower = self.look::<L>(word.wrapping_sub(self.row_stride));
            let higher = self.look::<L>(word + self.row_stride);
            let (fresh, _) = self.visit(row, word, [lower.reached, higher.reached], &mut settled);
            settled.visited |= middle;
            settled.to_row.lower |= lower.row_if_next_to(fresh, row);
            settled.to_row.higher |= higher.row_if_next_to(fresh, row);
        }
        settled.again |= (settled.to_row.lower & !outer.higher) >> 1;
        settled.again |= (settled.to_row.higher & !outer.lower) << 1;
        settled.cells = (0..L::WORDS).map(|nth| self.counts.word(nth)).sum();
        settled
    }

    /// Visits one `side` of the exit's row, in runs of rows. In a run each row hands its cells to the next,
    /// which so need not wait for memory.
    #[inline(always)]
    fn settle_side<const RISES: bool>(&mut self, due: u64, side: u64, settled: &mut Settled) {
        // Each row gets the bit of the one so many further on.
        let from_ahead = |rows: u64, by: u32| if RISES { rows >> by } else { rows << by };
        let step = if RISES { self.row_stride } else { self.row_stride.wrapping_neg() };
        let mut todo = due & side;
        // To pass over a single row would cost more than to visit it.
        let goes_on = from_ahead(todo, 1) | from_ahead(todo, 2);
        while todo != 0 {
            let first = if RISES { todo.trailing_zeros() } else { todo.ilog2() };
            let mut row = first;
            let mut word = self.word_of(row);
            let mut behind = self.look::<L>(word.wrapping_sub(step));
            let mut to_behind = 0;
            let to_ahead = loop {
                let ahead = self.look::<L>(word.wrapping_add(step));
                let (fresh, own) = self.visit(row, word, [behind.reached, ahead.reached], settled);
                to_behind |= behind.row_if_next_to(fresh, row);
                behind = own;
                if goes_on >> row & 1 == 0 {
                    let to_ahead = ahead.row_if_next_to(fresh, row);
                    if to_ahead & from_ahead(side, 1) == 0 {
                        break to_ahead;
                    }
                }
                row = if RISES { row + 1 } else { row - 1 };
                word = word.wrapping_add(step);
            };
            let [lowest, highest] = if RISES { [first, row] } else { [row, first] };
            let run = !0 << lowest & !0 >> (63 - highest);
            todo &= !run;
            settled.visited |= run;
            settled.to_row.lower |= if RISES { to_behind } else { to_ahead };
            settled.to_row.higher |= if RISES { to_ahead } else { to_behind };
        }
    }

    #[inline(always)]
    fn word_of(&self, row: u32) -> usize {
        self.first_word + row as usize * self.row_stride
    }

    /// Takes in every cell of one row that its neighbours lead to, given what the rows on both sides have
    /// reached. Returns its new cells, and all that it then has.
    #[inline(always)]
    fn visit(
        &mut self,
        row: u32,
        word: usize,
        [behind, ahead]: [L; 2],
        settled: &mut Settled,
    ) -> (L, OpenCells<L>) {
        // A tile is too short for the processor to guess what comes next.
        prefetch(self.simd, self.open, word.wrapping_add(self.ahead));
        prefetch(self.simd, self.reached, word.wrapping_add(self.ahead));
        let OpenCells { reached: own, unreached } = self.look::<L>(word);
        let free = unreached & self.in_row;
        let level = Pair {
            lower: self.look::<L>(word.wrapping_add(self.level_offsets.lower)),
            higher: self.look::<L>(word.wrapping_add(self.level_offsets.higher)),
        };
        let strip: Pair<OpenCells<u64>> = Pair {
            lower: if self.continues.lower { self.look(word - 1) } else { OpenCells::default() },
            higher: if self.continues.higher {
                self.look(word + L::WORDS)
            } else {
                OpenCells::default()
            },
        };

        let across = level.lower.reached | level.higher.reached | ahead;
        let along = own << 1
            | own >> 1
            | own.lower_words(strip.lower.reached) >> 63
            | own.higher_words(strip.higher.reached) << 63;
        let mut fresh = (across | along | self.origin | behind) & free;
        self.origin = L::from_words(self.simd, |_| 0);
        let beside = loop {
            // Both fills end at the exit's column, so neither need wait for the other.
            let seeds = fresh;
            fresh = fill_up(seeds, free & self.rising);
            if let Some(falling) = self.falling {
                fresh = fresh | seeds.fill_down(free & falling);
            }
            // The fills stop at the ends of words. Mostly the next word is settled as it is.
            let over = fresh.lower_words(0) >> 63;
            let under = fresh.higher_words(0) << 63;
            let crossing = self
                .falling
                .map_or(over & self.rising, |falling| over & self.rising | under & falling);
            if !(crossing & free & !fresh).any() {
                break fresh << 1 | fresh >> 1 | over | under;
            }
            fresh = fresh | crossing & free;
        };
        (own | fresh).store(self.reached, word);
        if let Some(labels) = &mut self.labels {
            (L::load(self.simd, labels, word) | fresh).store(labels, word);
        }

        self.counts = self.counts.wrapping_add(fresh.count_ones());
        settled.again |= u64::from((beside & free & !fresh).any()) << row;
        settled.to_level.lower |= level.lower.row_if_next_to(fresh, row);
        settled.to_level.higher |= level.higher.row_if_next_to(fresh, row);
        settled.to_strip.lower |= (fresh.word(0) & strip.lower.unreached >> 63) << row;
        settled.to_strip.higher |= (fresh.word(L::WORDS - 1) >> 63 & strip.higher.unreached) << row;
        (fresh, OpenCells { reached: own | fresh, unreached: unreached & !fresh })
    }

    /// Off the grid are its final zero words.
    #[inline(always)]
    fn look<T: Lanes<S>>(&self, word: usize) -> OpenCells<T> {
        let at = word.min(self.open.len() - T::WORDS);
        let reached = T::load(self.simd, self.reached, at);
        OpenCells { reached, unreached: T::load(self.simd, self.open, at) & !reached }
    }
}

/// The bits of the 64 coordinates from `first` on that are below `exit`, and those above it.
#[inline(always)]
pub(super) fn sides(first: usize, exit: usize) -> Pair<u64> {
    Pair {
        lower: low_bits(exit.saturating_sub(first)),
        higher: !low_bits((exit + 1).saturating_sub(first)),
    }
}
