//! One run of a command, within limits, and cleared away afterwards.

use std::ffi::OsString;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use anyhow::Result;
use wait4::{ResUse, Wait4};

use super::capture::Capture;
use super::limits::{Limits, Stop, Usage};
use crate::interrupt::{check_interrupt, hold_interrupts};

/// Between two looks at a run lies this share of its time so far, within these bounds.
const PAUSE_SHARE: u32 = 8;
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Kept from each end of standard error.
const KEPT_ERROR_BYTES: usize = 512 << 10;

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
    let (output, stdout) = Capture::new(most_output)?;
    let (errors, stderr) = Capture::new(KEPT_ERROR_BYTES)?;
    command.stdout(stdout).stderr(stderr);
    let (status, usage) = hold_interrupts(|| {
        check_interrupt()?;
        let mut running = Running::start(&mut command)?;
        // It holds our own ends of the pipes, which would keep them open.
        drop(command);
        let status = loop {
            check_interrupt()?;
            let status = running.look(limits)?;
            let must_stop =
                output.total() > most_output || limits.passed_by(running.usage).is_some();
            if status.is_some() || must_stop {
                break status;
            }
            thread::sleep((running.usage.time / PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        };
        running.end()?;
        Ok((status, running.usage))
    })?;
    let printed = output.finish();
    let flood = (output.total() > most_output).then_some(Stop::Flood);
    let crash = status.filter(|status| !status.success()).map(Stop::Crash);
    let stop = match limits.passed_by(usage) {
        memory @ Some(Stop::Memory(_)) => memory,
        time => flood.or(crash).or(time),
    };
    Ok(Execution { stop, output: printed, errors: errors.finish(), usage })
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
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        let job = win32job::Job::create_with_limit_info(
            win32job::ExtendedLimitInfo::new().limit_kill_on_job_close(),
        )?;
        let began = Instant::now();
        let name = command.get_program().to_owned();
        let unstartable = |error| Unstartable(name, error);
        #[cfg(target_os = "linux")]
        let (child, memory) = super::memory::Meter::start(command).map_err(unstartable)?;
        #[cfg(not(target_os = "linux"))]
        let child = command.spawn().map_err(unstartable)?;
        // This fails if the program has ended already.
        #[cfg(windows)]
        let _ =
            job.assign_process(std::os::windows::io::AsRawHandle::as_raw_handle(&child) as isize);
        Ok(Self {
            child,
            #[cfg(windows)]
            _job: job,
            #[cfg(target_os = "linux")]
            memory,
            began,
            usage: Usage::default(),
            status: None,
        })
    }

    /// Brings the usage up to date. The status is the program's own: its children may go on.
    fn look(&mut self, limits: Limits) -> io::Result<Option<ExitStatus>> {
        self.usage.time = self.began.elapsed();
        // Until then it cannot matter.
        if self.usage.time > limits.time {
            self.usage.processor_time = self.usage.processor_time.max(self.processor_time());
        }
        #[cfg(target_os = "linux")]
        self.memory.update(&mut self.usage.memory);
        self.reap()
    }

    #[cfg(target_os = "linux")]
    fn processor_time(&self) -> Duration {
        super::family::processor_time(rustix::process::Pid::from_child(&self.child))
    }

    /// Of the program alone.
    #[cfg(not(target_os = "linux"))]
    fn processor_time(&self) -> Duration {
        use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

        let Ok(mut system) = System::new() else { return Duration::ZERO };
        let pid = Pid::from_u32(self.child.id());
        let times = ProcessRefreshKind::nothing().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, times);
        let milliseconds = system.process(pid).map(|process| process.accumulated_cpu_time());
        Duration::from_millis(milliseconds.unwrap_or(0))
    }

    fn reap(&mut self) -> io::Result<Option<ExitStatus>> {
        if let Some(ResUse { status, rusage }) = self.child.try_wait4()? {
            self.status = Some(status);
            // This leaves out the children that it has not waited for.
            self.usage.processor_time = self.usage.processor_time.max(rusage.utime + rusage.stime);
            #[cfg(target_os = "linux")]
            if self.memory.may_be_inherited(rusage.maxrss) {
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
        super::family::end(rustix::process::Pid::from_child(&self.child));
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
