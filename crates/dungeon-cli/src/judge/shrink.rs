//! From an input that breaks a program to the simplest one that still does.
//!
//! A run that passes is quick, while one that fails may take the whole timeout. So candidates
//! are tried smallest first wherever there is a choice.

use std::time::{Duration, Instant};

use anyhow::Result;
use dungeon_core::{Dungeon, Size};

use super::{Counterexample, Failure, Feeding, Limits, Program, Trial, crafted, simplify};
use crate::interrupt::{Interrupted, check_interrupt};

/// Tiny dungeons are screened this many to a run.
const SCREEN_BATCH: usize = 350;

/// The most dungeons of a failing input that are each tried alone.
const MOST_TRIED_ALONE: usize = 32;

/// An input that only just passes a limit might keep within it next time. So the one that is kept
/// must pass it by these factors. Time varies far more than memory.
const TIME_MARGIN: f64 = 2.0;
const MEMORY_MARGIN: f64 = 1.25;

/// Returns ever simpler inputs that go wrong as `found` does, as far as `time` or an interrupt
/// allows. The first is `found`, and none is longer. If a risk leads to a fault, they are of that.
pub fn shrink(
    program: &Program,
    found: Counterexample,
    max_side: usize,
    time: Duration,
) -> Result<Vec<Counterexample>> {
    let deadline = Instant::now() + time;
    let most_bytes = found.trial.input(program.rules.feeding).len();
    let mut shrinker = Shrinker { program, max_side, deadline, most_bytes, chain: vec![found] };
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
    deadline: Instant,
    /// Of the input first found. Fewer dungeons may be larger ones.
    most_bytes: usize,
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
        let limits = trial.limits(self.program);
        let failure = &self.best().failure;
        if failure.has_waited() {
            // The whole wait would leave time for few candidates. The replays wait it out.
            Limits { wait: limits.time.mul_f64(TIME_MARGIN), ..limits }
        } else if failure.is_past_a_limit() {
            limits.scaled(TIME_MARGIN, MEMORY_MARGIN)
        } else {
            limits
        }
    }

    /// A run that hangs takes the whole timeout, so time is kept back for one if that is likely.
    fn is_out_of_time(&self) -> bool {
        let reserve = if self.best().failure.is_timeout() {
            self.best().trial.limits(self.program).time.mul_f64(TIME_MARGIN)
        } else {
            Duration::ZERO
        };
        Instant::now() + reserve > self.deadline || check_interrupt().is_err()
    }

    fn run(&self, dungeons: Vec<Dungeon>) -> Result<Option<Counterexample>> {
        if self.is_out_of_time() || dungeons.is_empty() {
            return Ok(None);
        }
        let best = self.best();
        let trial = Trial::new(dungeons)?.with_line_ends(best.trial.line_ends);
        let failure = match best.compare(self.program, &trial, self.limits(&trial)) {
            Err(error) if error.is::<Interrupted>() => None,
            result => result?,
        };
        // A timeout may be down to the size of a batch of stand-ins.
        let outweighs = |failure: &Failure| {
            failure.is_fault() && !best.failure.is_fault() && !failure.is_timeout()
        };
        let failure =
            failure.filter(|failure| failure.repeats(&best.failure) || outweighs(failure));
        Ok(failure.map(|failure| Counterexample::new(trial, failure)))
    }

    /// Makes `found` the best if it is simpler and no longer, or a fault where that is a risk.
    fn offer(&mut self, found: Counterexample) -> bool {
        let bytes = found.trial.input(self.program.rules.feeding).len();
        if found.failure.is_fault() && !self.best().failure.is_fault() {
            self.chain.clear();
            self.most_bytes = bytes;
        } else if bytes > self.most_bytes
            || complexity(&found.trial.dungeons) >= complexity(self.dungeons())
        {
            return false;
        }
        self.chain.push(found);
        true
    }

    /// Takes the first candidate that is simpler and still fails. True if there was one.
    fn take_first(&mut self, candidates: impl Iterator<Item = Vec<Dungeon>>) -> Result<bool> {
        let to_beat = complexity(self.dungeons());
        for candidate in candidates {
            if self.is_out_of_time() {
                break;
            }
            if complexity(&candidate) < to_beat
                && let Some(found) = self.run(candidate)?
                && self.offer(found)
            {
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
            self.take_first(firsts.iter().map(|&first| all[first..=last].to_vec()))?;
        } else {
            let suspect = self.best().failure.suspect().and_then(|nth| all.get(nth));
            self.take_first(suspect.into_iter().map(alone))?;
            self.take_first((0..=all.len().ilog2()).map(|power| all[..1 << power].to_vec()))?;
            let all = self.dungeons().to_vec();
            self.take_first(all[all.len() / 2..].iter().take(MOST_TRIED_ALONE).map(alone))?;
        }
        loop {
            let all = self.dungeons().to_vec();
            let without = simplify::parts(all.len(), 1)
                .map(|part| [&all[..part.start], &all[part.end..]].concat());
            if !self.take_first(without)? {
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
                let mut other = Shrinker { chain: vec![found], most_bytes: usize::MAX, ..*self };
                other.shorten_sequence()?;
                self.offer(other.chain.pop().expect("the input first found"));
                break;
            }
        }
        let sides = (2..=self.max_side.min(12)).take_while(|&side| (side as u64).pow(3) < largest);
        let cubes = sides.filter_map(|side| crafted::open(Size::new(side, side, side)).ok());
        self.take_first(cubes.map(|cube| vec![cube]))?;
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
            if !self.take_first(simpler.map(in_its_place))? {
                return Ok(());
            }
        }
    }
}
