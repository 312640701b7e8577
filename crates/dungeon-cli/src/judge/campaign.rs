//! Which dungeons to try next, and how many at once.

use std::iter::Peekable;
use std::time::Duration;

use anyhow::Result;
use dungeon_core::{Dungeon, Family, Generator, Size};

use super::crafted::{self, TestGroup};
use super::line_ends::LineEnds;
use super::{Counterexample, Feeding, Outcome, Program, Risk, Rules, Task, Trial, Usage, series};

/// Work is counted in cells, and a dungeon costs this many more: many programs clear their
/// full-size arrays for each.
const DUNGEON_WORK: u64 = 300;

/// About four of the largest dungeons at the judge, or all those of up to four cells.
const FIRST_WORK: u64 = 105_000;
const MOST_WORK: u64 = FIRST_WORK * 9;

/// After a timeout, the input is run again in this many parts.
const TIMEOUT_PARTS: usize = 32;

/// These first runs, which take in every series, are repeated with other line ends. So is one in
/// this many after them.
const LINE_END_RUNS: usize = 8;

/// Such a run gets this many times the time, so that a batch near the limit is not blamed on them.
const LINE_END_TIME: f64 = 2.0;

/// An endless series of dungeons, and how much of it the program is given at once.
struct Series {
    dungeons: Peekable<Box<dyn Iterator<Item = Result<Dungeon>>>>,
    work: u64,
    /// How many of its next dungeons are the same for every seed, or aimed at a mistake.
    fixed_left: usize,
}

/// Takes its inputs from several series by turns. The seed fixes each series; only how many
/// dungeons share a run depends on the program's speed.
pub struct Campaign {
    all_series: Vec<Series>,
    /// The series of the present run.
    current: usize,
    /// Inputs that must each be one run. They come after the other fixed cases.
    long_inputs: Vec<TestGroup>,
    feeding: Feeding,
    runs: usize,
    /// The largest figures of the runs that passed.
    pub usage: Usage,
    /// The first input that showed each kind of risk.
    pub risks: Vec<Counterexample>,
    /// The runs whose build with sanitizers had to be stopped.
    pub unchecked_runs: u64,
    timeout: Duration,
    /// How long the program takes over next to nothing.
    start_time: Option<Duration>,
}

impl Campaign {
    pub fn new(seed: u64, max_side: usize, rules: Rules) -> Result<Self> {
        let feeding = rules.feeding;
        let random = |nth: u64, side: usize, full_size: bool| {
            let mut generator = Generator::new(seed ^ nth << 60);
            let mut dice = fastrand::Rng::with_seed(seed ^ nth);
            std::iter::repeat_with(move || {
                let size = if full_size && dice.bool() {
                    Size::new(side, side, side)
                } else {
                    generator.size(side)
                };
                let family = if dice.bool() {
                    Family::Random
                } else {
                    Family::ALL[usize::from(dice.u8(..Family::ALL.len() as u8))]
                };
                Ok(generator.dungeon(family, size, None)?)
            })
        };
        let series = |fixed: Vec<Dungeon>, random| {
            let fixed_left = fixed.len();
            let dungeons: Box<dyn Iterator<Item = _>> =
                Box::new(fixed.into_iter().map(Ok).chain(random));
            Series { dungeons: dungeons.peekable(), work: FIRST_WORK, fixed_left }
        };
        let extremes = crafted::extremes(&mut Generator::new(seed), max_side)?;
        let extremes = extremes.into_iter().flat_map(|group| group.dungeons).collect();
        let all_series = vec![
            series(
                crafted::tiny(crafted::tiny_cells(feeding), max_side).collect(),
                random(1, max_side.min(3), false),
            ),
            series(extremes, random(2, max_side, true)),
            series(Vec::new(), random(3, max_side.min(6), false)),
            series(Vec::new(), random(4, max_side, false)),
        ];
        let current = all_series.len() - 1;
        Ok(Self {
            all_series,
            current,
            long_inputs: if feeding == Feeding::Batches {
                series::long_inputs(max_side)?
            } else {
                Vec::new()
            },
            feeding,
            runs: 0,
            usage: Usage::default(),
            risks: Vec::new(),
            unchecked_runs: 0,
            timeout: rules.timeout(),
            start_time: None,
        })
    }

    pub fn has_fixed_cases_left(&self) -> bool {
        self.runs == 0 || self.has_short_cases_left() || !self.long_inputs.is_empty()
    }

    fn has_short_cases_left(&self) -> bool {
        self.all_series.iter().any(|series| series.fixed_left > 0)
    }

    /// Runs the program on the next input. Returns how many dungeons that had, and any failure.
    /// When `is_late`, only fixed cases are drawn, of which some must be left.
    pub fn advance(
        &mut self,
        program: &mut Program,
        is_late: bool,
    ) -> Result<(usize, Option<Counterexample>)> {
        let trial = Trial::new(self.next_input(is_late)?)?;
        let count = trial.dungeons.len();
        let mut outcome = self.run(program, &trial)?;
        // A program for single dungeons may read to the end of its input, and not know `0 0 0`.
        if outcome.fault.is_some() && self.runs == 1 && self.feeding == Feeding::Single {
            program.rules.feeding = Feeding::SingleWithoutEnd;
            match self.run(program, &trial)? {
                passed if passed.fault.is_none() => outcome = passed,
                _ => program.rules.feeding = Feeding::Single,
            }
        }
        let usage = outcome.usage;
        let found = match self.record(&trial, outcome) {
            Some(found) if found.failure.is_timeout() => self.confirm_timeout(program, trial)?,
            Some(found) => Some(found),
            None => {
                self.usage = self.usage.max(usage);
                self.note_time(usage.time);
                self.try_other_line_ends(program, &trial)?
            }
        };
        Ok((count, found))
    }

    fn run(&self, program: &Program, trial: &Trial) -> Result<Outcome> {
        program.judge(&trial.task(program)?, !self.has_seen(Risk::FaultyLine))
    }

    fn has_seen(&self, risk: Risk) -> bool {
        self.risks.iter().any(|seen| seen.failure.risk == Some(risk))
    }

    /// Keeps the new risks, and returns the failure.
    fn record(&mut self, trial: &Trial, mut outcome: Outcome) -> Option<Counterexample> {
        let failure = outcome.take_failure();
        self.unchecked_runs += u64::from(outcome.is_unchecked);
        for risk in outcome.risks {
            if risk.risk.is_some_and(|kind| !self.has_seen(kind)) {
                self.risks.push(Counterexample::new(trial.clone(), risk));
            }
        }
        failure.map(|failure| Counterexample::new(trial.clone(), failure))
    }

    /// `clean` has just passed.
    fn try_other_line_ends(
        &mut self,
        program: &Program,
        clean: &Trial,
    ) -> Result<Option<Counterexample>> {
        let is_due = self.runs <= LINE_END_RUNS || self.runs.is_multiple_of(LINE_END_RUNS);
        for line_ends in LineEnds::UNCLEAN {
            if !is_due || self.has_seen(Risk::LineEnds) {
                break;
            }
            let trial = clean.clone().with_line_ends(line_ends);
            let limits = trial.limits(program).scaled(LINE_END_TIME, 1.0);
            let mut outcome = program.judge(&Task { limits, ..trial.task(program)? }, false)?;
            outcome.risks.retain(|failure| failure.risk == Some(Risk::LineEnds));
            if let Some(found) = self.record(&trial, outcome) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// A timeout may only mean that the batch was too large, or that the machine stalled.
    fn confirm_timeout(
        &mut self,
        program: &Program,
        whole: Trial,
    ) -> Result<Option<Counterexample>> {
        let start_time = self.start_time.unwrap_or_default();
        let mut used = Duration::ZERO;
        for part in whole.dungeons.chunks(whole.dungeons.len().div_ceil(TIMEOUT_PARTS)) {
            let trial = Trial::new(part.to_vec())?;
            let outcome = self.run(program, &trial)?;
            used += outcome.usage.time.saturating_sub(start_time);
            if let Some(found) = self.record(&trial, outcome) {
                return Ok(Some(found));
            }
        }
        if used > self.timeout.saturating_sub(start_time) / 3 {
            self.note_time(used + start_time);
            return Ok(None);
        }
        // The parts are quick, so if the whole hangs again, it is for their order.
        let outcome = self.run(program, &whole)?;
        Ok(self.record(&whole, outcome))
    }

    fn next_input(&mut self, is_late: bool) -> Result<Vec<Dungeon>> {
        self.runs += 1;
        if self.runs == 1 {
            return Ok(vec![crafted::open(Size::new(1, 1, 2))?]);
        }
        if !self.has_short_cases_left() && !self.long_inputs.is_empty() {
            return Ok(self.long_inputs.remove(0).dungeons);
        }
        let count = self.all_series.len();
        let mut turns = (1..=count).map(|ahead| (self.current + ahead) % count);
        self.current = (turns.find(|&nth| !is_late || self.all_series[nth].fixed_left > 0))
            .expect("fixed cases are left");
        let series = &mut self.all_series[self.current];
        let mut input = Vec::new();
        let mut work = 0;
        while let Some(dungeon) = series.dungeons.next_if(|dungeon| {
            work +=
                dungeon.as_ref().map_or(0, |dungeon| dungeon.grid().size().cells()) + DUNGEON_WORK;
            input.is_empty()
                || (self.feeding == Feeding::Batches
                    && work <= series.work
                    && (!is_late || input.len() < series.fixed_left))
        }) {
            input.push(dungeon?);
        }
        series.fixed_left = series.fixed_left.saturating_sub(input.len());
        Ok(input)
    }

    /// Keeps runs far below the timeout, so that a slow but right program is not failed for the
    /// size of a batch, and yet large enough that a slow start is paid seldom.
    fn note_time(&mut self, time: Duration) {
        let (Some(start_time), 2..) = (self.start_time, self.runs) else {
            self.start_time = Some(time);
            return;
        };
        let used = time.saturating_sub(start_time);
        let allowed = self.timeout.saturating_sub(start_time);
        let series = &mut self.all_series[self.current];
        if used < allowed / 16 {
            series.work = (series.work * 3).clamp(DUNGEON_WORK, MOST_WORK);
        } else if used > allowed / 3 {
            series.work = (series.work as f64 * allowed.div_duration_f64(used) / 6.0) as u64;
        }
    }
}
