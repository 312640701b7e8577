//! Dijkstra's method from one end, which puts off the moves into dear cells.
//!
//! A move is due when the search comes to its end. A cell makes those of its moves that will soon be
//! due, and goes back into the queue for the others. So the dear ground beside a road takes no memory.
//!
//! Cells with nearly the same key leave the heap in a batch, so that they can be fetched together. If one
//! of them is taken too early, it is taken again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;

use super::block::Block;
use super::bricking::BRICK_CELLS;
use super::labels::Labels;
use super::offers::{Offers, Taken};
use crate::Position;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::bits::words::ones;
use crate::costs::radix_heap::{Entry, RadixHeap};
use crate::geometry::packing::Packing;
use crate::geometry::step::Step;

/// An entry's step says whether its cell has made any moves.
const FIRST_MOVES: Step = Step::NONE;
const LATER_MOVES: Step = Step::ALL[0];

/// A move is made at once if it would be due within this many rounds like the last one. To take a cell
/// again costs more than a few moves that were not needed.
const LEAD_ROUNDS: f64 = 24.0;

/// A batch has at most this many cells: as many as the cache can fetch ahead. Their keys may differ by as
/// much as those of twice as many cells did in the last round.
const BATCH_CELLS: usize = 32;

/// Of the cells that the heap has passed, a batch has one for so many of its round. So at first it goes
/// straight across a plain of cost 0.
const NEAR_SHARE: u64 = 64;

/// A cell of cost 0 lies on a web, and not on a plain, if at most one in so many of its neighbours is cheap.
const THIN_SHARE: u64 = 4;

/// The horizon is widened by this factor, so that despite rounding each move that is due is made.
const SLACK: f64 = 1.0 + 16.0 * f64::EPSILON;

/// A key, the squared distance to the target, and the packed cell.
type NearCell = Reverse<(u64, u64, u64)>;

/// The two sides run on two cores, and so must not share a cache line.
#[repr(align(128))]
pub struct Side<'a> {
    block: &'a Block<'a>,
    packing: Packing,
    /// Half the length of the shortest move.
    least_half: f64,
    pub labels: Labels,
    offers: Offers,
    heap: RadixHeap,
    batch: Vec<Entry>,
    /// Cells whose keys the heap has passed, as on a web of cost 0. They make the next batch.
    near: BinaryHeap<NearCell>,
    /// A cell of the other end.
    target: Position,
    /// Each move that is due before this has been made.
    pub key: f64,
    /// By how much the key rose in the last round.
    rise: f64,
    /// How many cells it has taken, and how many of those lie on webs.
    pub taken: u64,
    pub taken_on_webs: u64,
}

impl<'a> Side<'a> {
    pub fn new(block: &'a Block, target: Position, most_bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            block,
            packing: Packing::new(block.tariff.size()),
            least_half: block.tariff.least_half(),
            labels: Labels::new(&block.bricking, most_bytes)?,
            offers: Offers::new(block),
            heap: RadixHeap::default(),
            batch: Vec::with_capacity(BATCH_CELLS),
            near: BinaryHeap::new(),
            target,
            key: 0.0,
            rise: 0.0,
            taken: 0,
            taken_on_webs: 0,
        })
    }

    pub fn start_at(&mut self, cell: Position) -> Result<(), OutOfMemory> {
        let tariff = self.block.tariff;
        let cost = tariff.cost(tariff.size().ordinal(cell));
        self.labels.set(self.block.bricking.address(cell), 0.0, Step::NONE)?;
        self.push(self.due(0.0, cost, 0.0), cell, FIRST_MOVES)
    }

    pub fn bytes(&self) -> usize {
        self.labels.bytes() + self.heap.bytes() + self.near.len() * size_of::<NearCell>()
    }

    /// Takes `count` cells, or stops when its key is above `bound`.
    pub fn round(
        &mut self,
        set: InstructionSet,
        count: u64,
        bound: f64,
    ) -> Result<(), OutOfMemory> {
        let before = self.key;
        dispatch!(set, simd => self.take_many(simd, count, bound.min(f64::MAX)))?;
        self.rise = self.key - before;
        Ok(())
    }

    /// Makes the moves from the cells of this brick that are due by the `horizon`.
    pub fn make_moves_of_brick(
        &mut self,
        set: InstructionSet,
        number: usize,
        horizon: f64,
    ) -> Result<(), OutOfMemory> {
        let block = self.block;
        dispatch!(set, simd => {
            for address in number * BRICK_CELLS..(number + 1) * BRICK_CELLS {
                let total = self.labels.total(address);
                if total <= horizon {
                    let cell = block.bricking.cell(address);
                    let cost = block.tariff.cost(block.tariff.size().ordinal(cell));
                    let limit = self.dearest_due(total, cost, horizon);
                    let lanes = block.neighbours(simd, cell, limit, &mut self.offers.costs).cheap;
                    self.make_moves(simd, &Taken { cell, address, total, cost }, lanes)?;
                }
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn take_many<S: Simd>(&mut self, simd: S, count: u64, bound: f64) -> Result<(), OutOfMemory> {
        let last = self.taken + count;
        let spread = self.rise / count as f64 * (2 * BATCH_CELLS) as f64;
        let near_cells = (count / NEAR_SHARE).clamp(1, BATCH_CELLS as u64) as usize;
        loop {
            if self.batch.is_empty() {
                self.next_batch(simd, spread, near_cells)?;
            }
            if self.taken == last || self.key > bound {
                return Ok(());
            }
            let entry = self.batch.pop().expect("a cell with that key");
            self.take(simd, entry)?;
        }
    }

    #[inline(always)]
    fn next_batch<S: Simd>(
        &mut self,
        simd: S,
        spread: f64,
        near_cells: usize,
    ) -> Result<(), OutOfMemory> {
        let are_close =
            |lowest, highest| f64::from_bits(highest) - f64::from_bits(lowest) <= spread;
        let lowest = if self.near.is_empty() {
            self.heap.take_batch(&mut self.batch, BATCH_CELLS, are_close)?
        } else {
            let nearest = std::iter::from_fn(|| self.near.pop()).take(near_cells);
            self.batch.extend(nearest.map(|Reverse((key, _, cell))| Entry { key, cell }));
            self.batch.reverse();
            self.batch.last().map(|entry| entry.key)
        };
        self.key = lowest.map_or(f64::INFINITY, f64::from_bits);
        for entry in self.batch.iter().rev() {
            self.block.prefetch(simd, self.packing.unpack(entry.cell).0, &self.labels);
        }
        Ok(())
    }

    /// The key before which no move between cells of these costs is due.
    #[inline(always)]
    fn due(&self, total: f64, from: f64, to: f64) -> u64 {
        (total + self.least_half * (from + to)).to_bits()
    }

    /// The most that a neighbour may cost, if the move to it is due by the `horizon`. It is finite.
    #[inline(always)]
    fn dearest_due(&self, total: f64, from: f64, horizon: f64) -> f32 {
        (((horizon * SLACK - total) / self.least_half - from) as f32).min(f32::MAX)
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, entry: Entry) -> Result<(), OutOfMemory> {
        let tariff = self.block.tariff;
        let (cell, moves) = self.packing.unpack(entry.cell);
        let address = self.block.bricking.address(cell);
        let total = self.labels.total(address);
        let cost = tariff.cost_as::<true>(tariff.size().ordinal(cell));
        if moves == FIRST_MOVES && self.due(total, cost, 0.0) < entry.key {
            return Ok(());
        }
        self.taken += 1;
        let horizon = f64::from_bits(entry.key) + LEAD_ROUNDS * self.rise;
        let limit = self.dearest_due(total, cost, horizon);
        let neighbours = self.block.neighbours(simd, cell, limit, &mut self.offers.costs);
        let is_thin = u64::from(neighbours.cheap.count_ones()) * THIN_SHARE <= tariff.neighbours();
        self.taken_on_webs += u64::from((cost == 0.0) & is_thin);
        self.make_moves(simd, &Taken { cell, address, total, cost }, neighbours.cheap)?;
        if neighbours.next_cost == f32::INFINITY {
            return Ok(());
        }
        self.push(self.due(total, cost, neighbours.next_cost.into()), cell, LATER_MOVES)
    }

    #[inline(always)]
    fn make_moves<S: Simd>(
        &mut self,
        simd: S,
        from: &Taken,
        lanes: u64,
    ) -> Result<(), OutOfMemory> {
        let block = self.block;
        let offsets = block.offsets(from.address);
        for lane in ones(self.offers.make(simd, block, &self.labels, from, lanes)) {
            let step = block.way(lane).step;
            let total = self.offers.totals[lane];
            self.labels.set(from.address.wrapping_add(offsets[lane]), total, step)?;
            let due = self.due(total, self.offers.costs[lane].into(), 0.0);
            self.push(due, from.cell.moved(step), FIRST_MOVES)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, key: u64, cell: Position, moves: Step) -> Result<(), OutOfMemory> {
        let packed = self.packing.pack(cell, moves);
        if self.heap.has_passed(key) {
            self.near.try_push(Reverse((key, cell.squared_distance(self.target), packed)))
        } else {
            self.heap.push(Entry { key, cell: packed })
        }
    }
}
