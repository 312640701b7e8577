//! The engine for steps to the six face neighbours, and its choice among the ways of searching.

mod byte_queue;
mod depth_first;
mod dilation;
mod fill;
mod flood;
mod lanes;
mod pocket;
mod race;
mod sweep;
mod wave;

use byte_queue::ByteQueue;
use depth_first::depth_first;
use dilation::Dilation;
use pocket::Pocket;
use race::Racers;

use crate::bits::OutOfMemory;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::context::Context;
use crate::effort::SHORTEST_TURN;
use crate::geometry::step::Step;
use crate::question::Request;
use crate::strategy::Strategy;
use crate::switches::Methods;
use crate::{Answer, Cells, Error, Field, Grid, Position, Route, prices};

#[derive(Default)]
pub struct StepEngine {
    trail: Vec<Step>,
    byte_queue: ByteQueue,
    dilation: Dilation,
    pocket: Pocket,
    /// The edition of the grid, if the last race found no route.
    trapped_in: Option<u64>,
    racers: Racers,
}

/// What is asked. Both ends have an open cell.
#[derive(Clone, Copy)]
struct StepQuery<'a> {
    instruction_set: InstructionSet,
    grid: &'a Grid,
    /// The start and the exit.
    ends: [Cells<'a>; 2],
    wants_route: bool,
}

/// With its route, if there is one and it is wanted. `trace` is given the steps.
#[inline(always)]
fn traced(
    answer: Answer,
    wants_route: bool,
    trace: impl FnOnce(u64) -> Result<Route, OutOfMemory>,
) -> Result<Answer, Error> {
    match answer {
        Answer::Steps(steps) if wants_route => Ok(Answer::Route(trace(steps)?)),
        answer => Ok(answer),
    }
}

impl StepEngine {
    /// `request` was checked. The answer may be a little past its cut-off. On a tiny grid, a call would cost as much as the search.
    #[inline(always)]
    pub fn between(
        &mut self,
        grid: &Grid,
        request: &Request,
        context: &mut Context,
    ) -> Result<Answer, Error> {
        if let (Some(start), Some(exit)) =
            (request.ends[0].single_cell(), request.ends[1].single_cell())
            && context.switches.methods() == Methods::All
            && flood::suits(grid.layout())
        {
            context.watcher.add(grid.size().cells(), grid.size().cells())?;
            context.answered_by(Strategy::Flood);
            let set = context.instruction_set;
            if request.wants_route() {
                return Ok(flood::route(set, grid, start, exit)?);
            }
            return Ok(
                flood::distance(set, grid, start, exit).map_or(Answer::Trapped, Answer::Steps)
            );
        }
        // By value, so that only this path builds the request in memory.
        self.search(grid, *request, context)
    }

    #[inline(never)]
    fn search(
        &mut self,
        grid: &Grid,
        request: Request,
        context: &mut Context,
    ) -> Result<Answer, Error> {
        let ends = &request.ends;
        let layout = grid.layout();
        let wants_route = request.wants_route();
        let cells = ends[0].single_cell().zip(ends[1].single_cell());
        let most_steps = request.cut_off as u64;
        if cells.is_some_and(|(start, exit)| start.manhattan(exit) > most_steps) {
            context.answered_by(Strategy::CutOff);
            return Ok(Answer::Trapped);
        }
        // These end within milliseconds, so each reports once, before it begins.
        if let Some((start, exit)) = cells
            && context.switches.methods() == Methods::All
        {
            let steps = start.manhattan(exit);
            context.watcher.add(steps * prices::WALK_CELL, steps)?;
            if dispatch!(context.instruction_set, _ => depth_first(grid, start, exit, &mut self.trail))?
            {
                context.answered_by(Strategy::DepthFirst);
                let trace = |_| Ok(Route::new(start, exit, std::mem::take(&mut self.trail)));
                return traced(Answer::Steps(steps), wants_route, trace);
            }
            if dispatch!(context.instruction_set, _ => ByteQueue::suits(grid)) {
                context.watcher.add(grid.size().cells(), grid.size().cells())?;
                context.answered_by(Strategy::ByteQueue);
                let queue = &mut self.byte_queue;
                // SSE4.2 nearly doubles the speed of this one.
                let answer = fearless_simd::dispatch!(context.instruction_set, simd => queue.run(simd, grid, start, exit))?;
                let trace = |steps| queue.trace(layout, exit, steps).map(Route::reversed);
                return traced(answer, wants_route, trace);
            }
            if !wants_route && Dilation::suits(layout) {
                context.watcher.add(grid.size().cells(), grid.size().cells())?;
                let dilation = &mut self.dilation;
                if let Some(answer) = dispatch!(context.instruction_set, simd => dilation.distance(simd, grid, [start, exit]))?
                {
                    context.answered_by(Strategy::Dilation);
                    return Ok(answer);
                }
            }
            // In a tiny room, beginning a race takes longer than a queue does. But the try would slow
            // other queries down, so it is made only where the last one was trapped.
            if self.trapped_in.is_some_and(|edition| edition == grid.edition())
                && layout.rows_are_aligned()
                && dispatch!(context.instruction_set, _ => self.pocket.is_shut_in(grid, [start, exit]))?
            {
                context.answered_by(Strategy::Pocket);
                return Ok(Answer::Trapped);
            }
        }
        context.watcher.add(SHORTEST_TURN, 0)?;
        let query =
            StepQuery { instruction_set: context.instruction_set, grid, ends: *ends, wants_route };
        self.racers.retire();
        let can_race = cells.is_some() && layout.rows_are_aligned();
        let (answer, strategy) = self.racers.race(&query, can_race, most_steps, context)?;
        context.answered_by(strategy);
        self.trapped_in = matches!(answer, Answer::Trapped).then(|| grid.edition());
        Ok(answer)
    }

    /// From here on, the work of a route does not depend on earlier queries.
    pub fn forget_rooms(&mut self) {
        self.trapped_in = None;
        self.pocket.forget();
    }

    /// If there are `exits`, it may stop once all are reached.
    pub fn field(
        &mut self,
        grid: &Grid,
        from: Cells,
        cut_off: f64,
        exits: &[Position],
        context: &mut Context,
    ) -> Result<Field, Error> {
        let mut field = Field::for_search(grid.size(), cut_off, exits, &context.threads)?;
        let instruction_set = context.instruction_set;
        let query = StepQuery { instruction_set, grid, ends: [from; 2], wants_route: false };
        self.racers.retire();
        self.racers.wave.fill(&query, &mut field, cut_off as u64, exits, &mut context.watcher)?;
        context.answered_by(self.racers.wave.strategy());
        Ok(field)
    }

    /// The work of the last query that was not settled before the race.
    #[cfg(feature = "__testing")]
    pub fn work(&self) -> u64 {
        self.racers.efforts(1).iter().map(|effort| effort.work).sum()
    }
}
