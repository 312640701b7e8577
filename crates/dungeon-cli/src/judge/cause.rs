//! The likely cause of passing a limit, which may not be the input.

use anyhow::Result;
use dungeon_core::Size;

use super::{Failure, Program, Trial, crafted};

pub fn limit_note(program: &Program, failure: &Failure) -> Result<Option<String>> {
    if !failure.is_past_a_limit() {
        return Ok(None);
    }
    let (on_two_cells, _) = Trial::new(vec![crafted::open(Size::new(1, 1, 2))?])?.run(program)?;
    let is_start_up = on_two_cells.is_some_and(|other| other.verdict() == failure.verdict());
    let note = match (failure.is_timeout(), is_start_up) {
        (true, true) => {
            "even a dungeon of two cells times out, so start-up is the cost, or the program does not stop at `0 0 0`"
        }
        (true, false) => return Ok(None),
        (false, true) => {
            "even a dungeon of two cells takes that much, so start-up or fixed arrays are the cost"
        }
        (false, false) => "mark a cell when it is pushed, not when it is popped",
    };
    Ok(Some(note.to_owned()))
}
