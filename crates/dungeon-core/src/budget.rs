//! The memory of a batch, which does not grow with the number of cores.
//!
//! For each cell of a large grid, the searches that run at once may take 24 bytes, and routes that
//! wait for their turn 4. With the grid's own costs, that is about 32.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::bits::{OutOfMemory, check_room};
use crate::question::{Request, Wanted};
use crate::solver::Kind;
use crate::{Answer, Grid, Metric};

const SEARCH_BYTES_A_CELL: u64 = 24;
const ROUTE_BYTES_A_CELL: u64 = 4;

/// A route by cost that is searched from both ends gives up rather than take more.
pub const TWO_SIDED_BYTES_A_CELL: u64 = 12;

/// A small grid gets this much, so that it can use many cores and hold many routes.
const LEAST_SEARCH_BYTES: u64 = 96 << 20;
const LEAST_ROUTE_BYTES: u64 = 64 << 20;

/// A short route counts as this much, since it may take a whole page when memory is nearly gone.
const PAGE_BYTES: usize = 4096;

/// That there is still room is checked after routes have taken this much.
const BYTES_A_CHECK: usize = 1 << 20;

/// Whether a search is for one question, or for all the pairs that share an end.
#[derive(Clone, Copy, PartialEq)]
pub enum Serves {
    One,
    Group,
}

/// How many searches for such a question may run at once.
pub fn searches_at_once(grid: &Grid, request: &Request, serves: Serves) -> usize {
    let cells = grid.size().cells();
    let budget = (cells * SEARCH_BYTES_A_CELL).max(LEAST_SEARCH_BYTES);
    (budget / (cells * bytes_a_cell(grid, request, serves))).max(1) as usize
}

/// What one search takes if it reaches every cell, rounded up.
fn bytes_a_cell(grid: &Grid, request: &Request, serves: Serves) -> u64 {
    let by_steps = request.metric == Metric::Steps;
    let has_jump_points = grid.size().0.contains(&1);
    match request.wanted {
        Wanted::Nearest | Wanted::Flow => 16,
        _ if serves == Serves::One && matches!(request.metric, Metric::Cost(_)) => {
            TWO_SIDED_BYTES_A_CELL
        }
        // Totals, the frontier, and marks for plains of cost 0.
        _ if request.needs_totals() => 10,
        Wanted::Field if by_steps => 5,
        Wanted::Field => 12,
        // A field of steps; or arrivals and milestones, beside what single pairs have left.
        _ if serves == Serves::Group => 6,
        _ if by_steps => 1,
        _ if has_jump_points => 6,
        _ => 2,
    }
}

/// Routes are many small allocations, and so may take the very last of the memory.
#[derive(Default)]
pub struct RoomWatch {
    bytes: AtomicUsize,
}

impl RoomWatch {
    /// Now and then, fails if there is no room left.
    pub fn check_after(&self, answer: &impl Kind) -> Result<(), OutOfMemory> {
        if answer.held_bytes() == 0 {
            return Ok(());
        }
        let bytes = answer.held_bytes().max(PAGE_BYTES);
        let unchecked = self.bytes.fetch_add(bytes, Relaxed) % BYTES_A_CHECK;
        if unchecked + bytes >= BYTES_A_CHECK { check_room(0) } else { Ok(()) }
    }
}

/// The routes of groups, which wait until all the pairs before them are answered.
pub struct HeldRoutes {
    most_bytes: usize,
    bytes: AtomicUsize,
    room: RoomWatch,
}

impl HeldRoutes {
    pub fn new(grid: &Grid) -> Self {
        let most_bytes = (grid.size().cells() * ROUTE_BYTES_A_CELL).max(LEAST_ROUTE_BYTES) as usize;
        Self { most_bytes, bytes: 0.into(), room: RoomWatch::default() }
    }

    /// Fails once they are too many. Whether that happens does not depend on their order.
    pub fn add(&self, answer: &Answer) -> Result<(), OutOfMemory> {
        let bytes = answer.held_bytes();
        if bytes > 0 && self.bytes.fetch_add(bytes, Relaxed) + bytes > self.most_bytes {
            return Err(OutOfMemory);
        }
        self.room.check_after(answer)
    }

    /// Whether twice as many would surely fit.
    pub fn are_few(&self) -> bool {
        self.bytes.load(Relaxed) < self.most_bytes / 4
    }
}
