//! A queue whose lowest key never falls (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
//!
//! An entry waits in the bucket of the highest bit in which its key differs from the present one.
//! Only the lowest bucket is ever looked through, and its entries then move to lower ones.

use std::collections::VecDeque;

use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::ones;

/// A bucket grows in pieces of this many entries. As one list, it would keep room for all that ever passed
/// through it, and the heap would take twice the memory of its entries.
const PIECE: usize = 1024;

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
    /// The earlier pieces of each.
    pieces: [Vec<Vec<Entry>>; u64::BITS as usize],
    /// A bit for each bucket that has entries.
    used: u64,
}

impl Default for RadixHeap {
    fn default() -> Self {
        Self {
            present: 0,
            ties: VecDeque::new(),
            buckets: [const { Vec::new() }; _],
            pieces: [const { Vec::new() }; _],
            used: 0,
        }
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
        if self.buckets[bucket as usize].len() == PIECE {
            self.begin_piece(bucket as usize)?;
        }
        self.buckets[bucket as usize].try_push(entry)
    }

    #[cold]
    fn begin_piece(&mut self, bucket: usize) -> Result<(), OutOfMemory> {
        let mut new = Vec::new();
        new.try_reserve_exact(PIECE)?;
        let full = std::mem::replace(&mut self.buckets[bucket], new);
        self.pieces[bucket].try_push(full)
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

    /// The one that is so many places behind the oldest.
    #[inline(always)]
    pub fn tie(&self, places: usize) -> Option<&Entry> {
        self.ties.get(places)
    }

    /// One of those, if any is left. The lowest key stays as it is.
    #[inline(always)]
    pub fn pop_tie(&mut self) -> Option<Entry> {
        self.ties.pop_back()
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
            && self.pieces[nth as usize].is_empty()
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
        if !self.pieces[lowest].is_empty() {
            self.spread_pieces(lowest)?;
        }
        for entry in bucket.drain(..) {
            self.push(entry)?;
        }
        self.buckets[lowest] = bucket;
        Ok(())
    }

    /// Lowers the present key to their least, and moves their entries on.
    #[cold]
    fn spread_pieces(&mut self, bucket: usize) -> Result<(), OutOfMemory> {
        let pieces = std::mem::take(&mut self.pieces[bucket]);
        self.present =
            pieces.iter().flatten().fold(self.present, |least, entry| least.min(entry.key));
        pieces.into_iter().flatten().try_for_each(|entry| self.push(entry))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let of_bucket = |nth: usize| self.pieces[nth].iter().flatten().chain(&self.buckets[nth]);
        self.ties.iter().chain(ones(self.used).flat_map(of_bucket))
    }

    pub fn bytes(&self) -> usize {
        let of_bucket = |nth: usize| self.pieces[nth].len() * PIECE + self.buckets[nth].len();
        (self.ties.len() + ones(self.used).map(of_bucket).sum::<usize>()) * size_of::<Entry>()
    }

    pub fn clear(&mut self) {
        self.present = 0;
        self.ties.clear();
        for bucket in ones(std::mem::take(&mut self.used)) {
            self.buckets[bucket].clear();
            self.pieces[bucket].clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_in_many_pieces_come_out_in_order_and_free_their_memory() {
        let mut keys = Vec::from_iter((0..20 * PIECE as u64).map(|nth| nth * 7919 % 15_013 + 1));
        let mut heap = RadixHeap::default();
        for _ in 0..2 {
            heap.clear();
            keys.iter().for_each(|&key| heap.push(Entry { key, cell: 0 }).unwrap());
        }
        assert_eq!(heap.entries().count(), keys.len());
        assert_eq!(heap.bytes(), keys.len() * size_of::<Entry>());
        let mut taken = Vec::new();
        let mut batch = Vec::new();
        while let Some(lowest) = heap.take_batch(&mut batch, 2 * PIECE, |_, _| true).unwrap() {
            batch.sort_unstable_by_key(|entry| entry.key);
            assert_eq!(batch[0].key, lowest);
            taken.extend(batch.drain(..).map(|entry| entry.key));
        }
        keys.sort_unstable();
        assert_eq!((taken, heap.bytes()), (keys, 0));
    }
}
