//! Someone's solution, ready to run, and the rules that it is judged by.

use std::ffi::OsString;
use std::fs::File;
use std::io::Seek;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::build::build;
use super::finding::Finding;
use super::language::{Language, Sources};
use super::locate::{is_bare, is_executable, is_on_path};
use super::process::{self, Execution};
use super::sanitizer::{Check, PlainRun, Sanitized};
use super::{Comparison, Failure, Limits, Outcome, Risk, Rules, line_ends};
use crate::interrupt::scratch::{NO_ROOM, ScratchFolder};
use crate::interrupt::{self, Ending};
use crate::terminal::command_line;

/// Output beyond twice the expected length and this much more is a flood.
const SPARE_OUTPUT_BYTES: usize = 1 << 20;

const UNKNOWN_KIND: &str = "it is not an executable, or a source in C, C++, Rust, Go, Java, \
    Python or JavaScript; give the command that runs it, such as `-- ruby sol.rb`, or compile \
    it and give the executable";

pub struct Program {
    command: Vec<OsString>,
    sanitized: Option<Sanitized>,
    /// Why it was built under an old standard.
    outdated: Option<Finding>,
    pub rules: Rules,
    /// Holds what was compiled.
    _folder: Option<ScratchFolder>,
}

/// What a program is given, and held to.
pub struct Task<'a> {
    pub input: File,
    pub expected: &'a str,
    pub limits: Limits,
}

/// Makes this process ready to run programs, and to clear them away.
pub fn prepare() -> Result<()> {
    interrupt::take_over(Ending::WithCode)?;
    #[cfg(target_os = "linux")]
    super::family::adopt()?;
    Ok(())
}

impl Program {
    /// `given` is a source or a program, and its arguments. `say` gets the commands that build it.
    pub fn from_command(given: &[OsString], rules: Rules, say: fn(&str)) -> Result<Self> {
        let path = Path::new(&given[0]);
        let mut program = if is_on_path(path) || !path.is_file() {
            Self::ready(path, rules)
        } else if is_executable(path) && is_bare(path) {
            Self::ready(&Path::new(".").join(path), rules)
        } else if is_executable(path) {
            Self::ready(path, rules)
        } else if let Some(language) = Language::of(path) {
            Self::from_sources(&Sources::single(language, path), rules, say)?
        } else {
            bail!("cannot start {}: {UNKNOWN_KIND}", command_line(&[path]));
        };
        program.command.extend_from_slice(&given[1..]);
        Ok(program)
    }

    pub fn from_sources(sources: &Sources, rules: Rules, say: fn(&str)) -> Result<Self> {
        let folder = ScratchFolder::new().context(NO_ROOM)?;
        let built = build(sources, folder.path(), say)?;
        let sanitized = match built.c_compiler {
            Some(compiler) if rules.sanitizes => {
                Sanitized::build(compiler, sources, folder.path())?
            }
            _ => None,
        };
        let outdated = built.outdated;
        Ok(Self { command: built.command, sanitized, outdated, rules, _folder: Some(folder) })
    }

    fn ready(path: &Path, rules: Rules) -> Self {
        Self { command: vec![path.into()], sanitized: None, outdated: None, rules, _folder: None }
    }

    /// With `sanitizes`, right answers are followed by a run of the second build.
    pub fn judge(&self, task: &Task, sanitizes: bool) -> Result<Outcome> {
        let mut risks = Vec::from_iter(self.outdated.clone().map(|finding| Failure {
            risk: Some(Risk::OldStandard),
            findings: vec![finding],
            ..Failure::default()
        }));
        let comparison = self.rules.comparison;
        let fault_in = |run: &Execution| Failure::of(run, task.expected, comparison.lenient());

        let mut run = self.run(&task.input, task)?;
        let mut fault = fault_in(&run);
        let clean_input = if fault.is_some() { line_ends::cleaned(&task.input)? } else { None };
        if let Some(input) = &clean_input {
            run = self.run(input, task)?;
            let unclean = std::mem::replace(&mut fault, fault_in(&run));
            if fault.is_none() {
                risks.extend(
                    unclean.map(|failure| Failure { risk: Some(Risk::LineEnds), ..failure }),
                );
            }
        }

        let mut is_unchecked = false;
        if fault.is_none() {
            risks.extend(stray_space(&run, task.expected, comparison));
        }
        if fault.is_none() && sanitizes {
            let usage = run.usage;
            let plain = PlainRun { is_right: true, stop: None, usage, limits: task.limits };
            match self.sanitize(clean_input.as_ref().unwrap_or(&task.input), task, plain)? {
                Check::Clean => {}
                Check::Unfinished => is_unchecked = true,
                Check::Found(findings, errors) => risks.push(Failure {
                    risk: Some(Risk::FaultyLine),
                    findings,
                    errors,
                    usage: Some(usage),
                    ..Failure::default()
                }),
            }
        }
        risks.sort_by_key(|failure| failure.risk);
        Ok(Outcome {
            fault,
            risks,
            usage: run.usage,
            is_unchecked,
            is_strict: self.rules.is_strict,
        })
    }

    /// Adds what the second build finds to `failure`, if that is a fault on this `task`.
    pub fn find_faulty_lines(&self, task: &Task, failure: &mut Failure) -> Result<()> {
        if self.sanitized.is_none() || !failure.is_fault() || failure.has_waited() {
            return Ok(());
        }
        let usage = failure.usage.unwrap_or_default();
        let plain = PlainRun { is_right: false, stop: failure.stop, usage, limits: task.limits };
        let clean_input = line_ends::cleaned(&task.input)?;
        let input = clean_input.as_ref().unwrap_or(&task.input);
        if let Check::Found(findings, report) = self.sanitize(input, task, plain)? {
            failure.findings = findings;
            failure.errors = report;
        }
        Ok(())
    }

    fn run(&self, input: &File, task: &Task) -> Result<Execution> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(from_its_start(input)?);
        process::run(command, task.limits, task.most_output())
    }

    fn sanitize(&self, input: &File, task: &Task, plain: PlainRun) -> Result<Check> {
        let Some(sanitized) = &self.sanitized else { return Ok(Check::Clean) };
        sanitized.check(&self.command[1..], from_its_start(input)?, plain, task.most_output())
    }
}

impl Task<'_> {
    fn most_output(&self) -> usize {
        self.expected.len() * 2 + SPARE_OUTPUT_BYTES
    }
}

/// `run` has the right answers.
fn stray_space(run: &Execution, expected: &str, comparison: Comparison) -> Option<Failure> {
    Some(Failure {
        risk: Some(Risk::StraySpace),
        difference: Some(comparison.difference(expected, &run.output)?),
        usage: Some(run.usage),
        ..Failure::default()
    })
}

fn from_its_start(mut input: &File) -> Result<File> {
    input.rewind()?;
    Ok(input.try_clone()?)
}
