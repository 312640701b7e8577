//! What searches by tiles share (the two scales of Chacon and Vladimirsky, arXiv 1110.6220).
//!
//! A visit copies a tile out, lowers its cells until nothing changes, and wakes each neighbour to
//! which it has a better offer. Threads take the tiles in the order of those offers. The order
//! changes the work, and never the result.

mod agenda;
mod turn;

pub use agenda::TileAgenda;
pub use turn::{Credit, TileTurn, TurnEnd};

use crate::Size;
use crate::bits::OutOfMemory;
use crate::effort::Effort;

/// Bit `2 * axis` is for the side of a tile that is lower on that axis, and the next bit for the upper.
pub type Faces = u8;

/// Also cells inside the tile may have changed.
pub const ALL: Faces = 0x7f;

/// One search, as all its threads see it.
pub trait TileSearch: Sync {
    /// The memory that one thread copies its tiles into.
    type Copy;

    fn new_copy(&self) -> Result<Self::Copy, OutOfMemory>;

    /// Visits the tile of this number, which had offers through these faces.
    fn visit(&self, copy: &mut Self::Copy, tile: (usize, Faces), visit: &mut TileVisit);

    /// A tile with a higher offer need not be visited. It may only fall.
    fn bound(&self) -> f64 {
        f64::INFINITY
    }

    /// How many cells are looked at to find the bound.
    fn cells_of_bound(&self) -> u64 {
        0
    }
}

#[derive(Default)]
pub struct TileVisit {
    /// With the cells that were reached for the first time.
    pub effort: Effort,
    /// A neighbour, its faces that this tile lies behind, and the lowest offer to it.
    pub wakes: Vec<(usize, Faces, f64)>,
}

/// The order of the axes that has those of one cell first. No ordinal changes by it.
pub fn short_axes_first(size: Size) -> [usize; 3] {
    let mut axes = [0, 1, 2];
    axes.sort_unstable_by_key(|&axis| (size.0[axis] > 1, axis));
    axes
}
