//! Work is counted, not timed, so that a query takes the same course on every machine.
//! `prices.rs` says what each thing counts for.

use crate::Error;
use crate::question::Watcher;

/// Beginning a turn costs about a quarter of this.
pub const SHORTEST_TURN: u64 = 200;

/// A turn adds one part in this many to the work so far, so that choices are soon looked at again.
const GROWTH: u64 = 4;

/// A search can be cancelled between turns, so none is longer than some tens of milliseconds.
const LONGEST_TURN: u64 = 1 << 24;

/// What a search has done so far.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub work: u64,
    /// Reached, near enough.
    pub cells: u64,
}

/// Which of two rivals goes next, and for how much work.
pub struct Turn {
    pub is_favourite: bool,
    pub work: u64,
}

impl Effort {
    pub fn plus(self, other: Self) -> Self {
        Self { work: self.work + other.work, cells: self.cells + other.cells }
    }

    pub fn since(self, before: Self) -> Self {
        Self { work: self.work - before.work, cells: self.cells.saturating_sub(before.cells) }
    }

    /// Whether it has reached a cell for less than `other`, or for as much.
    #[inline]
    pub fn is_cheaper_than(self, other: Self) -> bool {
        u128::from(self.work) * u128::from(other.cells)
            <= u128::from(other.work) * u128::from(self.cells)
    }

    pub fn with_work_times(self, factor: u64) -> Self {
        Self { work: self.work * factor, ..self }
    }

    /// Tells `watcher` what was done since `told`, and brings that up to date.
    #[inline]
    pub fn tell(self, told: &mut Self, watcher: &mut Watcher) -> Result<(), Error> {
        let new = self.since(std::mem::replace(told, self));
        watcher.add(new.work, new.cells)
    }
}

impl Turn {
    /// The favourite goes, unless the other has done less than is `owed` to it.
    #[inline]
    pub fn between(favourite_work: u64, other_work: u64, owed: u64) -> Self {
        let is_favourite = other_work + SHORTEST_TURN / 2 > owed;
        let so_far = if is_favourite { favourite_work } else { other_work };
        Self { is_favourite, work: (so_far / GROWTH).clamp(SHORTEST_TURN, LONGEST_TURN) }
    }
}
