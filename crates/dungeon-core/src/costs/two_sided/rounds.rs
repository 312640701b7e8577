//! The two sides, and the rounds that they take side by side.

use super::block::Block;
use super::gaps::probe_gaps;
use super::labels::Labels;
use super::meeting::Meeting;
use super::side::Side;
use crate::Cells;
use crate::bits::OutOfMemory;
use crate::context::Context;
use crate::threads::Partner;

/// A round adds this share to the cells that are taken, so that little is done in vain. But
/// the watcher must hear of it often enough.
const ROUND_GROWTH: f64 = 0.125;
const SHORTEST_ROUND: u64 = 64;
const LONGEST_ROUND: u64 = 1 << 16;

/// A search that has taken this many cells is worth a second thread.
const SOLO_CELLS: u64 = 2048;

/// After a round, one shared brick is probed for so many of the round's cells. That adds little to its time.
const CELLS_A_PROBE: u64 = 32;

/// An end may have one cell for so many bytes of its room. With more, no road is thin.
const BYTES_A_START: usize = 256;

/// A job gives its side back, unless that has run out of memory or was freed.
type SidePartner<'scope, 'env, 'a> = Partner<'scope, 'env, 'a, Option<Box<Side<'a>>>>;

pub struct TwoSided<'a> {
    /// From the starts, and from the exits.
    pub sides: [Box<Side<'a>>; 2],
    pub meeting: Meeting,
}

pub fn labels_of<'a>(sides: &'a [Box<Side>; 2]) -> [&'a Labels; 2] {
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
            let mut side = Box::new(Side::new(block, target, most_bytes * 2 / 3)?);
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
    pub fn round(
        self,
        partner: &mut SidePartner<'_, '_, 'a>,
        cut_off: f64,
        room: f64,
        context: &Context,
    ) -> Result<Self, OutOfMemory> {
        let has_short_turns = context.switches.has_short_turns();
        let taken = self.sum(|side| side.taken);
        if has_short_turns || taken >= SOLO_CELLS {
            partner.try_start();
        }
        let Self { sides, mut meeting } = self;
        let shortest = if has_short_turns { 1 } else { SHORTEST_ROUND };
        let growth = ROUND_GROWTH.min(room / 2.0);
        let count = ((taken as f64 / 2.0 * growth) as u64).clamp(shortest, LONGEST_ROUND);
        // To compare the sides must not take longer than a round.
        let count = count.max(meeting.shared_bricks());
        let set = context.instruction_set;
        let bound = meeting.total.min(cut_off);
        let keys = sides.each_ref().map(|side| side.key);
        let round = |mut side: Box<Side<'a>>, other_key: f64| {
            move || side.round(set, count, bound - other_key).is_ok().then_some(side)
        };
        let [forward, backward] = sides;
        let [forward, backward] = partner.run([round(forward, keys[1]), round(backward, keys[0])]);
        let mut sides = [forward.ok_or(OutOfMemory)?, backward.ok_or(OutOfMemory)?];
        if sides[0].key + sides[1].key < bound {
            let bricks = meeting.next_shared_bricks(count.div_ceil(CELLS_A_PROBE) as usize);
            probe_gaps(&mut sides, bricks, set)?;
        }
        Ok(Self { sides, meeting })
    }

    /// Each on the thread that used it. The system keeps freed pages for that core, and in a virtual
    /// machine others can take many times longer to get.
    pub fn free(self, partner: &SidePartner<'_, '_, 'a>) {
        partner.run(self.sides.map(|side| {
            move || {
                drop(side);
                None
            }
        }));
    }
}
