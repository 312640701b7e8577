//! The nearest start of each cell.

use std::ops::DerefMut;

use super::{AnyField, Field};
use crate::Position;

/// The answer to [`Question::nearest`](crate::Question::nearest).
///
/// ```
/// use dungeon_core::{Grid, Position, Question, Size, Solver};
///
/// let grid = Grid::from_fn(Size::new(1, 1, 9), |_| true)?;
/// let exits = [Position::new(0, 0, 8), Position::new(0, 0, 0)];
/// let nearest = Solver::new().answer(&grid, &Question::nearest(&exits))?;
/// assert_eq!(nearest.index(Position::new(0, 0, 3)), Some(1));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Nearest {
    pub(crate) field: AnyField,
    /// Stored as steps are.
    pub(crate) indices: Field,
}

impl Nearest {
    /// The field of the distances.
    pub fn field(&self) -> &AnyField {
        &self.field
    }

    /// The number of the nearest cell or box, from 0; `None` if none can be reached.
    pub fn index(&self, position: Position) -> Option<usize> {
        self.indices.get(position).map(|index| index as usize)
    }

    /// The field, and every index in the order of [`Size::positions`](crate::Size::positions), with -1 for `None`.
    pub fn into_parts(self) -> (AnyField, impl DerefMut<Target = [i32]> + Send + Sync) {
        (self.field, self.indices.into_values())
    }
}
