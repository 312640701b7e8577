//! Peak memory, as Linux tells it while a process runs.

use std::process::{Child, Command};
use std::sync::Mutex;
use std::{fs, io};

use rustix::process::{Pid, getpid};

use super::family;

/// The system's counters of pages are only about right.
const COUNTING_SLACK: u64 = 1 << 20;

/// A lower peak was seen while the system was still loading the program.
pub const LEAST_OF_A_STARTED_PROGRAM: u64 = 1 << 20;

/// Follows the memory of all the processes of one run.
pub struct Meter {
    leader: Pid,
    /// A child's final peak is never below the one that we had when we started it.
    inherited_peak: u64,
    /// What they held together at the last look.
    last_sum: u64,
}

impl Meter {
    /// Starts a run.
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        // Another thread must not reset our peak before we have read it.
        static STARTING: Mutex<()> = Mutex::new(());
        let _starting = STARTING.lock().expect("no panic while starting");
        // This resets it. Without that, fewer final peaks can be told from ours.
        let _ = fs::write("/proc/self/clear_refs", "5");
        let child = family::start(command)?;
        let leader = Pid::from_child(&child);
        Ok((child, Self { leader, inherited_peak: own_peak(getpid()), last_sum: 0 }))
    }

    /// Raises `peak` to what one process has held, or to what all hold now.
    pub fn update(&mut self, peak: &mut u64) {
        let family = family::members(self.leader);
        let peaks: Vec<u64> = family.iter().copied().map(own_peak).collect();
        *peak = peaks.iter().copied().fold(*peak, u64::max);
        // Shared pages count once. That is slow to ask, so it is asked only if it can matter.
        let share = |&pid: &Pid| figure(pid, "smaps_rollup", "Pss:");
        let sum =
            if peaks.iter().sum::<u64>() > *peak { family.iter().map(share).sum() } else { 0 };
        // A child that is being started shows its parent's memory as its own, for a moment.
        *peak = sum.min(std::mem::replace(&mut self.last_sum, sum)).max(*peak);
    }

    /// Whether the program's final peak may be only ours.
    pub fn may_be_inherited(&self, bytes: u64) -> bool {
        bytes <= self.inherited_peak + COUNTING_SLACK
    }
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
