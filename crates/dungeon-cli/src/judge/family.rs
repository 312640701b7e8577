//! All the processes of a run, as Linux tells them. Several runs may go on at once.
//!
//! A run's program leads a process group, and its orphans become our own children. An orphan that
//! has also left the group is a *stray*: nothing tells whose it is.

use std::fs::{self, DirEntry};
use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpgid, getpid, kill_process,
    set_child_subreaper, waitid, waitpid,
};

/// Places in `/proc/PID/stat`, counted from the state. The times are those of the user's code and
/// of the system, for the process and then for the children that it has waited for.
const PARENT_FIELD: usize = 1;
const TIME_FIELDS: std::ops::Range<usize> = 11..15;

/// Children that this process had from before its `exec`, which are not ours to end.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

/// The programs of the runs that are going on.
static LEADERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn leaders() -> MutexGuard<'static, Vec<Pid>> {
    LEADERS.lock().expect("no panic while listing runs")
}

/// Makes orphaned descendants children of this process.
pub fn adopt() -> io::Result<()> {
    INHERITED.get_or_init(own_children);
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// Starts a run. Until it is listed, no other run may end, or it would be taken for a stray.
pub fn start(command: &mut Command) -> io::Result<Child> {
    let mut leaders = leaders();
    let child = command.spawn()?;
    leaders.push(Pid::from_child(&child));
    Ok(child)
}

/// Ends what is left of a run, and all strays.
pub fn end(leader: Pid) {
    let mut leaders = leaders();
    leaders.retain(|&other| other != leader);
    let is_left_over =
        |&pid: &Pid| !is_inherited(pid) && !leaders.iter().any(|&other| belongs_to(other, pid));
    let kill = |&pid: &Pid| {
        kill_process(pid, Signal::KILL).is_ok() && waitpid(Some(pid), WaitOptions::empty()).is_ok()
    };
    // Each death hands us the next generation.
    while own_children().into_iter().filter(is_left_over).filter(kill).count() > 0 {}
}

/// The processes of a run. Strays count only while it is the only run.
pub fn members(leader: Pid) -> Vec<Pid> {
    let mut family = {
        let leaders = leaders();
        let is_alone = leaders.len() == 1;
        let mut ours = children(getpid());
        ours.retain(|&pid| !is_inherited(pid) && (is_alone || belongs_to(leader, pid)));
        ours
    };
    let mut nth = 0;
    while let Some(&pid) = family.get(nth) {
        family.extend(children(pid));
        nth += 1;
    }
    family
}

/// What the processes of a run have used so far.
pub fn processor_time(leader: Pid) -> Duration {
    let mut ticks = 0;
    for pid in members(leader) {
        let fields = status_fields(pid);
        let times = fields.get(TIME_FIELDS).unwrap_or_default();
        ticks += times.iter().filter_map(|time| time.parse::<u64>().ok()).sum::<u64>();
    }
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

fn belongs_to(leader: Pid, pid: Pid) -> bool {
    pid == leader || getpgid(Some(pid)) == Ok(leader)
}

fn is_inherited(pid: Pid) -> bool {
    INHERITED.get().is_none_or(|inherited| inherited.contains(&pid))
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// Of every thread. This is quick, but may miss a child while others come and go.
fn children(pid: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    lists.collect::<String>().split_whitespace().filter_map(parse_pid).collect()
}

/// This misses none, since it asks every process for its parent.
fn own_children() -> Vec<Pid> {
    // Mostly there are none, which is quicker to ask than to look up.
    let without_waiting = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    if waitid(WaitId::All, without_waiting).is_err() {
        return Vec::new();
    }
    let if_child = |entry: DirEntry| {
        let pid = parse_pid(entry.file_name().to_str()?)?;
        let parent = parse_pid(status_fields(pid).get(PARENT_FIELD)?)?;
        (parent == getpid()).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(if_child).collect()
}

/// The file has `pid (name) state parent ...`, where the name may hold anything.
fn status_fields(pid: Pid) -> Vec<String> {
    let bytes = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let (_, fields) = text.rsplit_once(')').unwrap_or_default();
    fields.split_whitespace().map(str::to_owned).collect()
}
