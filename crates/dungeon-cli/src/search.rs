//! From questions to answers: the one place that calls the solver.

use dungeon_core::{Error, Field, Grid, Region, Route, Solver};

use crate::question::{Question, Wanted};

pub enum Answer {
    Trapped,
    Steps(u64),
    Route(Route),
}

impl Answer {
    #[inline]
    pub fn steps(&self) -> Option<u64> {
        match self {
            Self::Trapped => None,
            Self::Steps(steps) => Some(*steps),
            Self::Route(route) => Some(route.steps()),
        }
    }

    pub fn route(&self) -> Option<&Route> {
        if let Self::Route(route) = self { Some(route) } else { None }
    }
}

/// An answer, with what a picture of every cell needs to explain it.
pub struct Explanation {
    pub question: Question,
    pub answer: Answer,
    /// How far a trapped start gets.
    pub reach: Option<Field>,
}

/// Keeps its memory from one question to the next.
#[derive(Default)]
pub struct Searcher(Solver);

impl Searcher {
    #[inline(always)]
    pub fn answer(&mut self, grid: &Grid, question: Question) -> Result<Answer, Error> {
        let Question { from, to, wants } = question;
        let found = match wants {
            Wanted::Steps => self.0.distance(grid, from, to)?.map(Answer::Steps),
            Wanted::Route => self.0.route(grid, from, to)?.map(Answer::Route),
        };
        Ok(found.unwrap_or(Answer::Trapped))
    }

    pub fn explain(&mut self, grid: &Grid, question: Question) -> Result<Explanation, Error> {
        let answer = self.answer(grid, question)?;
        let is_trapped = answer.steps().is_none();
        let reach = is_trapped.then(|| self.field(grid, question.from)).transpose()?;
        Ok(Explanation { question, answer, reach })
    }

    pub fn field(&mut self, grid: &Grid, from: Region) -> Result<Field, Error> {
        self.0.distance_field(grid, from)
    }
}
