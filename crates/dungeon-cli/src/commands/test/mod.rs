//! `dungeon test`.

mod class;
mod file;
mod row;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use file::TestFile;
use row::ResultRow;

use crate::Status;
use crate::args::Test;
use crate::input::{self, Input};
use crate::interrupt::Interrupted;
use crate::judge::{
    Feeding, Program, Rules, Unstartable, Usage, limit_note, names_a_program, submissions,
};
use crate::output::diagnostic::{BAD, GOOD};
use crate::output::show_error;
use crate::problem::InputError;
use crate::terminal::{command_line, printable, report, to_stderr};

const ONLY_THE_FIRST: &str = "it answers only the first dungeon; if your judge gives one dungeon a run, as Luogu does, make the tests with `dungeon gen --suite DIR --single`";

pub fn run(args: &Test) -> Result<Status> {
    let is_tests = |path: &&PathBuf| path.is_dir() || Input::new(path).extension() == "in";
    let (tests, others): (Vec<_>, Vec<_>) = args.paths.iter().partition(is_tests);
    if args.command.is_empty() && others.first().is_some_and(|first| names_a_program(first)) {
        let (tests, others) = (command_line(&tests), command_line(&others));
        bail!("the program goes last, after `--`: dungeon test {tests} -- {others}");
    }
    let rules = Rules::new(&args.judging, Feeding::Batches);
    let load = |input: Result<Input, InputError>| {
        let input = input?;
        let path = input.path.clone();
        let loaded = TestFile::solve(input).and_then(|file| {
            if !args.command.is_empty() {
                file.refuse_wrong_answer_files(rules.comparison)?;
            }
            Ok(file)
        });
        loaded.map_err(|error| Input::new(&path).error(error))
    };
    let files = input::expand(&args.paths).into_iter().map(load);
    match submissions(&args.command)? {
        Some(programs) => class::run(files, &programs, rules, args.json),
        None => run_one(files, args, rules),
    }
}

/// For one program, or for none.
fn run_one(
    files: impl Iterator<Item = Result<TestFile, InputError>>,
    args: &Test,
    rules: Rules,
) -> Result<Status> {
    let program = (!args.command.is_empty())
        .then(|| Program::new(&args.command, rules, to_stderr))
        .transpose()?;
    let words: Vec<_> = args.command.iter().map(|word| word.to_string_lossy()).collect();
    let name = words.join(" ");
    let blank = ResultRow { program: program.is_some().then_some(&name), ..ResultRow::default() };
    let (mut passed, mut failed, mut status) = (0, 0, Status::Success);
    // A timeout's cause is the same for each file, and takes as long again to find.
    let mut notes = HashMap::new();
    for file in files {
        let tested = match file {
            Ok(file) => match test(&file, program.as_ref(), rules, &mut notes) {
                Err(error) if error.is::<Interrupted>() || error.is::<Unstartable>() => {
                    return Err(error);
                }
                Err(error) => Err(file.input.error(error)),
                Ok(tested) => Ok((file.input.name(), tested)),
            },
            Err(error) => Err(error),
        };
        let file_status = match tested {
            Ok((file, (verdict, usage, details))) => {
                let row = ResultRow { file: Some(&file), verdict: Some(verdict), usage, ..blank };
                print(row, &details, args.json)?;
                if details.is_empty() { Status::Success } else { Status::Fault }
            }
            Err(error) => {
                if args.json {
                    report(&ResultRow { file: Some(&error.input), ..blank }.json())?;
                }
                show_error(&error.into());
                Status::Error
            }
        };
        *(if file_status == Status::Success { &mut passed } else { &mut failed }) += 1;
        status = status.max(file_status);
    }
    if !args.json {
        report(&format!("{passed} passed, {failed} failed\n"))?;
    }
    Ok(status)
}

/// The verdict and the figures, and indented lines on a failure. `notes` are by verdict.
fn test(
    file: &TestFile,
    program: Option<&Program>,
    rules: Rules,
    notes: &mut HashMap<&str, Option<String>>,
) -> Result<(&'static str, Option<Usage>, String)> {
    let Some(program) = program else {
        let details = file.check_answer_files(rules.comparison)?;
        return Ok((
            if details.is_some() { "WA" } else { "AC" },
            None,
            details.unwrap_or_default(),
        ));
    };
    let (failure, usage) = file.run(program)?;
    let Some(failure) = failure else { return Ok(("AC", Some(usage), String::new())) };
    if !notes.contains_key(failure.verdict()) {
        notes.insert(failure.verdict(), limit_note(program, &failure)?);
    }
    let single = failure.answers_only_the_first().then(|| ONLY_THE_FIRST.to_owned());
    let notes = notes[failure.verdict()].clone().into_iter().chain(single);
    Ok((failure.verdict(), Some(usage), file.describe(&failure, ["expected", "got"], notes)?))
}

fn print(row: ResultRow, details: &str, as_json: bool) -> std::io::Result<()> {
    let style = if details.is_empty() { GOOD } else { BAD };
    let usage = row.usage.map(|usage| format!(" ({usage})")).unwrap_or_default();
    let (verdict, name) =
        (row.verdict.unwrap_or_default(), printable(row.file.unwrap_or_default()));
    let text = format!("{style}{verdict:3}{style:#} {name}{usage}\n{details}");
    if !as_json {
        return report(&text);
    }
    if !details.is_empty() {
        to_stderr(&text);
    }
    report(&row.json())
}
