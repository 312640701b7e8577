//! Settling one tile: up to 64 rows of one level, one word or one vector wide.

use crate::search::lanes::Lanes;
use crate::words::low_bits;

/// A tile and its surroundings. Offsets are in words, wrapping; 0 where the grid ends.
pub(super) struct Tile<'a, S, L> {
    pub simd: S,
    pub open: &'a [u64],
    pub reached: &'a mut [u64],
    pub first_word: usize,
    pub row_stride: usize,
    pub levels: [usize; 2],
    /// Whether the row goes on into lower columns, and into higher ones.
    pub continues: [bool; 2],
    /// The cells of a row. At the end of one, a vector also covers the start of the next.
    pub in_row: L,
    /// Cells that a free move toward higher columns can enter, and toward lower ones.
    pub rising: L,
    pub falling: Option<L>,
    /// Cells to take as reached in the first row visited: the start of the search.
    pub origin: L,
    /// The columns that have gained a cell; none at first.
    pub columns: L,
    /// Where to record the new cells as well, in odd layers of a search for a route.
    pub labels: Option<&'a mut [u64]>,
}

/// What settling a tile did. Each mask has a bit for each row.
#[derive(Default)]
pub(super) struct Settled {
    pub visited: u64,
    /// Rows plus columns that gained a cell: near enough the cells, where those are few.
    pub cells: u32,
    /// Rows with a new cell next to an unreached one in the lower and the higher neighbour.
    pub levels: [u64; 2],
    pub rows: [u64; 2],
    pub words: [u64; 2],
    /// Rows of this tile to visit in the next layer.
    pub again: u64,
}

impl<S: Copy, L: Lanes<S>> Tile<'_, S, L> {
    /// Visits the `due` rows, and the rows that these lead to for free, from the outside in.
    /// `before` has the rows below the exit's and `after` those above it.
    #[inline(always)]
    pub fn settle(&mut self, due: u64, before: u64, after: u64) -> Settled {
        assert!(self.open.len() >= L::WORDS && self.reached.len() == self.open.len());
        let mut settled = Settled::default();
        let mut todo = due & before;
        while todo != 0 {
            let row = todo.trailing_zeros();
            let [_, onward] = self.visit(row, &mut settled);
            todo &= todo - 1;
            if onward << 1 & before & !todo != 0 {
                std::hint::cold_path();
                todo |= onward << 1;
            }
        }
        todo = due & after;
        while todo != 0 {
            let row = todo.ilog2();
            let [onward, _] = self.visit(row, &mut settled);
            todo &= !(1 << row);
            if onward >> 1 & after & !todo != 0 {
                std::hint::cold_path();
                todo |= onward >> 1;
            }
        }
        todo = (due | settled.rows[0] >> 1 | settled.rows[1] << 1) & !(before | after);
        if todo != 0 {
            self.visit(todo.trailing_zeros(), &mut settled);
        }
        settled.again |= (settled.rows[0] & !after) >> 1 | (settled.rows[1] & !before) << 1;
        let columns: u32 = (0..L::WORDS).map(|nth| self.columns.word(nth).count_ones()).sum();
        settled.cells = (settled.visited.count_ones() + columns).saturating_sub(1);
        settled
    }

    /// Takes in every cell of one row that its neighbours lead to. Returns this row's bit, or 0,
    /// for whether the new cells lead on to the lower row and to the higher one.
    #[inline(always)]
    fn visit(&mut self, row: u32, settled: &mut Settled) -> [u64; 2] {
        let word = self.first_word + row as usize * self.row_stride;
        let (own, free) = self.look::<L>(word);
        let free = free & self.in_row;
        let levels = [
            self.look::<L>(word.wrapping_add(self.levels[0])),
            self.look::<L>(word.wrapping_add(self.levels[1])),
        ];
        let rows = [
            self.look::<L>(word.wrapping_sub(self.row_stride)),
            self.look::<L>(word + self.row_stride),
        ];
        let words = [
            if self.continues[0] { self.look::<u64>(word - 1) } else { (0, 0) },
            if self.continues[1] { self.look::<u64>(word + L::WORDS) } else { (0, 0) },
        ];

        let across = levels[0].0 | levels[1].0 | rows[0].0 | rows[1].0;
        let along = own << 1
            | own >> 1
            | own.lower_words(words[0].0) >> 63
            | own.higher_words(words[1].0) << 63;
        let mut fresh = (across | along | self.origin) & free;
        self.origin = L::from_words(self.simd, |_| 0);
        let beside = loop {
            fresh = fill_up(fresh, free & self.rising);
            if let Some(falling) = self.falling {
                fresh = fill_down(fresh, free & falling);
            }
            // The fills stop at the ends of words. Mostly the next word is settled as it is.
            let (over, under) = (fresh.lower_words(0) >> 63, fresh.higher_words(0) << 63);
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

        let onward = [
            u64::from((fresh & rows[0].1).any()) << row,
            u64::from((fresh & rows[1].1).any()) << row,
        ];
        settled.visited |= 1 << row;
        self.columns = self.columns | fresh;
        settled.again |= u64::from((beside & free & !fresh).any()) << row;
        settled.words[0] |= (fresh.word(0) & words[0].1 >> 63) << row;
        settled.words[1] |= (fresh.word(L::WORDS - 1) >> 63 & words[1].1) << row;
        for side in 0..2 {
            settled.levels[side] |= u64::from((fresh & levels[side].1).any()) << row;
            settled.rows[side] |= onward[side];
        }
        onward
    }

    /// The reached and the unreached cells at a word. Off the grid are its final zero words.
    #[inline(always)]
    fn look<T: Lanes<S>>(&self, word: usize) -> (T, T) {
        let at = word.min(self.open.len() - T::WORDS);
        let reached = T::load(self.simd, self.reached, at);
        (reached, T::load(self.simd, self.open, at) & !reached)
    }
}

/// Extends `seeds` toward higher bits through `passable`. The carry of one addition runs
/// through each stretch of passable cells:
///
/// ```text
/// passable          0111101110
/// seeds             0000100100
/// passable + seeds  1000010010
/// result            0111101100
/// ```
#[inline(always)]
fn fill_up<S, L: Lanes<S>>(seeds: L, passable: L) -> L {
    seeds | passable & !passable.wrapping_add(seeds & passable)
}

/// Carries only run upward, so this way takes jumps of 1, 2, 4, 8, 16 and 32 cells.
#[inline(always)]
fn fill_down<S, L: Lanes<S>>(mut seeds: L, mut passable: L) -> L {
    for jump in [1, 2, 4, 8, 16, 32] {
        seeds = seeds | seeds >> jump & passable;
        passable = passable & passable >> jump;
    }
    seeds
}

/// The bits of the 64 coordinates from `first` on that are below `exit`, and those above it.
#[inline(always)]
pub(super) fn sides(first: usize, exit: usize) -> (u64, u64) {
    (low_bits(exit.saturating_sub(first)), !low_bits((exit + 1).saturating_sub(first)))
}
