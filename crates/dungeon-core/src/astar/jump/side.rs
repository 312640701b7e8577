//! The search over jump points from one end.

use fearless_simd::Simd;

use super::graph::Graph;
use super::scan::{NO_WAY, is_clear, legs};
use super::{JumpQuery, PlaneMoves};
use crate::astar::bucket_queue::{BucketQueue, Keyed};
use crate::astar::{self, Advance, Expander};
use crate::bits::OutOfMemory;
use crate::bits::lists::try_grow;
use crate::bits::vectors::{dispatch, prefetch};
use crate::effort::Effort;
use crate::grid::Spot;
use crate::{Error, Position, Route, prices};

#[derive(Default)]
pub struct JumpSide {
    queue: BucketQueue,
    /// By the first node of a cell. Only those with the present stamp count.
    labels: Vec<Label>,
    stamp: u32,
    /// Nothing until the query's first turn.
    pub effort: Effort,
    pub edges: u64,
    /// The edges besides the first of each node.
    pub forks: u64,
}

impl JumpSide {
    /// No route costs less, as far as it has got.
    pub fn least_cost(&self) -> u64 {
        if self.effort.work == 0 { 0 } else { self.queue.key() }
    }
}

#[derive(Clone, Copy, Default)]
struct Label {
    /// The least so far.
    key: u64,
    /// The node before, which is its own at the origin.
    parent: u32,
    stamp: u32,
}

/// One side's turn.
pub struct Jumps<'a> {
    query: &'a JumpQuery<'a>,
    graph: &'a mut Graph,
    side: &'a mut JumpSide,
    ends: [Position; 2],
    goal: Spot,
}

impl PlaneMoves {
    /// Where no rock is in the way.
    #[inline(always)]
    fn cost(&self, change: Spot) -> u64 {
        let [rows, columns] = change.map(|change| u64::from(change.unsigned_abs()));
        rows * self.straight[0] + columns * self.straight[1] - rows.min(columns) * self.saving
    }
}

#[inline(always)]
fn from_to(from: Spot, to: Spot) -> Spot {
    [to[0] - from[0], to[1] - from[1]]
}

impl<'a> Jumps<'a> {
    pub fn new(
        query: &'a JumpQuery,
        graph: &'a mut Graph,
        side: &'a mut JumpSide,
        ends: [Position; 2],
    ) -> Result<Self, OutOfMemory> {
        let mut turn = Self { query, graph, side, ends, goal: query.plane.spot(ends[1]) };
        if turn.side.effort.work == 0 {
            turn.begin()?;
        }
        turn.label_all()?;
        Ok(turn)
    }

    fn begin(&mut self) -> Result<(), OutOfMemory> {
        self.side.stamp = self.side.stamp.checked_add(1).unwrap_or_else(|| {
            self.side.labels.clear();
            1
        });
        let origin = self.query.plane.spot(self.ends[0]);
        let (node, cell) = self.graph.node_at(origin, NO_WAY)?;
        self.label_all()?;
        let key = self.query.moves.cost(from_to(origin, self.goal));
        self.side.labels[cell as usize] = Label { key, parent: node, stamp: self.side.stamp };
        // A jump may raise the key by any amount.
        self.side.queue.begin(u64::MAX)?;
        self.side.queue.push(Keyed { key, item: self.item(node) })
    }

    /// Of equal keys the newest goes first, by its lower item. That must not depend on the numbers of the nodes,
    /// which earlier queries have a part in.
    #[inline(always)]
    fn item(&self, node: u32) -> u64 {
        !self.side.edges << 32 | u64::from(node)
    }

    #[inline(always)]
    fn label_all(&mut self) -> Result<(), OutOfMemory> {
        try_grow(&mut self.side.labels, self.graph.nodes.len(), Label::default())
    }

    pub fn advance(&mut self, work: u64) -> Result<Advance<Keyed>, Error> {
        let mut queue = std::mem::take(&mut self.side.queue);
        let advance = dispatch!(self.query.instruction_set, simd => astar::advance(&mut (simd, &mut *self), &mut queue, work));
        self.side.queue = queue;
        advance
    }

    /// The route from the goal back to the origin, by the `last` node, from which the goal is in sight.
    pub fn trace(&self, last: Keyed) -> Result<Route, OutOfMemory> {
        let plane = &self.query.plane;
        let mut steps = Vec::new();
        let back = [-1, 0, 1].map(|down| [-1, 0, 1].map(|right| plane.step([-down, -right])));
        let mut number = last.item as u32;
        let mut spot = self.goal;
        loop {
            let node = &self.graph.nodes[number as usize];
            for (way, count) in
                legs(self.query.moves.diagonals, from_to(node.spot, spot)).into_iter().rev()
            {
                let length = steps.len() + count as usize;
                try_grow(&mut steps, length, back[(way[0] + 1) as usize][(way[1] + 1) as usize])?;
            }
            match self.side.labels[node.cell as usize].parent {
                parent if parent == number => {
                    return Ok(Route::new(self.ends[1], self.ends[0], steps));
                }
                parent => number = parent,
            }
            spot = node.spot;
        }
    }
}

impl<S: Simd> Expander for (S, &mut Jumps<'_>) {
    type Place = Keyed;

    #[inline(always)]
    fn visit(&mut self, entry: Keyed, queue: &mut BucketQueue) -> Result<Advance<Keyed>, Error> {
        let simd = self.0;
        let turn = &mut *self.1;
        let JumpQuery { instruction_set, plane, moves, .. } = turn.query;
        let parent = entry.item as u32;
        let number = entry.item as u32 as usize;
        if turn.side.labels[turn.graph.nodes[number].cell as usize].key != entry.key {
            return Ok(Advance::Unfinished);
        }
        if turn.graph.nodes[number].cells == 0 {
            turn.graph.scan(*instruction_set, *plane, moves.diagonals, number)?;
            turn.label_all()?;
        }
        let node = &turn.graph.nodes[number];
        let edges = u64::from(node.edge_count);
        let to_goal = from_to(node.spot, turn.goal);
        let work = prices::JUMP_POINT
            + edges * prices::JUMP_EDGE
            + u64::from(node.words) * prices::JUMP_WORD;
        turn.side.effort = turn.side.effort.plus(Effort { work, cells: node.cells.into() });
        turn.side.forks += edges.saturating_sub(1);
        // The estimate is then exact, and no other key is lower.
        if node.may_see(to_goal)
            && is_clear(plane, moves.diagonals, plane.index(node.spot), to_goal)
        {
            return Ok(Advance::Arrived(entry));
        }
        let cost = entry.key - moves.cost(to_goal);
        let stamp = turn.side.stamp;
        for edge in turn.graph.edges_of(node) {
            let change = edge.change.map(i32::from);
            let key = cost + moves.cost(change) + moves.cost(from_to(change, to_goal));
            turn.side.edges += 1;
            let label = &mut turn.side.labels[edge.cell as usize];
            if label.stamp != stamp || key < label.key {
                *label = Label { key, parent, stamp };
                prefetch(simd, &turn.graph.nodes, edge.node as usize);
                queue.push(Keyed { key, item: turn.item(edge.node) })?;
            }
        }
        Ok(Advance::Unfinished)
    }

    #[inline(always)]
    fn work(&self) -> u64 {
        self.1.side.effort.work
    }
}
