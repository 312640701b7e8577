//! One input for a program, with its right answers.

use std::io::{Seek, Write};

use anyhow::{Context, Result};
use dungeon_core::Dungeon;

use super::{Failure, Feeding, Limits, Program, Usage};
use crate::interrupt::scratch::NO_ROOM;
use crate::terminal::{judge_line, progress};

pub struct Trial {
    pub dungeons: Vec<Dungeon>,
    pub steps: Vec<Option<u64>>,
}

pub struct Counterexample {
    pub trial: Trial,
    pub failure: Failure,
}

impl Trial {
    pub fn new(dungeons: Vec<Dungeon>) -> Result<Self> {
        let mut solver = progress::solver();
        let solve =
            |dungeon: &Dungeon| solver.distance(dungeon.grid(), dungeon.start(), dungeon.exit());
        Ok(Self { steps: dungeons.iter().map(solve).collect::<Result<_, _>>()?, dungeons })
    }

    pub fn input(&self, feeding: Feeding) -> String {
        let end = if feeding == Feeding::SingleWithoutEnd { "" } else { "0 0 0\n" };
        self.dungeons.iter().map(Dungeon::to_string).chain([end.to_owned()]).collect()
    }

    pub fn answers(&self) -> String {
        self.steps.iter().map(|&steps| judge_line(steps) + "\n").collect()
    }

    pub fn limits(&self, program: &Program) -> Limits {
        program.rules.limits(self.dungeons.iter().map(|dungeon| dungeon.grid().size().cells()))
    }

    pub fn run(&self, program: &Program) -> Result<(Option<Failure>, Usage)> {
        self.run_within(program, self.limits(program), true)
    }

    pub fn run_within(
        &self,
        program: &Program,
        limits: Limits,
        sanitizes: bool,
    ) -> Result<(Option<Failure>, Usage)> {
        let mut input = tempfile::tempfile().context(NO_ROOM)?;
        input.write_all(self.input(program.rules.feeding).as_bytes()).context(NO_ROOM)?;
        input.rewind()?;
        program.judge(input, &self.answers(), limits, sanitizes)
    }
}
