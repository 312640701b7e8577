//! `dungeon` against its peers, side by side in one run. See docs/performance.md.

mod peers;
mod queries;
mod workloads;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use peers::Peer;

const DUNGEON: &str = env!("CARGO_BIN_EXE_dungeon");

#[derive(Parser)]
struct Args {
    /// Workloads to run [default: all]
    names: Vec<String>,

    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// Runs of each program but those from `pathfinding`, which get one
    #[arg(long, default_value = "5")]
    runs: std::num::NonZero<usize>,

    /// Time a Moving AI map and scenario instead
    #[arg(long, num_args = 2, value_names = ["MAP", "SCENARIO"])]
    queries: Vec<PathBuf>,

    /// Be this peer, and answer standard input
    #[arg(long, hide = true)]
    peer: Option<Peer>,

    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    match (args.peer, &args.queries[..]) {
        (Some(peer), _) => peer.answer_standard_input(),
        // `cargo test --all-targets` runs this without optimisation, and wants no timings.
        _ if !args.bench => Ok(()),
        (None, [map, scenario]) => queries::compare(map, scenario, args.runs.get()),
        (None, _) => workloads::compare(&args.names, args.seed, args.runs.get()),
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
