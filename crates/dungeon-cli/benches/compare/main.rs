//! `dungeon` against its peers, side by side in one run. See docs/performance.md.

mod peers;
mod queries;
mod shapes;
mod workloads;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use peers::Peer;

const DUNGEON: &str = env!("CARGO_BIN_EXE_dungeon");

#[derive(Parser)]
struct Args {
    /// Workloads to run [default: all]
    names: Vec<String>,

    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// Runs of each program, of which the best counts; those from `pathfinding` get one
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
        (None, _) => {
            for name in &args.names {
                let mut known = workloads::names().chain(shapes::names());
                ensure!(known.any(|known| known == name), "no workload `{name}`");
            }
            let is_wanted =
                |name: &str| args.names.is_empty() || args.names.iter().any(|n| n == name);
            workloads::compare(&is_wanted, args.seed, args.runs.get())?;
            shapes::compare(&is_wanted, args.seed, args.runs.get())
        }
    }
}

/// Noise only ever adds time.
fn best(seconds: impl IntoIterator<Item = f64>) -> f64 {
    seconds.into_iter().fold(f64::INFINITY, f64::min)
}
