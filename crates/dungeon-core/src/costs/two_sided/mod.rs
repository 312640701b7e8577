//! Dijkstra's method from both ends, for thin roads or webs in dear ground.
//!
//! There the estimate says little, and tiles spend most of their time on cells that no route needs. The
//! sides take rounds of so many cells, side by side, and compare their totals between rounds. So the route
//! does not depend on the threads. A route that costs less than the sum of their keys leads from the cells
//! of one side straight to those of the other. Both may have put off that move, so it is made at the end.

mod block;
mod bricking;
mod gaps;
mod labels;
mod meeting;
mod offers;
mod side;

use block::Block;
use gaps::close_gaps;
use labels::Labels;
use meeting::Meeting;
use side::Side;

use super::tariff::{Tariff, offer};
use crate::bits::OutOfMemory;
use crate::budget::TWO_SIDED_BYTES_A_CELL;
use crate::context::Context;
use crate::threads::JOB_WEIGHT;
use crate::{Cells, Error, Route};

/// Webs spread far if a cell has about this many neighbours that cost 0.
const FREE_NEIGHBOURS: f64 = 2.0;

/// With this many, one of them spans a 3D grid.
const SPANNING_NEIGHBOURS: f64 = 2.5;

/// The tiles are faster once it has taken this many cells for each brick, beside the first ones.
const CELLS_A_BRICK: u64 = 24;
const FIRST_CELLS: u64 = 1024;

/// It fills some bricks on its way to a spanning web, where the tiles would be many times slower. So it
/// may take this many more cells for each one on a web, up to a limit.
const CELLS_A_WEB_CELL: u64 = 8;
const WAY_TO_WEB: u64 = 1 << 16;

/// Flat tiles are so fast that it may take only one in this many cells of a flat grid.
const FLAT_SHARE: u64 = 32;

/// A round adds this share to the cells that are taken, so that little is done in vain. But
/// the watcher must hear of it often enough.
const ROUND_GROWTH: f64 = 0.125;
const SHORTEST_ROUND: u64 = 64;
const LONGEST_ROUND: u64 = 1 << 16;

/// A round of this many cells is worth a second thread.
const SHARED_ROUND: u64 = 1024;

/// Even the smallest grid has room for this much. With the tests' short turns, it has less.
const LEAST_BYTES: usize = 8 << 20;
const SHORT_BYTES: usize = 1 << 13;

/// Beyond one part in this many of its room, no other memory may be kept beside it.
const SMALL_SHARE: usize = 3;

/// An end may have one cell for so many bytes of that room. With more, no road is thin.
const BYTES_A_START: usize = 256;

/// Sums that differ only by rounding must not keep it going.
const TIE: f64 = 1.0 + 1e-12;

pub struct Found {
    /// Of a cheapest route; infinite if there is none. Past the cut-off, it may be of any route.
    pub total: f64,
    pub route: Option<Route>,
}

pub enum GivenUp {
    /// Its ends or its roads have so many cells that the tiles would be faster.
    Wide,
    /// Thin roads have filled its memory.
    OutOfRoom,
}

/// Whether so many cells cost 0 that they form webs, which bring most of the grid within the cost of a route.
pub fn has_webs(tariff: &Tariff) -> bool {
    !tariff.costs.is_empty() && free_neighbours(tariff) > FREE_NEIGHBOURS
}

/// How many neighbours of a cell cost 0, on average.
fn free_neighbours(tariff: &Tariff) -> f64 {
    (tariff.grid.free_cells() * tariff.neighbours()) as f64 / tariff.size().cells() as f64
}

/// Before it takes much memory, it calls `make_room`.
pub fn search(
    tariff: &Tariff,
    ends: &[Cells; 2],
    cut_off: f64,
    context: &mut Context,
    make_room: &mut dyn FnMut(),
) -> Result<Result<Found, GivenUp>, Error> {
    let size = tariff.size();
    let block = Block::new(tariff);
    let least_bytes = if context.switches.has_short_turns() { SHORT_BYTES } else { LEAST_BYTES };
    let most_bytes = least_bytes.max((size.cells() * TWO_SIDED_BYTES_A_CELL) as usize);
    let Ok(mut search) = TwoSided::new(&block, ends, most_bytes) else {
        return Ok(Err(GivenUp::Wide));
    };
    let most_cells = size.cells() / if size.0.contains(&1) { FLAT_SHARE } else { 1 };
    let way_to_web = if free_neighbours(tariff) > SPANNING_NEIGHBOURS { WAY_TO_WEB } else { 0 };
    loop {
        search.meeting.update(labels_of(&search.sides))?;
        let [forward, backward] = search.sides.each_ref().map(|side| side.key);
        // The second test is the one that ends a side's round, and rounds alike.
        if forward + backward >= search.meeting.total / TIE || forward > cut_off - backward {
            // Only a cheaper route is of use.
            let bound = cut_off.min((search.meeting.total / TIE).next_down());
            let set = context.instruction_set;
            if close_gaps(&mut search.sides, &block.bricking, bound, set).is_err() {
                return Ok(Err(GivenUp::OutOfRoom));
            }
            search.meeting.update(labels_of(&search.sides))?;
            let route = search.meeting.route(labels_of(&search.sides))?;
            let total = route.as_ref().map_or(f64::INFINITY, |route| total_of(tariff, route));
            return Ok(Ok(Found { total, route }));
        }
        let bytes = search.sum(Side::bytes);
        let bricks = search.sum(|side| side.labels.made().len() as u64);
        let taken = search.sum(|side| side.taken);
        let to_web = way_to_web.min(search.sum(|side| side.taken_on_webs) * CELLS_A_WEB_CELL);
        if taken > FIRST_CELLS + most_cells.min(bricks * CELLS_A_BRICK + to_web) {
            return Ok(Err(GivenUp::Wide));
        } else if bytes > most_bytes {
            return Ok(Err(GivenUp::OutOfRoom));
        }
        if bytes > most_bytes / SMALL_SHARE {
            make_room();
        }
        if search.round(cut_off, 1.0 - bytes as f64 / most_bytes as f64, context).is_err() {
            return Ok(Err(GivenUp::OutOfRoom));
        }
        let new = search.sum(|side| side.taken) - taken;
        context.watcher.add(new * tariff.most_work_of_a_cell(), new)?;
    }
}

/// Summed from the start, so that it is rounded as the other methods round it.
fn total_of(tariff: &Tariff, route: &Route) -> f64 {
    let cost = |cell| tariff.cost(tariff.size().ordinal(cell));
    route.positions().zip(route.grid_steps()).fold(0.0, |total, (cell, &step)| {
        let way = tariff.way(cell, step).expect("a move of the rule");
        offer(total, way.half, cost(cell), cost(cell.moved(step)))
    })
}

struct TwoSided<'a> {
    /// From the starts, and from the exits.
    sides: [Side<'a>; 2],
    meeting: Meeting,
}

fn labels_of<'a>(sides: &'a [Side; 2]) -> [&'a Labels; 2] {
    sides.each_ref().map(|side| &side.labels)
}

impl<'a> TwoSided<'a> {
    fn new(block: &'a Block, ends: &[Cells; 2], most_bytes: usize) -> Result<Self, OutOfMemory> {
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

    fn sum<T: std::ops::Add<Output = T>>(&self, figure: impl Fn(&Side<'a>) -> T) -> T {
        figure(&self.sides[0]) + figure(&self.sides[1])
    }

    /// `room` is the share of its memory that is left.
    fn round(&mut self, cut_off: f64, room: f64, context: &Context) -> Result<(), OutOfMemory> {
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
