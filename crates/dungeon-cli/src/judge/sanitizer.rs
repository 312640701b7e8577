//! A second build of a C or C++ program, which says where it misuses memory.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use anyhow::{Context, Result};

use super::build::run_compiler;
use super::finding::{Finding, Listings};
use super::language::Sources;
use super::limits::{Limits, MEGABYTE, Stop, Usage};
use super::process;
use crate::interrupt::scratch::NO_ROOM;
use crate::terminal::to_stderr;

const FLAGS: [&str; 5] = [
    // With more optimisation, some faults would be compiled away and some lines be wrong.
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fsanitize-recover=address,undefined",
    // The sanitizers cannot see an index that is past a vector's size but within its capacity.
    "-D_GLIBCXX_ASSERTIONS",
];

/// The same checks in libc++: from version 18, from 15, and before. Each refuses the older switch.
const LIBCPP_CHECKS: &str = "#if __has_include(<__assertion_handler>)
#undef _LIBCPP_HARDENING_MODE
#define _LIBCPP_HARDENING_MODE _LIBCPP_HARDENING_MODE_DEBUG
#elif __has_include(<__assert>)
#define _LIBCPP_ENABLE_ASSERTIONS 1
#else
#define _LIBCPP_DEBUG 0
#endif
";

/// These replace the user's own settings. Leaks are no fault.
const ADDRESS_SETTINGS: &str = "detect_leaks=0:handle_abort=1:verify_asan_link_order=0";
const COMMON_SETTINGS: &str = "print_stacktrace=1:color=never";

/// Its own time and memory are not judged. These only stop a run that will find nothing.
const MOST_SLOWDOWN: u32 = 30;
const MOST_GROWTH: u64 = 4;
const OWN_MEMORY: u64 = 1024 * MEGABYTE;

/// One misuse often leads to many more.
const MOST_FINDINGS: usize = 3;

pub struct Sanitized {
    program: PathBuf,
    listings: Listings,
}

/// How the plain build did on the same input.
#[derive(Clone, Copy)]
pub struct PlainRun {
    pub is_right: bool,
    pub stop: Option<Stop>,
    pub usage: Usage,
    pub limits: Limits,
}

pub enum Check {
    Clean,
    /// It had found nothing when it had to be stopped.
    Unfinished,
    /// With the sanitizers' whole report.
    Found(Vec<Finding>, String),
}

impl Sanitized {
    /// `compiler` made the plain build. `None` if it has no sanitizer.
    pub fn build(
        mut compiler: Vec<OsString>,
        sources: &Sources,
        folder: &Path,
    ) -> Result<Option<Self>> {
        let program = folder.join("sanitized").with_extension(std::env::consts::EXE_EXTENSION);
        let output = compiler.iter().position(|word| word == "-o").expect("an output") + 1;
        compiler[output] = program.clone().into();
        let header = folder.join("checks.h");
        fs::write(&header, LIBCPP_CHECKS).context(NO_ROOM)?;
        compiler.extend(FLAGS.map(OsString::from));
        compiler.extend(["-include".into(), header.into()]);
        if run_compiler(&compiler, folder)?.is_some() {
            say_once("the compiler could not build it with a sanitizer");
            return Ok(None);
        }
        Ok(Some(Self { program, listings: Listings::read(sources)? }))
    }

    pub fn check(
        &self,
        arguments: &[OsString],
        input: File,
        plain: PlainRun,
        most_output: usize,
    ) -> Result<Check> {
        // Beside a fault it goes on, since a harmless misuse may come before the one that matters.
        let settings = format!("{COMMON_SETTINGS}:halt_on_error={}", u8::from(plain.is_right));
        let mut command = Command::new(&self.program);
        command.args(arguments).stdin(input).env("LSAN_OPTIONS", "");
        command.env("ASAN_OPTIONS", format!("{ADDRESS_SETTINGS}:{settings}"));
        command.env("UBSAN_OPTIONS", settings);
        let run = process::run(command, plain.limits_with_sanitizers(), most_output)?;

        let mut findings = Finding::of_sanitizers(&run.errors, &self.listings);
        if findings.is_empty() {
            match run.stop {
                Some(Stop::Crash(_)) if plain.is_right => {
                    say_once("the build with a sanitizer does not run here");
                }
                None | Some(Stop::Crash(_)) => {}
                Some(_) => return Ok(Check::Unfinished),
            }
        }
        findings.retain(|finding| plain.has_crashed() || !finding.may_be_lack_of_room);
        let findings = telling(findings);
        Ok(if findings.is_empty() { Check::Clean } else { Check::Found(findings, run.errors) })
    }
}

impl PlainRun {
    fn has_crashed(self) -> bool {
        matches!(self.stop, Some(Stop::Crash(_)))
    }

    fn limits_with_sanitizers(self) -> Limits {
        let mut time = self.limits.time;
        if self.stop.is_none() || self.has_crashed() {
            time += self.usage.time * MOST_SLOWDOWN;
        }
        Limits::new(time, Some(self.usage.memory * MOST_GROWTH + OWN_MEMORY))
    }
}

/// One for each line: the first few, and the last, which is the nearest to a crash.
fn telling(findings: Vec<Finding>) -> Vec<Finding> {
    let mut kept: Vec<Finding> = Vec::new();
    for finding in findings {
        if kept.iter().all(|other| other.place != finding.place) {
            kept.truncate(MOST_FINDINGS - 1);
            kept.push(finding);
        }
    }
    kept
}

fn say_once(reason: &str) {
    static SAID: Once = Once::new();
    SAID.call_once(|| to_stderr(&format!("note: {reason}, so a faulty line cannot be named\n")));
}
