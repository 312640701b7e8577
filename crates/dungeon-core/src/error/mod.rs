//! What can go wrong: in reading, in asking, or with memory.

pub(crate) mod fault;

use std::io;

pub use fault::{Fault, FaultKind, Location};

use crate::bits::OutOfMemory;
use crate::{End, Region, Size};

/// Why a call failed. A trapped start is an answer, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading: the system could not give the bytes.
    #[error(transparent)]
    Io(#[from] io::Error),

    /// Reading: a text is wrong at a known place.
    #[error(transparent)]
    Malformed(#[from] Fault),

    /// Reading: a volume is damaged, or cannot be used.
    #[error(transparent)]
    BadVolume(#[from] VolumeError),

    /// Asking: the arguments of the call have no answer.
    #[error(transparent)]
    BadQuestion(#[from] QuestionError),

    /// Memory: the system refused it.
    #[error("out of memory")]
    OutOfMemory,

    /// The function given to [`Solver::on_progress`](crate::Solver::on_progress) stopped the search.
    #[error("the search was cancelled")]
    Cancelled,
}

/// What is wrong with a volume.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VolumeError {
    /// It is damaged, or of a kind that cannot be read. The text says how.
    #[error("{0}")]
    Unusable(String),

    /// The slice with this index, from 0, cannot be read, or is unlike the first.
    #[error("slice {}: {}", .0 + 1, .1)]
    InSlice(usize, Box<Error>),

    /// The pages of a TIFF may be channels or points in time. The text says why. To take them for
    /// levels, read the file as the only one of `VolumeReader::read_slices`.
    #[error("{0}; expected levels")]
    MayNotBeLevels(String),

    /// It holds more cells than the limit. In text this is a [`Fault`].
    #[error("{}", FaultKind::TooManyCells { size: *.size, limit: *.limit })]
    TooManyCells {
        /// The size in the file.
        size: Size,
        /// The limit in force.
        limit: u64,
    },

    /// An open cell has a value that is negative. The text names both.
    #[error("{0}")]
    NegativeCost(String),

    /// This open cell has a value that is too large for an `f32`, or too small and not 0.
    #[error(
        "the cost of cell {0} is not 0 or from 1.2e-38 to 3.4e38; scale the costs, or clip them"
    )]
    CostOutOfRange(String),

    /// Nothing said which of its values are open. The text lists those that it holds.
    #[error("it is not known which values are open; the volume holds {0}")]
    OpenValuesNeeded(String),
}

const RANGE_ADVICE: &str =
    "give the spacing in another unit, or if walls have a huge cost, make them rock";

/// What is wrong with the arguments of a call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QuestionError {
    /// This box of an end lies outside a grid of this size, wholly or in part.
    #[error("the {0} {1} is outside the grid of size {2}")]
    Outside(End, Region, Size),

    /// An end is all rock. If it is one box, that is given too.
    #[error("the {0}{place} has no open cell", place = .1.map_or(String::new(), |region| format!(" {region}")))]
    NoOpenCell(End, Option<Region>),

    /// A size, mask, selection, connectivity or spacing does not suit the grid. The text says how.
    #[error("{0}")]
    DoesNotFit(String),

    /// A [`Dungeon`](crate::Dungeon) was asked for with `S` and `E` on one cell.
    #[error("a dungeon needs two different cells for its start and its exit")]
    SameCell,

    /// See [`Moves::with_spacing`](crate::Moves::with_spacing).
    #[error("each spacing must be positive and finite, and at most 10000 times another")]
    BadSpacing,

    /// The grid has costs, which a count of steps would pass over. Ask by
    /// [`Metric::Cost`](crate::Metric::Cost), or else name [`Metric::Steps`](crate::Metric::Steps).
    #[error("this grid has costs; ask by cost, or name steps as the metric")]
    NoMetric,

    /// The cut-off is negative, or not a number.
    #[error("the greatest distance must be a number from 0 up")]
    BadCutOff,

    /// A cost that was given for a cell is negative, too large, or too small and not 0.
    #[error("a cost must be 0 or from 1.2e-38 to 3.4e38, or NaN or infinity for rock")]
    BadCost,

    /// A distance is too large or too small for the type that is to hold it.
    #[error("a distance is beyond the range of its type; {RANGE_ADVICE}")]
    OutOfRange,
}

impl QuestionError {
    /// The message for someone who sees a 2D grid: a cell has only a row and a column.
    pub fn in_2d(&self) -> String {
        match self {
            Self::Outside(end, region, size) => {
                format!("the {end} {region:#} is outside the grid of size {size:#}")
            }
            Self::NoOpenCell(end, Some(region)) => format!("the {end} {region:#} has no open cell"),
            _ => self.to_string(),
        }
    }
}

pub(crate) fn bad_volume(reason: impl ToString) -> Error {
    VolumeError::Unusable(reason.to_string()).into()
}

pub(crate) fn does_not_fit(reason: impl ToString) -> Error {
    QuestionError::DoesNotFit(reason.to_string()).into()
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
