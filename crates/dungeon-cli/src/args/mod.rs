//! The command line. The help, the man pages and the completions all come from here.

mod groups;
mod kit;
mod values;

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use dungeon_core::Selection;
use groups::VOLUMES;
pub use groups::{Ends, Moving, Reading, Straightening};
pub use kit::{Check, Gen, JUDGE_SIDE, Judging, Stress, Test};
use values::{distance, suffix};

/// Exact shortest routes through 3D grids: UVa 532 "Dungeon Master", voxel volumes and game maps
#[derive(Parser)]
#[command(
    name = "dungeon",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Batch is the default mode: all answers come as one stream, in the order of the input.
--per-file and --out-dir keep each file's answers apart.

Examples:
  dungeon maze.in --path          Answer each dungeon, with its route
  dungeon stress sol.cpp          Find a small dungeon that breaks a program
  dungeon scan.tif --open 0 --from 0,:,: --to -1,:,:
                                  Cross a rock scan from first level to last

A command's name wins over a path, so write `dungeon solve` in scripts."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub solve: Solve,
}

#[derive(Subcommand)]
pub enum Command {
    /// Answer each dungeon, in one batch or per file (the default command)
    #[command(after_help = "Examples:
  dungeon solve tests/ --out-dir tests/
  dungeon solve city.3dmap --queries city.3dscen --json")]
    Solve(Solve),

    /// Check that input is exactly what the problem statement promises
    #[command(after_help = "Examples:\n  dungeon check tests/\n  dungeon check --kattis < 01.in")]
    Check(Check),

    /// Write dungeons as contest text
    #[command(
        after_help = "Examples:\n  dungeon gen --family maze --size 29,29,29 --count 5 --seed \
            1 > mazes.in\n  dungeon gen --suite data/secret"
    )]
    Gen(Gen),

    /// Run programs on test files, or check their answer files
    #[command(
        after_help = "Examples:\n  dungeon test tests/\n  dungeon test tests/ -- Main.java\n  \
            dungeon test tests/ -- submissions/"
    )]
    Test(Test),

    /// Find the smallest dungeon that breaks a program
    #[command(
        after_help = "Examples:\n  dungeon stress sol.cpp\n  dungeon stress --duration 60 -- \
            pypy3 -u sol.py"
    )]
    Stress(Stress),

    /// Draw a dungeon and its route
    #[command(after_help = "Examples:
  dungeon show maze.in --case 2
  dungeon show scan.tif --open 0 --from 0,:,: --to -1,:,: -o route.png")]
    Show(Show),

    /// Write the steps, the length or the cost to every cell, as a NumPy array or a TIFF stack
    #[command(
        after_help = "Example:\n  dungeon distances scan.tif --open 0 --from 0,:,: -o field.npy"
    )]
    Distances(Distances),

    /// Tabulate porosity, percolation and geodesic tortuosity along each axis
    #[command(after_help = "Moves go to all 26 neighbours unless --connectivity says otherwise.

Example:
  dungeon measure scans/ --open 0 --spacing 2,1,1 --csv > table.csv")]
    Measure(Measure),

    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },

    /// Print a man page
    Man {
        /// The command to describe [default: dungeon itself]
        command: Option<String>,
    },
}

#[derive(Args)]
pub struct Solve {
    /// Files, or folders of *.in and *.in.gz [default: standard input, also `-`]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Print a shortest route as well, as (level,row,column) from 0
    #[arg(long)]
    pub path: bool,

    /// Print JSON Lines
    #[arg(long, conflicts_with_all = ["per_file", "out_dir"])]
    pub json: bool,

    /// Put each file's answers under a heading [default: batch, one stream for all]
    #[arg(long)]
    pub per_file: bool,

    /// Write the answers for NAME.in to DIR/NAME.out
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,

    /// The ending of the files in --out-dir, such as ans [default: out]
    #[arg(long, value_name = "ENDING", requires = "out_dir", value_parser = suffix)]
    pub suffix: Option<String>,

    /// Threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,

    #[command(flatten)]
    pub ends: Ends,

    /// Answer each row of a Moving AI .scen or .3dscen on one map
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"], help_heading = VOLUMES)]
    pub queries: Option<PathBuf>,

    #[command(flatten)]
    pub reading: Reading,

    #[command(flatten)]
    pub moving: Moving,

    #[command(flatten)]
    pub lines: Straightening,
}

/// One grid of one file.
#[derive(Args)]
pub struct OneGrid {
    /// Contest text, a volume or a map; `-` is standard input. With --stack, a folder or its slices
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,

    /// Which dungeon of the file, from 1 [default: 1]
    #[arg(long, value_name = "N")]
    pub case: Option<NonZero<u64>>,

    /// Threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,

    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    pub grid: OneGrid,

    /// Write a picture: .svg has every level, .png a flat map or three views of a grid of any size
    #[arg(short, long, value_name = "FILE", help_heading = None)]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub ends: Ends,

    #[command(flatten)]
    pub moving: Moving,

    #[command(flatten)]
    pub lines: Straightening,
}

#[derive(Args)]
pub struct Distances {
    #[command(flatten)]
    pub grid: OneGrid,

    /// Start at this cell or box, such as 0,2,3 or 0,:,:; repeat it for several [default: S]
    #[arg(long, value_name = "BOX", allow_hyphen_values = true)]
    pub from: Vec<Selection>,

    /// Leave cells that are further away unreached
    #[arg(long, value_name = "D", value_parser = distance, allow_hyphen_values = true)]
    pub max_distance: Option<f64>,

    /// The .npy or .tif to write. Steps in a .npy are int32, with -1 for unreached; all else is float32, with infinity, or NaN in a .tif on a map
    #[arg(short, long, value_name = "FILE", help_heading = None)]
    pub output: PathBuf,

    #[command(flatten)]
    pub moving: Moving,
}

#[derive(Args)]
#[command(mut_arg("weighted", |flag| flag.hide(true)))]
pub struct Measure {
    /// Volume files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,

    /// Print CSV [default: an aligned table]
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,

    /// Print JSON Lines
    #[arg(long)]
    pub json: bool,

    /// Threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,

    #[command(flatten)]
    pub reading: Reading,

    #[command(flatten)]
    pub moving: Moving,

    #[command(flatten)]
    pub lines: Straightening,
}
