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
const LEAST_REPLAYS_OF_A_WAIT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replays {
    AllFailed,
    /// The smallest input passed once, but a larger one never.
    OnlyALargerFailed,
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
    // The first that has the fewest dungeons is as they were found, and so far from the edge.
    let dungeons = |nth: usize| chain[nth].trial.dungeons.len();
    let uncut = (0..last).find(|&nth| dungeons(nth) == dungeons(last)).unwrap_or(last);
    let mut nth = last;
    loop {
        match replay(program, &mut chain[nth])? {
            Replays::AllFailed if nth < last => {
                return Ok((chain.swap_remove(nth), Replays::OnlyALargerFailed));
            }
            Replays::OnePassed if nth > 0 => {
                let further = last.saturating_sub(4 * (last - nth + 1));
                nth = if nth > uncut { further.max(uncut) } else { further };
            }
            replays => return Ok((chain.swap_remove(last), replays)),
        }
    }
}

/// Leaves the last failure in `example`, since shrinking may have seen it under other limits.
fn replay(program: &Program, example: &mut Counterexample) -> Result<Replays> {
    let began = Instant::now();
    let least = match &example.failure {
        failure if failure.has_waited() => LEAST_REPLAYS_OF_A_WAIT,
        failure if failure.is_past_a_limit() => LEAST_REPLAYS_AT_A_LIMIT,
        _ => LEAST_REPLAYS,
    };
    for _ in (0..MOST_REPLAYS).take_while(|&done| done < least || began.elapsed() < REPLAY_TIME) {
        match example.compare(program, &example.trial, example.trial.limits(program)) {
            Err(error) if error.is::<Interrupted>() => return Ok(Replays::Interrupted),
            result => match result? {
                Some(failure) if failure.repeats(&example.failure) => example.failure = failure,
                Some(_) => {}
                None => return Ok(Replays::OnePassed),
            },
        }
    }
    Ok(Replays::AllFailed)
}
