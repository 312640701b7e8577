//! The way to a goal from every cell.

use std::ops::DerefMut;

use super::AnyField;
use crate::bits::words_as::WordsAs;
use crate::{Position, Size};

/// The answer to [`Question::flow`](crate::Question::flow): a game's flow field, or the back-links of a GIS.
///
/// ```
/// use dungeon_core::{Grid, Position, Question, Size, Solver};
///
/// let grid = Grid::from_fn(Size::new(1, 2, 3), |cell| cell != Position::new(0, 0, 1))?;
/// let flow = Solver::new().answer(&grid, &Question::flow(Position::new(0, 0, 2)))?;
/// let way = std::iter::successors(Some(Position::new(0, 0, 0)), |&cell| flow.next(cell));
/// assert_eq!(way.count(), 5);
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Flow {
    pub(crate) field: AnyField,
    pub(crate) size: Size,
    /// As [`Flow::into_parts`] gives them.
    pub(crate) moves: WordsAs<i8>,
}

impl Flow {
    /// How many numbers a move has.
    pub(crate) fn axes_of(size: Size) -> usize {
        if size.levels() == 1 { 2 } else { 3 }
    }

    /// The field of the distances to the goal.
    pub fn field(&self) -> &AnyField {
        &self.field
    }

    /// The cell after `cell` on a best route; `None` at the goal, and where it cannot be reached.
    /// To go on from cell to cell always ends at the goal.
    pub fn next(&self, cell: Position) -> Option<Position> {
        let axes = Self::axes_of(self.size);
        let first = self.size.contains(cell).then(|| self.size.ordinal(cell) * axes)?;
        let mut next = cell;
        for (at, &change) in next.0[3 - axes..].iter_mut().zip(&self.moves[first..]) {
            *at = at.wrapping_add_signed(change.into());
        }
        (next != cell).then_some(next)
    }

    /// The field, and each cell's move in the order of [`Size::positions`]. A move is what it adds to the level,
    /// the row and the column; on a grid of one level, only to the last two. Where there is none, all are 0.
    pub fn into_parts(self) -> (AnyField, impl DerefMut<Target = [i8]> + Send + Sync) {
        (self.field, self.moves)
    }
}
