//! Where the answers of `solve` go: standard output, or a file for each input.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Error;

use super::atomic::AtomicFile;
use super::{show_error, show_warning};
use crate::Status;
use crate::problem::{InputError, Warning};
use crate::terminal::{self, is_closed_pipe, printable};

/// What happens to an input, in order. What comes between an end and a beginning is dropped.
pub enum Event {
    Begin(Destination),
    Answers(Vec<u8>),
    Warning(Warning),
    End(Result<(), InputError>),
}

#[derive(Clone)]
pub enum Destination {
    Stdout,
    /// Standard output, under a heading with this name.
    Section(String),
    File(PathBuf),
}

enum Open {
    Stdout,
    File(AtomicFile),
}

pub struct Sink {
    pub status: Status,
    /// `None` between inputs.
    open: Option<Open>,
    stdout_failed: bool,
    sections: u64,
}

impl Sink {
    pub fn new() -> Self {
        Self { status: Status::Success, open: None, stdout_failed: false, sections: 0 }
    }

    /// Breaks once standard output cannot be written.
    pub fn take(&mut self, event: Event) -> ControlFlow<()> {
        match (event, &self.open) {
            (Event::Begin(destination), _) => self.begin(destination),
            (_, None) => {}
            (Event::Answers(text), Some(Open::Stdout)) => self.print(&text),
            (Event::Answers(text), Some(Open::File(file))) => {
                if let Err(error) = file.file().write_all(&text) {
                    self.fail_to_write(&file.path.clone(), error);
                }
            }
            (Event::Warning(warning), _) => show_warning(warning),
            (Event::End(Err(error)), _) => self.fail(&error.into()),
            (Event::End(Ok(())), _) => {
                if let Some(Open::File(file)) = self.open.take() {
                    let path = file.path.clone();
                    file.commit().unwrap_or_else(|error| self.fail_to_write(&path, error));
                }
            }
        }
        if self.stdout_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn begin(&mut self, destination: Destination) {
        self.open = Some(Open::Stdout);
        match destination {
            Destination::Stdout => {}
            Destination::Section(name) => {
                let gap = if self.sections > 0 { "\n" } else { "" };
                self.sections += 1;
                self.print(format!("{gap}==> {} <==\n", printable(&name)).as_bytes());
            }
            Destination::File(path) => match AtomicFile::create(&path) {
                Ok(file) => self.open = Some(Open::File(file)),
                Err(error) => self.fail_to_write(&path, error),
            },
        }
    }

    fn print(&mut self, text: &[u8]) {
        if let Err(error) = terminal::print(text) {
            self.stdout_failed = true;
            if !is_closed_pipe(&error) {
                self.fail(&Error::new(error).context("cannot write to standard output"));
            }
        }
    }

    fn fail_to_write(&mut self, path: &Path, error: io::Error) {
        self.fail(&Error::new(error).context(format!("cannot write {}", path.display())));
    }

    fn fail(&mut self, error: &Error) {
        show_error(error);
        self.status = Status::Error;
        self.open = None;
    }
}
