//! What a search found.

use std::ops::DerefMut;

use super::{Field, LengthField, Route};
use crate::Position;

/// The answer to a [`Question`](super::Question).
#[derive(Debug)]
#[non_exhaustive]
pub enum Answer {
    /// There is no route.
    Trapped,
    /// The fewest steps, where no route was wanted.
    Steps(u64),
    /// A route of the fewest steps.
    Route(Route),
    /// The least length, and a route of that length if one was wanted.
    Length(f64, Option<Route>),
    /// The least cost, and a route of that cost if one was wanted.
    Cost(f64, Option<Route>),
    /// The steps to each cell.
    Field(Field),
    /// The length or the cost to each cell.
    LengthField(LengthField),
    /// A field, and which start is the nearest to each cell.
    Nearest(Box<Nearest>),
}

impl Answer {
    /// The number of moves from the start to the exit. A length or a cost has it only with a route.
    #[inline]
    pub fn steps(&self) -> Option<u64> {
        if let Self::Steps(steps) = self { Some(*steps) } else { self.route().map(Route::steps) }
    }

    /// The length from the start to the exit, if one was asked for.
    #[inline]
    pub fn length(&self) -> Option<f64> {
        if let Self::Length(length, _) = self { Some(*length) } else { None }
    }

    /// The cost from the start to the exit, if one was asked for.
    #[inline]
    pub fn cost(&self) -> Option<f64> {
        if let Self::Cost(cost, _) = self { Some(*cost) } else { None }
    }

    /// This field, with the nearest starts if they were wanted.
    pub(crate) fn with_nearest(self, indices: Option<Field>) -> Self {
        let Some(indices) = indices else { return self };
        Self::Nearest(Box::new(Nearest { field: self, indices }))
    }

    /// The same with the start and the exit swapped.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Route(route) => Self::Route(route.reversed()),
            Self::Length(length, route) => Self::Length(length, route.map(Route::reversed)),
            Self::Cost(cost, route) => Self::Cost(cost, route.map(Route::reversed)),
            other => other,
        }
    }

    /// The route, if there is one and it was wanted.
    #[inline]
    pub fn route(&self) -> Option<&Route> {
        match self {
            Self::Route(route) => Some(route),
            Self::Length(_, route) | Self::Cost(_, route) => route.as_ref(),
            _ => None,
        }
    }

    /// The same, to keep.
    pub fn into_route(self) -> Option<Route> {
        match self {
            Self::Route(route) => Some(route),
            Self::Length(_, route) | Self::Cost(_, route) => route,
            _ => None,
        }
    }

    /// About the memory that it holds, besides its own size.
    pub(crate) fn held_bytes(&self) -> usize {
        match self {
            Self::Field(field) => size_of_val(&*field.cells),
            Self::LengthField(field) => size_of_val(&*field.cells),
            Self::Nearest(nearest) => 2 * nearest.field.held_bytes(),
            _ => self.route().map_or(0, Route::steps) as usize,
        }
    }

    /// Whether this is a field that has a distance for `cell`.
    pub fn reaches(&self, cell: Position) -> bool {
        match self {
            Self::Field(field) => field.get(cell).is_some(),
            Self::LengthField(field) => field.get(cell).is_some(),
            _ => false,
        }
    }
}

/// The answer to [`Question::nearest`](crate::Question::nearest).
///
/// ```
/// use dungeon_core::{Answer, Grid, Position, Question, Size, Solver};
///
/// let grid = Grid::from_fn(Size::new(1, 1, 9), |_| true)?;
/// let exits = [Position::new(0, 0, 8), Position::new(0, 0, 0)];
/// let Answer::Nearest(nearest) = Solver::new().answer(&grid, &Question::nearest(&exits))? else { panic!() };
/// assert_eq!(nearest.index(Position::new(0, 0, 3)), Some(1));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Nearest {
    pub(crate) field: Answer,
    /// Stored as steps are.
    pub(crate) indices: Field,
}

impl Nearest {
    /// The field of the distances.
    pub fn field(&self) -> &Answer {
        &self.field
    }

    /// Where in the list the nearest cell is, from 0; `None` if none can be reached.
    pub fn index(&self, position: Position) -> Option<usize> {
        self.indices.get(position).map(|index| index as usize)
    }

    /// The field, and every index in the order of [`Size::positions`](crate::Size::positions), with -1 for `None`.
    pub fn into_parts(self) -> (Answer, impl DerefMut<Target = [i32]> + Send + Sync) {
        (self.field, self.indices.into_values())
    }
}
