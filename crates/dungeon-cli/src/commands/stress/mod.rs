//! `dungeon stress`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use dungeon_core::Metric;

use super::explain;
use crate::Status;
use crate::args::Stress;
use crate::interrupt::{Interrupted, hold_interrupts};
use crate::judge::{
    Campaign, Counterexample, Feeding, Program, Replays, Rules, limit_note, shrink, steadiest,
    submissions,
};
use crate::output::diagnostic::{BAD, GOOD};
use crate::output::picture::{Scene, terminal};
use crate::terminal::{command_line, counted, judge_line, printable, progress, report, to_stderr};

const SHRINK_TIME: Duration = Duration::from_secs(20);

const UNSTEADY: &str = "it does not fail every time: this input also passed a replay, so look for uninitialised memory, or a stack or limit that is nearly enough";

const ONLY_THE_FIRST: &str = "it answers only the first dungeon; if your judge gives one dungeon a run, as Luogu does, add --single";

const LARGER: &str = "smaller inputs failed too, but only in some runs";

/// Much more would push the verdict off the screen.
const MOST_DRAWN: usize = 4;
const MOST_DRAWN_CELLS: u64 = 2000;

pub fn run(args: &Stress) -> Result<Status> {
    let launched = Instant::now();
    ensure!(
        submissions(&args.command)?.is_none(),
        "`stress` takes one program; for several, use `dungeon gen --suite tests` and `dungeon test tests -- {}`",
        command_line(&args.command)
    );
    let rules =
        Rules::new(&args.judging, if args.single { Feeding::Single } else { Feeding::Batches });
    let mut program = Program::new(&args.command, rules, to_stderr)?;
    let (began, seed) = (Instant::now(), args.seed.unwrap_or_else(|| fastrand::u32(..).into()));
    progress::expect_long_work();
    let mut campaign = Campaign::new(seed, args.max_side, rules)?;
    let (mut runs, mut dungeons) = (0, 0);
    let found = loop {
        let is_late = began.elapsed() >= args.duration;
        if is_late && !campaign.has_fixed_cases_left() {
            let tried = format!("{} in {}", counted(dungeons, "dungeon"), counted(runs, "run"));
            let (seconds, usage) = (launched.elapsed().as_secs_f64(), campaign.usage);
            report(&format!(
                "{GOOD}AC{GOOD:#}  no failure on {tried}, over {seconds:.1} s (seed {seed})\n    a run took at most {usage}\n"
            ))?;
            return Ok(Status::Success);
        }
        let (count, found) = campaign.advance(&mut program, is_late)?;
        (runs, dungeons) = (runs + 1, dungeons + count as u64);
        progress::add_dungeons(count);
        if let Some(found) = found {
            break found;
        }
    };
    let (verdict, seconds) = (found.failure.verdict(), launched.elapsed().as_secs_f64());
    // Ctrl-C from here on cuts the shrinking short, but keeps the failure.
    hold_interrupts(|| {
        to_stderr(&format!(
            "{verdict} in run {runs}, after {seconds:.1} s (seed {seed}). Shrinking the input...\n"
        ));
        let chain = shrink(&program, found, args.max_side, SHRINK_TIME)?;
        let (smallest, replays) = steadiest(&program, chain)?;
        let saved = save(&args.save, &smallest, program.rules.feeding)
            .with_context(|| format!("cannot save {}", args.save.display()));
        let cause = match limit_note(&program, &smallest.failure) {
            Err(error) if error.is::<Interrupted>() => None,
            note => note?,
        };
        let unsteady = match replays {
            Replays::OnePassed => Some(UNSTEADY.to_owned()),
            Replays::OnlyALargerFailed => Some(LARGER.to_owned()),
            Replays::AllFailed | Replays::Interrupted => None,
        };
        let single = smallest.failure.answers_only_the_first().then(|| ONLY_THE_FIRST.to_owned());
        report(&describe(&smallest, cause.into_iter().chain(single).chain(unsteady))?)?;
        let saved = saved?;
        let [input, answers, errors] =
            saved.each_ref().map(|path| printable(&path.to_string_lossy()));
        report(&format!("\nSaved the input as {input} and the right answers as {answers}.\n"))?;
        if !smallest.failure.errors.is_empty() {
            let what = if smallest.failure.finding.is_some() {
                "The sanitizer's report"
            } else {
                "Its standard error"
            };
            report(&format!("{what} is in {errors}.\n"))?;
        }
        report(&format!("To try it again, run:\n{}\n", command_line(&replay(args, &saved[0]))))?;
        Ok(Status::Fault)
    })
}

fn replay(args: &Stress, input: &Path) -> Vec<OsString> {
    let is_like_a_flag = input.to_string_lossy().starts_with('-');
    let input = Path::new(if is_like_a_flag { "." } else { "" }).join(input);
    let mut words = vec!["dungeon".into(), "test".into(), input.into()];
    words.extend(args.judging.flags().into_iter().map(OsString::from));
    [words, vec!["--".into()], args.command.clone()].concat()
}

fn describe(
    Counterexample { trial, failure }: &Counterexample,
    notes: impl Iterator<Item = String>,
) -> Result<String> {
    let mut text = String::new();
    let count = trial.dungeons.len();
    for (nth, dungeon) in trial.dungeons.iter().enumerate().skip(count.saturating_sub(MOST_DRAWN)) {
        let size = dungeon.grid().size();
        text += &format!(
            "Dungeon {} of {count} ({size}): {}\n\n",
            nth + 1,
            judge_line(trial.steps[nth])
        );
        text += &match size.cells() <= MOST_DRAWN_CELLS && terminal::fits(size, terminal::width()) {
            true => {
                let (grid, ends) =
                    (dungeon.grid(), [dungeon.start().into(), dungeon.exit().into()]);
                let [answer, reach] = explain(grid, ends, Metric::Steps)?;
                terminal::draw(&Scene::new(grid, ends, &answer, &reach), terminal::width())
            }
            false => {
                "It is too large to draw here; see it with `dungeon show` on the saved input.\n"
                    .to_owned()
            }
        };
        text += "\n";
    }
    let place = |nth: usize| (nth < count).then(|| format!("dungeon {}", nth + 1));
    Ok(format!(
        "{text}{BAD}{:3}{BAD:#} on {} ({})\n{}",
        failure.verdict(),
        counted(count as u64, "dungeon"),
        failure.usage.unwrap_or_default(),
        failure.describe(place, ["expected", "got"], notes),
    ))
}

/// Saves under the first stem for which no file exists: `name`, `name-2`, `name-3`.
fn save(
    stem: &Path,
    Counterexample { trial, failure }: &Counterexample,
    feeding: Feeding,
) -> io::Result<[PathBuf; 3]> {
    let stem = match stem.to_string_lossy() {
        text if text.ends_with(std::path::is_separator) => stem.join("counterexample"),
        text if text.ends_with(".in") => stem.with_extension(""),
        _ => stem.to_owned(),
    };
    stem.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut number = 0;
    loop {
        number += 1;
        let tail = if number == 1 { String::new() } else { format!("-{number}") };
        let paths = ["in", "out", "err"].map(|extension| {
            let mut path = stem.as_os_str().to_owned();
            path.push(format!("{tail}.{extension}"));
            PathBuf::from(path)
        });
        if paths[1].exists() || paths[2].exists() {
            continue;
        }
        match File::create_new(&paths[0]) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            file => file?.write_all(trial.input(feeding).as_bytes())?,
        }
        File::create_new(&paths[1])?.write_all(trial.answers().as_bytes())?;
        if !failure.errors.is_empty() {
            File::create_new(&paths[2])?.write_all(failure.errors.as_bytes())?;
        }
        return Ok(paths);
    }
}
