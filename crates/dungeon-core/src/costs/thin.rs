//! The whole field of a thin object, such as a branch in its box.
//!
//! Tiles would be mostly rock there, and so would totals for every cell. So the open cells are put
//! in a list, small enough for the cache, and the field's own memory says where each is in that.
//! Dijkstra's method then goes in buckets as wide as the cheapest move, which need no order inside.

use super::radix_heap::{Entry, RadixHeap};
use super::tariff::{Tariff, offer};
use super::totals::narrowed;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::{WordsAs, ones};
use crate::geometry::step::STEP_SLOTS;
use crate::question::Watcher;
use crate::{Cells, Error, QuestionError};

/// An object is thin if it has at most this many cells, and fills at most one in so many of its grid.
/// A thick one of that size loses under 2 ms by it.
const MOST_CELLS: u64 = 1 << 16;
const THIN_SHARE: u64 = 24;

/// The dearest cell may cost this many times the cheapest. Then no bucket's number is rounded.
const MOST_RATIO: f64 = 1e5;

/// A bucket is a little narrower than the cheapest move, so that rounding leads no move into its own.
const BUCKET_SHARE: f64 = 0.9;

#[derive(Clone, Copy)]
struct Node {
    total: f64,
    ordinal: usize,
    cost: f32,
    /// A bit for each move that leads to a cell which is not settled yet.
    steps: u32,
    /// The lowest that it has been put in.
    bucket: u64,
}

pub struct ThinObject<'a> {
    tariff: &'a Tariff<'a>,
    nodes: Vec<Node>,
    /// For each open cell, its place in `nodes`.
    cells: WordsAs<u32>,
    buckets_a_cost: f64,
}

impl<'a> ThinObject<'a> {
    /// `None` if the grid does not suit.
    pub fn new(tariff: &'a Tariff) -> Result<Option<Self>, OutOfMemory> {
        let grid = tariff.grid;
        let size = grid.size();
        let most = MOST_CELLS.min(size.cells() / THIN_SHARE);
        let roughly = grid.open_cells_roughly();
        if tariff.rows.is_some() || roughly > most {
            return Ok(None);
        }
        let mut cells = WordsAs::<u32>::zeroed(size.cells())?;
        let mut nodes = Vec::new();
        nodes.try_reserve(roughly as usize)?;
        let mut least = f32::INFINITY;
        let mut greatest = 0.0;
        for cell in grid.open_positions() {
            if nodes.len() as u64 > 2 * most {
                return Ok(None);
            }
            let ordinal = size.ordinal(cell);
            let cost = tariff.cost(ordinal) as f32;
            least = if cost < least { cost } else { least };
            greatest = if cost > greatest { cost } else { greatest };
            cells[ordinal] = nodes.len() as u32;
            let steps = tariff.steps_from(cell);
            nodes.try_push(Node {
                total: f64::INFINITY,
                ordinal,
                cost,
                steps,
                bucket: u64::MAX,
            })?;
        }
        let cheapest_move = 2.0 * tariff.least_half() * f64::from(least);
        let suits = cheapest_move > 0.0 && f64::from(greatest / least) <= MOST_RATIO;
        let buckets_a_cost = 1.0 / (cheapest_move * BUCKET_SHARE);
        Ok(suits.then_some(Self { tariff, nodes, cells, buckets_a_cost }))
    }

    /// As a `LengthField` stores it.
    pub fn field(
        mut self,
        from: &Cells,
        heap: &mut RadixHeap,
        watcher: &mut Watcher,
    ) -> Result<WordsAs<u32>, Error> {
        let tariff = self.tariff;
        heap.clear();
        for start in from.open_positions(tariff.grid) {
            let nth = self.cells[tariff.size().ordinal(start)];
            self.nodes[nth as usize].total = 0.0;
            heap.push(Entry { key: 0, cell: nth.into() })?;
        }
        self.settle_all(heap)?;
        let count = self.nodes.len() as u64;
        watcher.add(count * tariff.most_work_of_a_cell(), count)?;
        let cells = &mut *self.cells;
        for node in &self.nodes {
            let (stored, fits) = narrowed(node.total, tariff.unit, f64::INFINITY);
            if !fits {
                return Err(QuestionError::OutOfRange.into());
            }
            cells[node.ordinal] = stored;
        }
        Ok(self.cells)
    }

    fn settle_all(&mut self, heap: &mut RadixHeap) -> Result<(), OutOfMemory> {
        let ways = self.tariff.ways_by_bit();
        let cells = &*self.cells;
        let nodes = &mut *self.nodes;
        let mut moved_up = [Entry { key: 0, cell: 0 }; STEP_SLOTS];
        while heap.lowest()?.is_some() {
            let node = &mut nodes[heap.pop(true).cell as usize];
            let Node { total, ordinal, cost, steps, .. } = *node;
            // A later entry of the same cell finds nothing left to do.
            node.steps = 0;
            // Which offers count cannot be predicted, so each is written and perhaps not counted.
            let mut count = 0;
            for bit in ones(steps.into()) {
                let (way, back) = ways[bit % STEP_SLOTS];
                let nth = cells[ordinal.wrapping_add(way.offset)];
                let next = &mut nodes[nth as usize];
                next.steps &= !back;
                let offered = offer(total, way.half, cost.into(), next.cost.into());
                next.total = if offered < next.total { offered } else { next.total };
                let bucket = (offered * self.buckets_a_cost) as i64 as u64;
                moved_up[count % STEP_SLOTS] = Entry { key: bucket, cell: nth.into() };
                count += usize::from(bucket < next.bucket);
                next.bucket = next.bucket.min(bucket);
            }
            for &entry in &moved_up[..count] {
                heap.push(entry)?;
            }
        }
        Ok(())
    }
}
