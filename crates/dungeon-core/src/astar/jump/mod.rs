//! A* over jump points, between two cells of a flat grid.

mod graph;
mod scan;
mod side;

use graph::Graph;
pub use scan::Diagonals;
use side::{JumpSide, Jumps};

use super::Advance;
use crate::bits::vectors::InstructionSet;
use crate::effort::{Effort, Turn};
use crate::grid::Plane;
use crate::{Answer, Cells, End, Error, Grid, Position, shares};

/// The search from the exit lets the other have this much work first, within which most queries end.
const HEAD_START: u64 = 4000;

/// With about 70 bytes for a node, the jump points take up to 4 bits a cell.
const CELLS_A_NODE: u64 = 256;

/// A query may always follow this many edges, and the graph keep as many nodes: about 15 MB.
const LEAST_ROOM: u64 = 200_000;

/// The scans pass 5 to 15 cells for each fork among rubble, and 40 or more in rooms and mazes. The
/// spare forks get a search through a rough beginning.
const CELLS_A_FORK: u64 = 24;
const SPARE_FORKS: u64 = 32;

/// How to move on a plane.
#[derive(Clone, Copy, Default)]
pub struct PlaneMoves {
    pub diagonals: Diagonals,
    /// The cost of a move to the next row, and to the next column.
    pub straight: [u64; 2],
    /// What a diagonal costs less than those two.
    pub saving: u64,
}

pub struct JumpQuery<'a> {
    pub instruction_set: InstructionSet,
    pub grid: &'a Grid,
    pub plane: Plane<'a>,
    pub moves: PlaneMoves,
    pub ends: [Position; 2],
    pub wants_route: bool,
    /// Beyond the least room, the graph may have a node for this many cells of the grid.
    pub cells_a_node: u64,
}

impl<'a> JumpQuery<'a> {
    /// For steps. `None` unless both ends are single cells of a flat grid.
    pub fn new(instruction_set: InstructionSet, grid: &'a Grid, ends: &[Cells; 2]) -> Option<Self> {
        let plane = Plane::of(grid)?;
        let ends = [ends[0].single_cell()?, ends[1].single_cell()?];
        let moves = PlaneMoves { straight: [1, 1], ..PlaneMoves::default() };
        let cells_a_node = CELLS_A_NODE;
        Some(Self { instruction_set, grid, plane, moves, ends, wants_route: true, cells_a_node })
    }
}

#[derive(Default)]
pub struct JumpSearch {
    graph: Graph,
    /// The edition of the grid that the graph is for, and its diagonals.
    known: (u64, Diagonals),
    /// From the start, and from the exit.
    sides: [JumpSide; 2],
    room: u64,
    has_overflowed: bool,
}

impl JumpSearch {
    /// Says whether the jump points are likely to be known, from earlier queries on this grid.
    pub fn begin(&mut self, query: &JumpQuery) -> bool {
        let wanted = (query.grid.edition(), query.moves.diagonals);
        let is_known = std::mem::replace(&mut self.known, wanted) == wanted;
        self.room = LEAST_ROOM.max(query.grid.size().cells() / query.cells_a_node);
        let is_full = self.graph.nodes.len() as u64 > self.room;
        self.has_overflowed = is_known && (self.has_overflowed || is_full);
        if !is_known || is_full {
            self.graph.clear();
        }
        self.retire();
        is_known && !self.has_overflowed
    }

    /// Forgets the last query.
    pub fn retire(&mut self) {
        for side in &mut self.sides {
            side.effort = Effort::default();
            side.edges = 0;
            side.forks = 0;
        }
    }

    pub fn effort(&self) -> Effort {
        self.sides[0].effort.plus(self.sides[1].effort)
    }

    /// No route costs less, as far as it has got.
    pub fn least_cost(&self) -> u64 {
        self.sides[0].least_cost().max(self.sides[1].least_cost())
    }

    /// Of the search from this end. There each jump point leads to several others close by, and
    /// other methods are faster.
    pub fn is_among_rubble(&self, end: End) -> bool {
        let side = &self.sides[end as usize];
        side.forks.saturating_sub(SPARE_FORKS) * CELLS_A_FORK > side.effort.cells
    }

    /// If not, it would take too much memory, and another search must find the answer.
    pub fn can_go_on(&self) -> bool {
        self.sides[0].edges + self.sides[1].edges < self.room
    }

    /// Gives one side a turn of about `most_work` at most. With no route wanted, the answer is the cost.
    pub fn advance(&mut self, query: &JumpQuery, most_work: u64) -> Result<Option<Answer>, Error> {
        let [forward, backward] = [0, 1].map(|side| self.sides[side].effort.work);
        let turn = Turn::between(
            forward,
            backward,
            forward.saturating_sub(HEAD_START) / shares::JUMPS_FROM_EXIT,
        );
        let origin = usize::from(!turn.is_favourite);
        let ends = [query.ends[origin], query.ends[1 - origin]];
        let mut side = Jumps::new(query, &mut self.graph, &mut self.sides[origin], ends)?;
        Ok(match side.advance(turn.work.min(most_work).min(self.room))? {
            Advance::Unfinished => None,
            Advance::Exhausted => Some(Answer::Trapped),
            Advance::Arrived(last) if query.wants_route => {
                let back = side.trace(last)?;
                Some(Answer::Route(if origin == 0 { back.reversed() } else { back }))
            }
            Advance::Arrived(last) => Some(Answer::Steps(last.key)),
        })
    }
}
