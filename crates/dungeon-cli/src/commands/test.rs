//! `dungeon test`.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use dungeon_core::Markers;
use encoding_rs_io::DecodeReaderBytes;

use crate::Status;
use crate::args::{Ends, Reading, Test};
use crate::input::{self, Input, Loader};
use crate::interrupt::Interrupted;
use crate::judge::{Failure, Program, Unstartable, compare};
use crate::output::answer::judge_line;
use crate::output::diagnostic::{BAD, GOOD};
use crate::output::{printable, report, show_error, show_warning, to_stderr};
use crate::problem::Doubt;
use crate::question::Wanted;
use crate::search::Searcher;

pub fn run(args: &Test) -> Result<Status> {
    let program = (!args.command.is_empty())
        .then(|| Program::new(&args.command, args.timeout))
        .transpose()?;
    let (mut passed, mut failed, mut status) = (0, 0, Status::Success);
    for input in input::expand(&args.paths) {
        let outcome = match input {
            Ok(input) => match test(&input, program.as_ref()) {
                Err(error) if error.is::<Interrupted>() || error.is::<Unstartable>() => {
                    return Err(error);
                }
                outcome => outcome.map_err(|error| input.error(error)),
            },
            Err(error) => Err(error),
        };
        match outcome {
            Ok((text, outcome)) => {
                report(&text)?;
                *(if outcome == Status::Success { &mut passed } else { &mut failed }) += 1;
                status = status.max(outcome);
            }
            Err(error) => {
                show_error(&error.into());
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
                let doubt = format!("{} is not what our solver answers", path.display());
                show_warning(input.warning(Doubt::General(doubt)));
            }
            let (failure, time) = program.judge(input.open_seekable()?, expected)?;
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
    let (mut loader, mut searcher) =
        (Loader::open(input, &Reading::default())?, Searcher::default());
    let (mut answers, mut lines) = (String::new(), Vec::new());
    while let Some(loaded) = loader.next(Markers::Both, &mut show_warning)? {
        let question = Ends::default().question(&loaded, Wanted::Steps)?;
        answers += &judge_line(searcher.answer(loaded.grid(), question)?.steps());
        answers.push('\n');
        lines.extend(loaded.origin().line);
    }
    Ok((answers, lines))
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
