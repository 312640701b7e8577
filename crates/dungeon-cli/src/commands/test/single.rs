//! One program, or the answer files, with a report on each test.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::file::{RUN_LABELS, TestFile};
use super::row::ResultRow;
use crate::Status;
use crate::interrupt::Interrupted;
use crate::judge::{
    Failure, Program, Risk, Rules, Submission, Task, Unstartable, Verdict, limit_note,
};
use crate::output::diagnostic::{BAD, DOUBTFUL, GOOD};
use crate::output::show_error;
use crate::problem::InputError;
use crate::terminal::{printable, report, to_stderr};

const ONLY_THE_FIRST: &str = "it answers only the first dungeon; if your judge gives one \
    dungeon a run, as Luogu does, make the tests with `dungeon gen --suite DIR --single`";

const UNCHECKED: &str =
    "    it could not be checked for faulty lines: the build with sanitizers did not end\n";

/// A row, and the indented lines that go under it.
type Tested = (ResultRow, String);

/// Remembers what has been said of a program.
struct Examiner {
    program: Program,
    /// A timeout's cause is the same for each file, and takes as long again to find.
    limit_notes: HashMap<Verdict, Option<&'static str>>,
    reported_risks: BTreeSet<Risk>,
}

pub fn run(
    files: impl Iterator<Item = Result<TestFile, InputError>>,
    submission: &Submission,
    rules: Rules,
    as_json: bool,
) -> Result<Status> {
    let mut examiner = Examiner {
        program: submission.build(rules, to_stderr)?,
        limit_notes: HashMap::new(),
        reported_risks: BTreeSet::new(),
    };
    test_each(files, Some(&submission.name), as_json, |file| examiner.test(file))
}

pub fn check_answer_files(
    files: impl Iterator<Item = Result<TestFile, InputError>>,
    rules: Rules,
    as_json: bool,
) -> Result<Status> {
    test_each(files, None, as_json, |file| {
        let details = file.check_answer_files(rules.comparison)?;
        let verdict =
            Some(if details.is_some() { Verdict::WrongAnswer } else { Verdict::Accepted });
        let row = ResultRow { file: Some(file.input.name()), verdict, ..ResultRow::default() };
        Ok((row, details.unwrap_or_default()))
    })
}

fn test_each(
    files: impl Iterator<Item = Result<TestFile, InputError>>,
    program: Option<&str>,
    as_json: bool,
    mut test: impl FnMut(&TestFile) -> Result<Tested>,
) -> Result<Status> {
    let mut passed = 0;
    let mut failed = 0;
    let mut status = Status::Success;
    for file in files {
        let tested = match file {
            Ok(file) => match test(&file) {
                Err(error) if error.is::<Interrupted>() || error.is::<Unstartable>() => {
                    return Err(error);
                }
                tested => tested.map_err(|error| file.input.error(error)),
            },
            Err(error) => Err(error),
        };
        let file_status = match tested {
            Ok((row, details)) => {
                print(&row, &details, program, as_json)?;
                if row.has_passed() { Status::Success } else { Status::Fault }
            }
            Err(error) => {
                if as_json {
                    let row = ResultRow { file: Some(error.input.clone()), ..ResultRow::default() };
                    report(&row.json(program))?;
                }
                show_error(&error.into());
                Status::Error
            }
        };
        *(if file_status == Status::Success { &mut passed } else { &mut failed }) += 1;
        status = status.max(file_status);
    }
    if !as_json {
        report(&format!("{passed} passed, {failed} failed\n"))?;
    }
    Ok(status)
}

impl Examiner {
    fn test(&mut self, file: &TestFile) -> Result<Tested> {
        let task = file.task(&self.program)?;
        let mut outcome = self.program.judge(&task, true)?;
        let row = ResultRow::of(file.input.name(), &outcome);
        let mut details = match outcome.take_failure() {
            Some(failure) => self.explain(file, &task, failure)?,
            None => String::new(),
        };
        for failure in &outcome.risks {
            if let Some(risk) = failure.risk
                && self.reported_risks.insert(risk)
            {
                details += &format!("    {DOUBTFUL}risk{DOUBTFUL:#}: {}\n", risk.name());
                details += &file.describe(failure, RUN_LABELS, None)?;
            }
        }
        if outcome.is_unchecked {
            details += UNCHECKED;
        }
        Ok((row, details))
    }

    fn explain(&mut self, file: &TestFile, task: &Task, mut failure: Failure) -> Result<String> {
        self.program.find_faulty_lines(task, &mut failure)?;
        let mut cause = None;
        if failure.is_fault() {
            cause = match self.limit_notes.entry(failure.verdict()) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(limit_note(&self.program, &failure)?),
            };
        }
        let single = failure.answers_only_the_first().then_some(ONLY_THE_FIRST);
        let notes = cause.into_iter().chain(single).map(str::to_owned);
        file.describe(&failure, RUN_LABELS, notes.chain(failure.risk.map(Risk::strict_note)))
    }
}

fn print(row: &ResultRow, details: &str, program: Option<&str>, as_json: bool) -> Result<()> {
    let style = if row.has_passed() { GOOD } else { BAD };
    let verdict = row.verdict.map(Verdict::name).unwrap_or_default();
    let name = printable(row.file.as_deref().unwrap_or_default());
    let usage = row.usage.map(|usage| format!(" ({usage})")).unwrap_or_default();
    let text = format!("{style}{verdict:3}{style:#} {name}{usage}\n{details}");
    if !as_json {
        return Ok(report(&text)?);
    }
    if !details.is_empty() {
        to_stderr(&text);
    }
    Ok(report(&row.json(program))?)
}
