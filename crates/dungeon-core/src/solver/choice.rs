//! Checks a question, and gives it to the engine for its metric.

use super::Solver;
use super::finish::{finish, for_engine};
use crate::fields::{Extent, FieldTiles};
use crate::flow::FirstMoves;
use crate::lengths::Arrivals;
use crate::milestones::answer_by_length;
use crate::nearest::NearestStarts;
use crate::question::{Request, Setting};
use crate::tree::{Recipient, TreeUse, route_to};
use crate::unit_field::{UnitField, UnitTree};
use crate::{
    Answer, AnyField, Cells, Error, Field, Flow, Grid, LengthField, Metric, Moves, Nearest,
    Position, QuestionError,
};

/// What finds a route.
#[derive(Clone, Copy)]
enum Engine {
    /// Where all moves are alike, counting them is much faster.
    Steps(Setting),
    Lengths(Setting),
    Costs,
}

impl Engine {
    fn of(grid: &Grid, request: &Request) -> Result<Self, Error> {
        match (request.metric, request.rows) {
            _ if request.head_starts.is_some() => Ok(Self::Costs),
            (Metric::Steps, None) => Ok(Self::Steps(Setting::new(grid, Moves::new())?)),
            (Metric::Length(moves), None) => {
                let setting = Setting::new(grid, moves)?;
                Ok(if setting.has_even_steps() {
                    Self::Steps(setting)
                } else {
                    Self::Lengths(setting)
                })
            }
            // Only this engine has moves whose lengths differ from place to place. It refuses steps.
            (Metric::Cost(_), _) | (_, Some(_)) => Ok(Self::Costs),
        }
    }
}

impl Solver {
    #[inline(always)]
    pub(crate) fn between(&mut self, grid: &Grid, request: &Request) -> Result<Answer, Error> {
        request.check(grid)?;
        if request.counts_steps() && request.is_bare() {
            self.steps.between(grid, request, &mut self.context)
        } else {
            // By value, so that only this path builds the request in memory.
            self.finished_between(grid, *request)
        }
    }

    fn finished_between(&mut self, grid: &Grid, request: Request) -> Result<Answer, Error> {
        let context = &mut self.context;
        let asked = &for_engine(grid, &request)?;
        let found = match Engine::of(grid, asked)? {
            Engine::Steps(_) if asked.counts_steps() => self.steps.between(grid, asked, context)?,
            Engine::Steps(setting) => {
                let in_steps = Request { cut_off: asked.cut_off / setting.shortest(), ..*asked };
                in_lengths(
                    self.steps.between(grid, &in_steps, context)?,
                    setting,
                    asked.wants_route(),
                )?
            }
            Engine::Lengths(setting) => in_lengths(
                self.lengths.between(grid, asked, setting, context)?,
                setting,
                asked.wants_route(),
            )?,
            Engine::Costs => self.costs.between(grid, asked, context)?,
        };
        finish(found, grid, &request, &mut context.watcher)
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
        self.find_each(grid, ends, &for_engine(grid, request)?, &mut |found, watcher| {
            recipient(finish(found, grid, request, watcher)?, watcher)
        })
    }

    fn find_each(
        &mut self,
        grid: &Grid,
        (start, exits): (Position, &[Position]),
        request: &Request,
        recipient: &mut Recipient,
    ) -> Result<(), Error> {
        let wants_route = request.wants_route();
        let (Engine::Steps(setting) | Engine::Lengths(setting)) = Engine::of(grid, request)? else {
            return self.costs.answer_each(
                grid,
                (start, exits),
                request,
                &mut self.context,
                recipient,
            );
        };
        let recipient: &mut Recipient = &mut |answer, watcher| {
            recipient(
                if request.counts_steps() {
                    answer
                } else {
                    in_lengths(answer, setting, wants_route)?
                },
                watcher,
            )
        };
        let from = &start.into();
        let field = self.unit_field(grid, from, setting, request, exits)?;
        let context = &mut self.context;
        let Some(field) = field else {
            let tree =
                &mut self.lengths.tree(grid, from, exits, setting, request.cut_off, context)?;
            return answer_by_length(
                tree,
                (grid, setting),
                exits,
                wants_route,
                &mut context.watcher,
                recipient,
            );
        };
        let tree = &mut UnitTree::new(&field, context.instruction_set);
        let watcher = &mut context.watcher;
        if !setting.has_even_steps() {
            return answer_by_length(tree, (grid, setting), exits, wants_route, watcher, recipient);
        }
        exits.iter().try_for_each(|&exit| {
            let answer = match wants_route {
                true => route_to(tree, grid, exit, watcher)?,
                false => field.field.get(exit).map_or(Answer::Trapped, Answer::Steps),
            };
            recipient(answer, watcher)
        })
    }

    /// By tiles, or else by the wave. `None` if it is for the engine for lengths.
    fn unit_field(
        &mut self,
        grid: &Grid,
        from: &Cells,
        setting: Setting,
        request: &Request,
        exits: &[Position],
    ) -> Result<Option<UnitField>, Error> {
        let context = &mut self.context;
        let cut_off = request.cut_off;
        // To turn the wave's steps into lengths is to look at every cell, which a cut-off is there to spare.
        let suits_the_wave =
            request.counts_steps() || (setting.has_even_steps() && cut_off == f64::INFINITY);
        if let Some(tiles) = FieldTiles::new(grid, setting, suits_the_wave, context) {
            let cut_off =
                if request.counts_steps() { cut_off } else { tiles.units().within(cut_off) };
            if let Some(field) = tiles.search(from, Extent { cut_off, exits }, context)? {
                return Ok(Some(field));
            }
        }
        if !suits_the_wave {
            return Ok(None);
        }
        let steps = self.steps.field(grid, *from, cut_off, exits, context)?;
        Ok(Some(UnitField::of_steps(steps, setting)))
    }

    pub(super) fn step_field(&mut self, grid: &Grid, request: &Request) -> Result<Field, Error> {
        request.check(grid)?;
        let setting = Setting::new(grid, Moves::new())?;
        let steps = self.unit_field(grid, &request.ends[0], setting, request, &[])?;
        Ok(steps.expect("the wave counts steps on any grid").field)
    }

    pub(super) fn measured_field(
        &mut self,
        grid: &Grid,
        request: &Request,
    ) -> Result<LengthField, Error> {
        request.check(grid)?;
        if let Engine::Steps(setting) | Engine::Lengths(setting) = Engine::of(grid, request)? {
            if let Some(field) = self.unit_field(grid, &request.ends[0], setting, request, &[])? {
                return field.into_lengths(&self.context);
            }
            if let Some(field) =
                self.lengths.field(grid, request, setting, None, &mut self.context)?
            {
                return Ok(field);
            }
        }
        // The memory of the engine for costs does not grow with the front.
        self.costs.field(grid, request, &mut self.context)
    }

    pub(super) fn nearest(&mut self, grid: &Grid, request: &Request) -> Result<Nearest, Error> {
        let (field, indices) =
            self.field_with(grid, request, &NearestStarts(grid, &request.ends[0]))?;
        Ok(Nearest { field, indices })
    }

    pub(super) fn flow(&mut self, grid: &Grid, request: &Request) -> Result<Flow, Error> {
        let (field, moves) = self.field_with(grid, request, &FirstMoves(grid.size()))?;
        Ok(Flow { field, size: grid.size(), moves })
    }

    /// The field, and what `tree_use` makes of its routes.
    fn field_with<U: TreeUse>(
        &mut self,
        grid: &Grid,
        request: &Request,
        tree_use: &U,
    ) -> Result<(AnyField, U::Output), Error> {
        request.check(grid)?;
        if let Engine::Steps(setting) | Engine::Lengths(setting) = Engine::of(grid, request)? {
            let field = self.unit_field(grid, &request.ends[0], setting, request, &[])?;
            let context = &mut self.context;
            if let Some(field) = field {
                let output =
                    tree_use.apply(&mut UnitTree::new(&field, context.instruction_set), context)?;
                return Ok(match request.counts_steps() {
                    true => (AnyField::Steps(field.field), output),
                    false => (AnyField::Lengths(field.into_lengths(context)?), output),
                });
            }
            let mut arrivals = Arrivals::new(grid.size(), &[])?;
            if let Some(field) =
                self.lengths.field(grid, request, setting, Some(&mut arrivals), context)?
            {
                return Ok((AnyField::Lengths(field), tree_use.apply(&mut arrivals, context)?));
            }
        }
        let (field, output) = self.costs.field_with(grid, request, tree_use, &mut self.context)?;
        Ok((AnyField::Lengths(field), output))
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
