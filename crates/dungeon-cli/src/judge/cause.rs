//! The likely cause of passing a limit, which may not be the input.

use anyhow::Result;
use dungeon_core::Size;

use super::{Failure, Program, Trial, crafted};

const SLOW_START: &str = "even a dungeon of two cells times out, so start-up is the cost, or the program does not stop at `0 0 0`";
const LARGE_START: &str =
    "even a dungeon of two cells takes that much, so start-up or fixed arrays are the cost";
const MARKED_LATE: &str = "the usual cause is a queue that holds a cell many times: mark a cell when it is pushed, not when it is popped";

/// In a smaller dungeon, marking cells late makes the queue too little longer to matter.
const LEAST_CELLS_TO_FLOOD_A_QUEUE: u64 = 27;

/// `cells` are those of each dungeon of the input that `failure` is on.
pub fn limit_note(
    program: &Program,
    failure: &Failure,
    cells: &[u64],
) -> Result<Option<&'static str>> {
    if !failure.is_fault() || !failure.is_past_a_limit() {
        return Ok(None);
    }
    if cells == [2] || fails_on_two_cells(program, failure)? {
        return Ok(Some(if failure.is_timeout() { SLOW_START } else { LARGE_START }));
    }
    let has_room = cells.iter().any(|&cells| cells >= LEAST_CELLS_TO_FLOOD_A_QUEUE);
    Ok((has_room && !failure.has_waited()).then_some(MARKED_LATE))
}

fn fails_on_two_cells(program: &Program, failure: &Failure) -> Result<bool> {
    let outcome = Trial::new(vec![crafted::open(Size::new(1, 1, 2))?])?.run(program)?;
    Ok(outcome.fault.is_some_and(|fault| fault.verdict() == failure.verdict()))
}
