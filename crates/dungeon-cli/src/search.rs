//! From questions to answers: the one place that calls the solver.

use std::ops::ControlFlow;

use dungeon_core::{
    Axis, Error, Field, Grid, LengthField, Measures, Moves, Position, Route, Solver,
};

use crate::progress;
use crate::question::{Place, Question, Wanted};

pub enum Answer {
    Trapped,
    Steps(u64),
    Route(Route),
    Length(f64, Route),
}

pub enum Distances {
    Steps(Field),
    Lengths(LengthField),
}

impl Answer {
    #[inline]
    pub fn steps(&self) -> Option<u64> {
        match self {
            Self::Trapped => None,
            Self::Steps(steps) => Some(*steps),
            Self::Route(route) | Self::Length(_, route) => Some(route.steps()),
        }
    }

    #[inline]
    pub fn length(&self) -> Option<f64> {
        if let Self::Length(length, _) = self { Some(*length) } else { None }
    }

    #[inline]
    pub fn route(&self) -> Option<&Route> {
        if let Self::Route(route) | Self::Length(_, route) = self { Some(route) } else { None }
    }
}

impl Distances {
    pub fn reaches(&self, cell: Position) -> bool {
        match self {
            Self::Steps(field) => field.get(cell).is_some(),
            Self::Lengths(field) => field.get(cell).is_some(),
        }
    }
}

/// An answer, with what a picture of every cell needs to explain it.
pub struct Explanation {
    pub question: Question,
    pub answer: Answer,
    /// How far a trapped start gets.
    pub reach: Option<Distances>,
}

/// Keeps its memory from one question to the next.
pub struct Searcher(Solver);

impl Default for Searcher {
    fn default() -> Self {
        let mut solver = Solver::new();
        solver.on_progress(|done| {
            progress::add_cells(done.new_cells());
            ControlFlow::Continue(())
        });
        Self(solver)
    }
}

impl Searcher {
    #[inline(always)]
    pub fn answer(&mut self, grid: &Grid, question: &Question) -> Result<Answer, Error> {
        let (from, to) = (question.from.cells(), question.to.cells());
        let found = match (question.moves, question.wants) {
            (None, Wanted::Steps) => self.0.distance(grid, from, to)?.map(Answer::Steps),
            (None, Wanted::Route) => self.0.route(grid, from, to)?.map(Answer::Route),
            (Some(moves), _) => (self.0.length_route(grid, from, to, moves)?)
                .map(|route| Answer::Length(route.length(moves), route)),
        };
        Ok(found.unwrap_or(Answer::Trapped))
    }

    pub fn explain(&mut self, grid: &Grid, question: Question) -> Result<Explanation, Error> {
        let answer = self.answer(grid, &question)?;
        // The spacing changes nothing in what is reached, and might not fit a field.
        let moves = question.moves.map(|moves| moves.with_spacing([1.0; 3])).transpose()?;
        let reach = answer.steps().is_none().then(|| self.field(grid, &question.from, moves, None));
        Ok(Explanation { reach: reach.transpose()?, question, answer })
    }

    pub fn measure(&mut self, grid: &Grid, axis: Axis, moves: Moves) -> Result<Measures, Error> {
        self.0.measure_axis(grid, axis, moves)
    }

    pub fn field(
        &mut self,
        grid: &Grid,
        from: &Place,
        moves: Option<Moves>,
        most: Option<f64>,
    ) -> Result<Distances, Error> {
        let (from, most) = (from.cells(), most.unwrap_or(f64::INFINITY));
        Ok(match moves {
            None => Distances::Steps(self.0.distance_field_within(grid, from, most as u64)?),
            Some(moves) => Distances::Lengths(self.0.length_field_within(grid, from, moves, most)?),
        })
    }
}
