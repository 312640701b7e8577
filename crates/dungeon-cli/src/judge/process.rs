//! One run of a command, within limits, and cleared away afterwards.

use std::ffi::OsString;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use anyhow::Result;
use wait4::{ResUse, Wait4};

use super::capture::Capture;
use crate::interrupt::{check_interrupt, hold_interrupts};

/// As judges count it.
pub const MEGABYTE: u64 = 1 << 20;

/// Between two looks at a run lies this share of its time so far, within these bounds.
const PAUSE_SHARE: u32 = 8;
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Kept from each end of standard error.
const KEPT_ERROR_BYTES: usize = 512 << 10;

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
    pub errors: String,
    pub usage: Usage,
}

/// The command could not be started, which is no verdict on it.
#[derive(Debug)]
pub struct Unstartable(OsString, io::Error);

pub fn run(mut command: Command, limits: Limits, most_output: usize) -> Result<Execution> {
    let ((output, stdout), (errors, stderr)) =
        (Capture::new(most_output)?, Capture::new(KEPT_ERROR_BYTES)?);
    command.stdout(stdout).stderr(stderr);
    let (stop, usage) = hold_interrupts(|| {
        check_interrupt()?;
        let mut running = Running::start(&mut command)?;
        // It holds our own ends of the pipes, which would keep them open.
        drop(command);
        let stop = loop {
            check_interrupt()?;
            if let Some(status) = running.look()? {
                break (!status.success()).then_some(Stop::Crash(status));
            } else if running.usage.time > limits.time {
                break Some(Stop::Timeout(limits.time));
            } else if output.total() > most_output
                || limits.memory_passed_by(running.usage).is_some()
            {
                break None;
            }
            thread::sleep((running.usage.time / PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        };
        running.end()?;
        Ok((stop, running.usage))
    })?;
    let (printed, errors) = (output.finish(), errors.finish());
    let flood = (output.total() > most_output).then_some(Stop::Flood);
    let stop = limits.memory_passed_by(usage).or(flood).or(stop);
    Ok(Execution { stop, output: printed, errors, usage })
}

impl Limits {
    pub fn scaled(self, time: f64, memory: f64) -> Self {
        let memory = self.memory.map(|bytes| (bytes as f64 * memory) as u64);
        Self { time: self.time.mul_f64(time), memory }
    }

    fn memory_passed_by(self, usage: Usage) -> Option<Stop> {
        self.memory
            .filter(|&limit| usage.memory > limit && !usage.memory_is_a_bound)
            .map(Stop::Memory)
    }
}

/// Dropping this ends the program and everything that it started. The crate `process-wrap` would do
/// that too, but lends the child to `wait4`, which tells its usage, only in unsafe code.
struct Running {
    child: Child,
    #[cfg(windows)]
    _job: win32job::Job,
    #[cfg(target_os = "linux")]
    memory: super::memory::Meter,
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
            #[cfg(target_os = "linux")]
            memory: Default::default(),
            began,
            usage: Usage::default(),
            status: None,
        })
    }

    /// Brings the usage up to date. The status is the program's own: its children may go on.
    fn look(&mut self) -> io::Result<Option<ExitStatus>> {
        self.usage.time = self.began.elapsed();
        #[cfg(target_os = "linux")]
        self.memory.update(&mut self.usage.memory);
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
        super::family::end_all();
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

impl fmt::Display for Unstartable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot start `{}`: {}", self.0.display(), self.1)?;
        let path = std::path::Path::new(&self.0);
        if !path.exists() && self.0.to_string_lossy().contains(' ') {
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
