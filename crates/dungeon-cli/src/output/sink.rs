//! Where the answers of `solve` go: standard output, or a file for each input.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Error;

use super::atomic::AtomicFile;
use super::{diagnostic, printable, to_stderr};
use crate::Status;
use crate::progress;

/// What happens to an input, in order.
pub enum Event {
    Begin(Destination),
    Answers(Vec<u8>),
    Warning(String),
    /// The rest of this input's events are dropped.
    Failed(Error),
    End,
}

#[derive(Clone)]
pub enum Destination {
    Stdout,
    /// Standard output, under a heading with this name.
    Section(String),
    File(PathBuf),
}

impl Event {
    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Answers(text) => text.capacity(),
            _ => 512,
        }
    }
}

pub struct Sink {
    pub status: Status,
    file: Option<AtomicFile>,
    input_failed: bool,
    stdout_failed: bool,
    stdout_is_terminal: bool,
    sections: u64,
}

impl Sink {
    pub fn new() -> Self {
        Self {
            status: Status::Success,
            file: None,
            input_failed: false,
            stdout_failed: false,
            stdout_is_terminal: io::stdout().is_terminal(),
            sections: 0,
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stdout_failed
    }

    pub fn take(&mut self, event: Event) {
        match event {
            _ if self.stdout_failed => {}
            Event::End => {
                if let Some(file) = self.file.take() {
                    let path = file.path.clone();
                    file.commit().unwrap_or_else(|error| self.fail_to_write(&path, error));
                }
                self.input_failed = false;
            }
            _ if self.input_failed => {}
            Event::Begin(Destination::Stdout) => {}
            Event::Begin(Destination::Section(name)) => {
                let gap = if self.sections > 0 { "\n" } else { "" };
                self.sections += 1;
                self.write(format!("{gap}==> {} <==\n", printable(&name)).as_bytes());
            }
            Event::Begin(Destination::File(path)) => match AtomicFile::create(&path) {
                Ok(file) => self.file = Some(file),
                Err(error) => self.fail_to_write(&path, error),
            },
            Event::Answers(text) => self.write(&text),
            Event::Warning(message) => to_stderr(&message),
            Event::Failed(error) => self.fail(&error),
        }
    }

    /// Nothing is held back, so answers are out before the program waits for more input.
    pub fn write(&mut self, text: &[u8]) {
        if self.input_failed || self.stdout_failed {
            return;
        }
        if let Some(file) = &self.file {
            if let Err(error) = file.file().write_all(text) {
                self.fail_to_write(&file.path.clone(), error);
            }
            return;
        }
        let write = || io::stdout().write_all(text).and_then(|()| io::stdout().flush());
        if let Err(error) = if self.stdout_is_terminal { progress::suspend(write) } else { write() }
        {
            self.stdout_failed = true;
            if !crate::is_closed_pipe(&error) {
                self.fail(&Error::new(error).context("cannot write to standard output"));
            }
        }
    }

    fn fail_to_write(&mut self, path: &Path, error: io::Error) {
        self.fail(&Error::new(error).context(format!("cannot write {}", path.display())));
    }

    fn fail(&mut self, error: &Error) {
        to_stderr(&diagnostic::error(error));
        (self.status, self.file, self.input_failed) = (Status::Error, None, true);
    }
}
