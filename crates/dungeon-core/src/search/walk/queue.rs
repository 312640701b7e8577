//! The cells that a walk has reached, in order.

use crate::error::OutOfMemory;

/// The least stretch of queue between two compactions. It stays in the first-level cache.
const MIN_STRETCH: usize = 1024;

/// The most cells that one turn of the walk adds without looking for room.
pub(super) const TURN: usize = 7;

#[derive(Default)]
pub(super) struct Queue {
    /// Finished up to `head`, waiting up to `tail`, and free up to `limit`.
    pub cells: Vec<usize>,
    pub head: usize,
    pub tail: usize,
    pub limit: usize,
    /// Whether some reached cells are not in `cells[..tail]`.
    pub has_gaps: bool,
}

impl Queue {
    pub fn clear(&mut self) {
        (self.head, self.tail, self.limit, self.has_gaps) = (0, 0, 0, false);
    }

    /// Every reached cell, if all are still here.
    pub fn history(&self) -> Option<&[usize]> {
        (!self.has_gaps).then(|| &self.cells[..self.tail])
    }

    /// Makes room for a turn. Past `history_limit` cells, the finished ones are dropped.
    pub fn make_room(&mut self, history_limit: usize) -> Result<(), OutOfMemory> {
        if self.tail + TURN <= self.limit {
            return Ok(());
        }
        if self.head > 0 && (self.has_gaps || self.tail > history_limit) {
            self.cells.copy_within(self.head..self.tail, 0);
            (self.head, self.tail, self.has_gaps) = (0, self.tail - self.head, true);
        }
        let limit = self.tail * 2 + MIN_STRETCH;
        if self.cells.len() < limit {
            self.cells.try_reserve(limit - self.cells.len())?;
            self.cells.resize(limit, 0);
        }
        self.limit = limit;
        Ok(())
    }
}
