//! The whole field of a thin object, such as a branch in its box, or of a very small one.
//!
//! Tiles would be mostly rock there, and so would totals for every cell. So the open cells are put
//! in a list, small enough for the cache, and the field's own memory says where each is in that.
//! Dijkstra's method then goes in buckets as wide as the cheapest move, which need no order inside.

use std::hint::select_unpredictable;

use super::dial_queue::DialQueue;
use super::radix_heap::RadixHeap;
use super::tariff::{Tariff, offer};
use super::totals::narrowed;
use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_grow};
use crate::bits::vectors::dispatch;
use crate::bits::words::ones;
use crate::bits::words_as::WordsAs;
use crate::context::Context;
use crate::geometry::step::STEP_SLOTS;
use crate::grid::{Costs, Grid, Locator};
use crate::{Cells, Error, Metric, QuestionError};

/// An object is thin if it has at most this many cells, and fills at most one in so many of its grid.
/// A thick one of that size loses under 2 ms by it.
const MOST_CELLS: u64 = 1 << 16;
const THIN_SHARE: u64 = 12;

/// So many cells of any shape are settled before the tiles would be under way.
const FEW_CELLS: u64 = 4096;

/// The dearest cell may cost this many times the cheapest. Then no bucket's number is rounded.
const MOST_RATIO: f64 = 1e5;

/// A bucket is a little narrower than the cheapest move, so that rounding leads no move into its own.
const BUCKET_SHARE: f64 = 0.9;

#[derive(Clone, Copy)]
struct Node {
    total: f64,
    /// The bits of the total at which its bucket begins. They are in the order of the totals.
    floor: u64,
    cost: f64,
    ordinal: u32,
    /// A bit for each move that leads to a cell which is not settled yet.
    steps: u32,
}

pub struct ThinObject<'a> {
    tariff: &'a Tariff<'a>,
    nodes: Vec<Node>,
    /// For each open cell, its place in `nodes`. Rock has the bits of infinity.
    cells: WordsAs<u32>,
    buckets_a_cost: f64,
}

/// Stops once there are more than `most`.
#[inline(always)]
fn list_nodes(
    tariff: &Tariff,
    most: usize,
    cells: &mut [u32],
    nodes: &mut Vec<Node>,
) -> Result<(), OutOfMemory> {
    let locator = Locator::new(tariff.grid.layout(), tariff.size().strides());
    for (nth, &word) in tariff.grid.words().iter().enumerate() {
        for bit in ones(word) {
            let index = nth * 64 + bit;
            let ordinal = locator.sum(index);
            cells[ordinal] = nodes.len() as u32;
            nodes.try_push(Node {
                total: f64::INFINITY,
                floor: u64::MAX,
                cost: 1.0,
                ordinal: ordinal as u32,
                steps: tariff.steps_at(index),
            })?;
        }
        if nodes.len() > most {
            break;
        }
    }
    Ok(())
}

fn set_costs(grid: &Grid, cells: &[u32], nodes: &mut [Node]) {
    match grid.listed_costs() {
        Some(list) => {
            for &(ordinal, cost) in list {
                nodes[cells[ordinal] as usize].cost = Costs::decode(cost).into();
            }
        }
        None => {
            for node in nodes {
                node.cost = grid.cost_at(node.ordinal as usize).into();
            }
        }
    }
}

impl<'a> ThinObject<'a> {
    /// `None` if the grid does not suit. The costs come from the grid, and not from `tariff`.
    pub fn new(
        tariff: &'a Tariff,
        metric: Metric,
        context: &Context,
    ) -> Result<Option<Self>, OutOfMemory> {
        let grid = tariff.grid;
        let size = grid.size();
        let few = if context.switches.has_short_turns() { 0 } else { FEW_CELLS };
        let most = (size.cells() / THIN_SHARE).clamp(few, MOST_CELLS);
        let roughly = grid.open_cells_roughly();
        let is_addressable = size.cells() <= u32::MAX.into() && Locator::suits(grid.layout());
        if tariff.rows.is_some() || roughly > most || !is_addressable {
            return Ok(None);
        }
        // An object reaches across its box, so every huge page is needed anyway.
        let mut cells = context.threads.filled(size.cells(), f32::INFINITY.to_bits())?;
        let mut nodes = Vec::new();
        nodes.try_reserve(roughly as usize)?;
        dispatch!(context.instruction_set, _ => {
            list_nodes(tariff, 2 * most as usize, &mut cells, &mut nodes)
        })?;
        if nodes.len() as u64 > 2 * most {
            return Ok(None);
        }
        if let Metric::Cost(_) = metric {
            set_costs(grid, &cells, &mut nodes);
        }
        // Costs are not negative, so their bits are in their order.
        let bits = nodes.iter().map(|node| node.cost.to_bits());
        let least = f64::from_bits(bits.clone().fold(f64::INFINITY.to_bits(), u64::min));
        let greatest = f64::from_bits(bits.fold(0, u64::max));
        let cheapest_move = 2.0 * tariff.least_half() * least;
        let suits = cheapest_move > 0.0 && greatest / least <= MOST_RATIO;
        let buckets_a_cost = 1.0 / (cheapest_move * BUCKET_SHARE);
        Ok(suits.then_some(Self { tariff, nodes, cells, buckets_a_cost }))
    }

    /// With infinity for unreached.
    pub fn field(
        mut self,
        from: &Cells,
        heap: &mut RadixHeap,
        context: &mut Context,
    ) -> Result<WordsAs<f32>, Error> {
        let tariff = self.tariff;
        let mut queue = DialQueue::new(heap);
        for start in from.open_positions(tariff.grid) {
            let nth = self.cells[tariff.size().ordinal(start)];
            self.nodes[nth as usize].total = 0.0;
            queue.push(0, nth)?;
        }
        dispatch!(context.instruction_set, _ => self.settle_all(&mut queue))?;
        let count = self.nodes.len() as u64;
        context.watcher.add(count * tariff.most_work_of_a_cell(), count)?;
        let cells = &mut *self.cells;
        for node in &self.nodes {
            let (value, fits) = narrowed(node.total, tariff.unit, f64::INFINITY);
            if !fits {
                return Err(QuestionError::OutOfRange.into());
            }
            cells[node.ordinal as usize] = value.to_bits();
        }
        Ok(self.cells.cast())
    }

    #[inline(always)]
    fn settle_all(&mut self, queue: &mut DialQueue) -> Result<(), OutOfMemory> {
        let ways = self.tariff.ways_by_bit();
        let cells = &*self.cells;
        let nodes = &mut *self.nodes;
        let width = self.buckets_a_cost.recip();
        // The nodes that the present bucket has moved to a lower one, each once. To push them would
        // put a call in the hottest loop.
        let mut moved = Vec::new();
        try_grow(&mut moved, nodes.len() + 1, 0)?;
        let moved = &mut moved[..];
        loop {
            let Some(bucket) = queue.take_lowest()? else { return Ok(()) };
            let mut count = 0;
            for nth in bucket {
                let node = &mut nodes[nth as usize];
                let Node { total, ordinal, cost, steps, .. } = *node;
                // A later entry of the same cell finds nothing left to do.
                node.steps = 0;
                // No test of an offer can be predicted, so the loop has no branch.
                for bit in ones(steps.into()) {
                    let (way, back) = ways[bit % STEP_SLOTS];
                    let nth = cells[ordinal.wrapping_add(way.offset as u32) as usize];
                    let next = &mut nodes[nth as usize];
                    next.steps &= !back;
                    let offered = offer(total, way.half, cost, next.cost);
                    next.total = if offered < next.total { offered } else { next.total };
                    let is_moved = offered.to_bits() < next.floor;
                    next.floor = select_unpredictable(is_moved, 0, next.floor);
                    moved[count] = nth;
                    count += usize::from(is_moved);
                }
            }
            for &nth in &moved[..count] {
                let node = &mut nodes[nth as usize];
                let bucket = (node.total * self.buckets_a_cost) as i64;
                node.floor = (bucket as f64 * width).to_bits();
                queue.push(bucket as u64, nth)?;
            }
        }
    }
}
