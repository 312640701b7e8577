//! What a search between two ends found.

use super::Route;

/// The answer to [`Question::between`](super::Question::between).
#[derive(Debug)]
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
}

impl Answer {
    /// The steps, the length or the cost, whichever was asked for; `None` if there is no route.
    #[inline]
    pub fn distance(&self) -> Option<f64> {
        match self {
            Self::Trapped => None,
            Self::Steps(steps) => Some(*steps as f64),
            Self::Route(route) => Some(route.steps() as f64),
            Self::Length(distance, _) | Self::Cost(distance, _) => Some(*distance),
        }
    }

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

    /// The route, if there is one and it was wanted.
    #[inline]
    pub fn route(&self) -> Option<&Route> {
        match self {
            Self::Trapped | Self::Steps(_) => None,
            Self::Route(route) => Some(route),
            Self::Length(_, route) | Self::Cost(_, route) => route.as_ref(),
        }
    }

    /// The same, to keep.
    pub fn into_route(self) -> Option<Route> {
        match self {
            Self::Trapped | Self::Steps(_) => None,
            Self::Route(route) => Some(route),
            Self::Length(_, route) | Self::Cost(_, route) => route,
        }
    }

    /// The same with the start and the exit swapped.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Trapped | Self::Steps(_) => self,
            Self::Route(route) => Self::Route(route.reversed()),
            Self::Length(length, route) => Self::Length(length, route.map(Route::reversed)),
            Self::Cost(cost, route) => Self::Cost(cost, route.map(Route::reversed)),
        }
    }
}
