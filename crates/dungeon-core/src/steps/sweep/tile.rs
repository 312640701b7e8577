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

impl<S: Simd, L: Lanes<S>> Tile<'_, S, L> {
    /// Visits the `due` rows, and the rows that these lead to for free, from the outside in.
    /// `outer` has the rows on each side of the exit's.
    #[inline(always)]
    pub fn settle(&mut self, due: u64, outer: Pair<u64>) -> Settled {
        assert!(self.open.len() >= L::WORDS && self.reached.len() == self.open.len());
        let mut settled = Settled::default();
        let mut todo = due & outer.lower;
        while todo != 0 {
            let next = self.visit(todo.trailing_zeros(), &mut settled).higher << 1;
            todo &= todo - 1;
            // As a branch, so that the next visit need not wait for this one.
            if next & outer.lower & !todo != 0 {
                std::hint::cold_path();
                todo |= next;
            }
        }
        todo = due & outer.higher;
        while todo != 0 {
            let row = todo.ilog2();
            let next = self.visit(row, &mut settled).lower >> 1;
            todo &= !(1 << row);
            if next & outer.higher & !todo != 0 {
                std::hint::cold_path();
                todo |= next;
            }
        }
        let led_to = settled.to_row.lower >> 1 | settled.to_row.higher << 1;
        todo = (due | led_to) & !(outer.lower | outer.higher);
        if todo != 0 {
            self.visit(todo.trailing_zeros(), &mut settled);
        }
        settled.again |= (settled.to_row.lower & !outer.higher) >> 1;
        settled.again |= (settled.to_row.higher & !outer.lower) << 1;
        settled.cells = (0..L::WORDS).map(|nth| self.counts.word(nth)).sum();
        settled
    }

    /// Takes in every cell of one row that its neighbours lead to. Returns this row's bit, or 0,
    /// for whether the new cells lead on to the row on each side.
    #[inline(always)]
    fn visit(&mut self, row: u32, settled: &mut Settled) -> Pair<u64> {
        let word = self.first_word + row as usize * self.row_stride;
        // A tile is too short for the processor to guess what comes next.
        prefetch(self.simd, self.open, word.wrapping_add(self.ahead));
        prefetch(self.simd, self.reached, word.wrapping_add(self.ahead));
        let OpenCells { reached: own, unreached } = self.look::<L>(word);
        let free = unreached & self.in_row;
        let level = Pair {
            lower: self.look::<L>(word.wrapping_add(self.level_offsets.lower)),
            higher: self.look::<L>(word.wrapping_add(self.level_offsets.higher)),
        };
        let next_row = Pair {
            lower: self.look::<L>(word.wrapping_sub(self.row_stride)),
            higher: self.look::<L>(word + self.row_stride),
        };
        let strip: Pair<OpenCells<u64>> = Pair {
            lower: if self.continues.lower { self.look(word - 1) } else { OpenCells::default() },
            higher: if self.continues.higher {
                self.look(word + L::WORDS)
            } else {
                OpenCells::default()
            },
        };

        let across = level.lower.reached
            | level.higher.reached
            | next_row.lower.reached
            | next_row.higher.reached;
        let along = own << 1
            | own >> 1
            | own.lower_words(strip.lower.reached) >> 63
            | own.higher_words(strip.higher.reached) << 63;
        let mut fresh = (across | along | self.origin) & free;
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

        let onward = Pair {
            lower: u64::from((fresh & next_row.lower.unreached).any()) << row,
            higher: u64::from((fresh & next_row.higher.unreached).any()) << row,
        };
        self.counts = self.counts.wrapping_add(fresh.count_ones());
        settled.visited |= 1 << row;
        settled.again |= u64::from((beside & free & !fresh).any()) << row;
        settled.to_level.lower |= u64::from((fresh & level.lower.unreached).any()) << row;
        settled.to_level.higher |= u64::from((fresh & level.higher.unreached).any()) << row;
        settled.to_row.lower |= onward.lower;
        settled.to_row.higher |= onward.higher;
        settled.to_strip.lower |= (fresh.word(0) & strip.lower.unreached >> 63) << row;
        settled.to_strip.higher |= (fresh.word(L::WORDS - 1) >> 63 & strip.higher.unreached) << row;
        onward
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
