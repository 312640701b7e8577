//! What a program is held to, and how it gets its dungeons.

use std::time::Duration;

use super::{Comparison, Limits};
use crate::args::{JUDGE_SIDE, Judging};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);

/// A right solution in a slow language answers this many of the largest dungeons in that time, or
/// this many small ones. A longer input gets more time, up to this many times as much.
const LARGE_IN_TIME: usize = 10;
const SMALL_IN_TIME: usize = 500;
const MOST_EXTENSION: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Rules {
    timeout: Option<Duration>,
    memory: Option<u64>,
    pub comparison: Comparison,
    pub sanitizes: bool,
    /// Whether a risk is a failure.
    pub is_strict: bool,
    pub feeding: Feeding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feeding {
    Batches,
    /// One dungeon a run, and then `0 0 0`.
    Single,
    /// The same, and then nothing.
    SingleWithoutEnd,
}

impl Rules {
    pub fn new(args: &Judging, feeding: Feeding) -> Self {
        Self {
            timeout: args.timeout,
            memory: args.memory.map(|megabytes| u64::from(megabytes) * super::MEGABYTE),
            comparison: if args.ignore_space { Comparison::Tokens } else { Comparison::Exact },
            sanitizes: !args.no_sanitize,
            is_strict: args.strict,
            feeding,
        }
    }

    pub fn timeout(self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// For an input whose dungeons have these numbers of cells.
    pub fn limits(self, cells: impl ExactSizeIterator<Item = u64>) -> Limits {
        let by_count = cells.len() as f64 / SMALL_IN_TIME as f64;
        let cube = JUDGE_SIDE.pow(3) as f64;
        let cubes: f64 = cells.map(|cells| (cells as f64 / cube).min(1.0)).sum();
        let extension =
            by_count.max(cubes / LARGE_IN_TIME as f64).clamp(1.0, MOST_EXTENSION).round();
        Limits::new(self.timeout.unwrap_or(DEFAULT_TIMEOUT.mul_f64(extension)), self.memory)
    }
}
