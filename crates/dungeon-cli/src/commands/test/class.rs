//! Several programs on the same tests, as a table with a row for each.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file::TestFile;
use super::row::ResultRow;
use crate::Status;
use crate::interrupt::{Interrupted, check_interrupt};
use crate::judge::{CompileError, Failure, Program, Rules, Usage};
use crate::output::{aligned, show_error};
use crate::problem::InputError;
use crate::terminal::{printable, progress, report, to_stderr};

const HEADING: [&str; 6] = ["program", "verdict", "first failing test", "time", "memory", "note"];

/// How one program did.
#[derive(Default)]
struct Standing {
    /// `None` after an error.
    verdict: Option<&'static str>,
    failing_test: String,
    /// The worst figures.
    usage: Option<Usage>,
    note: String,
}

pub fn run(
    files: impl Iterator<Item = Result<TestFile, InputError>>,
    programs: &[PathBuf],
    rules: Rules,
    as_json: bool,
) -> Result<Status> {
    let files: Vec<_> = files.map(|file| file.map_err(|error| show_error(&error.into()))).collect();
    // Without all of its tests, a program would seem to pass.
    let Ok(files) = files.into_iter().collect::<Result<Vec<_>, ()>>() else {
        return Ok(Status::Error);
    };
    progress::expect_long_work();
    let mut lines = vec![HEADING.map(str::to_owned).to_vec()];
    let (mut passed, mut status) = (0, Status::Success);
    for path in programs {
        let name = path.to_string_lossy();
        let standing = match judge(path, &files, rules, as_json) {
            // The rows so far are still shown.
            Err(error) if error.is::<Interrupted>() => break,
            Err(error) => {
                let standing = not_run(error.context(name.clone().into_owned()));
                if as_json {
                    let row = ResultRow {
                        program: Some(&name),
                        verdict: standing.verdict,
                        ..ResultRow::default()
                    };
                    report(&row.json())?;
                }
                standing
            }
            Ok(standing) => standing,
        };
        match standing.verdict {
            Some("AC") => passed += 1,
            Some(_) => status = status.max(Status::Fault),
            None => status = Status::Error,
        }
        lines.push(standing.cells(&name));
    }
    if !as_json {
        let failed = lines.len() - 1 - passed;
        report(&format!("{}{passed} passed, {failed} failed\n", aligned(&lines)))?;
    }
    check_interrupt()?;
    Ok(status)
}

/// As a judge does, it stops at the first failure; but JSON has a line for every test.
fn judge(path: &Path, files: &[TestFile], rules: Rules, as_json: bool) -> Result<Standing> {
    // A bare name could also be that of an installed program.
    let program = Program::new(&[Path::new(".").join(path).into()], rules, |_| {})?;
    let mut standing = Standing { verdict: Some("AC"), ..Standing::default() };
    for file in files {
        let ((failure, usage), name) = (file.run(&program)?, file.input.name());
        progress::add_dungeons(1);
        standing.usage = Some(usage.max(standing.usage.unwrap_or(usage)));
        let verdict = Some(failure.as_ref().map_or("AC", Failure::verdict));
        if as_json {
            let program = path.to_string_lossy();
            report(
                &ResultRow {
                    file: Some(&name),
                    verdict,
                    usage: Some(usage),
                    program: Some(&program),
                }
                .json(),
            )?;
        }
        if let Some(failure) = failure
            && standing.verdict == Some("AC")
        {
            standing = Standing {
                verdict,
                failing_test: printable(&name),
                note: note(&failure),
                ..standing
            };
            if !as_json {
                break;
            }
        }
    }
    Ok(standing)
}

fn note(failure: &Failure) -> String {
    match &failure.finding {
        Some(finding) => finding.place.clone(),
        None if failure.answers_only_the_first() => {
            "answers only the first dungeon; see `gen --single`".to_owned()
        }
        None => String::new(),
    }
}

fn not_run(error: anyhow::Error) -> Standing {
    let Some(error) = error.downcast_ref::<CompileError>() else {
        show_error(&error);
        return Standing { note: "could not be run".to_owned(), ..Standing::default() };
    };
    to_stderr(&error.words());
    Standing { verdict: Some("CE"), note: "does not compile".to_owned(), ..Standing::default() }
}

impl Standing {
    fn cells(self, program: &str) -> Vec<String> {
        let time = self.usage.map(|usage| format!("{:.2} s", usage.time.as_secs_f64()));
        let memory = self.usage.map(Usage::memory_in_words);
        let verdict = self.verdict.unwrap_or("error").to_owned();
        vec![
            printable(program),
            verdict,
            self.failing_test,
            time.unwrap_or_default(),
            memory.unwrap_or_default(),
            self.note,
        ]
    }
}
