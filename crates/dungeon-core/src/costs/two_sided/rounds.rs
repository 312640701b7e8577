//! The two sides, and the rounds that they take side by side.

use super::block::Block;
use super::labels::Labels;
use super::meeting::Meeting;
use super::side::Side;
use crate::Cells;
use crate::bits::OutOfMemory;
use crate::context::Context;
use crate::threads::JOB_WEIGHT;

/// A round adds this share to the cells that are taken, so that little is done in vain. But
/// the watcher must hear of it often enough.
const ROUND_GROWTH: f64 = 0.125;
const SHORTEST_ROUND: u64 = 64;
const LONGEST_ROUND: u64 = 1 << 16;

/// A round of this many cells is worth a second thread.
const SHARED_ROUND: u64 = 1024;

/// An end may have one cell for so many bytes of its room. With more, no road is thin.
const BYTES_A_START: usize = 256;

pub struct TwoSided<'a> {
    /// From the starts, and from the exits.
    pub sides: [Side<'a>; 2],
    pub meeting: Meeting,
}

pub fn labels_of<'a>(sides: &'a [Side; 2]) -> [&'a Labels; 2] {
    sides.each_ref().map(|side| &side.labels)
}

impl<'a> TwoSided<'a> {
    pub fn new(
        block: &'a Block,
        ends: &[Cells; 2],
        most_bytes: usize,
    ) -> Result<Self, OutOfMemory> {
        let grid = block.tariff.grid;
        let side = |own: &Cells, other: &Cells| {
            let target = other.open_positions(grid).next().expect("an open end");
            let mut side = Side::new(block, target, most_bytes * 2 / 3)?;
            let mut cells = own.open_positions(grid);
            cells
                .by_ref()
                .take(most_bytes / BYTES_A_START)
                .try_for_each(|cell| side.start_at(cell))?;
            cells.next().map_or(Ok(side), |_| Err(OutOfMemory))
        };
        let sides = [side(&ends[0], &ends[1])?, side(&ends[1], &ends[0])?];
        Ok(Self { sides, meeting: Meeting::new(block.bricking) })
    }

    pub fn sum<T: std::ops::Add<Output = T>>(&self, figure: impl Fn(&Side<'a>) -> T) -> T {
        figure(&self.sides[0]) + figure(&self.sides[1])
    }

    /// `room` is the share of its memory that is left.
    pub fn round(&mut self, cut_off: f64, room: f64, context: &Context) -> Result<(), OutOfMemory> {
        let has_short_turns = context.switches.has_short_turns();
        let shortest = if has_short_turns { 1 } else { SHORTEST_ROUND };
        let growth = ROUND_GROWTH.min(room / 2.0);
        let count = (self.sum(|side| side.taken) as f64 / 2.0 * growth) as u64;
        let count = count.clamp(shortest, LONGEST_ROUND);
        // To compare the sides must not take longer than a round.
        let count = count.max(self.meeting.shared_bricks());
        let weight = if has_short_turns || count >= SHARED_ROUND { JOB_WEIGHT } else { 0 };
        let set = context.instruction_set;
        let bound = self.meeting.total.min(cut_off);
        let bounds = [1, 0].map(|other| bound - self.sides[other].key);
        let sides = self.sides.iter_mut().zip(bounds);
        let jobs =
            sides.map(|(side, bound)| (weight, move || side.round(set, count, bound).is_ok()));
        if context.threads.all(jobs) { Ok(()) } else { Err(OutOfMemory) }
    }
}
