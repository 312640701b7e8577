//! One run of a command, within limits, and cleared away afterwards.
//!
//! Its three streams are files, not pipes: neither a program that never reads nor a child that
//! keeps a stream open can make anyone wait.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::Result;
use wait4::{ResUse, Wait4};

use super::error_log::{ErrorFile, ErrorLog};
use crate::interrupt::{check_interrupt, hold_interrupts};

/// As judges count it.
pub const MEGABYTE: u64 = 1 << 20;

/// Between two looks at a run lies this share of its time so far, within these bounds.
const PAUSE_SHARE: u32 = 8;
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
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
    Timeout(Duration),
    /// It passed this many bytes.
    Memory(u64),
}

pub struct Execution {
    pub stop: Option<Stop>,
    pub output: String,
    pub errors: ErrorLog,
    pub usage: Usage,
}

/// The command could not be started, which is no verdict on it.
#[derive(Debug)]
pub struct Unstartable(OsString, io::Error);

pub fn run(
    mut command: Command,
    input: File,
    limits: Limits,
    most_output: u64,
) -> Result<Execution> {
    let (mut output, mut errors) = (tempfile::tempfile()?, ErrorFile::new()?);
    command.stdin(input).stdout(output.try_clone()?).stderr(errors.writer()?);
    let (stop, usage) = hold_interrupts(|| {
        check_interrupt()?;
        let mut running = Running::start(&mut command)?;
        let stop = loop {
            check_interrupt()?;
            let status = running.look()?;
            if output.metadata()?.len() > most_output {
                break Some(Stop::Flood);
            } else if let Some(status) = status {
                break (!status.success()).then_some(Stop::Crash(status));
            } else if running.usage.time > limits.time {
                break Some(Stop::Timeout(limits.time));
            } else if limits.memory_passed_by(running.usage).is_some() {
                break None;
            }
            errors.keep_small()?;
            thread::sleep((running.usage.time / PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        };
        running.end()?;
        Ok((limits.memory_passed_by(running.usage).or(stop), running.usage))
    })?;
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(most_output).read_to_end(&mut bytes)?;
    let output = String::from_utf8_lossy(&bytes).into_owned();
    Ok(Execution { stop, output, errors: errors.finish()?, usage })
}

impl Limits {
    fn memory_passed_by(self, usage: Usage) -> Option<Stop> {
        self.memory
            .filter(|&limit| usage.memory > limit && !usage.memory_is_a_bound)
            .map(Stop::Memory)
    }
}

/// Dropping this ends the program and everything that it started.
struct Running {
    child: Child,
    #[cfg(windows)]
    _job: win32job::Job,
    began: Instant,
    usage: Usage,
    status: Option<ExitStatus>,
}

impl Running {
    fn start(command: &mut Command) -> Result<Self> {
        #[cfg(target_os = "linux")]
        super::memory::forget_own_peak();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        let job = win32job::Job::create_with_limit_info(
            win32job::ExtendedLimitInfo::new().limit_kill_on_job_close(),
        )?;
        let began = Instant::now();
        let child = command.spawn();
        let child = child.map_err(|error| Unstartable(command.get_program().into(), error))?;
        // This fails if the program has ended already.
        #[cfg(windows)]
        let _ =
            job.assign_process(std::os::windows::io::AsRawHandle::as_raw_handle(&child) as isize);
        Ok(Self {
            child,
            #[cfg(windows)]
            _job: job,
            began,
            usage: Usage::default(),
            status: None,
        })
    }

    /// Brings the usage up to date. The status is the program's own: its children may go on.
    fn look(&mut self) -> io::Result<Option<ExitStatus>> {
        self.usage.time = self.began.elapsed();
        #[cfg(target_os = "linux")]
        {
            let peak = super::memory::peak_of_family(&self.child.id().to_string());
            self.usage.memory = self.usage.memory.max(peak);
        }
        self.reap()
    }

    fn reap(&mut self) -> io::Result<Option<ExitStatus>> {
        if let Some(ResUse { status, rusage }) = self.child.try_wait4()? {
            self.status = Some(status);
            self.usage.processor_time = rusage.utime + rusage.stime;
            #[cfg(target_os = "linux")]
            if super::memory::may_be_inherited(rusage.maxrss) {
                if self.usage.memory >= super::memory::LEAST_OF_A_STARTED_PROGRAM {
                    return Ok(self.status);
                }
                self.usage.memory_is_a_bound = true;
            }
            self.usage.memory = self.usage.memory.max(rusage.maxrss);
        }
        Ok(self.status)
    }

    fn end(&mut self) -> io::Result<()> {
        if self.status.is_none() {
            self.child.kill()?;
            while self.reap()?.is_none() {
                thread::sleep(SHORTEST_PAUSE);
            }
        }
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.end();
        #[cfg(target_os = "linux")]
        super::strays::end_all();
    }
}

impl Usage {
    pub fn megabytes(self) -> f64 {
        self.memory as f64 / MEGABYTE as f64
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
        let bound = if self.memory_is_a_bound { "under " } else { "" };
        write!(
            f,
            "{time:.2} s, {processor:.2} s of processor time, {bound}{:.1} MB",
            self.megabytes()
        )
    }
}

impl fmt::Display for Unstartable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot start `{}`: {}", self.0.display(), self.1)?;
        let path = std::path::Path::new(&self.0);
        if path.is_file() {
            f.write_str(
                "; give an executable, a C, C++, Rust, Java, Python or JavaScript source, or a script with its interpreter",
            )?;
        } else if self.0.to_string_lossy().contains(' ') {
            f.write_str(
                "; no shell is used, so a program and its arguments need no quotes round them",
            )?;
        } else if super::locate::is_bare(path) && path.extension().is_none() {
            f.write_str("; it is not installed, or not on the PATH")?;
        }
        Ok(())
    }
}

impl std::error::Error for Unstartable {}
