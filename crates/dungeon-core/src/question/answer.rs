//! What a search found.

use super::{Field, LengthField, Nearest, Route};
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
    /// The least length, and a route of that length.
    Length(f64, Route),
    /// The least cost, and a route of that cost.
    Cost(f64, Route),
    /// The steps to each cell.
    Field(Field),
    /// The length or the cost to each cell.
    LengthField(LengthField),
    /// A field, and which start is the nearest to each cell.
    Nearest(Box<Nearest>),
}

impl Answer {
    /// The number of moves from the start to the exit.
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

    pub(crate) fn nearest(field: Self, indices: Field) -> Self {
        Self::Nearest(Box::new(Nearest { field, indices }))
    }

    /// The same with the start and the exit swapped.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Route(route) => Self::Route(route.reversed()),
            Self::Length(length, route) => Self::Length(length, route.reversed()),
            Self::Cost(cost, route) => Self::Cost(cost, route.reversed()),
            other => other,
        }
    }

    /// The route, if there is one and it was traced.
    #[inline]
    pub fn route(&self) -> Option<&Route> {
        if let Self::Route(route) | Self::Length(_, route) | Self::Cost(_, route) = self {
            Some(route)
        } else {
            None
        }
    }

    /// The same, to keep.
    pub fn into_route(self) -> Option<Route> {
        if let Self::Route(route) | Self::Length(_, route) | Self::Cost(_, route) = self {
            Some(route)
        } else {
            None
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
