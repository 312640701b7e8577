//! What ties each kind of question to its answer.

use super::Solver;
use crate::{Answer, AnyField, Error, Flow, Grid, Nearest, Question, Route};

/// [`Answer`], [`AnyField`], [`Nearest`] or [`Flow`]. It is not for other crates to implement.
pub trait Kind: Sized + Send {
    /// As [`Solver::answer`].
    fn find(solver: &mut Solver, grid: &Grid, question: &Question<Self>) -> Result<Self, Error>;

    /// About the memory that it holds, besides its own size.
    fn held_bytes(&self) -> usize;

    /// Only pairs can share a search, whose answers come back through this.
    fn from_pair(_: Answer) -> Option<Self> {
        None
    }
}

impl Kind for Answer {
    #[inline(always)]
    fn find(solver: &mut Solver, grid: &Grid, question: &Question<Self>) -> Result<Self, Error> {
        solver.between(grid, &question.request)
    }

    #[inline]
    fn held_bytes(&self) -> usize {
        self.route().map_or(0, Route::bytes)
    }

    #[inline]
    fn from_pair(answer: Answer) -> Option<Self> {
        Some(answer)
    }
}

impl Kind for AnyField {
    fn find(solver: &mut Solver, grid: &Grid, question: &Question<Self>) -> Result<Self, Error> {
        if question.request.counts_steps() {
            solver.step_field(grid, &question.request).map(Self::Steps)
        } else {
            solver.measured_field(grid, &question.request).map(Self::Lengths)
        }
    }

    fn held_bytes(&self) -> usize {
        self.bytes()
    }
}

impl Kind for Nearest {
    fn find(solver: &mut Solver, grid: &Grid, question: &Question<Self>) -> Result<Self, Error> {
        solver.nearest(grid, &question.request)
    }

    fn held_bytes(&self) -> usize {
        2 * self.field.bytes()
    }
}

impl Kind for Flow {
    fn find(solver: &mut Solver, grid: &Grid, question: &Question<Self>) -> Result<Self, Error> {
        solver.flow(grid, &question.request)
    }

    fn held_bytes(&self) -> usize {
        self.field.bytes() + self.moves.len()
    }
}
