//! Someone's solution, ready to run, and the rules that it is judged by.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::language::Language;
use super::locate::{is_bare, is_executable, is_on_path};
use super::process::{self, Execution};
use super::{Comparison, Limits};
use crate::interrupt::scratch::ScratchFolder;
use crate::interrupt::{self, Ending};

/// Output beyond twice the expected length and this much more is a flood.
const SPARE_OUTPUT_BYTES: u64 = 1 << 20;

pub struct Program {
    command: Vec<OsString>,
    pub limits: Limits,
    pub comparison: Comparison,
    /// Holds what was compiled.
    _folder: Option<ScratchFolder>,
}

/// Whether `path` is far likelier a program than a file of tests.
pub fn names_a_program(path: &Path) -> bool {
    Language::of(path).is_some() || is_executable(path) || (!path.exists() && is_on_path(path))
}

impl Program {
    /// `given` is not empty. There is one program to a process, as it takes over Ctrl-C.
    pub fn new(given: &[OsString], limits: Limits, comparison: Comparison) -> Result<Self> {
        interrupt::take_over(Ending::WithCode)?;
        #[cfg(target_os = "linux")]
        super::strays::adopt()?;
        let (path, mut folder) = (Path::new(&given[0]), None);
        let mut command = if is_on_path(path) || !path.is_file() {
            vec![given[0].clone()]
        } else if !is_executable(path)
            && let Some(language) = Language::of(path)
        {
            language.build(path, folder.insert(ScratchFolder::new()?).path())?
        } else if is_bare(path) {
            vec![Path::new(".").join(path).into()]
        } else {
            vec![given[0].clone()]
        };
        command.extend_from_slice(&given[1..]);
        Ok(Self { command, limits, comparison, _folder: folder })
    }

    /// `expected` only bounds the output.
    pub fn run(&self, input: File, expected: &str, limits: Limits) -> Result<Execution> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        process::run(command, input, limits, expected.len() as u64 * 2 + SPARE_OUTPUT_BYTES)
    }
}
