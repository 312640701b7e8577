//! One dungeon of a text, and the ends that it must mark.

use crate::{Grid, Position};

/// Which of `S` and `E` a dungeon must have. Two of either are always an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Markers {
    /// `S` and `E`, as at the judge.
    Both,
    /// Only `S`.
    Start,
    /// Only `E`.
    Exit,
    /// Neither: the caller has its own ends.
    Neither,
}

/// One dungeon as it stands in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub(super) number: u64,
    pub(super) line: u64,
    pub(super) grid: Grid,
    pub(super) start: Option<Position>,
    pub(super) exit: Option<Position>,
}

impl Case {
    #[inline(always)]
    pub(super) fn blank() -> Self {
        Self { number: 0, line: 0, grid: Grid::one_rock(), start: None, exit: None }
    }

    /// Its number in the text, from 1.
    #[inline]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The line of its header, from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The cells.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The same, to change.
    pub fn grid_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    /// The cell marked `S`; always there if it was required.
    #[inline]
    pub fn start(&self) -> Option<Position> {
        self.start
    }

    /// The cell marked `E`; always there if it was required.
    #[inline]
    pub fn exit(&self) -> Option<Position> {
        self.exit
    }

    /// The cells alone.
    pub fn into_grid(self) -> Grid {
        self.grid
    }
}
