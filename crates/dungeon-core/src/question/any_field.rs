//! A field by any metric.

use super::{Field, LengthField};
use crate::Position;

/// The answer to [`Question::field`](crate::Question::field). Steps are stored as whole numbers,
/// and lengths and costs as floats.
#[derive(Debug)]
pub enum AnyField {
    /// By [`Metric::Steps`](crate::Metric::Steps).
    Steps(Field),
    /// By length or by cost.
    Lengths(LengthField),
}

impl AnyField {
    /// How far it is to `cell`; `None` if it is rock, cut off or outside the grid.
    pub fn get(&self, cell: Position) -> Option<f64> {
        match self {
            Self::Steps(field) => field.get(cell).map(|steps| steps as f64),
            Self::Lengths(field) => field.get(cell).map(f64::from),
        }
    }

    /// Whether it has a distance for `cell`.
    pub fn reaches(&self, cell: Position) -> bool {
        self.get(cell).is_some()
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Steps(field) => size_of_val(&*field.cells),
            Self::Lengths(field) => size_of_val(&*field.cells),
        }
    }
}
