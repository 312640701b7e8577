//! `dungeon stress`.

mod report;
mod save;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use report::{Reporter, Smallest};

use crate::Status;
use crate::args::Stress;
use crate::interrupt::{Interrupted, hold_interrupts};
use crate::judge::{
    self, Campaign, Counterexample, Feeding, Lineup, Program, Replays, Risk, Rules, Submission,
    limit_note, shrink, steadiest,
};
use crate::output::diagnostic::GOOD;
use crate::terminal::{command_line, counted, progress, report, to_stderr};

const SHRINK_TIME: Duration = Duration::from_secs(20);

const UNSTEADY: &str = "it does not fail every time: this input also passed a replay, so look \
    for uninitialised memory, or a stack or limit that is nearly enough";

const ONLY_THE_FIRST: &str = "it answers only the first dungeon; if your judge gives one \
    dungeon a run, as Luogu does, add --single";

const LARGER: &str = "smaller inputs failed too, but only in some runs";

pub fn run(args: &Stress) -> Result<Status> {
    let launched = Instant::now();
    let submission = only_program(args)?;
    let feeding = if args.single { Feeding::Single } else { Feeding::Batches };
    let rules = Rules::new(&args.judging, feeding);
    judge::prepare()?;
    let mut program = submission.build(rules, to_stderr)?;

    let began = Instant::now();
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    progress::expect_long_work();
    let mut campaign = Campaign::new(seed, args.max_side, rules)?;
    let mut runs = 0;
    let mut dungeons = 0;
    let mut found = None;
    while found.is_none() && (began.elapsed() < args.duration || campaign.has_fixed_cases_left()) {
        let count;
        (count, found) = campaign.advance(&mut program, began.elapsed() >= args.duration)?;
        runs += 1;
        dungeons += count as u64;
        progress::add_dungeons(count);
    }

    let when = format!("{:.1} s (seed {seed})", launched.elapsed().as_secs_f64());
    let tried = format!("{} in {}", counted(dungeons, "dungeon"), counted(runs, "run"));
    let reporter = Reporter::new(args, &submission, program.rules.feeding);
    let mut risks = std::mem::take(&mut campaign.risks);
    risks.sort_by_key(|example| example.failure.risk);
    let kinds: Vec<Risk> = risks.iter().filter_map(|example| example.failure.risk).collect();
    // Ctrl-C from here on cuts the shrinking short, but keeps what was found.
    hold_interrupts(|| {
        if let Some(found) = found {
            let verdict = found.failure.verdict();
            to_stderr(&format!("{verdict} in run {runs}, after {when}. Shrinking the input...\n"));
            reporter.failure(&smallest(&program, found, args)?, &kinds)?;
            return Ok(Status::Fault);
        }
        let shrunk = risks.into_iter().map(|risk| smallest(&program, risk, args));
        let risks: Vec<Smallest> = shrunk.collect::<Result<_>>()?;
        // Shrinking tries inputs that the search did not.
        if let Some(fault) = risks.iter().find(|risk| risk.example.failure.is_fault()) {
            reporter.failure(fault, &kinds)?;
            return Ok(Status::Fault);
        }
        report(&format!("{GOOD}AC{GOOD:#}  no failure on {tried}, over {when}\n"))?;
        report(&format!("    a run took at most {}\n", campaign.usage))?;
        reporter.doubts(campaign.unchecked_runs, &risks)?;
        Ok(Status::Success)
    })
}

fn only_program(args: &Stress) -> Result<Submission> {
    let mut class = match Lineup::of(&args.command)? {
        Lineup::One(submission) => return Ok(submission),
        Lineup::Class(class) => class,
    };
    let given = command_line(&args.command);
    class.retain(Submission::is_runnable);
    ensure!(!class.is_empty(), "there is no program in {given}");
    ensure!(
        class.len() == 1,
        "`stress` takes one program; for several, use `dungeon gen --suite tests` and \
         `dungeon test tests -- {given}`"
    );
    Ok(class.remove(0))
}

/// Shrinks `found`, and looks for its cause.
fn smallest(program: &Program, found: Counterexample, args: &Stress) -> Result<Smallest> {
    if !found.failure.depends_on_input() {
        return Ok(Smallest { example: found, notes: Vec::new() });
    }
    let chain = shrink(program, found, args.max_side, SHRINK_TIME)?;
    let (mut example, replays) = steadiest(program, chain)?;
    let mut notes = match likely_cause(program, &mut example) {
        Err(error) if error.is::<Interrupted>() => Vec::new(),
        note => Vec::from_iter(note?),
    };
    notes.extend(example.failure.answers_only_the_first().then_some(ONLY_THE_FIRST));
    notes.extend(match replays {
        Replays::OnePassed => Some(UNSTEADY),
        Replays::OnlyALargerFailed => Some(LARGER),
        Replays::AllFailed | Replays::Interrupted => None,
    });
    Ok(Smallest { example, notes })
}

/// Adds the faulty lines to `example`, and returns a note on a limit that it passed.
fn likely_cause(program: &Program, example: &mut Counterexample) -> Result<Option<&'static str>> {
    let Counterexample { trial, failure } = example;
    program.find_faulty_lines(&trial.task(program)?, failure)?;
    limit_note(program, failure)
}
