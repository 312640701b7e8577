//! Between two ends, searches take turns, and whichever ends first has the answer.

use super::neighbours::CellSearch;
use super::rule::Rule;
use crate::astar::Advance;
use crate::astar::jump::{JumpQuery, JumpSearch};
use crate::bits::vectors::InstructionSet;
use crate::context::Context;
use crate::effort::{Effort, Turn};
use crate::question::Request;
use crate::strategy::Strategy;
use crate::switches::Methods;
use crate::{Answer, Cells, End, Error, Grid, prices, shares};

/// Short queries end before the search from the exit begins.
const HEAD_START: u64 = prices::ASTAR_CELL << 14;

/// Between ends that are nearer than this, the search by cells goes first, for this much work.
const NEAR_STEPS: u64 = 32;
const NEAR_WORK: u64 = prices::ASTAR_CELL << 8;

/// Beginning a turn of the search by cells costs as much as some visits.
const LEAST_TURN: u64 = prices::ASTAR_CELL << 6;

/// With about 70 bytes for a node, the jump points take up to 4 bytes a cell.
const CELLS_A_NODE: u64 = 32;

#[derive(Default)]
pub struct Searches {
    /// From the start, and from the exit.
    pub cells: [CellSearch; 2],
    jumps: JumpSearch,
}

impl Searches {
    pub fn race(
        &mut self,
        grid: &Grid,
        request: &Request,
        rule: &Rule,
        context: &mut Context,
    ) -> Result<Answer, Error> {
        let ends = &request.ends;
        let most_cost = rule.cost_within(request.cut_off);
        let set = context.instruction_set;
        let only_jumps = context.switches.methods() == Methods::Jumps;
        let query = jump_query(set, grid, ends, rule);
        let is_near =
            query.as_ref().is_some_and(|query| query.ends[0].manhattan(query.ends[1]) < NEAR_STEPS);
        self.jumps.retire();
        if let Some(query) = &query {
            self.jumps.begin(query);
        }
        for search in &mut self.cells {
            search.effort = Effort::default();
        }
        let mut told = Effort::default();
        loop {
            let [forward, backward] = [0, 1].map(|side| self.cells[side].effort);
            let by_cells = forward.plus(backward);
            let by_jumps = self.jumps.effort();
            let jumps = if self.jumps.can_go_on() { query.as_ref() } else { None };
            let cells_go_first = is_near && by_cells.work < NEAR_WORK;
            let favours_jumps =
                only_jumps || !(cells_go_first || self.jumps.is_among_rubble(End::Start));
            let [favourite, other] =
                if favours_jumps { [by_jumps, by_cells] } else { [by_cells, by_jumps] };
            let turn = Turn::between(
                favourite.work,
                other.work,
                favourite.work / if favours_jumps { shares::ASTAR } else { shares::JUMPS },
            );
            let (answer, strategy) = match jumps {
                Some(query) if only_jumps || turn.is_favourite == favours_jumps => {
                    (self.jumps.advance(query, turn.work)?, Strategy::Jumps)
                }
                _ => {
                    let owed = if forward.work < HEAD_START {
                        0
                    } else {
                        forward.work / shares::ASTAR_FROM_EXIT
                    };
                    let own = Turn::between(forward.work, backward.work, owed);
                    let side = usize::from(!own.is_favourite);
                    let search = &mut self.cells[side];
                    if search.effort.work == 0 {
                        search.begin(set, grid, rule, &ends[side], Some(&ends[1 - side]))?;
                    }
                    let answer =
                        match search.advance(set, grid, rule, own.work.max(LEAST_TURN), None)? {
                            Advance::Unfinished => None,
                            Advance::Exhausted => Some(Answer::Trapped),
                            Advance::Arrived(cell) if side == 0 => {
                                Some(Answer::Route(search.trace(cell)?.reversed()))
                            }
                            Advance::Arrived(cell) => Some(Answer::Route(search.trace(cell)?)),
                        };
                    (answer, Strategy::AStar { from_exit: side == 1 })
                }
            };
            self.effort().tell(&mut told, &mut context.watcher)?;
            let least = self
                .cells
                .iter()
                .map(CellSearch::least_cost)
                .fold(self.jumps.least_cost(), u64::max);
            if let Some(answer) =
                answer.or((u128::from(least) > most_cost).then_some(Answer::Trapped))
            {
                context.answered_by(strategy);
                return Ok(answer);
            }
        }
    }

    /// Of the last query.
    pub fn effort(&self) -> Effort {
        self.cells[0].effort.plus(self.cells[1].effort).plus(self.jumps.effort())
    }
}

fn jump_query<'a>(
    instruction_set: InstructionSet,
    grid: &'a Grid,
    ends: &[Cells; 2],
    rule: &Rule,
) -> Option<JumpQuery<'a>> {
    let query = JumpQuery::new(instruction_set, grid, ends)?;
    // No key can then overflow.
    rule.greatest_cost().checked_mul(grid.size().cells().checked_mul(3)?)?;
    Some(JumpQuery { moves: rule.on_plane(&query.plane), cells_a_node: CELLS_A_NODE, ..query })
}
