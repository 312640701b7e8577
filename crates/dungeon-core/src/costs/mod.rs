//! The engine for a cost in each cell. It also finds lengths, as if every open cell cost 1, where
//! each row has a cell size of its own, or a field has head starts or many scattered starts.
//!
//! Three methods lower the same totals, so each can go on where another stopped. A* begins. In a long
//! search the tiles, on every core, then race a queue.

mod astar;
mod dial_queue;
mod estimate;
mod flood;
mod frontier;
mod goal;
mod local_run;
mod queue;
mod race;
mod radix_heap;
mod roads;
mod search;
mod starts;
mod tariff;
mod thin;
mod tiles;
mod totals;
mod tree;
mod two_sided;

use goal::{Exits, Goal};
use radix_heap::RadixHeap;
use search::{Outcome, Search};
use starts::Starts;
use tariff::Tariff;
use thin::ThinObject;
use totals::TotalsMemory;
use tree::CostTree;

use crate::context::Context;
use crate::error::QuestionError;
use crate::question::Request;
use crate::strategy::Strategy;
use crate::tree::{Recipient, TreeUse, route_to};
use crate::{Answer, Cells, Error, Grid, LengthField, Position, Route};

#[derive(Default)]
pub struct CostEngine {
    memory: TotalsMemory,
    heap: RadixHeap,
}

impl CostEngine {
    pub fn field(
        &mut self,
        grid: &Grid,
        request: &Request,
        context: &mut Context,
    ) -> Result<LengthField, Error> {
        let tariff = Tariff::without_costs(grid, request)?;
        if request.cut_off == f64::INFINITY
            && request.head_starts.is_none()
            && let Some(object) = ThinObject::new(&tariff, request.metric, context)?
        {
            context.answered_by(Strategy::ThinObject);
            let values = object.field(&request.ends[0], &mut self.heap, context)?;
            return Ok(LengthField::of_values(tariff.size(), tariff.moves, values));
        }
        let tariff = &tariff.with_costs_for(request)?;
        let bound = tariff.within(request.cut_off);
        Search::new(tariff, &request.ends, Starts::of(request), &Goal::Within(bound), context)
            .run(&mut self.memory, &mut self.heap)?;
        self.take_field(tariff, bound, context)
    }

    /// As [`Solver::lower_totals`](crate::Solver::lower_totals).
    pub fn lower(
        &mut self,
        grid: &Grid,
        request: &Request,
        totals: &mut [f64],
        context: &mut Context,
    ) -> Result<(), Error> {
        let tariff = &Tariff::new(grid, request)?;
        let bound = tariff.within(request.cut_off);
        // That of rows is a power of two, which differs from chunk to chunk but loses no digit.
        let unit = if tariff.rows.is_some() { tariff.unit } else { 1.0 };
        let starts = Starts::Everywhere(totals, unit);
        Search::new(tariff, &request.ends, starts, &Goal::Within(bound), context)
            .run(&mut self.memory, &mut self.heap)?;
        let found = self.memory.totals();
        for ((total, &high), &low) in totals.iter_mut().zip(&*found.high).zip(&*found.low) {
            let least = totals::decode(high, low);
            *total = if least <= bound { least * unit } else { f64::INFINITY };
        }
        self.memory.end();
        Ok(())
    }

    /// The field, and what `tree_use` makes of its routes.
    pub(crate) fn field_with<U: TreeUse>(
        &mut self,
        grid: &Grid,
        request: &Request,
        tree_use: &U,
        context: &mut Context,
    ) -> Result<(LengthField, U::Output), Error> {
        let tariff = &Tariff::new(grid, request)?;
        let bound = tariff.within(request.cut_off);
        self.search(tariff, &request.ends, &Goal::Within(bound), context)?;
        let mut tree = CostTree::new(tariff, self.memory.totals(), &request.ends[0], bound);
        let output = tree_use.apply(&mut tree, context)?;
        drop(tree);
        Ok((self.take_field(tariff, bound, context)?, output))
    }

    fn take_field(
        &mut self,
        tariff: &Tariff,
        bound: f64,
        context: &Context,
    ) -> Result<LengthField, Error> {
        let words = self.memory.take_field(tariff.unit, bound, &context.threads)?;
        Ok(LengthField::new(tariff.size(), tariff.moves, words))
    }

    pub fn between(
        &mut self,
        grid: &Grid,
        request: &Request,
        context: &mut Context,
    ) -> Result<Answer, Error> {
        let tariff = &Tariff::new(grid, request)?;
        let is_pair = request.ends.iter().all(|end| end.single_cell().is_some());
        self.between_ends(tariff, request, is_pair, context)
    }

    /// A move costs the same both ways, so the search may go from the exit instead.
    fn between_ends(
        &mut self,
        tariff: &Tariff,
        request: &Request,
        may_turn_round: bool,
        context: &mut Context,
    ) -> Result<Answer, Error> {
        let bound = tariff.within(request.cut_off);
        let [from, to] = &request.ends;
        let goal = &Goal::AnyOf(Exits::new(tariff, to, bound)?);
        let search = Search::new(tariff, &request.ends, Starts::Level(from), goal, context);
        match search.may_turn_round(may_turn_round).run(&mut self.memory, &mut self.heap)? {
            Outcome::Totals(_) => {}
            Outcome::TwoSided(found) => {
                return answer_with(tariff, found.total, request, || Ok(found.route));
            }
            Outcome::TurnRound => {
                let request = &Request { ends: [*to, *from], ..*request };
                return self.between_ends(tariff, request, false, context).map(Answer::reversed);
            }
        }
        let mut tree = CostTree::new(tariff, self.memory.totals(), from, bound);
        let exit = to.open_positions(tariff.grid).min_by_key(|&exit| tree.total(exit).to_bits());
        let answer = answer_for(&mut tree, tariff, exit.expect("an open cell"), request, context);
        self.memory.end();
        answer
    }

    /// One search from `start`, and an answer for each of `exits`.
    pub fn answer_each(
        &mut self,
        grid: &Grid,
        (start, exits): (Position, &[Position]),
        request: &Request,
        context: &mut Context,
        recipient: &mut Recipient,
    ) -> Result<(), Error> {
        let tariff = &Tariff::new(grid, request)?;
        let bound = tariff.within(request.cut_off);
        let ends = &[start.into(), exits.into()];
        self.search(tariff, ends, &Goal::AllOf(Exits::listed(tariff, exits, bound)?), context)?;
        let mut tree = CostTree::new(tariff, self.memory.totals(), &ends[0], bound);
        let result = exits.iter().try_for_each(|&exit| {
            recipient(answer_for(&mut tree, tariff, exit, request, context)?, &mut context.watcher)
        });
        self.memory.end();
        result
    }

    /// Finds the totals from the first of the `ends`.
    fn search(
        &mut self,
        tariff: &Tariff,
        ends: &[Cells; 2],
        goal: &Goal,
        context: &mut Context,
    ) -> Result<(), Error> {
        let starts = Starts::Level(&ends[0]);
        Search::new(tariff, ends, starts, goal, context).run(&mut self.memory, &mut self.heap)?;
        Ok(())
    }
}

#[inline(always)]
fn answer_for(
    tree: &mut CostTree,
    tariff: &Tariff,
    exit: Position,
    request: &Request,
    context: &mut Context,
) -> Result<Answer, Error> {
    let total = tree.total(exit);
    let trace = || Ok(route_to(tree, tariff.grid, exit, &mut context.watcher)?.into_route());
    answer_with(tariff, total, request, trace)
}

#[inline(always)]
fn answer_with(
    tariff: &Tariff,
    total: f64,
    request: &Request,
    trace: impl FnOnce() -> Result<Option<Route>, Error>,
) -> Result<Answer, Error> {
    if total == f64::INFINITY {
        return Ok(Answer::Trapped);
    }
    let figure = total * tariff.unit;
    if figure == f64::INFINITY {
        return Err(QuestionError::OutOfRange.into());
    }
    let route = if request.wants_route() { trace()? } else { None };
    Ok(if tariff.costs.is_empty() {
        Answer::Length(figure, route)
    } else {
        Answer::Cost(figure, route)
    })
}
