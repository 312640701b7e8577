//! Checks a question, and gives it to the engine for its metric.

use super::Solver;
use crate::question::{Request, Setting};
use crate::tree::Recipient;
use crate::{
    Answer, AnyField, Error, Field, Grid, LengthField, Metric, Nearest, Position, QuestionError,
};

/// What finds a length or a cost.
#[derive(Clone, Copy)]
enum Engine {
    /// Where all moves are alike, counting them is much faster.
    Steps(Setting),
    Lengths(Setting),
    Costs,
}

impl Engine {
    fn measuring(grid: &Grid, request: &Request) -> Result<Self, Error> {
        match (request.metric, request.rows) {
            (Metric::Length(moves), None) => {
                let setting = Setting::new(grid, moves)?;
                Ok(if setting.has_even_steps() {
                    Self::Steps(setting)
                } else {
                    Self::Lengths(setting)
                })
            }
            // Only this engine has moves whose lengths differ from place to place. It refuses steps.
            (Metric::Cost(_), _) | (Metric::Length(_), Some(_)) | (Metric::Steps, _) => {
                Ok(Self::Costs)
            }
        }
    }
}

impl Solver {
    #[inline(always)]
    pub(crate) fn between(&mut self, grid: &Grid, request: &Request) -> Result<Answer, Error> {
        request.check(grid)?;
        if request.counts_steps() {
            self.steps.between(grid, request, &mut self.context)
        } else {
            // By value, so that only this path builds the request in memory.
            self.measured_between(grid, *request)
        }
    }

    fn measured_between(&mut self, grid: &Grid, request: Request) -> Result<Answer, Error> {
        let context = &mut self.context;
        let (answer, setting) = match Engine::measuring(grid, &request)? {
            Engine::Steps(setting) => (self.steps.between(grid, &request, context)?, setting),
            Engine::Lengths(setting) => {
                (self.lengths.between(grid, &request.ends, setting, context)?, setting)
            }
            Engine::Costs => return self.costs.between(grid, &request, context),
        };
        in_lengths(answer, setting, request.wants_route())
    }

    /// One search from a start, which stops once all the exits are reached. All are open cells.
    pub(crate) fn answer_each(
        &mut self,
        grid: &Grid,
        ends: (Position, &[Position]),
        request: &Request,
        recipient: &mut Recipient,
    ) -> Result<(), Error> {
        request.check(grid)?;
        let context = &mut self.context;
        let wants_route = request.wants_route();
        if request.counts_steps() {
            return self.steps.answer_each(grid, ends, wants_route, context, recipient);
        }
        match Engine::measuring(grid, request)? {
            Engine::Steps(setting) => {
                let recipient = &mut |answer| recipient(in_lengths(answer, setting, wants_route)?);
                self.steps.answer_each(grid, ends, wants_route, context, recipient)
            }
            Engine::Lengths(setting) => {
                let recipient = &mut |answer| recipient(in_lengths(answer, setting, wants_route)?);
                self.lengths.answer_each(grid, ends, setting, wants_route, context, recipient)
            }
            Engine::Costs => self.costs.answer_each(grid, ends, request, context, recipient),
        }
    }

    pub(super) fn step_field(&mut self, grid: &Grid, request: &Request) -> Result<Field, Error> {
        request.check(grid)?;
        self.steps.field(grid, request.ends[0], request.cut_off, &[], &mut self.context)
    }

    pub(super) fn measured_field(
        &mut self,
        grid: &Grid,
        request: &Request,
    ) -> Result<LengthField, Error> {
        request.check(grid)?;
        let context = &mut self.context;
        let found = match Engine::measuring(grid, request)? {
            // To convert a field is to touch every cell, which one with a cut-off must not.
            Engine::Steps(setting) if request.cut_off == f64::INFINITY => {
                let steps = self.steps.field(grid, request.ends[0], f64::INFINITY, &[], context)?;
                Some(LengthField::from_steps(steps, setting.shortest(), setting.moves)?)
            }
            Engine::Steps(setting) | Engine::Lengths(setting) => {
                self.lengths.field(grid, request, setting, None, context)?
            }
            Engine::Costs => None,
        };
        // The memory of the engine for costs does not grow with the front.
        found.map_or_else(|| self.costs.field(grid, request, context), Ok)
    }

    pub(super) fn nearest(&mut self, grid: &Grid, request: &Request) -> Result<Nearest, Error> {
        request.check(grid)?;
        let context = &mut self.context;
        if request.counts_steps() {
            let (steps, indices) = self.steps.nearest(grid, request.ends[0], context)?;
            return Ok(Nearest { field: AnyField::Steps(steps), indices });
        }
        let found = match Engine::measuring(grid, request)? {
            Engine::Steps(setting) => {
                let (steps, indices) = self.steps.nearest(grid, request.ends[0], context)?;
                Some((LengthField::from_steps(steps, setting.shortest(), setting.moves)?, indices))
            }
            Engine::Lengths(setting) => self.lengths.nearest(grid, request, setting, context)?,
            Engine::Costs => None,
        };
        let (field, indices) =
            found.map_or_else(|| self.costs.nearest(grid, request, context), Ok)?;
        Ok(Nearest { field: AnyField::Lengths(field), indices })
    }
}

/// From what the engine for steps or that for lengths found.
fn in_lengths(answer: Answer, setting: Setting, wants_route: bool) -> Result<Answer, Error> {
    let answer = match answer {
        Answer::Steps(steps) => Answer::Length(steps as f64 * setting.shortest(), None),
        Answer::Route(route) => {
            Answer::Length(route.length(setting.moves), wants_route.then_some(route))
        }
        Answer::Trapped | Answer::Length(..) | Answer::Cost(..) => answer,
    };
    match answer.length() {
        Some(f64::INFINITY) => Err(QuestionError::OutOfRange.into()),
        _ => Ok(answer),
    }
}
