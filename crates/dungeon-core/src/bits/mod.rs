//! Words, vectors, and memory that may be refused.

pub mod lists;
pub mod vectors;
pub mod words;

use std::collections::TryReserveError;

/// Becomes `Error::OutOfMemory`. It has no size, which counts in hot loops.
#[derive(Debug)]
pub struct OutOfMemory;

impl From<TryReserveError> for OutOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}
