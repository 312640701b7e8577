//! The engine for lengths: diagonal moves and a spacing.
//!
//! Costs are whole numbers of a small unit. So sums do not drift, equal routes tie exactly, and
//! every processor finds the same one.

mod arrivals;
mod dijkstra;
mod neighbours;
mod race;
mod record;
mod ring;
mod rule;
mod shelf;

use std::sync::Arc;

pub(crate) use arrivals::Arrivals;
use dijkstra::{Dijkstra, Outcome};
use race::Searches;
pub(crate) use record::{LengthSink, RunningStats};
use rule::{LEAST_COST, Rule};
use shelf::rule_for;

use crate::astar::Advance;
use crate::astar::heuristic::MOST_ESTIMATE;
use crate::bits::vectors::dispatch;
use crate::context::Context;
use crate::effort::Effort;
use crate::question::{Request, Setting};
use crate::strategy::Strategy;
use crate::{Answer, Cells, Error, Grid, LengthField, Position};

/// No move costs more. All grids of up to 2²² cells then share a unit, and with it a rule.
const MOST_COST: u64 = 1 << 40;

/// An entry of a field's front takes up to 70 bytes. So the front may have one for this many cells,
/// or on a small grid this many in all. Only many scattered starts make it wider.
const CELLS_AN_ENTRY: u64 = 8;
const LEAST_ENTRIES: u64 = 1 << 20;

#[derive(Default)]
pub struct LengthEngine {
    /// The last one.
    rule: Option<Arc<Rule>>,
    pub searches: Searches,
}

impl LengthEngine {
    /// The answer is a route, if there is one. It may be a little past the cut-off.
    pub fn between(
        &mut self,
        grid: &Grid,
        request: &Request,
        setting: Setting,
        context: &mut Context,
    ) -> Result<Answer, Error> {
        let rule = rule_for(&mut self.rule, setting, finest_least_cost(grid, setting))?;
        self.searches.race(grid, request, rule, context)
    }

    /// `None` if its front would take too much memory.
    pub fn field(
        &mut self,
        grid: &Grid,
        request: &Request,
        setting: Setting,
        arrivals: Option<&mut Arrivals>,
        context: &mut Context,
    ) -> Result<Option<LengthField>, Error> {
        let mut field = LengthField::unreached(grid.size(), setting.moves)?;
        let sink = &mut LengthSink::Field(&mut field, arrivals);
        let outcome =
            self.spread(grid, &request.ends[0], setting, request.cut_off, sink, context)?;
        Ok((outcome != Outcome::TooWide).then_some(field))
    }

    /// The routes from `from`, until all `exits` within `cut_off` are reached.
    pub fn tree(
        &mut self,
        grid: &Grid,
        from: &Cells,
        exits: &[Position],
        setting: Setting,
        cut_off: f64,
        context: &mut Context,
    ) -> Result<Arrivals, Error> {
        let mut arrivals = Arrivals::new(grid.size(), exits)?;
        let sink = &mut LengthSink::Arrivals(&mut arrivals);
        self.spread(grid, from, setting, cut_off, sink, context)?;
        Ok(arrivals)
    }

    /// Gives `sink` the length of each cell within `cut_off`. Only a field can be too wide.
    pub fn spread(
        &mut self,
        grid: &Grid,
        from: &Cells,
        setting: Setting,
        cut_off: f64,
        sink: &mut LengthSink,
        context: &mut Context,
    ) -> Result<Outcome, Error> {
        if dijkstra::suit(grid.layout()) && !context.switches.is_vast() {
            let rule = rule_for(&mut self.rule, setting, ring::WIDTH)?;
            let most_entries = match sink {
                LengthSink::Field(..) => {
                    LEAST_ENTRIES.max(grid.size().cells() / CELLS_AN_ENTRY) as usize
                }
                _ => usize::MAX,
            };
            context.answered_by(Strategy::Buckets);
            let mut search = Dijkstra::new(grid, rule, most_entries)?;
            let most_cost = rule.cost_within(cut_off);
            return dispatch!(context.instruction_set, simd => search.run(simd, from, most_cost, sink, &mut context.watcher));
        }
        let rule = rule_for(&mut self.rule, setting, finest_least_cost(grid, setting))?;
        let search = &mut self.searches.cells[0];
        let set = context.instruction_set;
        search.begin(set, grid, rule, from, None)?;
        context.answered_by(Strategy::AStar { from_exit: false });
        search.effort = Effort::default();
        let mut told = search.effort;
        loop {
            let sink = Some((&mut *sink, rule.cost_within(cut_off)));
            if !matches!(search.advance(set, grid, rule, u64::MAX, sink)?, Advance::Unfinished) {
                return Ok(Outcome::Complete);
            }
            search.effort.tell(&mut told, &mut context.watcher)?;
        }
    }
}

/// The highest cost for the shortest move at which no route's cost overflows, nor an estimate
/// leaves the whole floats. If that would be too coarse, the search watches for both.
fn finest_least_cost(grid: &Grid, setting: Setting) -> u64 {
    let sides = grid.size().0.iter().sum::<usize>() as u64;
    let most = MOST_COST.min((1 << 62) / grid.size().cells()).min(MOST_ESTIMATE / (sides + 1));
    1 << ((most as f64 / setting.spread()) as u64).max(LEAST_COST).ilog2()
}
