//! The likely cause of passing a limit, which may not be the input.

use anyhow::Result;
use dungeon_core::Size;

use super::{Failure, Program, Trial, crafted};

const SLOW_START: &str = "even a dungeon of two cells times out, so start-up is the cost, or \
    the program does not stop at `0 0 0`";
const LARGE_START: &str =
    "even a dungeon of two cells takes that much, so start-up or fixed arrays are the cost";
const MARKED_LATE: &str = "the usual cause is a queue that holds a cell many times: mark a \
    cell when it is pushed, not when it is popped";

/// In an open cube of this side, marking cells late queues over 10¹¹ of them. A slow but right
/// program has only 1,000 to visit.
const FLOODED_SIDE: usize = 10;

pub fn limit_note(program: &Program, failure: &Failure) -> Result<Option<&'static str>> {
    if !failure.is_fault() || !failure.is_past_a_limit() || failure.has_waited() {
        return Ok(None);
    }
    let fails_on = |size: Size| {
        let outcome = Trial::new(vec![crafted::open(size)?])?.run(program)?;
        anyhow::Ok(outcome.fault.is_some_and(|fault| fault.verdict() == failure.verdict()))
    };
    if fails_on(Size::new(1, 1, 2))? {
        return Ok(Some(if failure.is_timeout() { SLOW_START } else { LARGE_START }));
    }
    Ok(fails_on(Size::new(FLOODED_SIDE, FLOODED_SIDE, FLOODED_SIDE))?.then_some(MARKED_LATE))
}
