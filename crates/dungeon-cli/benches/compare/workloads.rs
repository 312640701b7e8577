//! Whole processes on generated contest text.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, ensure};
use dungeon_core::{Reader, Solver};

use crate::{DUNGEON, median};

/// Each name, with its arguments for `dungeon gen`.
const WORKLOADS: [(&str, &str); 12] = [
    ("contest", "--family random --size 30,30,30 --count 4000"),
    ("tiny", "--family random --size 5,5,5 --count 300000"),
    ("contest-mazes", "--family maze --size 29,29,29 --count 2000"),
    ("open", "--family open --size 511,511,511"),
    ("rubble", "--family rubble --size 511,511,511"),
    ("caves", "--family caves --size 255,255,255 --count 8"),
    ("baffles", "--family baffles --size 511,511,511"),
    ("sealed", "--family sealed --size 511,511,511"),
    ("critical", "--family rubble --size 511,511,511 --rock 66"),
    ("maze", "--family maze --size 511,511,511"),
    ("snake", "--family snake --size 511,511,511"),
    ("narrow", "--family sealed --size 2000,2000,8"),
];

/// Past this a peer from `pathfinding` is stopped, before it has used up the memory.
const PATIENCE: Duration = Duration::from_secs(10);

struct Timing {
    seconds: f64,
    answers: Vec<u8>,
    stderr: String,
}

pub fn compare(names: &[String], seed: u64, runs: usize) -> Result<()> {
    for name in names {
        ensure!(WORKLOADS.iter().any(|(known, _)| known == name), "no workload `{name}`");
    }
    println!(
        "| Workload | Queue | 1 thread | All threads | BFS | A* | Search: ours | Search: A* |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (name, recipe) in WORKLOADS
        .into_iter()
        .filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name))
    {
        let input = generate(name, recipe, seed)?;
        let peer = |peer, limit| {
            time(Command::new(env::current_exe()?).args(["--peer", peer]), &input, limit)
        };
        let ours = |args: &[&str]| time(Command::new(DUNGEON).args(args), &input, Duration::MAX);
        let mut rounds: Vec<Vec<Timing>> = Vec::new();
        for _ in 0..runs {
            io::copy(&mut File::open(&input)?, &mut io::sink())?;
            rounds.push(
                [peer("queue", Duration::MAX)?, ours(&["--jobs", "1"])?, ours(&[])?]
                    .into_iter()
                    .flatten()
                    .collect(),
            );
        }
        let others = [peer("bfs", PATIENCE)?, peer("astar", PATIENCE)?];
        let mut timings = rounds.iter().flatten().chain(others.iter().flatten());
        ensure!(
            timings.all(|timing| timing.answers == rounds[0][0].answers),
            "{name}: the answers differ"
        );

        let milliseconds = |nth: usize| median(rounds.iter().map(|round| round[nth].seconds * 1e3));
        let with_gain = |nth: usize| {
            let gain = median(rounds.iter().map(|round| round[0].seconds / round[nth].seconds));
            format!("{:.0} ({gain:.1}×)", milliseconds(nth))
        };
        let whole = |timing: &Option<Timing>| {
            timing
                .as_ref()
                .map_or("stopped".into(), |timing| format!("{:.0}", timing.seconds * 1e3))
        };
        let astar_search = others[1].as_ref().and_then(|timing| timing.stderr.parse::<f64>().ok());
        println!(
            "| {name} | {:.0} | {} | {} | {} | {} | {:.2} | {} |",
            milliseconds(0),
            with_gain(1),
            with_gain(2),
            whole(&others[0]),
            whole(&others[1]),
            search_seconds(&input)? * 1e3,
            astar_search.map_or("stopped".into(), |seconds| format!("{:.2}", seconds * 1e3)),
        );
        fs::remove_file(input)?;
    }
    Ok(())
}

fn generate(name: &str, recipe: &str, seed: u64) -> Result<PathBuf> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.in"));
    let file = File::create(&path)?;
    let arguments = format!("gen {recipe} --seed {seed}");
    ensure!(
        Command::new(DUNGEON)
            .args(arguments.split(' '))
            .stdout(file.try_clone()?)
            .status()?
            .success()
    );
    // Or the write-back would compete with the timed runs.
    file.sync_all()?;
    Ok(path)
}

/// `None` if the command was stopped at `limit`.
fn time(command: &mut Command, input: &Path, limit: Duration) -> Result<Option<Timing>> {
    let output = input.with_extension("out");
    command.stdin(File::open(input)?).stdout(File::create(&output)?).stderr(Stdio::piped());
    let began = Instant::now();
    let mut child = command.spawn()?;
    // Standard error closes when the process ends, which allows a wait with a limit.
    let (mut pipe, (sender, receiver)) = (child.stderr.take().expect("piped"), mpsc::channel());
    thread::spawn(move || {
        let mut text = String::new();
        sender.send(pipe.read_to_string(&mut text).map(|_| text))
    });
    let Ok(stderr) = receiver.recv_timeout(limit) else {
        child.kill().and_then(|()| child.wait())?;
        return Ok(None);
    };
    let (status, seconds, stderr) = (child.wait()?, began.elapsed().as_secs_f64(), stderr?);
    ensure!(status.success(), "{command:?} failed: {stderr}");
    Ok(Some(Timing { seconds, answers: fs::read(output)?, stderr }))
}

/// The library's search alone, on one thread.
fn search_seconds(input: &Path) -> Result<f64> {
    let (mut solver, mut searching) = (Solver::new(), Duration::ZERO);
    for dungeon in Reader::new(File::open(input)?) {
        let (dungeon, began) = (dungeon?, Instant::now());
        std::hint::black_box(solver.distance(dungeon.grid(), dungeon.start(), dungeon.exit())?);
        searching += began.elapsed();
    }
    Ok(searching.as_secs_f64())
}
