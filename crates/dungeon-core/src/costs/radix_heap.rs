//! A queue whose lowest key never falls (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
//!
//! An entry waits in the bucket of the highest bit in which its key differs from the present one.
//! Only the lowest bucket is ever looked through, and its entries then move to lower ones.

use std::collections::VecDeque;

use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::ones;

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

    pub fn clear(&mut self) {
        self.present = 0;
        self.ties.clear();
        ones(std::mem::take(&mut self.used)).for_each(|bucket| self.buckets[bucket].clear());
    }
}
