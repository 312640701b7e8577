//! One input for a program, with its right answers.

use std::io::{Seek, Write};

use anyhow::Result;
use dungeon_core::Dungeon;

use super::{Failure, Limits, Program, Usage};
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

    pub fn input(&self) -> String {
        self.dungeons.iter().map(Dungeon::to_string).chain(["0 0 0\n".to_owned()]).collect()
    }

    pub fn answers(&self) -> String {
        self.steps.iter().map(|&steps| judge_line(steps) + "\n").collect()
    }

    pub fn run(&self, program: &Program) -> Result<(Option<Failure>, Usage)> {
        self.run_within(program, program.limits)
    }

    pub fn run_within(
        &self,
        program: &Program,
        limits: Limits,
    ) -> Result<(Option<Failure>, Usage)> {
        let mut input = tempfile::tempfile()?;
        input.write_all(self.input().as_bytes())?;
        input.rewind()?;
        let answers = self.answers();
        let run = program.run(input, &answers, limits)?;
        Ok((run.failure(&answers, program.comparison), run.usage))
    }
}
