//! The arguments of the contest kit: `check`, `gen`, `test` and `stress`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};
use dungeon_core::{Family, Size};

use super::values::{families, seconds, size};

/// The longest side in the problem statement.
pub const JUDGE_SIDE: usize = 30;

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

    /// Print a row of CSV for each program
    #[arg(long, conflicts_with = "json", requires = "command")]
    pub csv: bool,

    /// Programs to judge at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,

    /// A source file or a program, and its arguments; or several sources, or a class's folder [default: check the answer files]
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

    /// Save a fault or a risk as STEM.in, STEM.out and STEM.err; a number is added if the name is taken
    #[arg(long, value_name = "STEM", default_value = "counterexample")]
    pub save: PathBuf,

    /// A source file or a program, and its arguments; put `--` first if one begins with `-`
    #[arg(required = true)]
    pub command: Vec<OsString>,
}

/// What a program is held to.
#[derive(Args)]
pub struct Judging {
    /// Seconds of work that the program may take for an input [default: 2, and up to 8 for very many dungeons]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Megabytes that the program and its children may use together [default: no limit]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    pub memory: Option<u32>,

    /// Fail a program for a risk too: stray space, a faulty line, an old standard, or input line ends
    #[arg(long)]
    pub strict: bool,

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
        let switches = [
            (self.strict, "--strict"),
            (self.ignore_space, "--ignore-space"),
            (self.no_sanitize, "--no-sanitize"),
        ];
        let switches =
            switches.into_iter().filter(|&(is_on, _)| is_on).map(|(_, flag)| flag.to_owned());
        timeout.into_iter().chain(memory).chain(switches).collect()
    }
}
