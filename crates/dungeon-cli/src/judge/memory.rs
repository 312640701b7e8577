//! Peak memory, as Linux tells it while a process runs.

use std::fs;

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
        // Orphans become our children too.
        let mut family = children("self");
        family.retain(|pid| !pid.parse().is_ok_and(super::family::is_inherited));
        let mut nth = 0;
        while let Some(pid) = family.get(nth) {
            family.extend(children(pid));
            nth += 1;
        }
        let peaks: Vec<u64> = family.iter().map(|pid| own_peak(pid)).collect();
        *peak = peaks.iter().copied().fold(*peak, u64::max);
        // Shared pages count once. That is slow to ask, so it is asked only if it can matter.
        let share = |pid: &String| figure(pid, "smaps_rollup", "Pss:");
        let sum =
            if peaks.iter().sum::<u64>() > *peak { family.iter().map(share).sum() } else { 0 };
        // A child that is being started shows its parent's memory as its own, for a moment.
        *peak = sum.min(std::mem::replace(&mut self.last_sum, sum)).max(*peak);
    }
}

/// Of every thread.
fn children(pid: &str) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    lists.collect::<String>().split_whitespace().map(str::to_owned).collect()
}

/// A child's final peak is never below that of its parent when it was started. Call this before.
pub fn forget_own_peak() {
    // Without it, fewer final peaks can be told from ours.
    let _ = fs::write("/proc/self/clear_refs", "5");
}

/// Whether a child's final peak may be only ours.
pub fn may_be_inherited(bytes: u64) -> bool {
    bytes <= own_peak("self") + COUNTING_SLACK
}

fn own_peak(pid: &str) -> u64 {
    figure(pid, "status", "VmHWM:")
}

fn figure(pid: &str, file: &str, name: &str) -> u64 {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let field = text.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"));
    field.and_then(|kilobytes| kilobytes.trim().parse().ok()).unwrap_or(0) * 1024
}
