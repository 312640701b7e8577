//! Children that leave the program's process group. On Linux they can still be found.

use std::fs::{self, DirEntry};
use std::sync::OnceLock;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpid, kill_process, set_child_subreaper,
    waitid, waitpid,
};

/// Children that this process had from before its `exec`, which are not ours to end.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

/// Makes orphaned descendants children of this process.
pub fn adopt() -> std::io::Result<()> {
    INHERITED.get_or_init(children);
    Ok(set_child_subreaper(Some(getpid()))?)
}

pub fn is_inherited(pid: i32) -> bool {
    INHERITED.get().is_none_or(|inherited| inherited.iter().any(|own| own.as_raw_pid() == pid))
}

pub fn end_all() {
    // Each death hands us the next generation.
    let is_stray = |pid: &Pid| !is_inherited(pid.as_raw_pid());
    let end = |pid: Pid| {
        kill_process(pid, Signal::KILL)
            .and_then(|()| waitpid(Some(pid), WaitOptions::empty()))
            .is_ok()
    };
    while children().into_iter().filter(is_stray).filter(|&pid| end(pid)).count() > 0 {}
}

fn children() -> Vec<Pid> {
    // Mostly there are none, which is quicker to ask than to look up.
    if waitid(WaitId::All, WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT)
        .is_err()
    {
        return Vec::new();
    }
    let if_child = |entry: DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        // `pid (name) state parent ...`, where the name may hold anything.
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let parent: u32 = String::from_utf8_lossy(&stat)
            .rsplit_once(')')?
            .1
            .split_whitespace()
            .nth(1)?
            .parse()
            .ok()?;
        (parent == std::process::id()).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(if_child).collect()
}
