//! Someone's solution, ready to run, and the rules that it is judged by.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use dungeon_core::Size;

use super::language::Language;
use super::locate::{is_bare, is_executable, is_on_path};
use super::process::{self, Execution};
use super::{Comparison, Failure, Limits, Trial, crafted};
use crate::interrupt::scratch::ScratchFolder;
use crate::interrupt::{self, Ending};

/// Output beyond twice the expected length and this much more is a flood.
const SPARE_OUTPUT_BYTES: u64 = 1 << 20;

pub struct Program {
    command: Vec<OsString>,
    pub limits: Limits,
    pub comparison: Comparison,
    verdict_on_two_cells: OnceCell<Option<&'static str>>,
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
        Ok(Self {
            command,
            limits,
            comparison,
            verdict_on_two_cells: OnceCell::new(),
            _folder: folder,
        })
    }

    /// `expected` only bounds the output.
    pub fn run(&self, input: File, expected: &str, limits: Limits) -> Result<Execution> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        process::run(command, input, limits, expected.len() as u64 * 2 + SPARE_OUTPUT_BYTES)
    }

    /// A line on the likely cause of passing a limit, which may not be the input.
    pub fn limit_note(&self, failure: &Failure) -> Result<Option<String>> {
        if !failure.is_past_a_limit() {
            return Ok(None);
        }
        if self.verdict_on_two_cells.get().is_none() {
            let (failure, _) = Trial::new(vec![crafted::open(Size::new(1, 1, 2))?])?.run(self)?;
            self.verdict_on_two_cells.get_or_init(|| failure.as_ref().map(Failure::verdict));
        }
        let is_start_up = self.verdict_on_two_cells.get() == Some(&Some(failure.verdict()));
        let note = match (failure.is_timeout(), is_start_up) {
            (true, true) => {
                "even a dungeon of two cells times out, so start-up is the cost, or the program does not stop at `0 0 0`"
            }
            (true, false) => return Ok(None),
            (false, true) => {
                "even a dungeon of two cells takes that much, so start-up or fixed arrays are the cost"
            }
            (false, false) => "mark a cell when it is pushed, not when it is popped",
        };
        Ok(Some(note.to_owned()))
    }
}
