//! `dungeon test`.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use dungeon_core::Markers;
use encoding_rs_io::DecodeReaderBytes;
use serde_json::json;

use crate::Status;
use crate::args::{JUDGE_SIDE, Reading, Test};
use crate::input::{self, Input, Loader};
use crate::interrupt::Interrupted;
use crate::judge::{Comparison, Failure, Program, Unstartable, Usage, limit_note, names_a_program};
use crate::output::diagnostic::{BAD, GOOD};
use crate::output::{json_line, show_error, show_warning};
use crate::problem::Doubt;
use crate::terminal::{command_line, judge_line, printable, progress, report, to_stderr};

/// How one file went.
struct FileReport {
    name: String,
    verdict: &'static str,
    usage: Option<Usage>,
    /// Indented lines on a failure.
    details: Option<String>,
}

struct AnswerFile {
    path: PathBuf,
    text: String,
}

pub fn run(args: &Test) -> Result<Status> {
    let is_tests = |path: &&PathBuf| path.is_dir() || Input::new(path).extension() == "in";
    let (tests, others): (Vec<_>, Vec<_>) = args.paths.iter().partition(is_tests);
    if args.command.is_empty() && others.first().is_some_and(|first| names_a_program(first)) {
        let (tests, others) = (command_line(&tests), command_line(&others));
        bail!("the program goes last, after `--`: dungeon test {tests} -- {others}");
    }
    let program =
        (!args.command.is_empty()).then(|| args.judging.program(&args.command)).transpose()?;
    let (mut passed, mut failed, mut status) = (0, 0, Status::Success);
    for input in input::expand(&args.paths) {
        let outcome = match input {
            Ok(input) => match test(&input, program.as_ref(), args.judging.comparison()) {
                Err(error) if error.is::<Interrupted>() || error.is::<Unstartable>() => {
                    return Err(error);
                }
                outcome => outcome.map_err(|error| input.error(error)),
            },
            Err(error) => Err(error),
        };
        let file_status = match outcome {
            Ok(outcome) => {
                outcome.print(args.json)?;
                if outcome.details.is_some() { Status::Fault } else { Status::Success }
            }
            Err(error) => {
                if args.json {
                    report(&json_row(&error.input, None, None))?;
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

fn test(input: &Input, program: Option<&Program>, comparison: Comparison) -> Result<FileReport> {
    if input.is_stdin() || (input.path.exists() && input.file_length().is_none()) {
        bail!("expected a plain file, since it is read twice");
    }
    let (ours, header_lines) = solve(input)?;
    let files = answer_files(input)?;
    let place = |nth: usize| {
        header_lines.get(nth).map(|line| format!("dungeon {}, line {line} of the input", nth + 1))
    };
    let mut wrong_files =
        files.iter().filter_map(|file| Some((file, comparison.difference(&ours, &file.text)?)));
    let (failure, labels, usage) = match program {
        None if files.is_empty() => {
            bail!("no .out or .ans file beside it to check; `dungeon solve --out-dir` writes one")
        }
        None => {
            let failure = wrong_files.next().map(|(file, at)| (Failure::from(at), Some(file)));
            (failure, ["solver", "answer file"], None)
        }
        Some(program) => {
            for (file, _) in wrong_files {
                let name = file.path.display();
                if let Some(difference) = Comparison::Tokens.difference(&ours, &file.text) {
                    let place = place(difference.nth).unwrap_or("its end".to_owned());
                    bail!(
                        "the answer file {name} is wrong at {place}, so no program is judged by it; correct it or remove it, and `dungeon test` with no program shows how it differs"
                    );
                }
                let doubt =
                    format!("{name} has stray white space, which is not asked of the program");
                show_warning(input.warning(Doubt::General(doubt)));
            }
            let run = program.run(input.open_seekable()?, &ours, program.limits)?;
            let failure = run.failure(&ours, comparison).map(|failure| (failure, None));
            (failure, ["expected", "got"], Some(run.usage))
        }
    };
    let Some((failure, file)) = failure else {
        return Ok(FileReport { name: input.name(), verdict: "AC", usage, details: None });
    };

    let mut notes = Vec::new();
    if let Some(file) = file
        && files.len() > 1
    {
        notes.push(format!("the answer file is {}", printable(&file.path.to_string_lossy())));
    }
    if let Some(program) = program {
        notes.extend(limit_note(program, &failure)?);
    }
    notes.extend(invalidity(input)?);
    let details = Some(failure.describe(place, labels, notes));
    Ok(FileReport { name: input.name(), verdict: failure.verdict(), usage, details })
}

/// Our answers, and the line of each dungeon.
fn solve(input: &Input) -> Result<(String, Vec<u64>)> {
    let (mut loader, mut solver) = (Loader::open(input, &Reading::default())?, progress::solver());
    let (mut answers, mut lines) = (String::new(), Vec::new());
    while let Some(loaded) = loader.next(Markers::Both, &mut show_warning)? {
        let [Some(start), Some(exit)] = loaded.markers() else { bail!("expected contest text") };
        answers += &judge_line(solver.distance(loaded.grid(), start, exit)?);
        answers.push('\n');
        lines.extend(loaded.origin().line);
    }
    Ok((answers, lines))
}

/// Why a right program might fail on this input.
fn invalidity(input: &Input) -> Result<Option<String>> {
    let mut first = None;
    dungeon_core::check(input.open()?, JUDGE_SIDE, |fault| {
        first.get_or_insert(fault);
    })?;
    Ok(first.map(|fault| {
        format!(
            "this input is not valid by `dungeon check`, so no judge would give it: line {}: {}",
            fault.location().line(),
            fault.kind()
        )
    }))
}

fn answer_files(input: &Input) -> Result<Vec<AnswerFile>> {
    let is_there =
        |path: &PathBuf| path.symlink_metadata().is_ok() && !path.is_dir() && *path != input.path;
    let named = ["out", "ans", "OUT", "ANS"].map(|ending| input::companion(&input.path, ending));
    let mut paths: Vec<PathBuf> = named.into_iter().filter(is_there).collect();
    // `a.txt` is answered by `a.txt.out`, as `--out-dir` names it, or else by `a.out`.
    if paths.is_empty() {
        let replaced = ["out", "ans"].map(|ending| input.path.with_extension(ending));
        paths.extend(replaced.into_iter().filter(is_there));
    }
    let mut files: Vec<AnswerFile> = Vec::new();
    for path in paths {
        // Opening a pipe would wait for a writer that may never come.
        ensure!(
            path.is_file(),
            "its answer file {} is not a plain file, or a link to one",
            path.display()
        );
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| DecodeReaderBytes::new(file).read_to_end(&mut bytes))
            .with_context(|| path.display().to_string())?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        // Where letter case is ignored, one file has two names.
        if files.iter().all(|file| file.text != text) {
            files.push(AnswerFile { path, text });
        }
    }
    Ok(files)
}

impl FileReport {
    fn print(&self, as_json: bool) -> std::io::Result<()> {
        let style = if self.details.is_some() { BAD } else { GOOD };
        let usage = self.usage.map(|usage| format!(" ({usage})")).unwrap_or_default();
        let (name, details) = (printable(&self.name), self.details.as_deref().unwrap_or_default());
        let text = format!("{style}{:3}{style:#} {name}{usage}\n{details}", self.verdict);
        if !as_json {
            return report(&text);
        }
        if self.details.is_some() {
            to_stderr(&text);
        }
        report(&json_row(&self.name, Some(self.verdict), self.usage))
    }
}

fn json_row(file: &str, verdict: Option<&str>, usage: Option<Usage>) -> String {
    let figure = |get: fn(Usage) -> f64| json!(usage.map(|usage| (get(usage) * 1e4).round() / 1e4));
    json_line([
        ("file", json!(file)),
        ("verdict", json!(verdict)),
        ("seconds", figure(|usage| usage.time.as_secs_f64())),
        ("cpu_seconds", figure(|usage| usage.processor_time.as_secs_f64())),
        ("megabytes", figure(Usage::megabytes)),
    ])
}
