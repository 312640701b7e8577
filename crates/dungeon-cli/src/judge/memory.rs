//! Peak memory, as Linux tells it while a process runs.

use std::fs;

use rustix::process::{Pid, getpid};

use super::strays::{children, own_children};

/// The system's counters of pages are only about right.
const COUNTING_SLACK: u64 = 1 << 20;

/// A lower peak was seen while the system was still loading the program.
pub const LEAST_OF_A_STARTED_PROGRAM: u64 = 1 << 20;

/// Follows the memory of all the processes of one run.
#[derive(Default)]
pub struct Meter {
    /// What they held together at the last look.
    last_sum: u64,
}

impl Meter {
    /// Raises `peak` to what one process has held, or to what all hold now.
    pub fn update(&mut self, peak: &mut u64) {
        let mut family = own_children();
        let mut nth = 0;
        while let Some(&pid) = family.get(nth) {
            family.extend(children(pid));
            nth += 1;
        }
        let peaks: Vec<u64> = family.iter().copied().map(own_peak).collect();
        *peak = peaks.iter().copied().fold(*peak, u64::max);
        // Shared pages count once. That is slow to ask, so it is asked only if it can matter.
        let share = |&pid: &Pid| figure(pid, "smaps_rollup", "Pss:");
        let sum =
            if peaks.iter().sum::<u64>() > *peak { family.iter().map(share).sum() } else { 0 };
        // A child that is being started shows its parent's memory as its own, for a moment.
        *peak = sum.min(std::mem::replace(&mut self.last_sum, sum)).max(*peak);
    }
}

/// A child's final peak is never below that of its parent when it was started. Call this before.
pub fn forget_own_peak() {
    // Without it, fewer final peaks can be told from ours.
    let _ = fs::write("/proc/self/clear_refs", "5");
}

/// Whether a child's final peak may be only ours.
pub fn may_be_inherited(bytes: u64) -> bool {
    bytes <= own_peak(getpid()) + COUNTING_SLACK
}

fn own_peak(pid: Pid) -> u64 {
    figure(pid, "status", "VmHWM:")
}

fn figure(pid: Pid, file: &str, name: &str) -> u64 {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let field = text.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"));
    field.and_then(|kilobytes| kilobytes.trim().parse().ok()).unwrap_or(0) * 1024
}
