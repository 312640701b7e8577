//! Peak memory, as Linux tells it while a process runs.

use std::fs;

/// The system's counters of pages are only about right.
const COUNTING_SLACK: u64 = 1 << 20;

/// A lower peak was seen while the system was still loading the program.
pub const LEAST_OF_A_STARTED_PROGRAM: u64 = 1 << 20;

/// The largest peak so far among `pid` and its descendants, in bytes.
pub fn peak_of_family(pid: &str) -> u64 {
    let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"));
    children.unwrap_or_default().split_whitespace().map(peak_of_family).fold(peak(pid), u64::max)
}

/// A child's final peak is never below that of its parent when it was started. Call this before.
pub fn forget_own_peak() {
    // Without it, fewer final peaks can be told from ours.
    let _ = fs::write("/proc/self/clear_refs", "5");
}

/// Whether a child's final peak may be only ours.
pub fn may_be_inherited(bytes: u64) -> bool {
    bytes <= peak("self") + COUNTING_SLACK
}

fn peak(pid: &str) -> u64 {
    let status = fs::read(format!("/proc/{pid}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let field = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    field.and_then(|kilobytes| kilobytes.trim().parse().ok()).unwrap_or(0) * 1024
}
