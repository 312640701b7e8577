//! What `stress` says of a fault or a risk.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use dungeon_core::Dungeon;

use super::save::{Saved, save};
use crate::args::Stress;
use crate::commands::explain;
use crate::judge::{Counterexample, Feeding, Risk, Submission, Trial};
use crate::output::diagnostic::{BAD, DOUBTFUL};
use crate::output::picture::{Scene, terminal};
use crate::question::STEPS;
use crate::terminal::{command_line, counted, judge_line, printable, progress, report, to_stderr};

/// Much more would push the verdict off the screen.
const MOST_DRAWN: usize = 4;
const MOST_DRAWN_CELLS: u64 = 2000;

const MAY_BE_HARMLESS: &str =
    "    it has a faulty line also where its answers are right, so look for another mistake too\n";

const TOO_LARGE: &str =
    "It is too large to draw here; see it with `dungeon show` on the saved input.\n";

/// A counterexample after shrinking, with what else is known of it.
pub struct Smallest {
    pub example: Counterexample,
    pub notes: Vec<&'static str>,
}

pub struct Reporter<'a> {
    args: &'a Stress,
    submission: &'a Submission,
    feeding: Feeding,
}

impl<'a> Reporter<'a> {
    pub fn new(args: &'a Stress, submission: &'a Submission, feeding: Feeding) -> Self {
        Self { args, submission, feeding }
    }

    /// `risks` were seen on the way to it.
    pub fn failure(&self, smallest: &Smallest, risks: &[Risk]) -> Result<()> {
        let Counterexample { trial, failure } = &smallest.example;
        let verdict = format!("{BAD}{:3}{BAD:#}", failure.verdict());
        let mut details = smallest.details();
        if let Some(risk) = failure.risk {
            details += &format!("    {}\n", risk.strict_note());
        }
        if risks.contains(&Risk::FaultyLine) && !failure.findings.is_empty() {
            details += MAY_BE_HARMLESS;
        }
        if !risks.is_empty() {
            let names: Vec<&str> = risks.iter().map(|risk| risk.name()).collect();
            details += &format!("    beside this, there are risks: {}\n", names.join(", "));
        }
        if !failure.depends_on_input() {
            return Ok(report(&format!("{verdict} under today's standard\n{details}"))?);
        }
        let saved = self.save(&smallest.example);
        report(&format!("{}{verdict} {}\n{details}", draw(trial)?, smallest.extent()))?;
        self.say_where(&smallest.example, &saved?)
    }

    /// What is left to say of a program that passed.
    pub fn doubts(&self, unchecked_runs: u64, risks: &[Smallest]) -> Result<()> {
        if unchecked_runs > 0 {
            let runs = counted(unchecked_runs, "run");
            report(&format!(
                "    {runs} could not be checked for faulty lines: the build with sanitizers \
                 did not end\n"
            ))?;
        }
        if !risks.is_empty() {
            let count = counted(risks.len() as u64, "risk");
            report(&format!(
                "    {count} found; if your judge says no, the likely cause is below\n"
            ))?;
        }
        risks.iter().try_for_each(|risk| self.risk(risk))
    }

    fn risk(&self, smallest: &Smallest) -> Result<()> {
        let Counterexample { trial, failure } = &smallest.example;
        let kind = failure.risk.map(Risk::name).unwrap_or_default();
        report(&format!("\n{DOUBTFUL}Risk{DOUBTFUL:#}: {kind}\n"))?;
        if !failure.depends_on_input() {
            return Ok(report(&smallest.details())?);
        }
        let saved = self.save(&smallest.example);
        let verdict = failure.verdict();
        report(&format!("{}A judge may say {verdict} {}\n", draw(trial)?, smallest.extent()))?;
        report(&smallest.details())?;
        match saved {
            Ok(saved) => self.say_where(&smallest.example, &saved)?,
            // The program has still passed.
            Err(error) => to_stderr(&format!("note: {}\n", printable(&format!("{error:#}")))),
        }
        Ok(())
    }

    fn save(&self, example: &Counterexample) -> Result<Saved> {
        let stem = &self.args.save;
        save(stem, example, self.feeding).with_context(|| format!("cannot save {}", stem.display()))
    }

    fn say_where(&self, example: &Counterexample, saved: &Saved) -> Result<()> {
        let name = |path: &Path| printable(&path.to_string_lossy());
        let [input, answers] = [name(&saved.input), name(&saved.answers)];
        report(&format!("\nSaved the input as {input} and the right answers as {answers}.\n"))?;
        if let Some(errors) = &saved.errors {
            let is_plain = example.failure.findings.is_empty();
            let what = if is_plain { "Its standard error" } else { "The sanitizer's report" };
            report(&format!("{what} is in {}.\n", name(errors)))?;
        }
        let again = command_line(&self.replay(&saved.input));
        Ok(report(&format!("To try it again, run:\n{again}\n"))?)
    }

    fn replay(&self, input: &Path) -> Vec<OsString> {
        let is_like_a_flag = input.to_string_lossy().starts_with('-');
        let input = Path::new(if is_like_a_flag { "." } else { "" }).join(input);
        let mut words = vec!["dungeon".into(), "test".into(), input.into()];
        words.extend(self.args.judging.flags().into_iter().map(OsString::from));
        [words, vec!["--".into()], self.submission.words()].concat()
    }
}

impl Smallest {
    fn extent(&self) -> String {
        let Counterexample { trial, failure } = &self.example;
        let count = counted(trial.dungeons.len() as u64, "dungeon");
        format!("on {count} ({})", failure.usage.unwrap_or_default())
    }

    fn details(&self) -> String {
        let Counterexample { trial, failure } = &self.example;
        let place = |nth| (nth < trial.dungeons.len()).then(|| format!("dungeon {}", nth + 1));
        let notes = trial.line_ends.note().into_iter().chain(self.notes.iter().copied());
        failure.describe(place, ["expected", "got"], notes.map(str::to_owned))
    }
}

/// The last few dungeons, each with its answer.
fn draw(trial: &Trial) -> Result<String> {
    let mut text = String::new();
    let count = trial.dungeons.len();
    for (nth, dungeon) in trial.dungeons.iter().enumerate().skip(count.saturating_sub(MOST_DRAWN)) {
        let size = dungeon.grid().size();
        let answer = judge_line(trial.steps[nth]);
        text += &format!("Dungeon {} of {count} ({size}): {answer}\n\n", nth + 1);
        text += &draw_one(dungeon)?;
        text += "\n";
    }
    Ok(text)
}

fn draw_one(dungeon: &Dungeon) -> Result<String> {
    let grid = dungeon.grid();
    if grid.size().cells() > MOST_DRAWN_CELLS || !terminal::fits(grid.size(), terminal::width()) {
        return Ok(TOO_LARGE.to_owned());
    }
    let ends = [dungeon.start().into(), dungeon.exit().into()];
    let (answer, reach) = explain(progress::solver(), grid, ends, &STEPS)?;
    Ok(terminal::draw(&Scene::new(grid, ends, &answer, reach.as_ref()), terminal::width()))
}
