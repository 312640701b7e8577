//! A contestant's solution. Its argument names the mistake that it makes, if any.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

const SIDE: usize = 32;

type Cell = [usize; 3];

struct Search {
    mistake: String,
    seen: Vec<bool>,
    queue: VecDeque<(Cell, u32)>,
    /// In all dungeons so far.
    pushed: usize,
    dungeons: usize,
    stamps: Vec<u8>,
}

fn slot([level, row, column]: Cell) -> usize {
    (level * SIDE + row) * SIDE + column
}

/// Keeps the processor busy, where a sleep would only wait.
fn work_for(time: Duration) {
    let began = Instant::now();
    while began.elapsed() < time {}
}

fn number_in(mistake: &str, prefix: &str) -> usize {
    mistake.strip_prefix(prefix).map_or(usize::MAX, |number| number.parse().unwrap())
}

impl Search {
    fn neighbour(&self, from: Cell, size: Cell, axis: usize, change: isize) -> Option<Cell> {
        let mut cell = from;
        cell[axis] = cell[axis].wrapping_add_signed(change);
        match self.mistake.as_str() {
            "five-moves" if (axis, change) == (0, -1) => return None,
            "levels-leak" if cell[1] == size[1] && size[1] > 3 => cell = [cell[0] + 1, 0, cell[2]],
            "wraps-round" => cell[axis] = cell[axis].wrapping_add(size[axis]) % size[axis],
            "rows-run-on" if cell[1] == size[1] => cell = [cell[0] + 1, 0, cell[2]],
            _ => {}
        }
        (0..3).all(|axis| cell[axis] < size[axis]).then_some(cell)
    }

    fn run(&mut self, size: Cell, cells: &[u8]) -> Option<u32> {
        let mistake = self.mistake.clone();
        let at = |[level, row, column]: Cell| cells[(level * size[1] + row) * size[2] + column];
        let first = cells.iter().position(|&cell| cell == b'S').unwrap();
        let start = [first / size[2] / size[1], first / size[2] % size[1], first % size[2]];
        self.dungeons += 1;
        let stamp =
            if mistake == "stamp-skips-0" { self.dungeons % 255 + 1 } else { self.dungeons } as u8;
        if mistake.starts_with("stamp") {
            self.seen = self.stamps.iter().map(|&own| own == stamp).collect();
        } else if mistake != "stale-visited" {
            self.seen.fill(false);
        }
        let ring = number_in(&mistake, "ring-");
        let never_rewound = number_in(&mistake, "never-rewound-");
        if mistake != "stale-queue" {
            self.queue.clear();
        }
        self.seen
            [slot(if mistake == "mixed-axes" { [start[0], start[2], start[1]] } else { start })] =
            true;
        self.queue.push_back((start, 0));
        let exit = cells.iter().position(|&cell| cell == b'E').unwrap();
        if mistake == "misses-exit" && exit / size[2] == first / size[2] {
            return None;
        }
        if mistake == "throws" && cells.len() > 100 {
            eprintln!("{}Exception: too large\n{}", "debug\n".repeat(50), "frame\n".repeat(1000));
            return Some(0);
        }
        if mistake == "shaky" {
            // From 1,000 cells on always, and below that ever more seldom.
            let dice = RandomState::new().hash_one(0) as usize % 100;
            assert!(cells.len() < 900 + dice, "stack overflow");
        }
        let mut pushed = 0;
        while let Some((from, steps)) =
            if mistake == "depth-first" { self.queue.pop_back() } else { self.queue.pop_front() }
        {
            self.seen[slot(from)] |= mistake == "marks-late";
            for (axis, change) in [(0, -1), (0, 1), (1, -1), (1, 1), (2, -1), (2, 1)] {
                let Some(next) = self.neighbour(from, size, axis, change) else { continue };
                let is_up_open = from[0] > 0 && at([from[0] - 1, from[1], from[2]]) != b'#';
                if mistake == "down-only-if-up-is-blocked" && (axis, change) == (0, 1) && is_up_open
                {
                    continue;
                }
                if self.seen[slot(next)] || at(next) == b'#' {
                    continue;
                }
                if at(next) == b'E' {
                    return Some(steps + 1);
                }
                pushed += 1;
                self.pushed += 1;
                self.stamps[slot(next)] = stamp;
                assert!(self.pushed < never_rewound, "past the end of the queue");
                assert!(mistake != "recursive" || steps < 1000, "recursion too deep");
                assert!(mistake != "short-queue" || pushed < 26_000, "queue overflow");
                assert!(self.queue.len() < 1 << 21, "out of memory");
                self.seen[slot(next)] = mistake != "marks-late";
                self.queue.push_back((next, steps + 1));
                // The tail has caught up with the head.
                if self.queue.len() == ring {
                    self.queue.clear();
                }
            }
        }
        if mistake == "hangs-when-trapped" {
            work_for(Duration::from_secs(120));
        }
        None
    }
}

/// Starts a copy of itself that waits, and writes down both process ids.
#[cfg_attr(not(unix), allow(unused_variables))]
fn leave_child(own_group: bool) {
    let mut command = Command::new(env::current_exe().unwrap());
    #[cfg(unix)]
    if own_group {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    let child = command.arg("sleeps").spawn().map(|child| child.id()).unwrap();
    std::fs::write("pids.part", format!("{} {child}", std::process::id())).unwrap();
    std::fs::rename("pids.part", "pids").unwrap();
}

fn main() {
    let mistake = env::args().nth(1).unwrap_or_default();
    if mistake.contains("child") {
        leave_child(mistake.contains("stray"));
    }
    match mistake.as_str() {
        "sleeps" | "child-then-sleeps" => return thread::sleep(Duration::from_secs(120)),
        "floods" => while io::stdout().write_all(&[b'x'; 4096]).is_ok() {},
        "silent" => return,
        "by-chance" if RandomState::new().hash_one(0).is_multiple_of(3) => return,
        "chatty" => {
            eprintln!("first words");
            (0..40).for_each(|_| eprintln!("{}", "x".repeat(1 << 20)));
            panic!("last words");
        }
        "prompts" => println!("Size?"),
        "greedy" => {
            let _memory = std::hint::black_box(vec![1u8; 100 << 20]);
        }
        "holds-memory" => {
            let _memory = std::hint::black_box(vec![1u8; 80 << 20]);
            return thread::sleep(Duration::from_secs(1));
        }
        "four-helpers" => {
            let help = || Command::new(env::current_exe().unwrap()).arg("holds-memory").status();
            thread::scope(|scope| [(); 4].map(|()| _ = scope.spawn(help)));
        }
        "stalls-once" if std::fs::create_dir("stalled").is_ok() => {
            thread::sleep(Duration::from_secs(120))
        }
        "naps" => thread::sleep(Duration::from_millis(1200)),
        "spins" => work_for(Duration::from_secs(120)),
        "slow-start" => thread::sleep(Duration::from_millis(300)),
        _ => {}
    }
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    // It fails on the first batch, and hangs while that is being shrunk.
    if mistake == "wrong-then-sleeps" && text.matches('S').count() > 1 {
        if std::fs::create_dir("failed").is_err() {
            leave_child(false);
            thread::sleep(Duration::from_secs(120));
        }
        return;
    }
    if mistake == "slow" {
        // Too slow for a hundred dungeons in half a second, and quick enough for a few.
        let dungeons = text.matches('S').count() as u32;
        if dungeons > 100 {
            std::fs::create_dir_all("stalled").unwrap();
        }
        work_for(Duration::from_millis(5) * dungeons);
    }
    if mistake == "throws" && text.len() < 100 && text.matches('S').count() > 1 {
        return;
    }
    let mut words = text.split_whitespace();
    let mut search = Search {
        mistake: mistake.clone(),
        seen: vec![false; SIDE.pow(3)],
        queue: VecDeque::new(),
        pushed: 0,
        dungeons: 0,
        stamps: vec![0; SIDE.pow(3)],
    };
    loop {
        let size: Cell = [(); 3].map(|()| words.next().unwrap().parse().unwrap());
        if size[0] == 0 && mistake != "to-the-end" {
            return;
        }
        assert!(mistake != "small-array" || size[1] < 30, "index out of range");
        let cells: Vec<u8> = words.by_ref().take(size[0] * size[1]).flat_map(str::bytes).collect();
        assert!(search.dungeons < number_in(&mistake, "answers-"), "no room for this answer");
        let infinity = number_in(&mistake, "infinity-");
        let end = match mistake.as_str() {
            "trailing-space" => " \n",
            "crlf" => "\r\n",
            "double-spaced" => "\n\n",
            _ => "\n",
        };
        match search.run(size, &cells).filter(|&steps| (steps as usize) < infinity) {
            Some(steps) => print!("Escaped in {steps} minute(s).{end}"),
            None => print!("Trapped!{end}"),
        }
        if mistake == "first-only" || mistake == "to-the-end" && words.clone().next().is_none() {
            return;
        }
    }
}
