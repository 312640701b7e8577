//! Between two cells, the sweeps and the wave take turns, and whichever ends first has the answer.
//!
//! The favourite gets most of the work, but each rival is owed a fixed share of it. So a wrong
//! guess costs a bounded multiple of the right one.

use fearless_simd::dispatch;

use super::pocket::Pocket;
use super::sweep::Sweep;
use super::wave::Wave;
use super::{StepQuery, Strategy};
use crate::bits::OutOfMemory;
use crate::effort::{CELL_COST, Effort, SHORTEST_TURN, Turn};
use crate::question::Watcher;
use crate::{Answer, End, Error, Position};

/// The method that is not favoured is owed one part in this many of the other's work.
const METHOD_SHARE: u64 = 32;

/// The same for the sweep that is behind.
const SWEEP_SHARE: u64 = 6;

/// The same for the pocket, until it gives up.
const POCKET_SHARE: u64 = 2;

/// While its detour is small, also beside the straight way, a sweep reaches far fewer cells than
/// the wave. So early on it is favoured until each costs it this many times what it costs the wave.
const SMALL_DETOUR_LAYERS: u64 = 32;
const WAVE_HANDICAP: u64 = 6;

/// Both sweeps get the same work at first: this much for each step between the ends, which is
/// enough for a few layers round an end that is hemmed in.
const PROBE_PER_STEP: u64 = 16;

#[derive(Default)]
pub(super) struct Racers {
    /// From the start, and from the exit.
    pub sweeps: [Sweep; 2],
    pub wave: Wave,
    pub pocket: Pocket,
}

/// Who may run. All but the wave need two single cells and aligned rows. Tests run a method alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Methods {
    #[default]
    All,
    Sweeps,
    Wave,
}

impl Racers {
    pub fn retire(&mut self) {
        for sweep in &mut self.sweeps {
            sweep.retire();
        }
        self.wave.retire();
        self.pocket.retire();
    }

    pub fn sweep_effort(&self) -> Effort {
        self.sweeps[0].effort().plus(self.sweeps[1].effort())
    }

    pub fn race(
        &mut self,
        query: &StepQuery,
        methods: Methods,
        watcher: &mut Watcher,
    ) -> Result<(Answer, Strategy), Error> {
        // Only the sweeps and the pocket look at these, and they run only between single cells.
        let ends = query.ends.map(|end| end.single_cell().unwrap_or(Position([0; 3])));
        let mut told = Effort::default();
        let early_layers = SMALL_DETOUR_LAYERS.min(ends[0].manhattan(ends[1]) / 2);
        loop {
            let (sweeps, wave) = (self.sweep_effort(), self.wave.effort());
            sweeps.plus(wave).tell(&mut told, watcher)?;
            if methods == Methods::All && self.is_shut_in(query, ends, sweeps.work + wave.work)? {
                return Ok((Answer::Trapped, Strategy::Pocket));
            }
            let layers = self.sweeps[0].layers().max(self.sweeps[1].layers());
            let favours_sweeps = sweeps_are_cheaper(sweeps, wave, layers < early_layers);
            let [favourite, other] = if favours_sweeps { [sweeps, wave] } else { [wave, sweeps] };
            let turn = Turn::between(favourite.work, other.work, favourite.work / METHOD_SHARE);
            let (is_sweeps_turn, most_work) = match methods {
                Methods::All => (turn.is_favourite == favours_sweeps, turn.work),
                only => (only == Methods::Sweeps, u64::MAX),
            };
            if is_sweeps_turn {
                let (origin, work) = self.sweep_turn(ends);
                let sweep = &mut self.sweeps[origin as usize];
                if let Some(outcome) = sweep.advance(query, ends, origin, work.min(most_work))? {
                    let answer =
                        outcome.answer(query.wants_route, |steps| sweep.trace(query, steps))?;
                    return Ok((answer, sweep.strategy()));
                }
            } else if let Some(outcome) = self.wave.advance(query, most_work)? {
                let answer = outcome.answer(query.wants_route, |_| self.wave.trace(query))?;
                return Ok((answer, self.wave.strategy()));
            }
        }
    }

    /// Gives the pocket a turn, if it is owed one after the others' work.
    fn is_shut_in(
        &mut self,
        query: &StepQuery,
        ends: [Position; 2],
        others: u64,
    ) -> Result<bool, OutOfMemory> {
        let owed = (others / POCKET_SHARE).saturating_sub(self.pocket.work());
        if owed < SHORTEST_TURN || !self.pocket.can_go_on(query.grid) {
            return Ok(false);
        }
        dispatch!(query.instruction_set, _ => self.pocket.advance(query.grid, ends, owed))
    }

    /// Both sweeps need the same number of layers, so the one that has done more is favoured.
    fn sweep_turn(&self, [start, exit]: [Position; 2]) -> (End, u64) {
        let [forward, backward] = &self.sweeps;
        let (leader, ahead, behind) = match backward.layers() > forward.layers() {
            true => (End::Exit, backward.effort().work, forward.effort().work),
            false => (End::Start, forward.effort().work, backward.effort().work),
        };
        let probe = ahead.min(PROBE_PER_STEP * start.manhattan(exit));
        let turn = Turn::between(ahead, behind, probe.max(ahead / SWEEP_SHARE));
        (if turn.is_favourite { leader } else { leader.other() }, turn.work)
    }
}

fn sweeps_are_cheaper(sweeps: Effort, wave: Effort, is_early: bool) -> bool {
    // Until it has run, the wave is taken to walk.
    let wave = wave.plus(Effort { work: CELL_COST, cells: 1 });
    let handicap = if is_early { WAVE_HANDICAP } else { 1 };
    u128::from(sweeps.work) * u128::from(wave.cells)
        <= u128::from(handicap * wave.work) * u128::from(sweeps.cells)
}
