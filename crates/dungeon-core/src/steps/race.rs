//! Between two cells, the sweeps and the wave take turns, and on a flat grid the jump points too.
//! Whichever ends first has the answer.
//!
//! The favourite gets most of the work, but each rival is owed its part in `shares.rs`.

use std::mem::take;
use std::sync::atomic::Ordering::Relaxed;

use super::fill::{self, Fill};
use super::sweep::Sweep;
use super::wave::Wave;
use super::{StepQuery, traced};
use crate::astar::jump::{JumpQuery, JumpSearch};
use crate::context::Context;
use crate::effort::{Effort, Turn};
use crate::question::Watcher;
use crate::strategy::Strategy;
use crate::switches::Methods;
use crate::threads::Threads;
use crate::{Answer, End, Error, Position, prices, shares};

/// While its detour is small, also beside the straight way, a sweep reaches far fewer cells than
/// the wave. So early on it is favoured until each costs it this many times what it costs the wave.
const SMALL_DETOUR_LAYERS: u64 = 32;
const WAVE_HANDICAP: u64 = 6;

/// Both sweeps get the same work at first: this much for each step between the ends, which is
/// enough for a few layers round an end that is hemmed in.
const PROBE_PER_STEP: u64 = 16;

/// Until it has run, the wave is taken to walk.
const WALK: Effort = Effort { work: prices::WALK_CELL, cells: 1 };

/// Jump points that cost more than this are slower than the wave, as in corridors one cell wide.
const JUMP_BAR: Effort = Effort { work: 2, cells: 1 };

/// Sweeps that cost more than this are in corridors, where a fill would only take memory and give up.
const FILL_BAR: Effort = Effort { work: 12, cells: 1 };

/// The first search on a grid has all its jump points to find, which is this many times the work.
const FIRST_JUMP_FACTOR: u64 = 4;

#[derive(Default)]
pub(super) struct Racers {
    /// From the start, and from the exit.
    pub sweeps: [Sweep; 2],
    pub wave: Wave,
    pub jumps: JumpSearch,
    /// The fill's memory, where it may not borrow any.
    spare: Sweep,
}

/// What stays the same from turn to turn.
struct Terms<'a> {
    query: &'a StepQuery<'a>,
    ends: [Position; 2],
    methods: Methods,
    most_steps: u64,
    jump_query: Option<&'a JumpQuery<'a>>,
    jump_factor: u64,
    /// This sweep gets no turns, since the fill has its memory.
    lender: Option<End>,
}

/// The answer, and what found it.
type Finish = (Answer, Strategy);

impl Racers {
    pub fn retire(&mut self) {
        for sweep in &mut self.sweeps {
            sweep.retire();
        }
        self.wave.retire();
        self.jumps.retire();
    }

    /// Of both sweeps, the wave and the jump points.
    pub fn efforts(&self, jump_factor: u64) -> [Effort; 3] {
        let sweeps = self.sweeps[0].effort().plus(self.sweeps[1].effort());
        [sweeps, self.wave.effort(), self.jumps.effort().with_work_times(jump_factor)]
    }

    fn least_steps(&self) -> u64 {
        let by_sweeps = self.sweeps[0].least_steps().max(self.sweeps[1].least_steps());
        by_sweeps.max(self.wave.least_steps()).max(self.jumps.least_cost())
    }

    /// Unless it `can_race`, the wave runs alone. The others need two single cells, and aligned rows.
    pub fn race(
        &mut self,
        query: &StepQuery,
        can_race: bool,
        most_steps: u64,
        context: &mut Context,
    ) -> Result<Finish, Error> {
        let methods = if can_race { context.switches.methods() } else { Methods::Wave };
        // Only the sweeps look at these, and they run only between single cells.
        let ends = query.ends.map(|end| end.single_cell().unwrap_or(Position([0; 3])));
        let jump_query = match methods {
            Methods::All | Methods::Jumps => {
                JumpQuery::new(query.instruction_set, query.grid, &query.ends)
            }
            _ => None,
        };
        let jump_query = jump_query.map(|own| JumpQuery { wants_route: query.wants_route, ..own });
        let jump_query = jump_query.as_ref();
        // A route must not depend on earlier queries.
        let is_known = jump_query.is_some_and(|query| self.jumps.begin(query)) || query.wants_route;
        let jump_factor = if is_known { 1 } else { FIRST_JUMP_FACTOR };
        let terms =
            Terms { query, ends, methods, most_steps, jump_query, jump_factor, lender: None };
        let fill_from = fill::work_before(query.grid, methods, context);
        let watcher = &mut context.watcher;
        if let Some(finish) = self.take_turns(&terms, watcher, &|work| work >= fill_from)? {
            return Ok(finish);
        }
        let [sweeps, ..] = self.efforts(jump_factor);
        if sweeps.is_cheaper_than(FILL_BAR)
            && context.threads.available() > 1
            && let Some(finish) = self.take_turns_beside_fill(&terms, watcher, &context.threads)?
        {
            return Ok(finish);
        }
        let finish = self.take_turns(&terms, watcher, &|_| false)?;
        Ok(finish.expect("a race ends unless it is paused"))
    }

    /// Until the race or the fill ends.
    fn take_turns_beside_fill(
        &mut self,
        terms: &Terms,
        watcher: &mut Watcher,
        threads: &Threads,
    ) -> Result<Option<Finish>, Error> {
        let from = self.leader().other();
        // A sweep that lends its memory starts again, and a route must not depend on threads.
        let lender = (!terms.query.wants_route).then_some(from);
        let mut space = take(self.fill_space(lender));
        let fill = Fill { query: terms.query, ends: terms.ends, from, space: &mut space };
        let (finish, is_trapped) = fill.beside(threads, |has_ended| match terms.methods {
            Methods::Fill => Ok(None),
            _ => {
                self.take_turns(&Terms { lender, ..*terms }, watcher, &|_| has_ended.load(Relaxed))
            }
        });
        *self.fill_space(lender) = space;
        Ok(finish?.or(is_trapped.then_some((Answer::Trapped, Strategy::Fill))))
    }

    fn fill_space(&mut self, lender: Option<End>) -> &mut Sweep {
        lender.map_or(&mut self.spare, |from| &mut self.sweeps[from as usize])
    }

    /// Until the race ends, or `pauses` at the work so far. A pause does not change its course.
    fn take_turns(
        &mut self,
        terms: &Terms,
        watcher: &mut Watcher,
        pauses: &dyn Fn(u64) -> bool,
    ) -> Result<Option<Finish>, Error> {
        let &Terms { query, ends, methods, most_steps, jump_query, jump_factor, lender } = terms;
        let early_layers = SMALL_DETOUR_LAYERS.min(ends[0].manhattan(ends[1]) / 2);
        let mut told = self.efforts(jump_factor).into_iter().fold(Effort::default(), Effort::plus);
        loop {
            let [sweeps, wave, jumps] = self.efforts(jump_factor);
            sweeps.plus(wave).plus(jumps).tell(&mut told, watcher)?;
            if self.least_steps() > most_steps {
                return Ok(Some((Answer::Trapped, Strategy::CutOff)));
            }
            if pauses(told.work) {
                return Ok(None);
            }
            if let Some(query) = jump_query
                && self.jumps.can_go_on()
                && let Some(work) = jump_turn(jumps, &self.jumps, [sweeps, wave], methods)
            {
                match self.jumps.advance(query, work)? {
                    Some(answer) => return Ok(Some((answer, Strategy::Jumps))),
                    None => continue,
                }
            }
            let layers = self.sweeps[0].layers().max(self.sweeps[1].layers());
            let favours_sweeps = sweeps_are_cheaper(sweeps, wave, layers < early_layers);
            let [favourite, other] = if favours_sweeps { [sweeps, wave] } else { [wave, sweeps] };
            let turn =
                Turn::between(favourite.work, other.work, favourite.work / shares::STEP_METHOD);
            let (is_sweeps_turn, most_work) = match methods {
                Methods::All => (turn.is_favourite == favours_sweeps, turn.work),
                only => (matches!(only, Methods::Sweeps | Methods::Fill), u64::MAX),
            };
            if is_sweeps_turn {
                let (origin, work) = self.sweep_turn(ends, lender);
                let sweep = &mut self.sweeps[origin as usize];
                if let Some(answer) = sweep.advance(query, ends, origin, work.min(most_work))? {
                    let answer =
                        traced(answer, query.wants_route, |steps| sweep.trace(query, steps))?;
                    return Ok(Some((answer, sweep.strategy())));
                }
            } else if let Some(answer) = self.wave.advance(query, most_work)? {
                let answer = traced(answer, query.wants_route, |_| self.wave.trace(query))?;
                return Ok(Some((answer, self.wave.strategy())));
            }
        }
    }

    /// Both sweeps need the same number of layers, so the one that has done more is favoured.
    fn leader(&self) -> End {
        let [forward, backward] = &self.sweeps;
        if backward.layers() > forward.layers() { End::Exit } else { End::Start }
    }

    fn sweep_turn(&self, [start, exit]: [Position; 2], lender: Option<End>) -> (End, u64) {
        let work = |from: End| self.sweeps[from as usize].effort().work;
        if let Some(lender) = lender {
            return (lender.other(), Turn::between(work(lender.other()), 0, 0).work);
        }
        let leader = self.leader();
        let [ahead, behind] = [leader, leader.other()].map(work);
        let probe = ahead.min(PROBE_PER_STEP * start.manhattan(exit));
        let turn = Turn::between(ahead, behind, probe.max(ahead / shares::TRAILING_SWEEP));
        (if turn.is_favourite { leader } else { leader.other() }, turn.work)
    }
}

/// The work for the jump points, if it is their turn and not that of the other two methods.
fn jump_turn(
    jumps: Effort,
    search: &JumpSearch,
    [sweeps, wave]: [Effort; 2],
    methods: Methods,
) -> Option<u64> {
    let is_favourite = !search.is_among_rubble(End::Start)
        && jumps.is_cheaper_than(sweeps)
        && jumps.is_cheaper_than(JUMP_BAR);
    let others = sweeps.work + wave.work;
    let [favourite, other] = if is_favourite { [jumps.work, others] } else { [others, jumps.work] };
    let share = match is_favourite {
        true if search.is_among_rubble(End::Exit) => shares::STEP_METHOD_BY_RUBBLE,
        true => shares::STEP_METHOD,
        false => shares::JUMPS,
    };
    let turn = Turn::between(favourite, other, favourite / share);
    (methods == Methods::Jumps || turn.is_favourite == is_favourite).then_some(turn.work)
}

fn sweeps_are_cheaper(sweeps: Effort, wave: Effort, is_early: bool) -> bool {
    let handicap = if is_early { WAVE_HANDICAP } else { 1 };
    sweeps.is_cheaper_than(wave.plus(WALK).with_work_times(handicap))
}
