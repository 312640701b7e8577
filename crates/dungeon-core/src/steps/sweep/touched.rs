//! The words that a sweep wrote to, so that a short search is cleared at its own cost.

use crate::bits::OutOfMemory;
use crate::bits::words::{VECTOR_WORDS, ones};
use crate::grid::Layout;

/// Clearing a tile costs about as much as clearing this many words in one go.
const WORDS_A_TILE: usize = 128;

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
    pub fn forget(&mut self) {
        self.tiles.clear();
        self.words = 0;
    }

    pub fn begin(&mut self, layout: &Layout) -> Result<(), OutOfMemory> {
        self.limit = layout.words / WORDS_A_TILE + 1;
        self.tiles.try_reserve(self.limit)?;
        self.row_stride = layout.row_stride / 64;
        self.words = layout.words;
        Ok(())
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
