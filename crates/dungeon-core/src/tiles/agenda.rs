//! The tiles that wait for a visit, the one with the lowest offer first.
//!
//! Each thread has stripes of the grid, and prefers their tiles. To fetch cells from the cache of a far
//! core takes longer than to work on them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Parts;
use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_collect, try_grow};

/// With fewer stripes, a thread would often have no tile of its own.
const STRIPES_A_HEAP: usize = 4;

/// A thread keeps to its own tiles while they are at most this many rounds ahead of the lowest.
const ROUNDS_AHEAD: f64 = 3.0;

/// More threads share heaps, since the top of each is looked at for every choice.
const MOST_HEAPS: usize = 8;

/// A thread takes one in this many of the waiting tiles at once, but at most this many. Cores that are
/// far apart can take longer to pass the agenda between them than to visit a tile.
const TAKEN_SHARE: usize = 8;
const MOST_TAKEN: usize = 8;

/// The bits of an offer, and the tile. Only an entry that matches the tile's status counts.
type Heap = BinaryHeap<Reverse<(u64, usize)>>;

#[derive(Default)]
pub struct TileAgenda {
    /// The stripes are dealt out to these in turn.
    heaps: Vec<Heap>,
    tiles_a_stripe: usize,
    pace: Pace,
    statuses: Vec<TileStatus>,
    pub running: usize,
    /// Each tile that has been visited, once.
    pub visited: Vec<usize>,
}

/// How far the lowest offer rises in a round, which has as many visits as there are tiles waiting.
/// That is about the width of a tile, whatever the costs are.
#[derive(Default)]
struct Pace {
    rise: f64,
    /// When this round began.
    lowest: Option<f64>,
    visits: usize,
}

impl Pace {
    fn note(&mut self, visits: usize, waiting: usize, lowest: f64) {
        self.visits += visits;
        if self.visits > waiting {
            let rise = self.lowest.map_or(0.0, |before| (lowest - before).max(0.0));
            *self = Self { rise, lowest: Some(lowest), visits: 0 };
        }
    }
}

#[derive(Clone, Copy, Default)]
struct TileStatus {
    key: u64,
    /// Where offers came from since its last visit began; 0 if it is not waiting.
    parts: Parts,
    is_running: bool,
    was_visited: bool,
}

impl TileAgenda {
    pub fn new(tiles: usize) -> Result<Self, OutOfMemory> {
        let mut agenda = Self::default();
        try_grow(&mut agenda.statuses, tiles, TileStatus::default())?;
        agenda.deal_to(1)?;
        Ok(agenda)
    }

    /// Shares the tiles out among so many threads.
    pub fn deal_to(&mut self, threads: usize) -> Result<(), OutOfMemory> {
        let count = threads.min(MOST_HEAPS);
        if count == self.heaps.len() {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.heaps, try_collect((0..count).map(|_| Heap::new()))?);
        self.tiles_a_stripe = self.statuses.len().div_ceil(count * STRIPES_A_HEAP);
        old.into_iter().flatten().try_for_each(|Reverse((key, tile))| self.push(key, tile))
    }

    fn push(&mut self, key: u64, tile: usize) -> Result<(), OutOfMemory> {
        let heap = tile / self.tiles_a_stripe % self.heaps.len();
        self.heaps[heap].try_push(Reverse((key, tile)))
    }

    pub fn len(&self) -> usize {
        self.heaps.iter().map(Heap::len).sum()
    }

    pub fn wake(&mut self, tile: usize, parts: Parts, offer: f64) -> Result<(), OutOfMemory> {
        let status = &mut self.statuses[tile];
        let is_lower = status.parts == 0 || offer.to_bits() < status.key;
        status.parts |= parts;
        if is_lower {
            status.key = offer.to_bits();
            self.push(offer.to_bits(), tile)?;
        }
        Ok(())
    }

    /// Replaces `tiles` by the next few for this thread. None of them is being visited, or has an offer
    /// above `bound`.
    pub fn begin_visits(&mut self, thread: usize, bound: f64, tiles: &mut Vec<(usize, Parts)>) {
        let waiting = self.len();
        let most = (waiting / TAKEN_SHARE).clamp(1, MOST_TAKEN);
        let own = thread % self.heaps.len();
        tiles.clear();
        while tiles.is_empty() {
            let top = |heap: usize| self.lowest(heap, bound).map(|offer| (offer, heap));
            let tops = (0..self.heaps.len()).filter_map(top);
            let Some((lowest, heap)) = tops.min_by_key(|(offer, _)| offer.to_bits()) else {
                return;
            };
            // A tile that is taken much too early must be visited again.
            let is_in_step =
                top(own).is_some_and(|(offer, _)| offer <= lowest + ROUNDS_AHEAD * self.pace.rise);
            let heap = if is_in_step { own } else { heap };
            tiles.extend(std::iter::from_fn(|| self.begin_visit(heap, bound)).take(most));
            self.pace.note(tiles.len(), waiting, lowest);
        }
    }

    /// Any tile that waits, whoever it belongs to.
    pub fn begin_any_visit(&mut self) -> Option<(usize, Parts)> {
        (0..self.heaps.len()).find_map(|heap| self.begin_visit(heap, f64::INFINITY))
    }

    /// No tile waits with an offer below this.
    pub fn least_offer(&self) -> f64 {
        let tops = (0..self.heaps.len()).filter_map(|heap| self.lowest(heap, f64::INFINITY));
        tops.fold(f64::INFINITY, f64::min)
    }

    fn lowest(&self, heap: usize, bound: f64) -> Option<f64> {
        let &Reverse((key, _)) = self.heaps[heap].peek()?;
        Some(f64::from_bits(key)).filter(|&offer| offer <= bound)
    }

    /// One tile from that heap.
    fn begin_visit(&mut self, heap: usize, bound: f64) -> Option<(usize, Parts)> {
        while self.lowest(heap, bound).is_some() {
            let Reverse((key, tile)) = self.heaps[heap].pop()?;
            let status = &mut self.statuses[tile];
            if status.parts != 0 && status.key == key && !status.is_running {
                status.is_running = true;
                self.running += 1;
                return Some((tile, std::mem::take(&mut status.parts)));
            }
        }
        None
    }

    pub fn end_visit(&mut self, tile: usize) -> Result<(), OutOfMemory> {
        let status = &mut self.statuses[tile];
        status.is_running = false;
        self.running -= 1;
        if !std::mem::replace(&mut status.was_visited, true) {
            self.visited.try_push(tile)?;
        }
        // It was woken meanwhile, and its entry may have been passed over.
        let TileStatus { key, parts, .. } = *status;
        if parts != 0 {
            self.push(key, tile)?;
        }
        Ok(())
    }
}
