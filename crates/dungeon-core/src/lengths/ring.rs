//! The buckets in which the entries of Dijkstra's method wait.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::rule::Rule;
use crate::astar::bucket_queue::compact;
use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_grow};
use crate::bits::words::bit;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::grid::Layout;

/// An entry is a word: the cell's index, its cost past the start of the bucket, and the step that
/// arrived. So of two for one cell, the cheaper is the smaller.
const STEP_BITS: u32 = STEP_SLOTS.ilog2();
pub const COST_BITS: u32 = 24;
pub const INDEX_SHIFT: u32 = STEP_BITS + COST_BITS;

/// The cost of the cheapest move.
pub const WIDTH: u64 = 1 << COST_BITS;

/// In a ring of up to this many buckets an entry waits only briefly, and all may keep their memory.
const SHORT_RING: usize = 8;

/// Settled cells are recorded this many at a time, so that their memory can be asked for first.
pub const BATCH: usize = 256;

#[inline(always)]
pub fn index_of(entry: u64) -> usize {
    (entry >> INDEX_SHIFT) as usize
}

#[inline(always)]
pub fn cost_of(entry: u64) -> u64 {
    (entry >> STEP_BITS) % WIDTH
}

/// For settled cells: their places in the record; and those that have steps left, with these.
pub struct SettledBatch {
    pub places: [usize; BATCH],
    pub entries: [u64; BATCH],
    pub steps: [u32; BATCH],
}

pub struct Ring {
    /// By step: what it adds to the index in an entry, wrapping, with the step; and its cost.
    changes: [(u64, u64); STEP_SLOTS],
    /// Bucket n is at n modulo their number, which is a power of two.
    buckets: Vec<Vec<u64>>,
    pub present: u64,
    /// The numbers of the later buckets that have entries. With an uneven spacing few have.
    pub waiting: BinaryHeap<Reverse<u64>>,
}

impl Ring {
    pub fn new(layout: &Layout, rule: &Rule) -> Result<Self, OutOfMemory> {
        let count = (rule.greatest_cost() / WIDTH + 2).next_power_of_two() as usize;
        let mut buckets = Vec::new();
        try_grow(&mut buckets, count, Vec::new())?;
        // On a small grid, to grow them from nothing would take a tenth of the search.
        for bucket in buckets.iter_mut().take(SHORT_RING) {
            bucket.try_reserve(BATCH)?;
        }
        let changes = std::array::from_fn(|nth| {
            let offset = layout.offset(Step::nth(nth).change()) as u64;
            (offset << INDEX_SHIFT | nth as u64, rule.costs[nth])
        });
        Ok(Self { changes, buckets, present: 0, waiting: BinaryHeap::new() })
    }

    pub fn is_long(&self) -> bool {
        self.buckets.len() > SHORT_RING
    }

    #[inline(always)]
    pub fn bucket(&mut self, number: u64) -> &mut Vec<u64> {
        let mask = self.buckets.len() - 1;
        &mut self.buckets[number as usize & mask]
    }

    /// Queues the neighbours of the first `count` cells of `batch`, which are in the present bucket.
    /// Says how many those are.
    ///
    /// How many steps a cell has cannot be predicted. So each round takes one step of every cell,
    /// and keeps those that have more.
    #[inline(always)]
    pub fn push_all(
        &mut self,
        batch: &mut SettledBatch,
        mut count: usize,
    ) -> Result<usize, OutOfMemory> {
        let SettledBatch { entries, steps, .. } = batch;
        let buckets = &mut self.buckets[..];
        let mask = buckets.len() - 1;
        let present = self.present;
        let mut pushed = 0;
        while count > 0 {
            pushed += count;
            for nth in 0..mem::take(&mut count).min(BATCH) {
                let entry = entries[nth];
                let all = steps[nth];
                let (change, cost) = self.changes[all.trailing_zeros() as usize % STEP_SLOTS];
                let cost = cost_of(entry) + cost;
                let next = (entry >> INDEX_SHIFT << INDEX_SHIFT).wrapping_add(change)
                    | (cost % WIDTH) << STEP_BITS;
                let number = present + cost / WIDTH;
                let bucket = &mut buckets[number as usize & mask];
                if bucket.is_empty() {
                    std::hint::cold_path();
                    self.waiting.try_push(Reverse(number))?;
                }
                bucket.try_push(next)?;
                let others = all & (all - 1);
                entries[count % BATCH] = entry;
                steps[count % BATCH] = others;
                count += usize::from(others != 0);
            }
        }
        Ok(pushed)
    }

    /// Drops the entries for settled cells, and says how many are left. An entry for a long move
    /// waits while many short ones are taken, and most often they reach its cell first.
    pub fn purge(&mut self, settled: &[u64]) -> usize {
        for bucket in &mut self.buckets {
            bucket.retain(|&entry| !bit(settled, index_of(entry)));
            compact(bucket);
        }
        self.buckets.iter().map(Vec::len).sum()
    }
}
