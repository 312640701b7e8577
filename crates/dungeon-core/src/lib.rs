#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

// Each module uses only those above it.

mod bits;
mod threads;

mod geometry;

mod error;

mod grid;

mod read;

mod question;

mod strategy;
mod switches;

mod context;
mod effort;
mod prices;
mod shares;

mod astar;
mod tiles;
mod tree;

mod links;
mod straighten;

mod flow;
mod milestones;
mod nearest;
mod unit_field;

mod costs;
mod fields;
mod lengths;
mod steps;
#[cfg(any(feature = "npy", feature = "tiff"))]
mod write;

mod solver;

mod budget;
mod group;

mod batch;
mod generate;
mod measure;

#[cfg(feature = "__testing")]
#[doc(hidden)]
pub mod testing;

pub use batch::Batch;
pub use error::{Error, Fault, FaultKind, Location, ParseError, QuestionError, VolumeError};
pub use generate::{Family, Generator};
pub use geometry::{End, Position, Region, Size};
pub use grid::{Cells, Dungeon, Grid, GridBuilder};
pub use measure::{Axis, Cutout, Measures, Tortuosity};
pub use question::{
    Answer, AnyField, Connectivity, Corners, Field, Flow, LengthField, Metric, Moves, Nearest,
    Progress, Question, Route, RowSpacing, Selection,
};
pub use read::{
    Case, DEFAULT_MAX_CELLS, DataType, Georeference, Markers, OpenValues, Queries, Query, Raw,
    Reader, Sample, Volume, VolumeReader, check,
};
#[cfg(any(unix, windows))]
pub use read::{Part, Parts};
pub use solver::Solver;

/// What only this project's command and Python package need. Not public API.
#[doc(hidden)]
pub mod front_end {
    pub use crate::measure::Figure;
    pub use crate::question::MoveOptions;
    pub use crate::read::RawPacker;
    pub use crate::solver::Kind;
    pub use crate::threads::{JOB_WEIGHT, Outlet};
}
