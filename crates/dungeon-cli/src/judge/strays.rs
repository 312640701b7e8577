//! Children that leave the program's process group. On Linux they can still be found.

use std::fs::{self};
use std::sync::OnceLock;

use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
};

/// Children that this process had from before its `exec`, which are not ours to end.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

/// Makes orphaned descendants children of this process.
pub fn adopt() -> std::io::Result<()> {
    INHERITED.get_or_init(|| children(getpid()));
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// The program, and the orphans that it has left.
pub fn own_children() -> Vec<Pid> {
    let mut own = children(getpid());
    own.retain(|pid| INHERITED.get().is_some_and(|inherited| !inherited.contains(pid)));
    own
}

pub fn end_all() {
    let end = |&pid: &Pid| {
        kill_process(pid, Signal::KILL)
            .and_then(|()| waitpid(Some(pid), WaitOptions::empty()))
            .is_ok()
    };
    // Each death hands us the next generation.
    while own_children().into_iter().filter(end).count() > 0 {}
}

/// Of every thread.
pub fn children(pid: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    let pid = |number: &str| Pid::from_raw(number.parse().ok()?);
    lists.collect::<String>().split_whitespace().filter_map(pid).collect()
}
