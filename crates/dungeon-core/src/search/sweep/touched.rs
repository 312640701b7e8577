//! The words that a sweep wrote to, so that a short search is cleared at its own cost.

use crate::error::OutOfMemory;
use crate::grid::Layout;
use crate::words::{VECTOR_WORDS, ones};

#[derive(Default)]
pub(super) struct Touched {
    /// The first word of each tile, and a bit for each row visited.
    tiles: Vec<(usize, u64)>,
    /// A search with this many tiles can afford to clear the whole grid.
    limit: usize,
    row_stride: usize,
    words: usize,
}

impl Touched {
    pub fn begin(&mut self, layout: &Layout) -> Result<(), OutOfMemory> {
        (self.limit, self.row_stride, self.words) =
            (layout.words / 128 + 1, layout.row_stride / 64, layout.words);
        self.tiles.clear();
        Ok(self.tiles.try_reserve(self.limit)?)
    }

    #[inline(always)]
    pub fn add(&mut self, first_word: usize, rows: u64) {
        if self.tiles.len() < self.limit {
            self.tiles.push((first_word, rows));
        }
    }

    pub fn zero(&self, words: &mut [u64]) {
        if self.tiles.len() == self.limit {
            return words[..self.words].fill(0);
        }
        for &(first_word, rows) in &self.tiles {
            for row in ones(rows) {
                words[first_word + row * self.row_stride..][..VECTOR_WORDS].fill(0);
            }
        }
    }
}
