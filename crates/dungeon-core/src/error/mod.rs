//! Everything that can go wrong.

pub(crate) mod fault;

use std::io;

pub use fault::{Fault, FaultKind, Location};

use crate::bits::OutOfMemory;
use crate::{End, Region, Size};

/// Why reading, building or searching failed. A trapped start is an answer, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),

    /// The text is wrong at a known place.
    #[error(transparent)]
    Malformed(#[from] Fault),

    /// A volume file is damaged, or of a kind that cannot be read.
    #[error("{reason}")]
    #[non_exhaustive]
    BadVolume {
        /// What is wrong, in words.
        reason: String,
    },

    /// One slice of a stack cannot be read, or is unlike the first.
    #[error("slice {}: {cause}", .index + 1)]
    #[non_exhaustive]
    InSlice {
        /// Which slice, from 0.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },

    /// A volume file holds more cells than the limit. In text this is a [`Fault`].
    #[error("{}", FaultKind::TooManyCells { size: *.size, limit: *.limit })]
    #[non_exhaustive]
    TooManyCells {
        /// The size in the file.
        size: Size,
        /// The limit in force.
        limit: u64,
    },

    /// An array was read without saying which of its values are open.
    #[error("it is not known which values are open; the volume holds {found}")]
    #[non_exhaustive]
    OpenValuesNeeded {
        /// The values found and their shares, in words.
        found: String,
    },

    /// An array holds several values, and none of them is open.
    #[error("the open values match no cell; the volume holds others, such as {found}")]
    #[non_exhaustive]
    NothingOpen {
        /// Two of the values, in words.
        found: String,
    },

    /// A [`Selection`](crate::Selection) picks no cell of the grid.
    #[error("`{selection}` is outside the grid of size {size}, or empty")]
    #[non_exhaustive]
    EmptySelection {
        /// The selection, as text.
        selection: String,
        /// The size of the grid.
        size: Size,
    },

    /// A [`Selection`](crate::Selection) of two parts was used on a grid of several levels.
    #[error(
        "`{selection}` leaves out the level, but the grid of size {size} needs three parts: LEVEL,ROW,COLUMN"
    )]
    #[non_exhaustive]
    LevelNeeded {
        /// The selection, as text.
        selection: String,
        /// The size of the grid.
        size: Size,
    },

    /// The system refused memory.
    #[error("out of memory")]
    OutOfMemory,

    /// A grid was asked for with a side of 0.
    #[error("a grid of size {size} has no cells")]
    #[non_exhaustive]
    EmptyGrid {
        /// The size asked for.
        size: Size,
    },

    /// An end lies outside the grid, wholly or in part.
    #[error("the {end} {region} is outside the grid of size {size}")]
    #[non_exhaustive]
    Outside {
        /// Which end.
        end: End,
        /// Where it was asked to be.
        region: Region,
        /// The size of the grid.
        size: Size,
    },

    /// An end is all rock.
    #[error("the {end} {region} has no open cell")]
    #[non_exhaustive]
    NoOpenCell {
        /// Which end.
        end: End,
        /// Where it was asked to be.
        region: Region,
    },

    /// A [`Dungeon`](crate::Dungeon) was asked for with `S` and `E` on one cell.
    #[error("a dungeon needs two different cells for its start and its exit")]
    SameCell,

    /// A cell is too far away for a [`Field`](crate::Field).
    #[error("a cell is more than {} steps away, which a distance field cannot hold", i32::MAX)]
    TooFar,

    /// An end that is a list or a mask has no open cell.
    #[error("the {end} has no open cell")]
    #[non_exhaustive]
    EmptyEnd {
        /// Which end.
        end: End,
    },

    /// An end is a mask of another size than the grid.
    #[error("the {end} is a mask of size {mask}, but the grid is of size {size}")]
    #[non_exhaustive]
    OtherSize {
        /// Which end.
        end: End,
        /// The size of the mask.
        mask: Size,
        /// The size of the grid.
        size: Size,
    },

    /// See [`Moves::with_spacing`](crate::Moves::with_spacing).
    #[error("each spacing must be positive and finite, and at most 10000 times another")]
    BadSpacing,

    /// A length is too large or too small for the float that is to hold it.
    #[error("a length is beyond the range of its float type; give the spacing in another unit")]
    LengthOutOfRange,

    /// The greatest length for a field is negative or not a number.
    #[error("the greatest distance must be a number that is not negative")]
    BadLimit,

    /// The function given to [`Solver::on_progress`](crate::Solver::on_progress) broke off.
    #[error("the search was cancelled")]
    Cancelled,
}

/// Why a text is no [`Selection`](crate::Selection), [`OpenValues`](crate::OpenValues) or
/// [`DataType`](crate::DataType).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}
