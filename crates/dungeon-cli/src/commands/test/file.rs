//! One test: an input, its right answers, and the answer files beside it.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use dungeon_core::Markers;

use crate::args::{JUDGE_SIDE, Reading};
use crate::input::{self, Input, Loader};
use crate::judge::{Comparison, Failure, Program, Risk, Task, read_text};
use crate::output::show_warning;
use crate::problem::Doubt;
use crate::terminal::{judge_line, printable, progress};

/// What a report calls the right answers and a program's output.
pub const RUN_LABELS: [&str; 2] = ["expected", "got"];

pub struct TestFile {
    pub input: Input,
    answers: String,
    /// For each dungeon, the line of its header and its cells.
    dungeons: Vec<(u64, u64)>,
}

struct AnswerFile {
    path: PathBuf,
    text: String,
}

impl TestFile {
    pub fn solve(input: Input) -> Result<Self> {
        if input.is_stdin() || (input.path.exists() && input.file_length().is_none()) {
            bail!("expected a plain file, since it is read twice");
        }
        let mut loader = Loader::open(&input, &Reading::default())?;
        let mut solver = progress::solver();
        let mut answers = String::new();
        let mut dungeons = Vec::new();
        while let Some(loaded) = loader.next(Markers::Both, &mut show_warning)? {
            let [Some(start), Some(exit)] = loaded.markers() else {
                bail!("expected contest text")
            };
            answers += &judge_line(solver.distance(loaded.grid(), start, exit)?);
            answers.push('\n');
            dungeons.extend(loaded.origin().line.map(|line| (line, loaded.grid().size().cells())));
        }
        drop(loader);
        ensure!(!dungeons.is_empty(), "no dungeon in it, so any program would pass");
        Ok(Self { input, answers, dungeons })
    }

    fn place(&self, nth: usize) -> Option<String> {
        let (line, _) = self.dungeons.get(nth)?;
        Some(format!("dungeon {}, line {line} of the input", nth + 1))
    }

    /// How an answer file differs from the right answers, if one does.
    pub fn check_answer_files(&self, comparison: Comparison) -> Result<Option<String>> {
        let files = answer_files(&self.input)?;
        ensure!(
            !files.is_empty(),
            "no .out or .ans file beside it to check; `dungeon solve --out-dir` writes one"
        );
        for file in &files {
            if let Some(difference) = comparison.difference(&self.answers, &file.text) {
                let name = printable(&file.path.to_string_lossy());
                let note = (files.len() > 1).then(|| format!("the answer file is {name}"));
                return self
                    .describe(&difference.into(), ["solver", "answer file"], note)
                    .map(Some);
            }
        }
        Ok(None)
    }

    /// No program is judged beside an answer file that is wrong.
    pub fn refuse_wrong_answer_files(&self, comparison: Comparison) -> Result<()> {
        for file in answer_files(&self.input)? {
            let name = file.path.display();
            if let Some(difference) = Comparison::Tokens.difference(&self.answers, &file.text) {
                let place = self.place(difference.nth).unwrap_or("its end".to_owned());
                bail!(
                    "the answer file {name} is wrong at {place}, so no program is judged by \
                     it; correct it or remove it, and `dungeon test` with no program shows \
                     how it differs"
                );
            }
            if comparison.difference(&self.answers, &file.text).is_some() {
                let doubt =
                    format!("{name} has stray white space, which is not asked of the program");
                show_warning(self.input.warning(Doubt::General(doubt)));
            }
        }
        Ok(())
    }

    pub fn task(&self, program: &Program) -> Result<Task<'_>> {
        let limits = program.rules.limits(self.dungeons.iter().map(|&(_, cells)| cells));
        Ok(Task { input: self.input.open_seekable()?, expected: &self.answers, limits })
    }

    pub fn describe(
        &self,
        failure: &Failure,
        labels: [&str; 2],
        notes: impl IntoIterator<Item = String>,
    ) -> Result<String> {
        let may_blame_input = matches!(failure.risk, None | Some(Risk::FaultyLine));
        let invalidity = if may_blame_input { invalidity(&self.input)? } else { None };
        let notes = notes.into_iter().chain(invalidity);
        Ok(failure.describe(|nth| self.place(nth), labels, notes))
    }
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
        let text = read_text(&path).with_context(|| path.display().to_string())?;
        // Where letter case is ignored, one file has two names.
        if files.iter().all(|file| file.text != text) {
            files.push(AnswerFile { path, text });
        }
    }
    Ok(files)
}
