#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod cells;
mod dungeon;
mod error;
mod fault;
mod generate;
mod geometry;
mod grid;
mod length;
mod measure;
mod moves;
mod progress;
mod search;
mod selection;
mod source;
mod step;
#[cfg(feature = "__testing")]
#[doc(hidden)]
pub mod testing;
mod text;
mod vectors;
mod volume;
mod words;

pub use cells::Cells;
pub use dungeon::Dungeon;
pub use error::{End, Error, ParseError};
pub use fault::{Fault, FaultKind, Location};
pub use generate::{Family, Generator};
pub use geometry::{Position, Region, Size};
pub use grid::{Grid, GridBuilder};
pub use length::LengthField;
pub use measure::{Axis, Measures, Tortuosity};
pub use moves::{Connectivity, Corners, Moves};
pub use progress::Progress;
pub use search::{Field, Positions, Route, Solver};
pub use selection::Selection;
pub use text::{Case, Markers, Reader, check};
#[cfg(any(unix, windows))]
pub use text::{Part, Parts};
pub use volume::{
    DataType, OpenValues, Queries, Query, Raw, RawPacker, Sample, Volume, VolumeReader,
};

/// The most cells that a reader accepts unless told otherwise: 2³⁴, which takes about 2 GiB.
pub const DEFAULT_MAX_CELLS: u64 = 1 << 34;
