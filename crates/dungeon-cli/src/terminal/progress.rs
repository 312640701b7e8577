//! A line on the terminal that shows work going on, once it has lasted a second.

use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use dungeon_core::{Batch, Progress, Solver};

use super::text::counted;

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// Less input than this is answered before the delay is over, and so gets no thread.
const LONG_INPUT_BYTES: u64 = 1 << 20;

static BYTES: AtomicU64 = AtomicU64::new(0);
static DUNGEONS: AtomicU64 = AtomicU64::new(0);
static CELLS: AtomicU64 = AtomicU64::new(0);
static LINE: Mutex<Line> = Mutex::new(Line { shown: 0, quiet_since: None, finished: false });

struct Line {
    /// The characters on the terminal now.
    shown: usize,
    /// When other output last went to the terminal.
    quiet_since: Option<Instant>,
    finished: bool,
}

impl Line {
    /// `text` is ASCII, and short enough not to wrap.
    fn show(&mut self, text: &str) {
        if self.shown + text.len() > 0 {
            // Progress is not worth an error.
            let _ = io::stderr().write_all(format!("\r{text:0$}\r", self.shown).as_bytes());
            self.shown = text.len();
        }
    }

    fn clear(&mut self) {
        self.show("");
    }
}

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add_bytes(count: usize) {
    if BYTES.fetch_add(count as u64, Relaxed) >= LONG_INPUT_BYTES {
        expect_long_work();
    }
}

pub fn add_dungeons(count: usize) {
    DUNGEONS.fetch_add(count as u64, Relaxed);
}

fn add_search(progress: Progress) -> ControlFlow<()> {
    CELLS.fetch_add(progress.new_cells(), Relaxed);
    expect_long_work();
    ControlFlow::Continue(())
}

/// A solver whose work is shown.
pub fn solver() -> Solver {
    let mut solver = Solver::new();
    solver.on_progress(add_search);
    solver
}

/// The same, on at most these threads.
pub fn solver_on(threads: Option<NonZero<usize>>) -> Solver {
    let mut solver = solver();
    solver.set_threads(threads);
    solver
}

pub fn batch(threads: Option<NonZero<usize>>) -> Batch {
    let mut batch = Batch::new(threads);
    batch.on_progress(add_search);
    batch
}

/// Starts the clock, if standard error is a terminal.
pub fn expect_long_work() {
    static START: Once = Once::new();
    START.call_once(|| {
        if io::stderr().is_terminal() {
            // Without the thread there is only no progress to see.
            let _ = thread::Builder::new().spawn(show);
        }
    });
}

fn show() {
    let began = Instant::now();
    thread::sleep(DELAY);
    loop {
        let mut line = line();
        if line.finished {
            return;
        }
        // Answers that are scrolling past are progress enough, and may end in mid-line.
        if line.quiet_since.is_none_or(|since| since.elapsed() > DELAY / 2) {
            let bytes = BYTES.load(Relaxed);
            let dungeons = DUNGEONS.load(Relaxed);
            let cells = CELLS.load(Relaxed);
            let parts = [
                Some(format!("working for {} s", began.elapsed().as_secs())),
                (bytes > 0).then(|| format!("{:.1} MB read", bytes as f64 / 1e6)),
                (cells > 0).then(|| format!("{:.0}M cells searched", cells as f64 / 1e6)),
                (dungeons > 0).then(|| format!("{} done", counted(dungeons, "case"))),
            ];
            line.show(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
        }
        drop(line);
        thread::sleep(TICK);
    }
}

/// Takes the line away for `write`, which may go to the same terminal.
pub fn suspend<T>(write: impl FnOnce() -> T) -> T {
    let mut line = line();
    line.clear();
    let result = write();
    line.quiet_since = Some(Instant::now());
    result
}

/// Takes the line away for good.
pub fn finish() {
    let mut line = line();
    line.clear();
    line.finished = true;
}

/// The same, unless a write is under way: that may be stuck, and an interrupt must not be.
pub fn abandon() {
    if let Ok(mut line) = LINE.try_lock() {
        line.clear();
        line.finished = true;
    }
}
