//! `dungeon test`.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use dungeon_core::{Markers, Reader, Solver};
use encoding_rs_io::DecodeReaderBytes;

use crate::Status;
use crate::args::Test;
use crate::input::{self, Input};
use crate::interrupt::Interrupted;
use crate::judge::{Failure, Program, Unstartable, compare};
use crate::output::answer::judge_line;
use crate::output::diagnostic::{self, BAD, GOOD};
use crate::output::{printable, report, to_stderr};

pub fn run(args: &Test) -> Result<Status> {
    let program = (!args.command.is_empty())
        .then(|| Program::new(&args.command, args.timeout))
        .transpose()?;
    let (mut passed, mut failed, mut status) = (0, 0, Status::Success);
    for input in input::expand(&args.paths) {
        match input.and_then(|input| test(&input, program.as_ref()).with_context(|| input.name())) {
            Ok((text, outcome)) => {
                report(&text)?;
                *(if outcome == Status::Success { &mut passed } else { &mut failed }) += 1;
                status = status.max(outcome);
            }
            Err(error) if error.is::<Interrupted>() => return Err(error),
            Err(error) if error.is::<Unstartable>() => {
                return Err(error.downcast::<Unstartable>()?.into());
            }
            Err(error) => {
                to_stderr(&diagnostic::error(&error));
                (failed, status) = (failed + 1, Status::Error);
            }
        }
    }
    if status == Status::Error && program.is_none() && args.paths.len() > 1 {
        to_stderr("To run a program, put it after `--`: dungeon test PATH -- COMMAND\n");
    }
    report(&format!("{passed} passed, {failed} failed\n"))?;
    Ok(status)
}

fn test(input: &Input, program: Option<&Program>) -> Result<(String, Status)> {
    if input.is_stdin() || (input.path.exists() && input.file_length().is_none()) {
        bail!("expected a plain file, since it is read twice");
    }
    let (ours, header_lines) = solve(input)?;
    let answer_file = answer_file(input)?;
    let (failure, labels, time) = match (program, &answer_file) {
        (None, None) => {
            bail!("no .out or .ans file beside it to check; `dungeon solve --out-dir` writes one")
        }
        (None, Some((_, theirs))) => {
            (compare(&ours, theirs).map(Failure::from), ["solver", "answer file"], String::new())
        }
        (Some(program), _) => {
            let expected = answer_file.as_ref().map_or(&ours, |(_, theirs)| theirs);
            if let Some((path, _)) =
                answer_file.as_ref().filter(|_| compare(&ours, expected).is_some())
            {
                to_stderr(&diagnostic::plain_warning(&format!(
                    "{} is not what our solver answers",
                    path.display()
                )));
            }
            let bytes =
                if input.is_compressed() { input.unpacked()? } else { File::open(&input.path)? };
            let (failure, time) = program.judge(bytes, expected)?;
            (failure, ["expected", "got"], format!(" ({:.2} s)", time.as_secs_f64()))
        }
    };
    let name = printable(&input.name());
    let Some(failure) = failure else {
        return Ok((format!("{GOOD}AC{GOOD:#}  {name}{time}\n"), Status::Success));
    };
    let place = |nth: usize| {
        header_lines.get(nth).map(|line| format!("dungeon {}, line {line} of the input", nth + 1))
    };
    let details = failure.describe(place, labels);
    Ok((format!("{BAD}{:3}{BAD:#} {name}{time}\n{details}", failure.verdict()), Status::Fault))
}

/// Our answers, and the line of each dungeon.
fn solve(input: &Input) -> Result<(String, Vec<u64>)> {
    let (mut reader, mut solver) = (Reader::new(input.open()?), Solver::new());
    let (mut answers, mut lines) = (String::new(), Vec::new());
    loop {
        let case = reader.next_case(Markers::Both)?;
        reader
            .warnings()
            .iter()
            .for_each(|warning| to_stderr(&diagnostic::warning(&input.name(), warning)));
        let Some(case) = case else { return Ok((answers, lines)) };
        let (start, exit) = case.start().zip(case.exit()).expect("both markers are required");
        answers.extend([judge_line(solver.distance(case.grid(), start, exit)?).as_str(), "\n"]);
        lines.push(case.line());
    }
}

fn answer_file(input: &Input) -> Result<Option<(PathBuf, String)>> {
    let candidates =
        ["out", "ans", "OUT", "ANS"].map(|extension| input::companion(&input.path, extension));
    // `a.txt` is answered by `a.txt.out`, as `--out-dir` names it, or by `a.out`.
    let mut candidates = candidates
        .into_iter()
        .chain(["out", "ans"].map(|extension| input.path.with_extension(extension)));
    let Some(path) = candidates.find(|path| path.is_file() && *path != input.path) else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    File::open(&path)
        .and_then(|file| DecodeReaderBytes::new(file).read_to_end(&mut bytes))
        .with_context(|| path.display().to_string())?;
    Ok(Some((path, String::from_utf8_lossy(&bytes).into_owned())))
}
