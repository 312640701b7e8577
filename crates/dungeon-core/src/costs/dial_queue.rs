//! Dial's buckets, for whole keys that always rise, and mostly by little.
//!
//! The 64 buckets of the present window are linked lists in one block, so a small search allocates
//! almost nothing. Later windows wait in a radix heap.

use super::radix_heap::{Entry, RadixHeap};
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;

const WINDOW: u64 = u64::BITS as u64;

/// Past the end of any list.
const NO_LINK: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    item: u32,
    next: u32,
}

pub struct DialQueue<'a> {
    /// The present keys, divided by [`WINDOW`].
    window: u64,
    /// A bit for each bucket that has items.
    used: u64,
    heads: [u32; WINDOW as usize],
    links: Vec<Link>,
    later: &'a mut RadixHeap,
}

impl<'a> DialQueue<'a> {
    pub fn new(later: &'a mut RadixHeap) -> Self {
        later.clear();
        Self { window: 0, used: 0, heads: [NO_LINK; _], links: Vec::new(), later }
    }

    /// `key` is not below the one that was taken last.
    #[inline(always)]
    pub fn push(&mut self, key: u64, item: u32) -> Result<(), OutOfMemory> {
        let bucket = key % WINDOW;
        if key / WINDOW != self.window {
            return self
                .later
                .push(Entry { key: key / WINDOW, cell: u64::from(item) * WINDOW + bucket });
        }
        let next = std::mem::replace(&mut self.heads[bucket as usize], self.links.len() as u32);
        self.used |= 1 << bucket;
        self.links.try_push(Link { item, next })
    }

    /// The items with the lowest key, if there are any.
    #[inline(always)]
    pub fn take_lowest(&mut self) -> Result<Option<impl Iterator<Item = u32>>, OutOfMemory> {
        if self.used == 0 && !self.open_next_window()? {
            return Ok(None);
        }
        let bucket = self.used.trailing_zeros() as usize;
        self.used &= self.used - 1;
        let mut at = std::mem::replace(&mut self.heads[bucket], NO_LINK);
        let links = &self.links[..];
        Ok(Some(std::iter::from_fn(move || {
            let link = links.get(at as usize)?;
            at = link.next;
            Some(link.item)
        })))
    }

    /// Says whether there is one.
    fn open_next_window(&mut self) -> Result<bool, OutOfMemory> {
        let Some(window) = self.later.lowest()? else { return Ok(false) };
        self.window = window;
        self.links.clear();
        while let Some(Entry { cell, .. }) = self.later.pop_tie() {
            self.push(window * WINDOW + cell % WINDOW, (cell / WINDOW) as u32)?;
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn items_come_out_by_key_however_far_the_keys_jump() {
        let jumps = [1, 2, WINDOW - 1, WINDOW, WINDOW + 1, 1000, 1 << 40];
        let mut later = RadixHeap::default();
        let mut queue = DialQueue::new(&mut later);
        let mut expected = BTreeMap::from([(0, vec![u32::MAX])]);
        queue.push(0, u32::MAX).unwrap();
        let mut items = 0..5000;
        while let Some((key, mut lowest)) = expected.pop_first() {
            let mut taken = Vec::from_iter(queue.take_lowest().unwrap().unwrap());
            taken.sort_unstable();
            lowest.sort_unstable();
            assert_eq!(taken, lowest);
            for item in items.by_ref().take(3) {
                let key = key + jumps[item as usize % jumps.len()];
                queue.push(key, item).unwrap();
                expected.entry(key).or_default().push(item);
            }
        }
        assert!(items.is_empty() && queue.take_lowest().unwrap().is_none());
    }
}
