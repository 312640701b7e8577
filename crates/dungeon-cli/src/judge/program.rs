//! Someone's program, run within limits and cleared away afterwards.
//!
//! Its three streams are files, not pipes: neither a program that never reads nor a child that
//! keeps a stream open can make anyone wait.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::Result;
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::verdict::{Cause, Failure, compare};
use crate::interrupt::{self, Ending, check_interrupt, hold_interrupts};

/// Output beyond twice the expected length and this much more is a flood.
const SPARE_OUTPUT_BYTES: u64 = 1 << 20;

/// Debugging output is no fault, but it must not fill the disk.
const MOST_ERROR_BYTES: u64 = 16 << 20;
const SHOWN_ERROR_BYTES: u64 = 1000;

/// The command could not be started, which is no verdict on it.
#[derive(Debug)]
pub struct Unstartable(OsString, io::Error);

pub struct Program {
    command: Vec<OsString>,
    timeout: Duration,
}

impl Program {
    /// `command` is not empty. There is one program to a process, as it takes over Ctrl-C.
    pub fn new(command: &[OsString], timeout: Duration) -> Result<Self> {
        interrupt::take_over(Ending::WithCode)?;
        #[cfg(target_os = "linux")]
        super::strays::adopt()?;
        Ok(Self { command: command.to_vec(), timeout })
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Runs the program on `input`. Returns its failure, if any, and its time.
    pub fn judge(&self, input: File, expected: &str) -> Result<(Option<Failure>, Duration)> {
        let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let output_limit = expected.len() as u64 * 2 + SPARE_OUTPUT_BYTES;
        let (cut_short, time) =
            hold_interrupts(|| self.run(input, &output, &errors, output_limit))?;

        let difference = compare(expected, &read_text(&mut output, 0, output_limit)?);
        let Some(cause) = cut_short.or(difference.as_ref().map(|_| Cause::WrongAnswer)) else {
            return Ok((None, time));
        };
        let tail = errors.metadata()?.len().saturating_sub(SHOWN_ERROR_BYTES);
        let errors =
            read_text(&mut errors, tail, SHOWN_ERROR_BYTES)?.trim_start_matches('\0').to_owned();
        Ok((Some(Failure { cause, difference, errors }), time))
    }

    fn run(
        &self,
        input: File,
        output: &File,
        errors: &File,
        output_limit: u64,
    ) -> Result<(Option<Cause>, Duration)> {
        check_interrupt()?;
        let (stdout, stderr) = (output.try_clone()?, errors.try_clone()?);
        let mut command = CommandWrap::with_new(&self.command[0], |command| {
            command.args(&self.command[1..]).stdin(input).stdout(stdout).stderr(stderr);
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);

        let began = Instant::now();
        let mut child =
            Running(command.spawn().map_err(|error| Unstartable(self.command[0].clone(), error))?);
        let mut errors_dropped = 0;
        let cause = loop {
            check_interrupt()?;
            let status = child.status()?;
            if output.metadata()?.len() > output_limit {
                break Some(Cause::Flood);
            } else if let Some(status) = status {
                break (!status.success()).then_some(Cause::Crash(status));
            } else if began.elapsed() > self.timeout {
                break Some(Cause::Timeout(self.timeout));
            }
            let errors_length = errors.metadata()?.len();
            if errors_length > errors_dropped + MOST_ERROR_BYTES {
                errors.set_len(0)?;
                errors_dropped = errors_length;
            }
            thread::sleep(
                (began.elapsed() / 8).clamp(Duration::from_micros(100), Duration::from_millis(5)),
            );
        };
        Ok((cause, began.elapsed()))
    }
}

fn read_text(file: &mut File, from: u64, limit: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(from))?;
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Dropping this ends the program and everything that it started.
struct Running(Box<dyn ChildWrapper>);

impl Running {
    /// Of the program itself: its children are not waited for.
    fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if there is nothing left to end.
        let _ = self.0.start_kill();
        let _ = self.0.inner_mut().kill();
        #[cfg(target_os = "linux")]
        super::strays::end_all();
    }
}

impl fmt::Display for Unstartable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot start `{}`: {}", self.0.display(), self.1)?;
        match std::path::Path::new(&self.0) {
            path if path.is_file() => f.write_str(
                "; give a compiled program as ./NAME, and a script with its interpreter",
            ),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Unstartable {}
