//! The tiles that wait for a visit, the one with the lowest offer first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Parts;
use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_grow};

#[derive(Default)]
pub struct TileAgenda {
    /// The bits of an offer, and the tile. Only an entry that matches the tile's status counts.
    heap: BinaryHeap<Reverse<(u64, usize)>>,
    statuses: Vec<TileStatus>,
    pub running: usize,
    /// Each tile that has been visited, once.
    pub visited: Vec<usize>,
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
        Ok(agenda)
    }

    pub fn len(&self) -> usize {
        self.heap.len()
    }

    pub fn wake(&mut self, tile: usize, parts: Parts, offer: f64) -> Result<(), OutOfMemory> {
        let status = &mut self.statuses[tile];
        if status.parts == 0 || offer.to_bits() < status.key {
            status.key = offer.to_bits();
            self.heap.try_push(Reverse((status.key, tile)))?;
        }
        status.parts |= parts;
        Ok(())
    }

    /// The next tile that is not being visited, unless its offer is above `bound`.
    pub fn begin_visit(&mut self, bound: f64) -> Option<(usize, Parts)> {
        while let Some(&Reverse((key, tile))) = self.heap.peek()
            && f64::from_bits(key) <= bound
        {
            self.heap.pop();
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
        if status.parts != 0 {
            self.heap.try_push(Reverse((status.key, tile)))?;
        }
        Ok(())
    }
}
