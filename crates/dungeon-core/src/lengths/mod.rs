//! The engine for lengths: diagonal moves and a spacing.
//!
//! Costs are whole numbers of a small unit. So sums do not drift, equal routes tie exactly, and
//! every processor finds the same one.

mod dijkstra;
mod heuristic;
mod marks;
mod neighbours;
mod record;
mod rule;

use dijkstra::Dijkstra;
use fearless_simd::dispatch;
use heuristic::{MOST_ESTIMATE, Weights};
use neighbours::{AStar, Advance};
pub(crate) use record::{LengthSink, RunningStats};
pub(crate) use rule::Setting;
use rule::{LEAST_COST, Rule};

use crate::bits::OutOfMemory;
use crate::bits::vectors::InstructionSet;
use crate::question::{Wanted, Watcher};
use crate::{Answer, Cells, Connectivity, Error, Grid, LengthField, Moves, Question};

/// The search from the start takes turns of this many visits. After each, one from the exit gets a
/// share, so that an exit that is walled in is found to be so at a bounded multiple of its space.
const VISITS_A_TURN: u64 = 1 << 14;
const EXIT_SHARE: u64 = 16;

/// No move costs more. All grids of up to 2²² cells then share a unit, and with it a rule.
const MOST_COST: u64 = 1 << 40;

pub struct LengthEngine {
    pub instruction_set: InstructionSet,
    /// The last rule, with the cost of its shortest move.
    rule: Option<(Rule, u64, Weights)>,
    /// From the start, and from the exit.
    searches: [AStar; 2],
}

impl LengthEngine {
    /// `question` was checked. Between two ends, the answer is a route.
    pub fn answer(
        &mut self,
        grid: &Grid,
        question: &Question,
        moves: Moves,
        watcher: &mut Watcher,
    ) -> Result<Answer, Error> {
        let Question { ends, wanted, .. } = question;
        if let Wanted::Field { cut_off } = wanted {
            let mut field = LengthField::unreached(grid.size(), moves)?;
            self.spread(
                grid,
                &ends[0],
                moves,
                cut_off.abs(),
                &mut LengthSink::Field(&mut field),
                watcher,
            )?;
            return Ok(Answer::LengthField(field));
        }
        let setting = Setting::new(grid.layout(), moves)?;
        let (rule, weights) = rule_for(&mut self.rule, setting, finest_least_cost(grid, setting))?;
        for turn in 0.. {
            let (side, visits) =
                if turn % 2 == 0 { (0, VISITS_A_TURN) } else { (1, VISITS_A_TURN / EXIT_SHARE) };
            let search = &mut self.searches[side];
            if turn < 2 {
                let goal = Some((&ends[1 - side], weights));
                search.begin(self.instruction_set, grid, rule, &ends[side], goal)?;
            }
            match search.advance(self.instruction_set, grid, rule, visits, None, watcher)? {
                Advance::Unfinished => {}
                Advance::Exhausted => break,
                Advance::Arrived(cell) => {
                    let back = search.trace(cell)?;
                    return Ok(Answer::Route(if side == 0 { back.reversed() } else { back }));
                }
            }
        }
        Ok(Answer::Trapped)
    }

    /// Gives `sink` the length of each cell within `cut_off`.
    pub fn spread(
        &mut self,
        grid: &Grid,
        from: &Cells,
        moves: Moves,
        cut_off: f64,
        sink: &mut LengthSink,
        watcher: &mut Watcher,
    ) -> Result<(), Error> {
        let setting = Setting::new(grid.layout(), moves)?;
        if dijkstra::suit(grid.layout()) {
            let (rule, _) = rule_for(&mut self.rule, setting, dijkstra::WIDTH)?;
            let (mut search, most_cost) = (Dijkstra::new(grid, rule)?, rule.cost_within(cut_off));
            return dispatch!(self.instruction_set, simd => search.run(simd, from, most_cost, sink, watcher));
        }
        let (rule, _) = rule_for(&mut self.rule, setting, finest_least_cost(grid, setting))?;
        let (search, set) = (&mut self.searches[0], self.instruction_set);
        search.begin(set, grid, rule, from, None)?;
        loop {
            let sink = Some((&mut *sink, rule.cost_within(cut_off)));
            if search.advance(set, grid, rule, VISITS_A_TURN, sink, watcher)? != Advance::Unfinished
            {
                return Ok(());
            }
        }
    }
}

impl Default for LengthEngine {
    fn default() -> Self {
        Self { instruction_set: InstructionSet::new(), rule: None, searches: Default::default() }
    }
}

/// The length of every move, if all are equally long and none is diagonal. Refuses a spacing that
/// is too uneven.
pub fn step_length(grid: &Grid, moves: Moves) -> Result<Option<f64>, Error> {
    let setting = Setting::new(grid.layout(), moves)?;
    let are_alike = moves.connectivity() == Connectivity::Faces && setting.spread() == 1.0;
    Ok(are_alike.then(|| setting.shortest()))
}

/// The highest cost for the shortest move at which no route's cost overflows, nor an estimate
/// leaves the whole floats. If that would be too coarse, the search watches for both.
fn finest_least_cost(grid: &Grid, setting: Setting) -> u64 {
    let sides = grid.size().0.iter().sum::<usize>() as u64;
    let most = MOST_COST.min((1 << 62) / grid.size().cells()).min(MOST_ESTIMATE / (sides + 1));
    1 << ((most as f64 / setting.spread()) as u64).max(LEAST_COST).ilog2()
}

fn rule_for(
    last: &mut Option<(Rule, u64, Weights)>,
    setting: Setting,
    least_cost: u64,
) -> Result<(&Rule, Weights), OutOfMemory> {
    last.take_if(|(rule, cost, _)| (rule.setting, *cost) != (setting, least_cost));
    let (rule, _, weights) = match last {
        Some(last) => last,
        None => {
            let rule = Rule::new(setting, least_cost)?;
            let weights = Weights::new(&rule);
            last.insert((rule, least_cost, weights))
        }
    };
    Ok((rule, *weights))
}
