//! A dungeon that is partly read.

use super::Case;
use super::cursor::RowCursor;
use crate::grid::GridWriter;
use crate::{End, Grid, Location, Markers, Position};

pub(super) struct Body {
    pub grid: GridWriter,
    pub ends: SeenEnds,
    pub cursor: RowCursor,
}

/// Where `S` and `E` were seen.
#[derive(Default)]
pub(super) struct SeenEnds([Option<(Position, Location)>; 2]);

impl SeenEnds {
    /// Fails with the place of an earlier one. Seeing the same cell again is no repeat.
    #[inline(always)]
    pub fn place(
        &mut self,
        end: End,
        position: Position,
        location: Location,
    ) -> Result<(), Location> {
        let (_, first) = *self.0[end as usize].get_or_insert((position, location));
        if first == location { Ok(()) } else { Err(first) }
    }

    /// Those seen in two stretches of one dungeon; `None` if either end is in both.
    pub fn joined(mut self, other: Self) -> Option<Self> {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            if other.is_some_and(|other| own.replace(other).is_some()) {
                return None;
            }
        }
        Some(self)
    }

    #[inline(always)]
    pub fn missing(&self, required: Markers) -> impl Iterator<Item = End> {
        let needs_start = matches!(required, Markers::Both | Markers::Start);
        let needs_exit = matches!(required, Markers::Both | Markers::Exit);
        let lacks =
            |end: End, is_needed: bool| (is_needed && self.position(end).is_none()).then_some(end);
        lacks(End::Start, needs_start).into_iter().chain(lacks(End::Exit, needs_exit))
    }

    #[inline(always)]
    pub fn case(&self, number: u64, line: u64, grid: Grid) -> Case {
        Case {
            number,
            line,
            grid,
            start: self.position(End::Start),
            exit: self.position(End::Exit),
        }
    }

    #[inline(always)]
    fn position(&self, end: End) -> Option<Position> {
        self.0[end as usize].map(|(position, _)| position)
    }
}
