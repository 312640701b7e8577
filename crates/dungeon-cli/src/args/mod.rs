//! The command line. The help, the man pages and the completions all come from here.

mod groups;
mod values;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, value_parser};
use dungeon_core::{Family, Selection, Size};
use groups::VOLUMES;
pub use groups::{Ends, Judging, Moving, Reading};
use values::{distance, families, seconds, size, suffix};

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
        after_help = "Examples:\n  dungeon gen --family maze --size 29,29,29 --count 5 --seed 1 > mazes.in\n  dungeon gen --suite data/secret"
    )]
    Gen(Gen),

    /// Run programs on test files, or check their answer files
    #[command(
        after_help = "Examples:\n  dungeon test tests/\n  dungeon test tests/ -- Main.java\n  dungeon test tests/ -- submissions/"
    )]
    Test(Test),

    /// Find the smallest dungeon that breaks a program
    #[command(
        after_help = "Examples:\n  dungeon stress sol.cpp\n  dungeon stress --duration 60 -- pypy3 -u sol.py"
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
}

#[derive(Args)]
pub struct Check {
    /// Files, or folders of *.in and *.in.gz [default: standard input, also `-`]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// The longest side allowed
    #[arg(long, value_name = "N", default_value_t = JUDGE_SIDE, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub max_side: usize,

    /// Exit 42 if valid and 43 if not, as an ICPC input validator
    #[arg(long)]
    pub kattis: bool,
}

#[derive(Args)]
pub struct Gen {
    /// The kind of dungeon
    #[arg(long, default_value = "random", value_parser = families())]
    pub family: Family,

    /// Levels, rows and columns [default: each from 1 to 30, at random]
    #[arg(long, value_name = "L,R,C", value_parser = size)]
    pub size: Option<Size>,

    /// The share of rock, for random, rubble, sealed, baffles and caves
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u8).range(..=100))]
    pub rock: Option<u8>,

    /// How many dungeons
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub count: u64,

    /// Gives the same bytes on every platform, though not in every release [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Write a whole test set into this folder, as numbered .in and .ans files
    #[arg(long, value_name = "DIR", conflicts_with_all = ["family", "size", "rock", "count"])]
    pub suite: Option<PathBuf>,

    /// Put one dungeon in each file, for a judge such as Luogu
    #[arg(long, conflicts_with = "count")]
    pub single: bool,
}

#[derive(Args)]
pub struct Test {
    /// Files, or folders of *.in and *.in.gz, with answers in NAME.out or NAME.ans
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub judging: Judging,

    /// Print a line of JSON for each file and program
    #[arg(long)]
    pub json: bool,

    /// A source file or a program, and its arguments; or several sources, or a folder of them [default: check the answer files]
    #[arg(last = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub struct Stress {
    /// The longest side to try
    #[arg(long, value_name = "N", default_value_t = JUDGE_SIDE, value_parser = RangedU64ValueParser::<usize>::new().range(2..=500))]
    pub max_side: usize,

    /// Seconds to look for a failure; the fixed cases are always finished
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub duration: Duration,

    #[command(flatten)]
    pub judging: Judging,

    /// Give one dungeon a run, as Luogu does
    #[arg(long)]
    pub single: bool,

    /// Repeats a run [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Save a failure as STEM.in, STEM.out and STEM.err; a number is added if the name is taken
    #[arg(long, value_name = "STEM", default_value = "counterexample")]
    pub save: PathBuf,

    /// A source file or a program, and its arguments; put `--` first if one begins with `-`
    #[arg(required = true)]
    pub command: Vec<OsString>,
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

    /// The .npy or .tif to write. Steps in a .npy are int32, with -1 for unreached; all else is float32, with infinity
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

    /// Measure only the cells that are not 0 in this volume; one level of it serves every level
    #[arg(long, value_name = "FILE")]
    pub within: Option<PathBuf>,

    /// Threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,

    #[command(flatten)]
    pub reading: Reading,

    #[command(flatten)]
    pub moving: Moving,
}

/// The longest side in the problem statement.
pub const JUDGE_SIDE: usize = 30;
