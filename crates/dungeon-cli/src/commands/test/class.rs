//! Several programs on the same tests, side by side, with a row for each.

use std::ops::ControlFlow;

use anyhow::Result;
use dungeon_core::front_end::{JOB_WEIGHT, Outlet};
use dungeon_core::{Batch, Solver};

use super::file::TestFile;
use super::marks::{self, Marks};
use super::row::ResultRow;
use crate::Status;
use crate::args::Test;
use crate::interrupt::{Interrupted, hold_interrupts};
use crate::judge::{CompileError, NothingToRun, Rules, Submission, Verdict};
use crate::output::show_error;
use crate::problem::InputError;
use crate::terminal::{printable, progress, report, to_stderr};

pub fn run(
    files: impl Iterator<Item = Result<TestFile, InputError>>,
    class: &[Submission],
    rules: Rules,
    args: &Test,
) -> Result<Status> {
    let files: Vec<_> = files.map(|file| file.map_err(|error| show_error(&error.into()))).collect();
    // Without all of its tests, a program would seem to pass.
    let Ok(files) = files.into_iter().collect::<Result<Vec<_>, ()>>() else {
        return Ok(Status::Error);
    };
    progress::expect_long_work();
    // After Ctrl-C, the rows so far are still shown.
    hold_interrupts(|| {
        let table = judge_all(class, &files, rules, args)?;
        if args.csv {
            report(&marks::csv(&table)?)?;
        } else if !args.json {
            report(&marks::table(&table))?;
        }
        Ok(table.iter().map(Marks::status).max().unwrap_or(Status::Success))
    })
}

/// One program's tests run in turn, so that one that eats memory does not do so on every core.
fn judge_all(
    class: &[Submission],
    files: &[TestFile],
    rules: Rules,
    args: &Test,
) -> Result<Vec<Marks>> {
    let jobs = class.iter().map(|submission| {
        let job = move |_: &mut Solver, outlet: &Outlet<_>| {
            // The pool draws no further job once results are not wanted.
            let _ = outlet.send((submission, judge(submission, files, rules)), 0);
        };
        (JOB_WEIGHT, job)
    });
    let mut table = Vec::new();
    let mut written = Ok(());
    Batch::new(args.jobs).run(jobs, |(submission, judged): (&Submission, Result<Marks>)| {
        let marks = match judged {
            Err(error) if error.is::<Interrupted>() => return ControlFlow::Break(()),
            Err(error) => not_run(submission, files.len(), error),
            Ok(marks) => marks,
        };
        if args.json {
            written = report(&marks.json());
        }
        table.push(marks);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written?;
    Ok(table)
}

fn judge(submission: &Submission, files: &[TestFile], rules: Rules) -> Result<Marks> {
    let program = submission.build(rules, |_| {})?;
    let mut marks = Marks::new(submission, files.len());
    for file in files {
        let task = file.task(&program)?;
        let mut outcome = program.judge(&task, true)?;
        // Only the first failure is shown.
        if let Some(fault) = outcome.fault.as_mut().filter(|_| marks.first_failure().is_none()) {
            program.find_faulty_lines(&task, fault)?;
        }
        marks.add(file.input.name(), &outcome);
        progress::add_dungeons(1);
    }
    Ok(marks)
}

fn not_run(submission: &Submission, tests: usize, error: anyhow::Error) -> Marks {
    let (verdict, note) = if let Some(error) = error.downcast_ref::<CompileError>() {
        to_stderr(&format!("{} does not compile:\n{}", printable(&submission.name), error.words()));
        (Some(Verdict::CompileError), "does not compile".to_owned())
    } else if error.is::<NothingToRun>() {
        (Some(Verdict::NothingToRun), error.to_string())
    } else {
        show_error(&error.context(submission.name.clone()));
        (None, "could not be run".to_owned())
    };
    Marks::without_runs(submission, tests, ResultRow { verdict, ..ResultRow::default() }, note)
}
