//! A flood from the exits, which finds out that they are walled in.
//!
//! It is owed a share of the search's work. So a trapped query costs a bounded multiple of the
//! smaller space, whichever end is in it.

use std::collections::VecDeque;

use super::tariff::Tariff;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::{bit, set_bit};
use crate::bits::words_as::WordsAs;
use crate::{Cells, Position, prices, shares};

pub struct ExitFlood<'a> {
    tariff: &'a Tariff<'a>,
    ends: &'a [Cells<'a>; 2],
    /// The work of the search that the flood has not had its share of.
    unshared: i64,
    /// From its first turn on.
    state: Option<FloodState<'a>>,
}

struct FloodState<'a> {
    /// Taken one by one, since there may be millions.
    exits: Box<dyn Iterator<Item = Position> + 'a>,
    queue: VecDeque<Position>,
    /// By ordinal.
    seen: WordsAs<u64>,
}

impl<'a> ExitFlood<'a> {
    pub fn new(tariff: &'a Tariff, ends: &'a [Cells<'a>; 2]) -> Self {
        Self { tariff, ends, unshared: 0, state: None }
    }

    /// Takes its share of `work` more. Says whether it has found that no start can reach an exit.
    pub fn keep_up(&mut self, work: u64) -> Result<bool, OutOfMemory> {
        let Self { tariff, ends: [starts, exits], .. } = *self;
        let size = tariff.size();
        let state = match &mut self.state {
            Some(state) => state,
            None => self.state.insert(FloodState {
                exits: Box::new(exits.open_positions(tariff.grid)),
                queue: VecDeque::new(),
                seen: WordsAs::sparse(size.cells().div_ceil(64))?,
            }),
        };
        let seen = &mut *state.seen;
        let price = prices::QUEUE_CELL + tariff.neighbours() * prices::FLOOD_NEIGHBOUR;
        self.unshared += work as i64;
        while self.unshared > 0 {
            self.unshared -= (price * shares::COST_FLOOD_FROM_EXIT) as i64;
            let Some(cell) = state.queue.pop_front().or_else(|| state.exits.next()) else {
                // It has filled its space, and needs no more turns.
                self.unshared = i64::MIN;
                let is_seen = |start| bit(seen, size.ordinal(start));
                return Ok(!starts.open_positions(tariff.grid).any(is_seen));
            };
            let ordinal = size.ordinal(cell);
            set_bit(seen, ordinal);
            for way in tariff.ways_from(cell) {
                let next = ordinal.wrapping_add(way.offset);
                if !bit(seen, next) {
                    set_bit(seen, next);
                    state.queue.try_push(cell.moved(way.step))?;
                }
            }
        }
        Ok(false)
    }
}

/// Gives the flood, if there is one, its share of `work`.
pub fn is_walled_in(flood: &mut Option<ExitFlood>, work: u64) -> Result<bool, OutOfMemory> {
    flood.as_mut().map_or(Ok(false), |flood| flood.keep_up(work))
}
