//! Dijkstra's method from both ends, for thin roads or webs in dear ground.
//!
//! There the estimate says little, and tiles spend most of their time on cells that no route needs. The
//! sides take rounds of so many cells, side by side, and compare their totals between rounds. So the route
//! does not depend on the threads. A route that costs less than the sum of their keys leads from the cells
//! of one side straight to those of the other. Both may have put off that move, so `gaps` makes it.

mod block;
mod bricking;
mod gaps;
mod labels;
mod meeting;
mod offers;
mod rounds;
mod side;

use block::Block;
use gaps::close_gaps;
use rounds::{TwoSided, labels_of};
use side::Side;

use super::tariff::{Tariff, offer};
use crate::bits::vectors::InstructionSet;
use crate::budget::TWO_SIDED_BYTES_A_CELL;
use crate::context::Context;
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

/// Even the smallest grid has room for this much. With the tests' short turns, it has less.
const LEAST_BYTES: usize = 8 << 20;
const SHORT_BYTES: usize = 1 << 13;

/// Beyond one part in this many of its room, no other memory may be kept beside it.
const SMALL_SHARE: usize = 3;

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
    context.threads.clone().with_partner(|partner| {
        let ending = loop {
            search.meeting.update(labels_of(&search.sides))?;
            let [forward, backward] = search.sides.each_ref().map(|side| side.key);
            // The second test is the one that ends a side's round, and rounds alike.
            if forward + backward >= search.meeting.total / TIE || forward > cut_off - backward {
                break finish(&mut search, &block, cut_off, context.instruction_set)?;
            }
            let bytes = search.sum(Side::bytes);
            let bricks = search.sum(|side| side.labels.made().len() as u64);
            let taken = search.sum(|side| side.taken);
            let to_web = way_to_web.min(search.sum(|side| side.taken_on_webs) * CELLS_A_WEB_CELL);
            if taken > FIRST_CELLS + most_cells.min(bricks * CELLS_A_BRICK + to_web) {
                break Err(GivenUp::Wide);
            } else if bytes > most_bytes {
                break Err(GivenUp::OutOfRoom);
            }
            if bytes > most_bytes / SMALL_SHARE {
                make_room();
            }
            let room = 1.0 - bytes as f64 / most_bytes as f64;
            search = match search.round(partner, cut_off, room, context) {
                Ok(search) => search,
                Err(_) => return Ok(Err(GivenUp::OutOfRoom)),
            };
            let new = search.sum(|side| side.taken) - taken;
            context.watcher.add(new * tariff.most_work_of_a_cell(), new)?;
        };
        search.free(partner);
        Ok(ending)
    })
}

/// Once the keys have come far enough, only a route across a gap can still be cheaper.
fn finish(
    search: &mut TwoSided,
    block: &Block,
    cut_off: f64,
    set: InstructionSet,
) -> Result<Result<Found, GivenUp>, Error> {
    let bound = cut_off.min((search.meeting.total / TIE).next_down());
    if close_gaps(&mut search.sides, &block.bricking, bound, set).is_err() {
        return Ok(Err(GivenUp::OutOfRoom));
    }
    search.meeting.update(labels_of(&search.sides))?;
    let route = search.meeting.route(labels_of(&search.sides))?;
    let total = route.as_ref().map_or(f64::INFINITY, |route| total_of(block.tariff, route));
    Ok(Ok(Found { total, route }))
}

/// Summed from the start, so that it is rounded as the other methods round it.
fn total_of(tariff: &Tariff, route: &Route) -> f64 {
    let cost = |cell| tariff.cost(tariff.size().ordinal(cell));
    route.positions().zip(route.grid_steps()).fold(0.0, |total, (cell, &step)| {
        let way = tariff.way(cell, step).expect("a move of the rule");
        offer(total, way.half, cost(cell), cost(cell.moved(step)))
    })
}
