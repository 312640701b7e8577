//! Whether a counterexample fails every time.
//!
//! Shrinking ends at the very edge of a fault, where a stack that is placed at random overflows
//! only now and then. The inputs on the way there are further from that edge.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Counterexample, Program};
use crate::interrupt::Interrupted;

/// An input that passes one run in ten gets through this many less than once in a hundred times.
const MOST_REPLAYS: u32 = 50;

/// A slow program gets fewer: as many as fit this time, but at least these.
const REPLAY_TIME: Duration = Duration::from_secs(3);
const LEAST_REPLAYS: u32 = 10;
const LEAST_REPLAYS_AT_A_LIMIT: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replays {
    AllFailed,
    OnePassed,
    Interrupted,
}

/// `chain` runs from the input first found to the smallest. Picks the last that always fails, near
/// enough, or else the smallest.
pub fn steadiest(
    program: &Program,
    mut chain: Vec<Counterexample>,
) -> Result<(Counterexample, Replays)> {
    let last = chain.len() - 1;
    let mut back = 0;
    loop {
        let nth = last.saturating_sub(back);
        match replay(program, &mut chain[nth])? {
            Replays::AllFailed => return Ok((chain.swap_remove(nth), Replays::AllFailed)),
            Replays::OnePassed if nth > 0 => back = 4 * (back + 1),
            replays => return Ok((chain.swap_remove(last), replays)),
        }
    }
}

/// Leaves the last failure in `example`, since shrinking may have seen it under other limits.
fn replay(program: &Program, example: &mut Counterexample) -> Result<Replays> {
    let began = Instant::now();
    let least =
        if example.failure.is_past_a_limit() { LEAST_REPLAYS_AT_A_LIMIT } else { LEAST_REPLAYS };
    for _ in (0..MOST_REPLAYS).take_while(|&done| done < least || began.elapsed() < REPLAY_TIME) {
        match example.trial.run(program) {
            Err(error) if error.is::<Interrupted>() => return Ok(Replays::Interrupted),
            result => match result?.0 {
                Some(failure) if failure.repeats(&example.failure) => example.failure = failure,
                Some(_) => {}
                None => return Ok(Replays::OnePassed),
            },
        }
    }
    Ok(Replays::AllFailed)
}
