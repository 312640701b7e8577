//! A dungeon that is partly read.

use super::progress::Progress;
use crate::grid::GridWriter;
use crate::{End, Location, Position};

pub(super) struct Body {
    pub grid: GridWriter,
    pub ends: Ends,
    pub progress: Progress,
}

/// Where `S` and `E` were seen.
#[derive(Default)]
pub(super) struct Ends([Option<(Position, Location)>; 2]);

impl Ends {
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

    #[inline(always)]
    pub fn position(&self, end: End) -> Option<Position> {
        self.0[end as usize].map(|(position, _)| position)
    }
}
