//! The cells that follow one from the heap, breadth-first.
//!
//! In corridors the strict order buys nothing, and these cells are in the cache. Runs get longer for as
//! long as few cells have to be taken twice.

use crate::Position;

/// Longer runs save no more time.
const LONGEST: usize = 16;

/// Enough cells to tell a trend from chance.
const SAMPLE: u64 = 256;

/// A run saves about so much, that one cell in this many may be taken in vain.
const WASTE_SHARE: u64 = 5;

/// A corridor has about this many cells for each of its length.
const WIDTH: usize = 2;

pub struct LocalRun {
    /// Each with its total. They are taken up to `head`, and wait up to `tail`.
    cells: [(Position, f64); 1 + LONGEST * WIDTH],
    head: usize,
    tail: usize,
    /// A cell joins if its total is at most this.
    end: f64,
    /// In cells as dear as its first.
    length: usize,
    /// Since the length last changed.
    taken: u64,
    wasted: u64,
}

impl LocalRun {
    pub fn new() -> Self {
        let cells = [(Position([0; 3]), 0.0); _];
        Self { cells, head: 0, tail: 0, end: 0.0, length: 0, taken: 0, wasted: 0 }
    }

    #[inline(always)]
    pub fn begin(&mut self, cell: Position, total: f64, cost: f64) {
        if self.taken >= SAMPLE {
            let wastes_little = self.wasted * WASTE_SHARE <= self.taken;
            self.length =
                if wastes_little { LONGEST.min(self.length + 1) } else { self.length / 2 };
            self.taken = 0;
            self.wasted = 0;
        }
        self.cells[0] = (cell, total);
        self.head = 0;
        self.tail = 1;
        self.end = total + self.length as f64 * cost;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Position, f64)> {
        if self.head == self.tail {
            return None;
        }
        self.head += 1;
        self.taken += 1;
        Some(self.cells[self.head - 1])
    }

    /// A cell that has made its offers must make them again.
    #[inline(always)]
    pub fn note_waste(&mut self) {
        self.wasted += 1;
    }

    /// Says whether it takes on this cell.
    #[inline(always)]
    pub fn admits(&mut self, cell: Position, total: f64) -> bool {
        let joins = total <= self.end && self.tail <= self.length * WIDTH;
        if joins {
            self.cells[self.tail] = (cell, total);
            self.tail += 1;
        }
        joins
    }
}
