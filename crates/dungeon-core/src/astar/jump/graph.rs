//! The jump points that searches have met on one grid, and which follow each.
//!
//! That does not depend on the ends, so each is scanned once for a whole batch. It only saves time:
//! a search takes the same course, whatever is known already.

use super::scan::{Diagonals, Findings, Scanner};
use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_grow};
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::bits::words::slot_by_hash;
use crate::grid::{Plane, Spot};

const FIRST_SLOTS: usize = 256;

/// A cell, and the way in which it was reached.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub spot: Spot,
    /// The first node of its cell.
    pub cell: u32,
    way: [i8; 2],
    /// The rest is set once it is scanned, and then `cells` is not 0.
    pub edge_count: u16,
    first_edge: u32,
    pub cells: u16,
    pub words: u16,
    bounds: [[i16; 2]; 2],
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub node: u32,
    pub cell: u32,
    pub change: [i16; 2],
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// A hash table by cell, of the numbers of nodes plus 1.
    slots: Vec<u32>,
    found: Findings,
}

impl Node {
    /// Whether its scans may have passed the cell that is `change` away.
    #[inline(always)]
    pub fn may_see(&self, change: Spot) -> bool {
        let [first, last] = self.bounds.map(|corner| corner.map(i32::from));
        (first[0] <= change[0])
            & (change[0] <= last[0])
            & (first[1] <= change[1])
            & (change[1] <= last[1])
    }
}

impl Graph {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.slots.clear();
    }

    #[inline(always)]
    pub fn edges_of(&self, node: &Node) -> &[Edge] {
        &self.edges[node.first_edge as usize..][..node.edge_count.into()]
    }

    /// The numbers of the node, which is added if it is new, and of its cell's first one.
    #[inline]
    pub fn node_at(&mut self, spot: Spot, way: Spot) -> Result<(u32, u32), OutOfMemory> {
        if 2 * self.nodes.len() >= self.slots.len() {
            self.grow(FIRST_SLOTS.max(2 * self.slots.len()))?;
        }
        let fresh = u32::try_from(self.nodes.len() + 1).map_err(|_| OutOfMemory)? - 1;
        let way = way.map(|change| change as i8);
        let mut slot = self.first_slot(spot);
        let mut cell = fresh;
        while let Some(number) = self.slots[slot].checked_sub(1) {
            let node = &self.nodes[number as usize];
            if node.spot == spot {
                cell = node.cell;
                if node.way == way {
                    return Ok((number, cell));
                }
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        self.nodes.try_push(Node { spot, cell, way, ..Node::default() })?;
        self.slots[slot] = fresh + 1;
        Ok((fresh, cell))
    }

    #[inline(always)]
    fn first_slot(&self, [row, column]: Spot) -> usize {
        slot_by_hash((row as u64) << 32 | column as u64, self.slots.len())
    }

    #[cold]
    fn grow(&mut self, count: usize) -> Result<(), OutOfMemory> {
        // If memory is refused, the old table stays whole.
        try_grow(&mut self.slots, count, 0)?;
        self.slots.fill(0);
        for (number, node) in (1..).zip(&self.nodes) {
            let mut slot = self.first_slot(node.spot);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (count - 1);
            }
            self.slots[slot] = number;
        }
        Ok(())
    }

    #[inline(never)]
    pub fn scan(
        &mut self,
        instruction_set: InstructionSet,
        plane: Plane,
        diagonals: Diagonals,
        number: usize,
    ) -> Result<(), OutOfMemory> {
        let Node { spot, way, .. } = self.nodes[number];
        let mut scanner =
            Scanner { plane, diagonals, origin: plane.index(spot), found: &mut self.found };
        dispatch!(instruction_set, _ => scanner.scan_from(way.map(i32::from)))?;
        let first_edge = u32::try_from(self.edges.len()).map_err(|_| OutOfMemory)?;
        for nth in 0..self.found.points.len() {
            let (change, way) = self.found.points[nth];
            let (node, cell) = self.node_at([spot[0] + change[0], spot[1] + change[1]], way)?;
            self.edges.try_push(Edge { node, cell, change: change.map(|change| change as i16) })?;
        }
        let Findings { points, bounds, cells, words } = &self.found;
        self.nodes[number] = Node {
            first_edge,
            edge_count: points.len() as u16,
            cells: u16::try_from(*cells).unwrap_or(u16::MAX),
            words: *words as u16,
            bounds: bounds.map(|corner| corner.map(|change| change as i16)),
            ..self.nodes[number]
        };
        Ok(())
    }
}

#[test]
fn refused_memory_leaves_the_table_whole() {
    let mut graph = Graph::default();
    let nodes = |graph: &mut Graph| [3, 5].map(|row| graph.node_at([row, 0], [0, 1]).ok());
    assert_eq!(nodes(&mut graph), [Some((0, 0)), Some((1, 1))]);
    assert!(graph.grow(usize::MAX / 2 + 1).is_err());
    assert_eq!(graph.slots.len(), FIRST_SLOTS);
    assert_eq!(nodes(&mut graph), [Some((0, 0)), Some((1, 1))]);
}
