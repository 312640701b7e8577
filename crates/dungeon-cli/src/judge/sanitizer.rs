//! A second build of a C or C++ source, which stops at the first misuse of memory and says where.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use anyhow::Result;

use super::finding::Finding;
use super::language::compile;
use super::process::{self, Execution, Limits, MEGABYTE, Stop};
use crate::terminal::to_stderr;

/// With more optimisation, some faults would be compiled away and some lines be wrong.
const FLAGS: [&str; 4] = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// These replace the user's own. Leaks are no fault.
const SETTINGS: [(&str, &str); 3] = [
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:verify_asan_link_order=0:color=never"),
    ("UBSAN_OPTIONS", "print_stacktrace=1:color=never"),
    ("LSAN_OPTIONS", ""),
];

/// Its own time and memory are not judged. These only stop a run that will find nothing.
const MOST_SLOWDOWN: u32 = 30;
const MOST_GROWTH: u64 = 4;
const OWN_MEMORY: u64 = 1024 * MEGABYTE;

pub struct Sanitized {
    program: PathBuf,
    file_name: String,
    source: String,
}

impl Sanitized {
    /// `compiler` made the plain build. `None` if it has no sanitizer.
    pub fn build(
        mut compiler: Vec<OsString>,
        source: &Path,
        folder: &Path,
    ) -> Result<Option<Self>> {
        let program = folder.join("sanitized").with_extension(std::env::consts::EXE_EXTENSION);
        let output = compiler.iter().position(|word| word == "-o").expect("an output") + 1;
        compiler[output] = program.clone().into();
        compiler.extend(FLAGS.map(OsString::from));
        if compile(&compiler, folder)?.is_some() {
            say_once("the compiler could not build it with a sanitizer");
            return Ok(None);
        }
        let file_name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let source = String::from_utf8_lossy(&fs::read(source)?).into_owned();
        Ok(Some(Self { program, file_name, source }))
    }

    /// Runs on the same `input` as the `plain` build did. Gives what it finds, with the whole report.
    pub fn check(
        &self,
        arguments: &[OsString],
        input: File,
        (plain, limits): (&Execution, Limits),
        most_output: usize,
    ) -> Result<Option<(Finding, String)>> {
        let has_crashed = matches!(plain.stop, Some(Stop::Crash(_)));
        let has_ended = plain.stop.is_none() || has_crashed;
        let time = limits.time + plain.usage.time * MOST_SLOWDOWN * u32::from(has_ended);
        let memory = Some(plain.usage.memory * MOST_GROWTH + OWN_MEMORY);
        let mut command = Command::new(&self.program);
        command.args(arguments).envs(SETTINGS).stdin(input);
        let run = process::run(command, Limits { time, memory }, most_output)?;
        if !matches!(run.stop, Some(Stop::Crash(_))) {
            return Ok(None);
        }
        let finding = Finding::parse(&run.errors, &self.file_name, &self.source);
        if finding.is_none() && plain.stop.is_none() {
            say_once("the build with a sanitizer does not run here");
        }
        let counts = |finding: &Finding| has_crashed || !finding.may_be_lack_of_room;
        Ok(finding.filter(counts).map(|finding| (finding, run.errors)))
    }
}

fn say_once(reason: &str) {
    static SAID: Once = Once::new();
    SAID.call_once(|| to_stderr(&format!("note: {reason}, so a faulty line cannot be named\n")));
}
