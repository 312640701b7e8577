//! Someone's solution, ready to run, and the rules that it is judged by.

use std::ffi::OsString;
use std::fs::File;
use std::io::Seek;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::language::Language;
use super::locate::{is_bare, is_executable, is_on_path};
use super::sanitizer::Sanitized;
use super::{Failure, Limits, Rules, Usage, process};
use crate::interrupt::scratch::{NO_ROOM, ScratchFolder};
use crate::interrupt::{self, Ending};
use crate::terminal::command_line;

/// Output beyond twice the expected length and this much more is a flood.
const SPARE_OUTPUT_BYTES: usize = 1 << 20;

pub struct Program {
    command: Vec<OsString>,
    sanitized: Option<Sanitized>,
    pub rules: Rules,
    /// Holds what was compiled.
    _folder: Option<ScratchFolder>,
}

impl Program {
    /// `given` is not empty. `say` gets the commands that build it.
    pub fn new(given: &[OsString], rules: Rules, say: fn(&str)) -> Result<Self> {
        interrupt::take_over(Ending::WithCode)?;
        #[cfg(target_os = "linux")]
        super::family::adopt()?;
        let (path, mut folder, mut sanitized) = (Path::new(&given[0]), None, None);
        let mut command = if is_on_path(path) || !path.is_file() {
            vec![given[0].clone()]
        } else if is_executable(path) {
            vec![if is_bare(path) { Path::new(".").join(path).into() } else { path.into() }]
        } else if let Some(language) = Language::of(path) {
            let folder = folder.insert(ScratchFolder::new().context(NO_ROOM)?).path();
            let build = language.build(path, folder, say)?;
            if rules.sanitizes
                && let Some(compiler) = build.c_compiler
            {
                sanitized = Sanitized::build(compiler, path, folder)?;
            }
            build.command
        } else {
            let name = command_line(&[path]);
            bail!(
                "cannot start {name}: it is not an executable, or a source in C, C++, Rust, Go, Java, Python or JavaScript; give the command that runs it, such as `-- ruby sol.rb`, or compile it and give the executable"
            );
        };
        command.extend_from_slice(&given[1..]);
        Ok(Self { command, sanitized, rules, _folder: folder })
    }

    /// Judges one run on `input`, which is at its start. With `sanitizes`, both builds run.
    pub fn judge(
        &self,
        mut input: File,
        expected: &str,
        limits: Limits,
        sanitizes: bool,
    ) -> Result<(Option<Failure>, Usage)> {
        let (most_output, arguments) =
            (expected.len() * 2 + SPARE_OUTPUT_BYTES, &self.command[1..]);
        let mut command = Command::new(&self.command[0]);
        command.args(arguments).stdin(input.try_clone()?);
        let plain = process::run(command, limits, most_output)?;
        let mut found = None;
        if sanitizes && let Some(sanitized) = &self.sanitized {
            input.rewind()?;
            found = sanitized.check(arguments, input, (&plain, limits), most_output)?;
        }
        Ok((Failure::of(&plain, found, expected, self.rules.comparison), plain.usage))
    }
}
