#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

// Each module uses only those above it.

mod bits;
mod threads;

mod geometry;

pub mod error;

pub mod grid;

pub mod read;

pub mod question;

mod context;
mod effort;

mod astar;
mod tree;

mod nearest;

mod costs;
mod lengths;
mod steps;
#[cfg(any(feature = "npy", feature = "tiff"))]
mod write;

mod solver;

mod budget;
mod group;

pub mod batch;
pub mod generate;
pub mod measure;

#[cfg(feature = "__testing")]
#[doc(hidden)]
pub mod testing;

// The five names that a newcomer needs are on the first page of the reference.
#[doc(no_inline)]
pub use self::{batch::Batch, error::*, generate::*, grid::*, measure::*, question::*, read::*};
#[doc(inline)]
pub use self::{grid::Grid, grid::Position, grid::Size, read::Reader, solver::Solver};
