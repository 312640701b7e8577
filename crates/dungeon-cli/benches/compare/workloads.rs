//! Whole processes on generated contest text.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, ensure};

use crate::{DUNGEON, best};

/// Each name, with its arguments for `dungeon gen`.
const WORKLOADS: [(&str, &str); 11] = [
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
];

/// Past this a peer from `pathfinding` is stopped, before it has used up the memory.
const PATIENCE: Duration = Duration::from_secs(5);

struct Timing {
    seconds: f64,
    answers: Vec<u8>,
}

pub fn names() -> impl Iterator<Item = &'static str> {
    WORKLOADS.into_iter().map(|(name, _)| name)
}

pub fn compare(is_wanted: &dyn Fn(&str) -> bool, seed: u64, runs: usize) -> Result<()> {
    println!("| Workload | Queue | 1 thread | All threads | BFS | A* |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, recipe) in WORKLOADS.into_iter().filter(|(name, _)| is_wanted(name)) {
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

        let milliseconds = |nth: usize| best(rounds.iter().map(|round| round[nth].seconds * 1e3));
        let with_gain = |nth: usize| {
            format!("{:.0} ({:.1}×)", milliseconds(nth), milliseconds(0) / milliseconds(nth))
        };
        let whole = |timing: &Option<Timing>| {
            timing
                .as_ref()
                .map_or("stopped".into(), |timing| format!("{:.0}", timing.seconds * 1e3))
        };
        println!(
            "| {name} | {:.0} | {} | {} | {} | {} |",
            milliseconds(0),
            with_gain(1),
            with_gain(2),
            whole(&others[0]),
            whole(&others[1]),
        );
        fs::remove_file(input)?;
    }
    Ok(())
}

fn generate(name: &str, recipe: &str, seed: u64) -> Result<PathBuf> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.in"));
    let file = File::create(&path)?;
    let arguments = format!("gen {recipe} --seed {seed}");
    let mut command = Command::new(DUNGEON);
    ensure!(command.args(arguments.split(' ')).stdout(file.try_clone()?).status()?.success());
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
    let mut pipe = child.stderr.take().expect("piped");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut text = String::new();
        sender.send(pipe.read_to_string(&mut text).map(|_| text))
    });
    let Ok(stderr) = receiver.recv_timeout(limit) else {
        child.kill().and_then(|()| child.wait())?;
        return Ok(None);
    };
    let status = child.wait()?;
    let seconds = began.elapsed().as_secs_f64();
    let stderr = stderr?;
    ensure!(status.success(), "{command:?} failed: {stderr}");
    Ok(Some(Timing { seconds, answers: fs::read(output)? }))
}
