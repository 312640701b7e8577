//! The engine for a cost in each cell. It also finds lengths, as if every open cell cost 1, where
//! each row has a cell size of its own or a field has many scattered starts.
//!
//! Two methods lower the same totals, so either can go on where the other stopped. The queue begins.
//! A long search then goes by tiles, on every core, for as long as they reach a cell for less work
//! than the queue would. If they do not, the queue gets ever longer turns.

mod frontier;
mod goal;
mod queue;
mod tariff;
mod tiles;
mod totals;
mod tree;

use frontier::LEAST_HEAP;
use goal::{Exits, Goal};
use queue::CostQueue;
use tariff::Tariff;
use tiles::Tiles;
use totals::{CUT_OFF_SLACK, TotalsMemory};
use tree::CostTree;

use crate::bits::lists::TryPush;
use crate::context::Context;
use crate::error::QuestionError;
use crate::nearest::nearest_starts;
use crate::question::Request;
use crate::strategy::Strategy;
use crate::tree::{Recipient, route_to};
use crate::{Answer, Cells, Error, Field, Grid, LengthField, Position, prices, shares};

/// The queue's first turn takes this many cells, in about the time that the first few tiles take.
const FIRST_CELLS: u64 = 1024;

#[derive(Default)]
pub struct CostEngine {
    memory: TotalsMemory,
}

impl CostEngine {
    pub fn field(
        &mut self,
        grid: &Grid,
        request: &Request,
        context: &mut Context,
    ) -> Result<LengthField, Error> {
        let tariff = &Tariff::new(grid, request)?;
        let bound = request.cut_off / tariff.unit * CUT_OFF_SLACK;
        self.search(tariff, &request.ends[0], &Goal::Within(bound), context)?;
        self.take_field(tariff, bound, context)
    }

    /// The field, and the nearest start of each cell.
    pub fn nearest(
        &mut self,
        grid: &Grid,
        request: &Request,
        context: &mut Context,
    ) -> Result<(LengthField, Field), Error> {
        let tariff = &Tariff::new(grid, request)?;
        let from = &request.ends[0];
        self.search(tariff, from, &Goal::Within(f64::INFINITY), context)?;
        let mut tree = CostTree::new(tariff, self.memory.totals(), from);
        let indices = nearest_starts(&mut tree, grid, from, context)?;
        drop(tree);
        Ok((self.take_field(tariff, f64::INFINITY, context)?, indices))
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
        let [from, to] = &request.ends;
        self.search(tariff, from, &Goal::AnyOf(Exits::new(grid, to)?), context)?;
        let mut tree = CostTree::new(tariff, self.memory.totals(), from);
        let exit = to.open_positions(grid).min_by_key(|&exit| tree.total(exit).to_bits());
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
        let from = &start.into();
        let goal = Goal::AllOf(Exits::new(grid, &exits.into())?);
        self.search(tariff, from, &goal, context)?;
        let mut tree = CostTree::new(tariff, self.memory.totals(), from);
        let result = exits.iter().try_for_each(|&exit| {
            recipient(answer_for(&mut tree, tariff, exit, request, context)?)
        });
        self.memory.end();
        result
    }

    /// Afterwards, every total up to the goal's bound is the least.
    fn search(
        &mut self,
        tariff: &Tariff,
        from: &Cells,
        goal: &Goal,
        context: &mut Context,
    ) -> Result<(), Error> {
        let grid = tariff.grid;
        let size = tariff.size();
        let (first_cells, least_heap) =
            if context.switches.has_short_turns() { (3, 1) } else { (FIRST_CELLS, LEAST_HEAP) };
        self.memory.begin(size)?;
        let mut queue = CostQueue::new(tariff, goal, least_heap);
        if matches!(goal, Goal::Within(f64::INFINITY)) || goal.cells() > FIRST_CELLS {
            self.memory.expect_dense_use();
        }
        if from.open_positions(grid).nth(first_cells as usize).is_none() {
            // Without its list, the memory is not used again. So an error leaves nothing behind.
            let mut touched = self.memory.touched.take().expect("a search has begun");
            let mut totals = self.memory.totals();
            for start in from.open_positions(grid) {
                touched.try_push(size.ordinal(start))?;
                totals.set(size.ordinal(start), 0.0);
                queue.frontier.push(start, 0.0)?;
            }
            if queue.advance(totals, Some(&mut touched), first_cells, &mut context.watcher)? {
                self.memory.touched = Some(touched);
                context.answered_by(Strategy::CostQueue);
                return Ok(());
            }
        }
        let mut tiles = Tiles::new(tariff, context)?;
        if self.memory.touched.take().is_some() {
            let mut totals = self.memory.totals();
            for start in from.open_positions(grid) {
                totals.set(size.ordinal(start), 0.0);
                tiles.wake_round(start, 0.0)?;
                context.watcher.add(prices::TILE_START, 1)?;
            }
        }
        let mut queue_cells = first_cells;
        loop {
            queue
                .frontier
                .drain(&self.memory.totals(), |cell, total| tiles.wake_round(cell, total))?;
            let before = context.watcher.work();
            if tiles.advance(&mut self.memory, goal, queue.work_of_a_cell, &mut context.watcher)? {
                context.answered_by(Strategy::CostTiles);
                return Ok(());
            }
            tiles.hand_over(&self.memory.totals(), &mut queue.frontier)?;
            let owed =
                (context.watcher.work() - before) * shares::COST_TILES / queue.work_of_a_cell;
            queue_cells =
                (2 * queue_cells).max(if context.switches.has_short_turns() { 0 } else { owed });
            if queue_cells > size.cells() / tiles::DENSE_SHARE {
                self.memory.expect_dense_use();
            }
            if queue.advance(self.memory.totals(), None, queue_cells, &mut context.watcher)? {
                context.answered_by(Strategy::CostQueue);
                return Ok(());
            }
        }
    }
}

fn answer_for(
    tree: &mut CostTree,
    tariff: &Tariff,
    exit: Position,
    request: &Request,
    context: &mut Context,
) -> Result<Answer, Error> {
    let total = tree.total(exit);
    if total == f64::INFINITY {
        return Ok(Answer::Trapped);
    }
    let figure = total * tariff.unit;
    if figure == f64::INFINITY {
        return Err(QuestionError::OutOfRange.into());
    }
    let mut route = None;
    if request.wants_route() {
        route = route_to(tree, tariff.grid, exit, &mut context.watcher)?.into_route();
    }
    let answer = if tariff.costs.is_empty() { Answer::Length } else { Answer::Cost };
    Ok(answer(figure, route))
}
