//! Options that several commands share.

use std::path::PathBuf;

use clap::Args;
use dungeon_core::{Corners, DEFAULT_MAX_CELLS, DataType, OpenValues, Selection};

use super::values::{Numbers, corners, neighbours, shape, spacing};

pub const VOLUMES: &str = "Volumes and maps";

#[derive(Args)]
#[command(next_help_heading = VOLUMES)]
pub struct Ends {
    /// Start at this cell or box, such as 0,2,3 or 0,:,:; repeat it for several [default: S]
    #[arg(long, value_name = "BOX", allow_hyphen_values = true)]
    pub from: Vec<Selection>,

    /// End at this cell or box, such as -1,:,:; repeat it for several [default: E]
    #[arg(long, value_name = "BOX", allow_hyphen_values = true)]
    pub to: Vec<Selection>,
}

#[derive(Args)]
#[command(next_help_heading = VOLUMES)]
pub struct Reading {
    /// Walkable values of an array or picture, such as 0 or 85,170 or 0..=89
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    pub open: Option<OpenValues>,

    /// The values are costs: a move costs its length times the mean of its two cells' values
    #[arg(long)]
    pub weighted: bool,

    /// Read a folder, or all the files named, as the slices of one volume; or the pages of one TIFF as levels, whatever their label
    #[arg(long, conflicts_with = "shape")]
    pub stack: bool,

    /// Read raw samples of this shape, the last axis changing fastest
    #[arg(long, value_name = "L,R,C", value_parser = shape)]
    pub shape: Option<Numbers<usize>>,

    /// The type of raw samples, by NumPy's name or code, such as uint16 or '>u2' [default: uint8]
    #[arg(long, value_name = "TYPE", requires = "shape")]
    pub dtype: Option<DataType>,

    /// Use only the cells that are not 0 in this volume; one level of it serves every level
    #[arg(long, value_name = "FILE")]
    pub within: Option<PathBuf>,

    /// Refuse larger grids
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_CELLS)]
    pub max_cells: u64,
}

/// The rule for moving. Diagonals or a spacing make the answer a length.
#[derive(Args)]
#[command(next_help_heading = VOLUMES)]
pub struct Moving {
    /// Neighbours: 6 by faces, 18 by edges too, 26 by corners too; on a 2D grid also 4 or 8 [default: 6; for costs on a map, 8]
    #[arg(long, value_name = "N", value_parser = neighbours)]
    pub connectivity: Option<u32>,

    /// The size of a cell on each axis, in any unit; one number for all, or two on a 2D grid [default: what the file states, else 1]
    #[arg(long, value_name = "L,R,C", value_parser = spacing, allow_hyphen_values = true)]
    pub spacing: Option<Numbers<f64>>,

    /// Whether a diagonal needs only its ends open, or its whole box [default: avoid for .map and .3dmap, else cut]
    #[arg(long, value_name = "RULE", value_parser = corners())]
    pub corners: Option<Corners>,
}

#[derive(Args)]
#[command(next_help_heading = VOLUMES)]
pub struct Straightening {
    /// Pull each route taut, into straight lines between some of its cells; moves then go to all neighbours by default
    #[arg(long)]
    pub straighten: bool,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            open: None,
            weighted: false,
            stack: false,
            shape: None,
            dtype: None,
            within: None,
            max_cells: DEFAULT_MAX_CELLS,
        }
    }
}
