//! A queue whose lowest key never falls (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
//!
//! An entry waits in the bucket of the highest bit in which its key differs from the present one.
//! Only the lowest bucket is ever looked through, and its entries then move to lower ones.

use std::collections::VecDeque;

use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::ones;

/// A bucket with room for up to this many is not worth freeing.
const KEPT_ENTRIES: usize = 1 << 13;

#[derive(Clone, Copy)]
pub struct Entry {
    pub key: u64,
    pub cell: u64,
}

pub struct RadixHeap {
    present: u64,
    /// The entries with that key.
    ties: VecDeque<Entry>,
    /// By how many leading bits their keys share with it.
    buckets: [Vec<Entry>; u64::BITS as usize],
    /// A bit for each bucket that has entries.
    used: u64,
}

impl Default for RadixHeap {
    fn default() -> Self {
        Self { present: 0, ties: VecDeque::new(), buckets: [const { Vec::new() }; _], used: 0 }
    }
}

impl RadixHeap {
    /// A key below the present one counts as that.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry) -> Result<(), OutOfMemory> {
        if entry.key <= self.present {
            return self.ties.try_push(entry);
        }
        let bucket = (entry.key ^ self.present).leading_zeros() % u64::BITS;
        self.used |= 1 << bucket;
        self.buckets[bucket as usize].try_push(entry)
    }

    /// The lowest key, if there is an entry.
    #[inline(always)]
    pub fn lowest(&mut self) -> Result<Option<u64>, OutOfMemory> {
        if self.ties.is_empty() {
            if self.used == 0 {
                return Ok(None);
            }
            self.advance()?;
        }
        Ok(Some(self.present))
    }

    /// The newest or the oldest of the entries with the [lowest](Self::lowest) key.
    #[inline(always)]
    pub fn pop(&mut self, takes_newest: bool) -> Entry {
        let entry = if takes_newest { self.ties.pop_back() } else { self.ties.pop_front() };
        entry.expect("there is a lowest key")
    }

    /// All those entries.
    #[inline(always)]
    pub fn take_lowest(&mut self) -> impl Iterator<Item = Entry> {
        self.ties.drain(..)
    }

    /// Moves the next entries to `batch`, which has room for the `most` that it gets. They are in no order,
    /// but their lowest and highest keys `are_close`. Returns the lowest, if there is an entry.
    #[inline(always)]
    pub fn take_batch(
        &mut self,
        batch: &mut Vec<Entry>,
        most: usize,
        are_close: impl Fn(u64, u64) -> bool,
    ) -> Result<Option<u64>, OutOfMemory> {
        if self.ties.is_empty()
            && let Some(nth) = self.used.checked_ilog2()
            && let bucket = &mut self.buckets[nth as usize]
            && bucket.len() <= most
        {
            let keys = bucket.iter().map(|entry| entry.key);
            let lowest = keys.clone().fold(u64::MAX, u64::min);
            let highest = keys.fold(0, u64::max);
            if are_close(lowest, highest) {
                self.used ^= 1 << nth;
                self.present = highest;
                batch.append(bucket);
                return Ok(Some(lowest));
            }
        }
        let lowest = self.lowest()?;
        batch.extend(self.ties.drain(..most.min(self.ties.len())));
        Ok(lowest)
    }

    /// Whether an entry with this key would count as the present one.
    #[inline(always)]
    pub fn has_passed(&self, key: u64) -> bool {
        key <= self.present
    }

    #[inline(always)]
    fn advance(&mut self) -> Result<(), OutOfMemory> {
        let lowest = self.used.ilog2() as usize;
        self.used ^= 1 << lowest;
        let mut bucket = std::mem::take(&mut self.buckets[lowest]);
        self.present = bucket.iter().fold(u64::MAX, |least, entry| least.min(entry.key));
        for entry in bucket.drain(..) {
            self.push(entry)?;
        }
        self.buckets[lowest] = bucket;
        Ok(())
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.ties.iter().chain(ones(self.used).flat_map(|bucket| &self.buckets[bucket]))
    }

    /// Of its entries.
    pub fn bytes(&self) -> usize {
        let waiting: usize = self.buckets.iter().map(Vec::len).sum();
        (waiting + self.ties.len()) * size_of::<Entry>()
    }

    /// Frees the large buckets that are empty. Else each keeps room for all that ever passed through it.
    pub fn shrink(&mut self) {
        let is_idle =
            |bucket: &&mut Vec<Entry>| bucket.is_empty() && bucket.capacity() > KEPT_ENTRIES;
        self.buckets.iter_mut().filter(is_idle).for_each(|bucket| *bucket = Vec::new());
    }

    pub fn clear(&mut self) {
        self.present = 0;
        self.ties.clear();
        ones(std::mem::take(&mut self.used)).for_each(|bucket| self.buckets[bucket].clear());
    }
}
