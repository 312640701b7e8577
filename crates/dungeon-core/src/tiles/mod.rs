//! What searches by tiles share (the two scales of Chacon and Vladimirsky, arXiv 1110.6220).
//!
//! A visit copies a tile out, lowers its cells until nothing changes, and wakes each neighbour to
//! which it has a better offer. Threads take the tiles in the order of those offers. The order
//! changes the work, and never the result.

mod agenda;
mod turn;

pub use agenda::TileAgenda;
pub use turn::{Credit, Report, TileTurn, TurnEnd};

use crate::Size;
use crate::bits::OutOfMemory;
use crate::effort::Effort;

/// Bits for the parts of a tile that have had offers. What they stand for is up to the search.
pub type Parts = u64;

/// One search, as all its threads see it.
pub trait TileSearch: Sync {
    /// The memory that one thread copies its tiles into.
    type Copy;

    fn new_copy(&self) -> Result<Self::Copy, OutOfMemory>;

    /// Visits the tile of this number, of which these parts had offers. Adds what it finds to `visit`.
    fn visit(&self, copy: &mut Self::Copy, tile: (usize, Parts), visit: &mut TileVisit);

    /// A tile with a higher offer need not be visited. It may only fall.
    fn bound(&self) -> f64 {
        f64::INFINITY
    }

    /// How many cells are looked at to find the bound.
    fn cells_of_bound(&self) -> u64 {
        0
    }
}

/// A tile, its parts that another has offers to, and the lowest of those.
pub type Wake = (usize, Parts, f64);

/// What some visits found.
#[derive(Default)]
pub struct TileVisit {
    /// With the cells that were reached for the first time.
    pub effort: Effort,
    pub wakes: Vec<Wake>,
}

/// The order of the axes that has those of one cell first. No ordinal changes by it.
pub fn short_axes_first(size: Size) -> [usize; 3] {
    let mut axes = [0, 1, 2];
    axes.sort_unstable_by_key(|&axis| (size.0[axis] > 1, axis));
    axes
}
