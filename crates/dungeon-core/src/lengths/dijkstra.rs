//! Dijkstra's method without a heap, for the length to every cell.
//!
//! Buckets are as wide as the cheapest move, so no cell in one can improve another in it, and
//! their order within it does not matter. A cell is settled by the cheapest of its entries in the
//! first bucket that has any. Costs live only in the entries, so a cell needs one bit.

use std::cmp::Reverse;
use std::mem;

use fearless_simd::Simd;

use super::record::LengthSink;
use super::ring::{BATCH, COST_BITS, INDEX_SHIFT, Ring, SettledBatch, WIDTH, cost_of, index_of};
use super::rule::Rule;
use crate::astar::bucket_queue::{FEWEST_PURGED, compact};
use crate::bits::OutOfMemory;
use crate::bits::lists::try_grow;
use crate::bits::vectors::prefetch;
use crate::bits::words::{Words, bit, ones, set_bits, slot_by_hash};
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::grid::{Layout, Locator, Surroundings};
use crate::question::Watcher;
use crate::{Cells, Error, Grid, prices};

/// Entries are far apart in memory, so that of a later one is asked for early.
const LOOK_AHEAD: usize = 24;

/// In a bucket of up to this many entries, those for settled cells are too few to get a pass of their own.
const SMALL_BUCKET: usize = 32;

/// Whether a search came to its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Complete,
    /// It gave up, with more entries than it was allowed.
    TooWide,
}

pub fn suit(layout: &Layout) -> bool {
    Locator::suits(layout) && (layout.words as u64) < (1 << (64 - INDEX_SHIFT)) / 64
}

pub struct Dijkstra<'a> {
    grid: &'a Grid,
    rule: &'a Rule,
    settled: Words,
    ring: Ring,
    /// The entries in the ring, and how many there may be.
    entries: usize,
    most_entries: usize,
    /// Entries of the present bucket for cells that an earlier one has settled.
    rivals: Vec<u64>,
    /// The cheapest of those for each cell, by hash; or `u64::MAX`.
    table: Vec<u64>,
}

impl<'a> Dijkstra<'a> {
    /// The cheapest move of `rule` costs [`WIDTH`].
    pub fn new(grid: &'a Grid, rule: &'a Rule, most_entries: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            grid,
            rule,
            settled: Words::zeroed(grid.layout().words)?,
            ring: Ring::new(grid.layout(), rule)?,
            entries: 0,
            most_entries,
            rivals: Vec::new(),
            table: Vec::new(),
        })
    }

    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        from: &Cells,
        most_cost: u128,
        record: &mut LengthSink,
        watcher: &mut Watcher,
    ) -> Result<Outcome, Error> {
        let mut batch_space =
            SettledBatch { places: [0; BATCH], entries: [0; BATCH], steps: [0; BATCH] };
        if self.leave(from, &mut batch_space, record, watcher)? == Outcome::TooWide {
            return Ok(Outcome::TooWide);
        }
        let layout = self.grid.layout();
        let is_long = self.ring.is_long();
        let mut until_purge = FEWEST_PURGED;
        let surroundings = Surroundings::new(layout, self.grid.words());
        let locator = Locator::new(layout, record.weights());
        while !record.is_complete()
            && let Some(Reverse(present)) = self.ring.waiting.pop()
            && let Some(cost_left) = most_cost.checked_sub(u128::from(present) << COST_BITS)
        {
            self.ring.present = present;
            let mut bucket = mem::take(self.ring.bucket(present));
            self.entries -= bucket.len();
            self.settle(simd, &mut bucket)?;
            if cost_left < WIDTH.into() {
                bucket.retain(|&entry| u128::from(cost_of(entry)) <= cost_left);
            }
            for batch in bucket.chunks(BATCH) {
                let SettledBatch { places, entries, steps } = &mut batch_space;
                for (place, &entry) in places.iter_mut().zip(batch) {
                    *place = locator.sum(index_of(entry));
                    surroundings.prefetch(simd, index_of(entry));
                }
                // The record's memory arrives while the steps are worked out.
                let rule = self.rule;
                let mut count = 0;
                let (field, arrivals) = record.memory();
                for (&place, &entry) in places.iter().zip(batch) {
                    if let Some(field) = field {
                        prefetch(simd, field, place);
                    }
                    if let Some(arrivals) = arrivals {
                        prefetch(simd, arrivals, place);
                    }
                    let onward =
                        rule.onward(Step::nth(entry as usize), surroundings.of(index_of(entry)));
                    entries[count % BATCH] = entry;
                    steps[count % BATCH] = onward as u32;
                    count += usize::from(onward != 0);
                }
                self.entries += self.ring.push_all(&mut batch_space, count)?;
                if self.entries > self.most_entries {
                    return Ok(Outcome::TooWide);
                }
                let base = present as i64 as f64 * WIDTH as f64;
                let length = |&entry: &u64| rule.unit.length(base + cost_of(entry) as i64 as f64);
                let arrivals = batch.iter().map(|&entry| Step::nth(entry as usize));
                let places = &batch_space.places[..batch.len()];
                record.add_all(places, batch.iter().map(length), arrivals)?;
                watcher.add(batch.len() as u64 * prices::BUCKET_CELL, batch.len() as u64)?;
            }
            until_purge = until_purge.saturating_sub(bucket.len());
            bucket.clear();
            if is_long {
                compact(&mut bucket);
            }
            *self.ring.bucket(present) = bucket;
            if is_long && until_purge == 0 {
                self.entries = self.ring.purge(&self.settled);
                until_purge = self.entries.max(FEWEST_PURGED);
            }
        }
        Ok(Outcome::Complete)
    }

    /// Settles the starts, and queues their neighbours. A diagonal is left out where another start
    /// has a straight way, or a whole face would queue nine entries for each cell behind it.
    #[inline(always)]
    fn leave(
        &mut self,
        from: &Cells,
        batch: &mut SettledBatch,
        record: &mut LengthSink,
        watcher: &mut Watcher,
    ) -> Result<Outcome, Error> {
        let grid = self.grid;
        let nearer_starts = &self.rule.nearer_starts;
        let layout = grid.layout();
        for (first, open) in from.open_runs(grid) {
            set_bits(&mut self.settled, layout.index(first), open);
        }
        let open = Surroundings::new(layout, grid.words());
        for cell in from.open_positions(grid) {
            record.add(cell, 0.0, Step::NONE)?;
            let index = layout.index(cell);
            let starts = Surroundings::new(layout, &self.settled).of(index);
            let unreached = open.of(index) & !starts;
            let steps =
                if unreached == 0 { 0 } else { self.rule.onward(Step::NONE, open.of(index)) };
            let needed = ones(steps).filter(|&step| starts & nearer_starts[step % STEP_SLOTS] == 0);
            let steps = needed.fold(0, |steps, step| steps | 1 << step);
            batch.entries[0] = (index as u64) << INDEX_SHIFT;
            batch.steps[0] = steps;
            self.entries += self.ring.push_all(batch, usize::from(steps != 0))?;
            if self.entries > self.most_entries {
                return Ok(Outcome::TooWide);
            }
            watcher.add(prices::BUCKET_CELL, 1)?;
        }
        Ok(Outcome::Complete)
    }

    /// Leaves the cheapest entry for each cell that is new, and marks those cells.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, bucket: &mut Vec<u64>) -> Result<(), OutOfMemory> {
        // Which entries stay cannot be predicted, so each is written and perhaps not counted.
        let settled = &mut self.settled[..];
        let entries = &mut bucket[..];
        let is_small = entries.len() <= SMALL_BUCKET;
        let fresh = if is_small { entries.len() } else { drop_settled(simd, entries, settled) };
        try_grow(&mut self.rivals, fresh, 0)?;
        let rivals = &mut self.rivals[..];
        let mut first_count = 0;
        for nth in 0..fresh {
            look_ahead(simd, &entries[..fresh], nth, settled);
            let entry = entries[nth];
            entries[first_count] = entry;
            rivals[nth - first_count] = entry;
            let word = &mut settled[index_of(entry) / 64];
            let mask = 1 << (index_of(entry) % 64);
            first_count += usize::from(*word & mask == 0);
            *word |= mask;
        }
        bucket.truncate(first_count);
        if first_count < fresh {
            keep_cheapest(bucket, &rivals[..fresh - first_count], &mut self.table)?;
        }
        Ok(())
    }
}

/// Moves the entries whose cells are not settled to the front, and says how many they are.
#[inline(always)]
fn drop_settled<S: Simd>(simd: S, entries: &mut [u64], settled: &[u64]) -> usize {
    let mut fresh = 0;
    for nth in 0..entries.len() {
        look_ahead(simd, entries, nth, settled);
        let entry = entries[nth];
        entries[fresh] = entry;
        fresh += usize::from(!bit(settled, index_of(entry)));
    }
    fresh
}

#[inline(always)]
fn look_ahead<S: Simd>(simd: S, entries: &[u64], nth: usize, settled: &[u64]) {
    if let Some(&ahead) = entries.get(nth + LOOK_AHEAD) {
        prefetch(simd, settled, index_of(ahead) / 64);
    }
}

/// Replaces each of `entries` by the cheapest of `rivals` for its cell, if that is cheaper.
#[inline(always)]
fn keep_cheapest(
    entries: &mut [u64],
    rivals: &[u64],
    table: &mut Vec<u64>,
) -> Result<(), OutOfMemory> {
    /// A sparse table ends most probes at the first slot.
    const SLOTS_A_RIVAL: usize = 8;
    /// Past this size its memory counts for more, and it may be half full.
    const MOST_SPARSE_SLOTS: usize = 1 << 20;
    let sparse = (rivals.len() * SLOTS_A_RIVAL).min(MOST_SPARSE_SLOTS);
    let slots = sparse.max(2 * rivals.len()).next_power_of_two();
    table.clear();
    try_grow(table, slots, u64::MAX)?;
    let find = |table: &[u64], entry: u64| {
        let mut slot = slot_by_hash(index_of(entry) as u64, slots);
        while (table[slot] != u64::MAX) & (index_of(table[slot]) != index_of(entry)) {
            slot = (slot + 1) & (slots - 1);
        }
        slot
    };
    for &rival in rivals {
        let slot = find(table, rival);
        table[slot] = table[slot].min(rival);
    }
    for entry in entries {
        *entry = table[find(table, *entry)].min(*entry);
    }
    Ok(())
}
