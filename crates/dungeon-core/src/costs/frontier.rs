//! The cells whose totals have fallen since they were last offered to their neighbours.
//!
//! A cell need not be taken just at its total, since its offers are at least half a move above that. Its
//! key is the roundest number in between. So keys tie often, and a dear cell waits in a high bucket of
//! the heap without being moved.
//!
//! Each such cell has a bit. If the heap grows large, it keeps only those up to a horizon. So memory
//! stays small however wide the front is.

use super::radix_heap::{Entry, RadixHeap};
use super::tariff::Tariff;
use super::totals::Totals;
use crate::Position;
use crate::bits::OutOfMemory;
use crate::bits::words::{all_ones, bit, ones, take_bit};
use crate::bits::words_as::WordsAs;
use crate::geometry::packing::Packing;
use crate::geometry::step::Step;

/// The heap is filled with at most one in this many cells, and may grow to twice that: a byte a cell.
const HEAP_SHARE: u64 = 32;

/// But it may always have this many.
pub const LEAST_HEAP: usize = 1 << 14;

/// The totals of about this many cells show where the horizon must lie.
const SAMPLES: usize = 1024;

/// Below every total, so that the heap takes no cell.
const CLOSED: f64 = -1.0;

pub struct CostFrontier<'a> {
    tariff: &'a Tariff<'a>,
    packing: Packing,
    least_half: f64,
    /// By ordinal.
    is_waiting: WordsAs<u64>,
    waiting: usize,
    /// It may also have old entries of a cell, with higher keys.
    heap: RadixHeap,
    heap_length: usize,
    heap_room: usize,
    /// Past this length, the heap is emptied. A poor sample may have filled it beyond its room.
    heap_limit: usize,
    /// Each waiting cell with a lower total is in the heap, and none with a higher one. Those right on it
    /// may be too many.
    horizon: f64,
}

impl<'a> CostFrontier<'a> {
    pub fn new(tariff: &'a Tariff, least_heap: usize) -> Result<Self, OutOfMemory> {
        let size = tariff.size();
        let heap_room = least_heap.max((size.cells() / HEAP_SHARE) as usize);
        Ok(Self {
            tariff,
            packing: Packing::new(size),
            least_half: tariff.least_half(),
            is_waiting: WordsAs::sparse(size.cells().div_ceil(64))?,
            waiting: 0,
            heap: RadixHeap::default(),
            heap_length: 0,
            heap_room,
            heap_limit: 2 * heap_room,
            horizon: f64::INFINITY,
        })
    }

    pub fn len(&self) -> usize {
        self.waiting
    }

    #[inline(always)]
    fn key(&self, total: f64, cost: f64) -> u64 {
        let latest = (total + self.least_half * cost).to_bits();
        latest & !0 << (total.to_bits() ^ latest | 1).ilog2()
    }

    pub fn push(&mut self, cell: Position, total: f64) -> Result<(), OutOfMemory> {
        let ordinal = self.tariff.size().ordinal(cell);
        self.lower(cell, ordinal, self.tariff.cost(ordinal), [total; 2])
    }

    /// The total of the cell, which has this cost, has fallen from `old` to `new`.
    #[inline(always)]
    pub fn lower(
        &mut self,
        cell: Position,
        ordinal: usize,
        cost: f64,
        [old, new]: [f64; 2],
    ) -> Result<(), OutOfMemory> {
        let word = &mut self.is_waiting[ordinal / 64];
        let was_waiting = *word >> (ordinal % 64) & 1 != 0;
        *word |= 1 << (ordinal % 64);
        self.waiting += usize::from(!was_waiting);
        let key = self.key(new, cost);
        let has_entry = was_waiting & (old < self.horizon) & (self.key(old, cost) == key);
        if has_entry | (new > self.horizon) {
            return Ok(());
        }
        if self.heap_length >= self.heap_limit {
            self.empty_heap(CLOSED);
            return Ok(());
        }
        self.enter(key, cell)
    }

    #[inline(always)]
    fn enter(&mut self, key: u64, cell: Position) -> Result<(), OutOfMemory> {
        self.heap_length += 1;
        self.heap.push(Entry { key, cell: self.packing.pack(cell, Step::NONE) })
    }

    #[cold]
    fn empty_heap(&mut self, horizon: f64) {
        self.heap = RadixHeap::default();
        self.heap_length = 0;
        self.horizon = horizon;
    }

    /// No cell that waits has an offer below this.
    #[inline(always)]
    pub fn least_offer(&mut self) -> Result<f64, OutOfMemory> {
        Ok(self.heap.lowest()?.map_or(f64::INFINITY, f64::from_bits).min(self.horizon))
    }

    /// The next cell within the horizon, and its ordinal.
    #[inline(always)]
    pub fn pop(&mut self) -> Result<Option<(Position, usize)>, OutOfMemory> {
        while self.heap.lowest()?.is_some() {
            let cell = self.packing.unpack(self.heap.pop(false).cell).0;
            let ordinal = self.tariff.size().ordinal(cell);
            self.heap_length -= 1;
            if self.remove(ordinal) {
                return Ok(Some((cell, ordinal)));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    pub fn has(&self, ordinal: usize) -> bool {
        bit(&self.is_waiting, ordinal)
    }

    /// Says whether the cell was waiting.
    #[inline(always)]
    pub fn remove(&mut self, ordinal: usize) -> bool {
        let was_waiting = take_bit(&mut self.is_waiting, ordinal);
        self.waiting -= usize::from(was_waiting);
        was_waiting
    }

    /// The cell that comes so many places later, if that is known.
    #[inline(always)]
    pub fn peek(&self, places: usize) -> Option<Position> {
        self.heap.tie(places).map(|entry| self.packing.unpack(entry.cell).0)
    }

    /// Fills the empty heap, if any cell waits.
    #[inline(always)]
    pub fn widen_horizon(&mut self, totals: &Totals) -> Result<(), OutOfMemory> {
        if self.waiting == 0 {
            return Ok(());
        }
        self.empty_heap(self.fitting_horizon(totals));
        for nth in 0..self.is_waiting.len() {
            let word = self.is_waiting[nth];
            if word == 0 {
                continue;
            }
            for bit in ones(word & totals.may_be_within(64 * nth, self.horizon)) {
                let ordinal = 64 * nth + bit;
                let total = totals.get(ordinal);
                if total < self.horizon
                    || total == self.horizon && self.heap_length < self.heap_room
                {
                    let key = self.key(total, self.tariff.cost(ordinal));
                    self.enter(key, self.tariff.size().position(ordinal))?;
                }
            }
        }
        self.heap_limit = 2 * self.heap_room.max(self.heap_length);
        Ok(())
    }

    /// One within which there are about as many cells as the heap has room for, and at least one.
    #[inline(always)]
    fn fitting_horizon(&self, totals: &Totals) -> f64 {
        let every = self.waiting.div_ceil(SAMPLES);
        let mut samples = Vec::new();
        let mut passed = 0;
        for (nth, &word) in self.is_waiting.iter().enumerate() {
            let count = word.count_ones() as usize;
            while samples.len() * every < passed + count {
                let bit = ones(word).nth(samples.len() * every - passed).expect("so many bits");
                samples.push(totals.get(64 * nth + bit));
            }
            passed += count;
        }
        samples.sort_unstable_by(f64::total_cmp);
        *samples.get(self.heap_room / every).unwrap_or(&f64::INFINITY)
    }

    /// Gives `each` every cell with its total, and forgets it.
    pub fn drain(
        &mut self,
        totals: &Totals,
        mut each: impl FnMut(Position, f64) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        while let Some((cell, ordinal)) = self.pop()? {
            each(cell, totals.get(ordinal))?;
        }
        if std::mem::take(&mut self.waiting) > 0 {
            for ordinal in all_ones(&self.is_waiting) {
                each(self.tariff.size().position(ordinal), totals.get(ordinal))?;
            }
            self.is_waiting.fill(0);
        }
        self.empty_heap(f64::INFINITY);
        Ok(())
    }
}
