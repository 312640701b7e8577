//! Settling one tile: up to 64 rows of one level, one word wide.

use crate::words::low_bits;

/// A tile and its surroundings. Offsets are in words, wrapping; 0 where the grid ends.
pub(super) struct Tile<'a> {
    pub open: &'a [u64],
    pub reached: &'a mut [u64],
    pub first_word: usize,
    pub row_stride: usize,
    pub levels: [usize; 2],
    /// Cells that a free move toward higher columns can enter, and toward lower ones.
    pub rising: u64,
    pub falling: u64,
    /// Cells to take as reached in the first row visited: the start of the search.
    pub origin: u64,
    /// Where to record the new cells as well, in odd layers of a search for a route.
    pub labels: Option<&'a mut [u64]>,
}

/// What settling a tile did. Each mask has a bit for each row.
#[derive(Default)]
pub(super) struct Settled {
    pub visited: u64,
    pub cells: u32,
    /// Rows with a new cell next to an unreached one in the lower and the higher neighbour.
    pub levels: [u64; 2],
    pub rows: [u64; 2],
    pub words: [u64; 2],
    /// Rows of this tile to visit in the next layer.
    pub again: u64,
}

impl Tile<'_> {
    /// Visits the `due` rows, and the rows that these lead to for free, from the outside in.
    /// `before` has the rows below the exit's and `after` those above it.
    #[inline(always)]
    pub fn settle(&mut self, due: u64, before: u64, after: u64) -> Settled {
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
        settled
    }

    /// Takes in every cell of one word that its neighbours lead to. Returns this row's bit, or 0,
    /// for whether the new cells lead on to the lower row and to the higher one.
    #[inline(always)]
    fn visit(&mut self, row: u32, settled: &mut Settled) -> [u64; 2] {
        let (open, reached) = (self.open, &mut self.reached[..self.open.len()]);
        let word = self.first_word + row as usize * self.row_stride;
        // A neighbour as (reached, unreached). Off the grid is the final zero word.
        let look = |offset: usize| {
            let at = word.wrapping_add(offset).min(open.len() - 1);
            (reached[at], open[at] & !reached[at])
        };
        let (own, free) = (reached[word], open[word] & !reached[word]);
        let levels = [look(self.levels[0]), look(self.levels[1])];
        let rows = [look(self.row_stride.wrapping_neg()), look(self.row_stride)];
        // Past a row's end these meet a guard bit.
        let words = [look(usize::MAX), look(1)];

        let across = levels[0].0 | levels[1].0 | rows[0].0 | rows[1].0;
        let along = own << 1 | own >> 1 | words[0].0 >> 63 | words[1].0 << 63;
        let entered = (across | along | std::mem::take(&mut self.origin)) & free;
        let mut fresh = fill_up(entered, free & self.rising);
        if self.falling != 0 {
            fresh |= fill_down(entered, free & self.falling);
        }
        reached[word] = own | fresh;
        if let Some(labels) = &mut self.labels {
            labels[word] |= fresh;
        }

        let if_any = |cells: u64| u64::from(cells != 0) << row;
        let onward = [if_any(fresh & rows[0].1), if_any(fresh & rows[1].1)];
        settled.visited |= 1 << row;
        settled.cells += fresh.count_ones();
        settled.again |= if_any((fresh << 1 | fresh >> 1) & free & !fresh);
        settled.words[0] |= (fresh & words[0].1 >> 63) << row;
        settled.words[1] |= (fresh >> 63 & words[1].1) << row;
        for side in 0..2 {
            settled.levels[side] |= if_any(fresh & levels[side].1);
            settled.rows[side] |= onward[side];
        }
        onward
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
fn fill_up(seeds: u64, passable: u64) -> u64 {
    seeds | passable & !passable.wrapping_add(seeds & passable)
}

/// Carries only run upward, so this way takes jumps of 1, 2, 4, 8, 16 and 32 cells.
#[inline(always)]
fn fill_down(mut seeds: u64, mut passable: u64) -> u64 {
    for jump in [1, 2, 4, 8, 16, 32] {
        seeds |= seeds >> jump & passable;
        passable &= passable >> jump;
    }
    seeds
}

/// The bits of the 64 coordinates from `first` on that are below `exit`, and those above it.
#[inline(always)]
pub(super) fn sides(first: usize, exit: usize) -> (u64, u64) {
    (low_bits(exit.saturating_sub(first)), !low_bits((exit + 1).saturating_sub(first)))
}
