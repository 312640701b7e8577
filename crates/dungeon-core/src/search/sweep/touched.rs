//! The words that a sweep wrote to, so that a short search is cleared at its own cost.

use crate::error::OutOfMemory;
use crate::grid::Layout;
use crate::words::ones;

#[derive(Default)]
pub(super) struct Touched {
    /// The first word of each tile, and a bit for each row visited.
    tiles: Vec<(usize, u64)>,
    /// A search with this many tiles can afford to clear the whole grid.
    limit: usize,
}

impl Touched {
    #[inline(always)]
    pub fn begin(&mut self, layout: &Layout) -> Result<(), OutOfMemory> {
        self.limit = layout.words / 128 + 1;
        self.tiles.clear();
        Ok(self.tiles.try_reserve(self.limit)?)
    }

    #[inline(always)]
    pub fn add(&mut self, first_word: usize, rows: u64) {
        if self.tiles.len() < self.limit {
            self.tiles.push((first_word, rows));
        }
    }

    pub fn zero(&self, layout: &Layout, words: &mut [u64]) {
        if self.tiles.len() == self.limit {
            return words.fill(0);
        }
        for &(first_word, rows) in &self.tiles {
            ones(rows).for_each(|row| words[first_word + row * (layout.row_stride / 64)] = 0);
        }
    }
}
