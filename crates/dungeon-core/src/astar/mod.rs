//! A*: places in the exact order of their cost so far plus the estimate of the rest.
//!
//! There is one loop. What a place is, and which places follow it, is left to an [`Expander`].

pub mod bucket_queue;
pub mod jump;

use bucket_queue::{BucketQueue, Keyed};

use crate::Error;

pub trait Expander {
    type Place;

    /// The place of an entry that has come first, unless it was reached for less before.
    fn settle(&mut self, entry: Keyed) -> Result<Option<Self::Place>, Error>;

    /// Queues what follows `place`, unless the search is at its end there.
    fn expand(
        &mut self,
        place: &Self::Place,
        queue: &mut BucketQueue,
    ) -> Result<Advance<()>, Error>;

    /// So far, in the units of `effort.rs`.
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
        let Some(place) = expander.settle(entry)? else { continue };
        match expander.expand(&place, queue)? {
            Advance::Unfinished => {}
            Advance::Exhausted => return Ok(Advance::Exhausted),
            Advance::Arrived(()) => return Ok(Advance::Arrived(place)),
        }
    }
    Ok(Advance::Unfinished)
}
