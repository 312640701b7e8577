//! The time and memory that a run may use, and what it did use.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

/// As judges count it.
pub const MEGABYTE: u64 = 1 << 20;

/// A run that gets little processor time may go on for this many times its limit. That is enough
/// for a right program on a busy machine.
const PATIENCE: u32 = 5;

#[derive(Clone, Copy)]
pub struct Limits {
    /// A run is too slow once both the clock and its processor time are over this.
    pub time: Duration,
    /// By the clock alone.
    pub wait: Duration,
    /// Resident bytes.
    pub memory: Option<u64>,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub time: Duration,
    pub processor_time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The run ended before its memory was seen, so the peak is at most that.
    pub memory_is_a_bound: bool,
}

/// Why a run did not end well.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It wrote far more than the answers need.
    Flood,
    Crash(ExitStatus),
    /// It worked for longer than this.
    Timeout(Duration),
    /// It had not ended after this time, and had worked for little of it.
    Waited(Duration),
    /// It passed this many bytes.
    Memory(u64),
}

impl Limits {
    pub fn new(time: Duration, memory: Option<u64>) -> Self {
        Self { time, wait: time * PATIENCE, memory }
    }

    pub fn scaled(self, time: f64, memory: f64) -> Self {
        let memory = self.memory.map(|bytes| (bytes as f64 * memory) as u64);
        Self::new(self.time.mul_f64(time), memory)
    }

    pub fn passed_by(self, usage: Usage) -> Option<Stop> {
        let is_passed = |&limit: &u64| usage.memory > limit && !usage.memory_is_a_bound;
        if let Some(limit) = self.memory.filter(is_passed) {
            Some(Stop::Memory(limit))
        } else if usage.time > self.time && usage.processor_time > self.time {
            Some(Stop::Timeout(self.time))
        } else if usage.time > self.wait {
            Some(Stop::Waited(self.wait))
        } else {
            None
        }
    }
}

impl Usage {
    pub fn megabytes(self) -> f64 {
        self.memory as f64 / MEGABYTE as f64
    }

    pub fn memory_in_words(self) -> String {
        format!("{}{:.1} MB", if self.memory_is_a_bound { "under " } else { "" }, self.megabytes())
    }

    /// The larger of each figure.
    pub fn max(self, other: Self) -> Self {
        let larger = if self.memory < other.memory { other } else { self };
        Self {
            time: self.time.max(other.time),
            processor_time: self.processor_time.max(other.processor_time),
            ..larger
        }
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [time, processor] = [self.time, self.processor_time].map(|time| time.as_secs_f64());
        write!(f, "{time:.2} s, {processor:.2} s of processor time, {}", self.memory_in_words())
    }
}
