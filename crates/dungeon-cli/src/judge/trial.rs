//! One input for a program, with its right answers.

use std::io::Write;

use anyhow::{Context, Result};
use dungeon_core::Dungeon;

use super::line_ends::LineEnds;
use super::{Failure, Feeding, Limits, Outcome, Program, Risk, Task};
use crate::interrupt::scratch::NO_ROOM;
use crate::terminal::{judge_line, progress};

#[derive(Clone)]
pub struct Trial {
    pub dungeons: Vec<Dungeon>,
    pub steps: Vec<Option<u64>>,
    pub line_ends: LineEnds,
    answers: String,
}

/// An input with the fault or the risk that it shows.
pub struct Counterexample {
    pub trial: Trial,
    pub failure: Failure,
}

impl Trial {
    pub fn new(dungeons: Vec<Dungeon>) -> Result<Self> {
        let mut solver = progress::solver();
        let solve =
            |dungeon: &Dungeon| solver.distance(dungeon.grid(), dungeon.start(), dungeon.exit());
        let steps: Vec<Option<u64>> = dungeons.iter().map(solve).collect::<Result<_, _>>()?;
        let answers = steps.iter().map(|&steps| judge_line(steps) + "\n").collect();
        Ok(Self { dungeons, steps, line_ends: LineEnds::Clean, answers })
    }

    pub fn with_line_ends(self, line_ends: LineEnds) -> Self {
        Self { line_ends, ..self }
    }

    pub fn input(&self, feeding: Feeding) -> String {
        let end = if feeding == Feeding::SingleWithoutEnd { "" } else { "0 0 0\n" };
        let dungeons: String = self.dungeons.iter().map(Dungeon::to_string).collect();
        self.line_ends.apply(&(dungeons + end))
    }

    pub fn answers(&self) -> &str {
        &self.answers
    }

    pub fn limits(&self, program: &Program) -> Limits {
        program.rules.limits(self.dungeons.iter().map(|dungeon| dungeon.grid().size().cells()))
    }

    pub fn task(&self, program: &Program) -> Result<Task<'_>> {
        let mut input = tempfile::tempfile().context(NO_ROOM)?;
        input.write_all(self.input(program.rules.feeding).as_bytes()).context(NO_ROOM)?;
        Ok(Task { input, expected: &self.answers, limits: self.limits(program) })
    }

    /// Of the plain build alone.
    pub fn run(&self, program: &Program) -> Result<Outcome> {
        program.judge(&self.task(program)?, false)
    }
}

impl Counterexample {
    /// Line ends that play no part are made clean.
    pub fn new(mut trial: Trial, failure: Failure) -> Self {
        if failure.risk != Some(Risk::LineEnds) {
            trial.line_ends = LineEnds::Clean;
        }
        Self { trial, failure }
    }

    /// Runs `trial`, to see whether it goes wrong as this does.
    pub fn compare(
        &self,
        program: &Program,
        trial: &Trial,
        limits: Limits,
    ) -> Result<Option<Failure>> {
        let task = Task { limits, ..trial.task(program)? };
        let sanitizes = self.failure.risk == Some(Risk::FaultyLine);
        Ok(program.judge(&task, sanitizes)?.into_failure_like(&self.failure))
    }
}
