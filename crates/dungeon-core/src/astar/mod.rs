//! A*: places in the exact order of their cost so far plus the estimate of the rest.
//!
//! There is one loop. What a place is, and which places follow it, is left to an [`Expander`].

pub mod bucket_queue;
pub mod heuristic;
pub mod jump;

use bucket_queue::{BucketQueue, Keyed};

use crate::Error;

pub trait Expander {
    type Place;

    /// Queues what follows the place of `entry`, which has come first. It does nothing if that place
    /// was reached for less before.
    fn visit(
        &mut self,
        entry: Keyed,
        queue: &mut BucketQueue,
    ) -> Result<Advance<Self::Place>, Error>;

    /// So far, in the units of `prices.rs`.
    fn work(&self) -> u64;
}

pub enum Advance<Place> {
    Unfinished,
    Exhausted,
    Arrived(Place),
}

/// Goes on for about `work`.
#[inline(always)]
pub fn advance<E: Expander>(
    expander: &mut E,
    queue: &mut BucketQueue,
    work: u64,
) -> Result<Advance<E::Place>, Error> {
    let limit = expander.work() + work;
    while expander.work() < limit {
        let Some(entry) = queue.pop()? else { return Ok(Advance::Exhausted) };
        match expander.visit(entry, queue)? {
            Advance::Unfinished => {}
            end => return Ok(end),
        }
    }
    Ok(Advance::Unfinished)
}
