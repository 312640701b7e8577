//! Options that several commands share.

use std::time::Duration;

use clap::{Args, value_parser};
use dungeon_core::{Corners, DEFAULT_MAX_CELLS, DataType, OpenValues, Selection};

use super::values::{Numbers, corners, neighbours, seconds, shape, spacing};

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

    /// Read a folder, or all the files named, as the slices of one volume
    #[arg(long, conflicts_with = "shape")]
    pub stack: bool,

    /// Read raw samples of this shape, the last axis changing fastest
    #[arg(long, value_name = "L,R,C", value_parser = shape)]
    pub shape: Option<Numbers<usize>>,

    /// The type of raw samples, by NumPy's name or code, such as uint16 or '>u2' [default: uint8]
    #[arg(long, value_name = "TYPE", requires = "shape")]
    pub dtype: Option<DataType>,

    /// Refuse larger grids
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_CELLS)]
    pub max_cells: u64,
}

/// The rule for moving. Diagonals or a spacing make the answer a length.
#[derive(Args)]
#[command(next_help_heading = VOLUMES)]
pub struct Moving {
    /// Neighbours: 6 by faces, 18 by edges too, 26 by corners too; on a 2D grid also 4 or 8
    #[arg(long, value_name = "N", value_parser = neighbours)]
    pub connectivity: Option<u32>,

    /// The size of a cell on each axis, in any unit; one number for all, or two on a 2D grid [default: what the file states, else 1]
    #[arg(long, value_name = "L,R,C", value_parser = spacing, allow_hyphen_values = true)]
    pub spacing: Option<Numbers<f64>>,

    /// Whether a diagonal needs only its ends open, or its whole box [default: avoid for .map and .3dmap, else cut]
    #[arg(long, value_name = "RULE", value_parser = corners())]
    pub corners: Option<Corners>,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            open: None,
            weighted: false,
            stack: false,
            shape: None,
            dtype: None,
            max_cells: DEFAULT_MAX_CELLS,
        }
    }
}

/// What a program is held to.
#[derive(Args)]
pub struct Judging {
    /// Seconds that the program may take for an input [default: 2, and up to 8 for very many dungeons]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Megabytes that the program and its children may use together [default: no limit]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    pub memory: Option<u32>,

    /// Allow any white space between the words of the output
    #[arg(long)]
    pub ignore_space: bool,

    /// Do not build C and C++ a second time, with the checks that name a faulty line
    #[arg(long)]
    pub no_sanitize: bool,
}

impl Judging {
    /// The flags that give these.
    pub fn flags(&self) -> Vec<String> {
        let timeout = self.timeout.map(|time| format!("--timeout={}", time.as_secs_f64()));
        let memory = self.memory.map(|megabytes| format!("--memory={megabytes}"));
        let switches = [(self.ignore_space, "--ignore-space"), (self.no_sanitize, "--no-sanitize")];
        let switches =
            switches.into_iter().filter(|&(is_on, _)| is_on).map(|(_, flag)| flag.to_owned());
        timeout.into_iter().chain(memory).chain(switches).collect()
    }
}
