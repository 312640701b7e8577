//! The cells whose totals have fallen since they were last offered to their neighbours.
//!
//! Only those up to a horizon are in a heap. The others are far, and take a bit each. So dear ground
//! does not slow the search of a road through it, and memory stays small however wide the front is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::totals::Totals;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::{Words, ones};
use crate::geometry::packing::Packing;
use crate::geometry::step::Step;
use crate::{Position, Size};

/// The horizon lies at this many times the lowest total when it is set, unless that overfills the heap.
const HORIZON_FACTOR: f64 = 4.0;

/// The heap is filled with at most one in this many cells, and may grow to twice that: a byte a cell.
const HEAP_SHARE: u64 = 32;

/// But it may always have this many.
pub const LEAST_HEAP: usize = 1 << 14;

/// The totals of about this many far cells show where the horizon must lie.
const SAMPLES: usize = 1024;

pub struct CostFrontier {
    size: Size,
    packing: Packing,
    heap: BinaryHeap<QueuedCell>,
    heap_room: usize,
    /// Past this length, the heap is emptied. Equal totals may have filled it beyond its room.
    heap_limit: usize,
    horizon: f64,
    /// The ordinals of the far cells, while those take less memory than `far_bits` would.
    far_list: Vec<usize>,
    far_bits: Option<Words>,
}

/// The bits of a total, which are in its order, and the packed cell.
type QueuedCell = Reverse<(u64, u64)>;

impl CostFrontier {
    pub fn new(size: Size, least_heap: usize) -> Self {
        Self {
            size,
            packing: Packing::new(size),
            heap: BinaryHeap::new(),
            heap_room: least_heap.max((size.cells() / HEAP_SHARE) as usize),
            heap_limit: 0,
            horizon: -1.0,
            far_list: Vec::new(),
            far_bits: None,
        }
    }

    pub fn heap_levels(&self) -> u32 {
        (self.heap.len() + 1).ilog2()
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Position, total: f64) -> Result<(), OutOfMemory> {
        if total > self.horizon {
            return self.push_far(self.size.ordinal(cell));
        }
        self.push_near(cell, total)?;
        if self.heap.len() > self.heap_limit { self.spill() } else { Ok(()) }
    }

    /// The lowest within the horizon, with its total when it was queued.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Position, f64)> {
        let Reverse((total, cell)) = self.heap.pop()?;
        Some((self.packing.unpack(cell).0, f64::from_bits(total)))
    }

    /// Fills the empty heap. Returns about how many cells would be in it if it had room.
    #[cold]
    pub fn widen_horizon(&mut self, totals: &Totals) -> Result<usize, OutOfMemory> {
        self.far_list.sort_unstable();
        self.far_list.dedup();
        let old = self.horizon;
        let mut count = 0;
        let mut lowest = f64::INFINITY;
        // A cell that has come within the horizon since has been taken.
        self.retain_far(|_, ordinal| {
            let total = totals.get(ordinal);
            if total > old {
                count += 1;
                lowest = lowest.min(total);
            }
            Ok(total > old)
        })?;
        self.horizon = lowest * HORIZON_FACTOR;
        if count > self.heap_room {
            count = self.fit_horizon(totals, count)?;
        }
        self.retain_far(|frontier, ordinal| {
            let total = totals.get(ordinal);
            if total <= frontier.horizon {
                frontier.push_near(frontier.size.position(ordinal), total)?;
            }
            Ok(total > frontier.horizon)
        })?;
        self.heap_limit = 2 * self.heap_room.max(self.heap.len());
        Ok(count)
    }

    /// Lowers the horizon until the heap has room. Returns about how many of the `far` cells it had within.
    fn fit_horizon(&mut self, totals: &Totals, far: usize) -> Result<usize, OutOfMemory> {
        let every = far.div_ceil(SAMPLES);
        let mut seen = 0;
        let mut samples = Vec::new();
        self.retain_far(|frontier, ordinal| {
            if seen % every == 0 && totals.get(ordinal) <= frontier.horizon {
                samples.push(totals.get(ordinal));
            }
            seen += 1;
            Ok(true)
        })?;
        samples.sort_unstable_by(f64::total_cmp);
        self.horizon = *samples.get(self.heap_room / every).unwrap_or(&self.horizon);
        Ok((samples.len() * every).max(1))
    }

    /// Gives `each` every cell with its total, and forgets it.
    pub fn drain(
        &mut self,
        totals: &Totals,
        mut each: impl FnMut(Position, f64) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        for Reverse((total, cell)) in self.heap.drain() {
            each(self.packing.unpack(cell).0, f64::from_bits(total))?;
        }
        let horizon = std::mem::replace(&mut self.horizon, -1.0);
        self.retain_far(|frontier, ordinal| {
            if totals.get(ordinal) > horizon {
                each(frontier.size.position(ordinal), totals.get(ordinal))?;
            }
            Ok(false)
        })
    }

    #[inline(always)]
    fn push_near(&mut self, cell: Position, total: f64) -> Result<(), OutOfMemory> {
        let cell = self.packing.pack(cell, Step::NONE);
        self.heap.try_push(Reverse((total.to_bits(), cell)))
    }

    fn push_far(&mut self, ordinal: usize) -> Result<(), OutOfMemory> {
        let words = self.size.cells().div_ceil(64) as usize;
        if let Some(bits) = &mut self.far_bits {
            bits[ordinal / 64] |= 1 << (ordinal % 64);
            return Ok(());
        }
        self.far_list.try_push(ordinal)?;
        if self.far_list.len() > words {
            self.far_bits = Some(Words::zeroed(words)?);
            std::mem::take(&mut self.far_list)
                .into_iter()
                .try_for_each(|ordinal| self.push_far(ordinal))?;
        }
        Ok(())
    }

    /// Makes every cell far.
    #[cold]
    fn spill(&mut self) -> Result<(), OutOfMemory> {
        self.horizon = -1.0;
        let mut entries = std::mem::take(&mut self.heap).into_iter();
        entries.try_for_each(|Reverse((_, cell))| {
            self.push_far(self.size.ordinal(self.packing.unpack(cell).0))
        })
    }

    fn retain_far(
        &mut self,
        mut keeps: impl FnMut(&mut Self, usize) -> Result<bool, OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        for ordinal in std::mem::take(&mut self.far_list) {
            if keeps(self, ordinal)? {
                self.far_list.try_push(ordinal)?;
            }
        }
        if let Some(mut bits) = self.far_bits.take() {
            for (nth, word) in bits.iter_mut().enumerate() {
                for bit in ones(*word) {
                    *word ^= u64::from(!keeps(self, nth * 64 + bit)?) << bit;
                }
            }
            self.far_bits = Some(bits);
        }
        Ok(())
    }
}
