//! A priority queue for keys that never fall, and mostly rise by little.
//!
//! A ring of narrow buckets takes an entry at no cost, and a bucket is sorted when its turn comes.
//! Of equal keys the newest goes first, so a search in open space runs straight at its goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_grow};
use crate::bits::words::ones;

const BUCKETS: usize = 256;

/// An emptied bucket keeps room for at most this many, or all would grow as large as the largest.
const MOST_KEPT: usize = 2048;

/// Fewer entries than this take too little memory to be worth looking through.
pub const FEWEST_PURGED: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keyed {
    pub key: u64,
    pub item: u64,
}

#[derive(Default)]
pub struct BucketQueue {
    /// A bucket is 2 to the power of this wide.
    shift: u32,
    /// The key that was taken last.
    key: u64,
    /// Of that key's bucket, lowest last; and what came into it since it was sorted.
    sorted: Vec<Keyed>,
    late: BinaryHeap<Reverse<Keyed>>,
    ring: Vec<Vec<Keyed>>,
    used: [u64; BUCKETS / 64],
    /// First entries, whose keys may be any distance apart; lowest last.
    seeds: Vec<Keyed>,
    /// How many entries the last purge left in the ring.
    kept: usize,
}

/// Gives back the memory of a list that is mostly empty. Shrinking it in place would leave gaps
/// that are too small to be used again.
pub fn compact<T: Copy>(list: &mut Vec<T>) {
    /// A list with no more room than this is likely to need it again.
    const SMALL: usize = 64;
    let mut exact = Vec::new();
    if list.capacity() > SMALL.max(2 * list.len()) && exact.try_reserve_exact(list.len()).is_ok() {
        exact.extend_from_slice(list);
        *list = exact;
    }
}

impl BucketQueue {
    /// Makes it empty. No key will be more than `most_rise` above the one taken last.
    pub fn begin(&mut self, most_rise: u64) -> Result<(), OutOfMemory> {
        try_grow(&mut self.ring, BUCKETS, Vec::new())?;
        for (nth, used) in mem::take(&mut self.used).into_iter().enumerate() {
            for bit in ones(used) {
                self.ring[nth * 64 + bit].clear();
            }
        }
        self.sorted.clear();
        self.late.clear();
        self.seeds.clear();
        self.shift = (most_rise / (BUCKETS as u64 - 2) + 1).next_power_of_two().ilog2();
        self.key = 0;
        self.kept = 0;
        Ok(())
    }

    /// The key that was taken last.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// If the ring has doubled since the last time, drops what is no longer wanted. An entry for a
    /// long move waits while many short ones are taken, and most often they reach its cell first.
    #[inline]
    pub fn purge(&mut self, is_wanted: impl Fn(&Keyed) -> bool) {
        let count = |ring: &[Vec<Keyed>]| ring.iter().map(Vec::len).sum::<usize>();
        if self.key == 0 || count(&self.ring) < FEWEST_PURGED.max(2 * self.kept) {
            return;
        }
        for bucket in &mut self.ring {
            bucket.retain(&is_wanted);
            compact(bucket);
        }
        self.kept = count(&self.ring);
    }

    /// Before the first `pop`, and followed by `sort_seeds`.
    pub fn seed(&mut self, entry: Keyed) -> Result<(), OutOfMemory> {
        self.seeds.try_push(entry)
    }

    pub fn sort_seeds(&mut self) {
        self.seeds.sort_unstable_by_key(|entry| Reverse(entry.key));
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Keyed) -> Result<(), OutOfMemory> {
        debug_assert!(entry.key >= self.key);
        let bucket = entry.key >> self.shift;
        if entry.key == self.key {
            self.sorted.try_push(entry)
        } else if bucket == self.key >> self.shift {
            self.late.try_push(Reverse(entry))
        } else {
            let slot = bucket as usize % BUCKETS;
            self.used[slot / 64] |= 1 << (slot % 64);
            self.ring[slot].try_push(entry)
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Result<Option<Keyed>, OutOfMemory> {
        // A purge may have emptied a bucket.
        while self.sorted.is_empty() && self.late.is_empty() && self.turn_ring()? {}
        let is_late = (self.late.peek())
            .is_some_and(|Reverse(late)| self.sorted.last().is_none_or(|next| late.key < next.key));
        let entry =
            if is_late { self.late.pop().map(|Reverse(entry)| entry) } else { self.sorted.pop() };
        if let Some(entry) = entry {
            self.key = entry.key;
        }
        Ok(entry)
    }

    /// Sorts the next bucket that is in use. False if there is none.
    #[inline(never)]
    fn turn_ring(&mut self) -> Result<bool, OutOfMemory> {
        let present = self.key >> self.shift;
        let in_ring =
            self.next_used(present as usize % BUCKETS).map(|ahead| present + ahead as u64);
        let of_seeds = self.seeds.last().map(|seed| seed.key >> self.shift);
        let Some(bucket) = in_ring.into_iter().chain(of_seeds).min() else { return Ok(false) };
        if in_ring == Some(bucket) {
            let slot = bucket as usize % BUCKETS;
            self.used[slot / 64] &= !(1 << (slot % 64));
            if self.sorted.capacity() > MOST_KEPT {
                self.sorted = Vec::new();
            }
            mem::swap(&mut self.sorted, &mut self.ring[slot]);
        }
        if of_seeds == Some(bucket) {
            let first = self.seeds.partition_point(|seed| seed.key >> self.shift > bucket);
            if first == 0 && self.sorted.is_empty() {
                mem::swap(&mut self.sorted, &mut self.seeds);
            } else {
                self.sorted.try_reserve(self.seeds.len() - first)?;
                self.sorted.extend(self.seeds.drain(first..));
            }
        }
        self.sorted.sort_unstable_by_key(|entry| Reverse(entry.key));
        Ok(true)
    }

    /// How many slots after `slot` the next one with entries is.
    fn next_used(&self, slot: usize) -> Option<usize> {
        (0..=self.used.len()).find_map(|nth| {
            let word = self.used[(slot / 64 + nth) % self.used.len()];
            let word = if nth == 0 { word >> (slot % 64) << (slot % 64) } else { word };
            (word != 0).then(|| nth * 64 + word.trailing_zeros() as usize - slot % 64)
        })
    }
}
