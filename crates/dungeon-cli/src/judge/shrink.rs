//! From an input that breaks a program to the simplest one that still does.
//!
//! A run that passes is quick, while one that fails may take the whole timeout. So candidates
//! are tried smallest first wherever there is a choice.

use std::time::{Duration, Instant};

use anyhow::Result;
use dungeon_core::{Dungeon, Size};

use super::{Counterexample, Feeding, Limits, Program, Trial, crafted, simplify};
use crate::interrupt::{Interrupted, check_interrupt};

/// Tiny dungeons are screened this many to a run.
const SCREEN_BATCH: usize = 350;

/// The most dungeons of a failing input that are each tried alone.
const MOST_TRIED_ALONE: usize = 32;

/// An input that only just passes a limit might keep within it next time. So the one that is kept
/// must pass it by these factors. Time varies far more than memory.
const TIME_MARGIN: f64 = 2.0;
const MEMORY_MARGIN: f64 = 1.25;

/// An input that is not well over the time is doubled this often at most.
const MOST_DOUBLINGS: u32 = 3;

/// Returns ever simpler inputs with the fault of `found`, as far as `time` or an interrupt
/// allows. The first is `found`, or more copies of it.
pub fn shrink(
    program: &Program,
    found: Counterexample,
    max_side: usize,
    time: Duration,
) -> Result<Vec<Counterexample>> {
    let mut shrinker = Shrinker { program, max_side, deadline: None, chain: vec![found] };
    shrinker.get_well_over_the_time()?;
    shrinker.deadline = Some(Instant::now() + time);
    shrinker.shorten_sequence()?;
    shrinker.try_small_stand_ins()?;
    loop {
        let before = complexity(shrinker.dungeons());
        for nth in 0..shrinker.dungeons().len() {
            shrinker.simplify_dungeon(nth)?;
        }
        shrinker.shorten_sequence()?;
        if complexity(shrinker.dungeons()) == before {
            return Ok(shrinker.chain);
        }
    }
}

/// What shrinking lowers, most important first. Every change accepted lowers it, so it ends.
fn complexity(dungeons: &[Dungeon]) -> impl Ord + use<> {
    let cells: u64 = dungeons.iter().map(|dungeon| dungeon.grid().size().cells()).sum();
    let open: u64 = dungeons.iter().map(|dungeon| dungeon.grid().open_cells()).sum();
    let ends: Vec<_> = dungeons.iter().map(|dungeon| (dungeon.start(), dungeon.exit())).collect();
    (dungeons.len(), cells, cells - open, ends)
}

struct Shrinker<'a> {
    program: &'a Program,
    max_side: usize,
    deadline: Option<Instant>,
    /// Never empty.
    chain: Vec<Counterexample>,
}

impl Shrinker<'_> {
    fn best(&self) -> &Counterexample {
        self.chain.last().expect("the input first found")
    }

    fn dungeons(&self) -> &[Dungeon] {
        &self.best().trial.dungeons
    }

    fn limits(&self, trial: &Trial) -> Limits {
        match self.best().failure.is_past_a_limit() {
            true => trial.limits(self.program).scaled(TIME_MARGIN, MEMORY_MARGIN),
            false => trial.limits(self.program),
        }
    }

    fn get_well_over_the_time(&mut self) -> Result<()> {
        if self.best().failure.is_timeout() && self.program.rules.feeding == Feeding::Batches {
            for doublings in 0..=MOST_DOUBLINGS {
                if let Some(found) = self.run(vec![self.dungeons(); 1 << doublings].concat())? {
                    self.chain = vec![found];
                    break;
                }
            }
        }
        Ok(())
    }

    /// A run that hangs takes the whole timeout, so time is kept back for one if that is likely.
    fn is_out_of_time(&self) -> bool {
        let reserve = if self.best().failure.is_timeout() {
            self.limits(&self.best().trial).time
        } else {
            Duration::ZERO
        };
        self.deadline.is_some_and(|deadline| Instant::now() + reserve > deadline)
            || check_interrupt().is_err()
    }

    fn run(&self, dungeons: Vec<Dungeon>) -> Result<Option<Counterexample>> {
        if self.is_out_of_time() || dungeons.is_empty() {
            return Ok(None);
        }
        let (trial, sanitizes) = (Trial::new(dungeons)?, self.best().failure.finding.is_some());
        let failure = match trial.run_within(self.program, self.limits(&trial), sanitizes) {
            Err(error) if error.is::<Interrupted>() => None,
            result => result?.0,
        };
        let failure = failure.filter(|failure| failure.repeats(&self.best().failure));
        Ok(failure.map(|failure| Counterexample { trial, failure }))
    }

    /// Takes the first candidate that is simpler and still fails. True if there was one.
    fn take_first(&mut self, candidates: &mut dyn Iterator<Item = Vec<Dungeon>>) -> Result<bool> {
        let to_beat = complexity(self.dungeons());
        for candidate in candidates {
            if self.is_out_of_time() {
                break;
            }
            if complexity(&candidate) < to_beat
                && let Some(found) = self.run(candidate)?
            {
                self.chain.push(found);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn shorten_sequence(&mut self) -> Result<()> {
        let all = self.dungeons().to_vec();
        let alone = |dungeon: &Dungeon| vec![dungeon.clone()];
        if let Some(last) = self.best().failure.culprit().filter(|&nth| nth < all.len()) {
            // The wrong one alone, after its neighbour, or after all that came before it.
            let firsts = [last, last.saturating_sub(1), 0];
            self.take_first(&mut firsts.iter().map(|&first| all[first..=last].to_vec()))?;
        } else {
            let suspect = self.best().failure.suspect().and_then(|nth| all.get(nth));
            self.take_first(&mut suspect.into_iter().map(alone))?;
            self.take_first(&mut (0..=all.len().ilog2()).map(|power| all[..1 << power].to_vec()))?;
            let all = self.dungeons().to_vec();
            self.take_first(&mut all[all.len() / 2..].iter().take(MOST_TRIED_ALONE).map(alone))?;
        }
        loop {
            let all = self.dungeons().to_vec();
            let mut without = simplify::parts(all.len(), 1)
                .map(|part| [&all[..part.start], &all[part.end..]].concat());
            if !self.take_first(&mut without)? {
                return Ok(());
            }
        }
    }

    /// Cutting a dungeon down can get stuck far from the smallest that shows the same fault, so
    /// small ones are tried in its place: all the tiny ones, and then open cubes.
    fn try_small_stand_ins(&mut self) -> Result<()> {
        let largest =
            self.dungeons().iter().map(|dungeon| dungeon.grid().size().cells()).max().unwrap_or(0);
        let feeding = self.program.rules.feeding;
        let mut most_cells = crafted::tiny_cells(feeding);
        if self.dungeons().len() == 1 {
            most_cells = most_cells.min(largest as usize - 1);
        }
        let tiny: Vec<Dungeon> = crafted::tiny(most_cells, self.max_side).collect();
        for batch in tiny.chunks(if feeding == Feeding::Batches { SCREEN_BATCH } else { 1 }) {
            if let Some(found) = self.run(batch.to_vec())? {
                let mut other = Shrinker { chain: vec![found], ..*self };
                other.shorten_sequence()?;
                if complexity(other.dungeons()) < complexity(self.dungeons()) {
                    self.chain.extend(other.chain.pop());
                }
                break;
            }
        }
        let sides = (2..=self.max_side.min(12)).take_while(|&side| (side as u64).pow(3) < largest);
        let cubes = sides.filter_map(|side| crafted::open(Size::new(side, side, side)).ok());
        self.take_first(&mut cubes.map(|cube| vec![cube]))?;
        Ok(())
    }

    fn simplify_dungeon(&mut self, nth: usize) -> Result<()> {
        loop {
            let all = self.dungeons().to_vec();
            let dungeon = &all[nth];
            // Alone, a dungeon has had every tiny one in its place already.
            let stand_ins = crafted::tiny(if all.len() > 1 { 3 } else { 0 }, self.max_side);
            let simpler = stand_ins
                .chain(simplify::smaller(dungeon))
                .chain(simplify::clearer(dungeon))
                .chain(simplify::ends_moved(dungeon));
            let in_its_place = |simpler| [&all[..nth], &[simpler], &all[nth + 1..]].concat();
            if !self.take_first(&mut simpler.map(in_its_place))? {
                return Ok(());
            }
        }
    }
}
