//! Breadth-first search in plain order, from any set of cells to any other.
//!
//! It needs no exit to aim at, so it serves boxes and fields, and whatever detour order does not
//! suit. A front goes out from each end, by turns, until they share a cell:
//!
//! ```text
//! S 1 2 # . . .      the digits are reached; the fronts, a and b, are not yet
//! 1 2 a # b 1 E
//! 2 a . . . b 1
//! ```
//!
//! A turn is some whole layers of one front, taken by bricks if the front is dense and by cells if
//! not. Both work on the same bits, so changing over loses nothing.

mod frontier;
mod queued;
mod record;
mod shape;
mod spread;
mod terrain;
mod trace;
mod walk;
mod way_cache;

use frontier::Frontier;
use queued::Queued;
use record::{Places, Recorder};
use spread::Spread;
use terrain::{Terrain, TerrainSpace, WATCHED};
use walk::CellQueue;
use way_cache::WayCache;

use super::{Field, Route, StepQuery};
use crate::bits::OutOfMemory;
use crate::bits::vectors::dispatch;
use crate::bits::words::{Words, debug_assert_zero, low_bits};
use crate::effort::{Effort, Turn};
use crate::error::QuestionError;
use crate::grid::{BRICK_CELLS, BRICK_ROWS, Brick, BrickLayout};
use crate::question::Watcher;
use crate::strategy::Strategy;
use crate::{Answer, End, Error, Position, prices, shares};

/// Between turns a front is counted and may change its form, so a turn takes at least about this
/// many layers.
const LAYERS_A_TURN: u64 = 8;

/// A dense front may soon be thin.
const LONGEST_SPREAD: u64 = 384 * prices::WAVE_BRICK;

/// A walk keeps its cells until its turn ends, and this many stay in the first-level cache. To begin a turn
/// costs as much as some tens of cells.
const LONGEST_WALK: u64 = 3584 * prices::WALK_CELL;

/// The bricks of a wider front would push one another out of the cache.
const WIDEST_WALK: u64 = way_cache::PAGES as u64 / 4;

/// In a corridor that is two wide, a walk would queue every cell twice, and bricks are faster.
const THIN_CELLS_A_BRICK: f64 = 1.75;

// A turn of a walk has no more layers than cells, and a thin front has under two cells a brick.
const _: () = assert!(LONGEST_WALK / prices::WALK_CELL < Queued::LAYERS);
const _: () = assert!(2 * WIDEST_WALK * LAYERS_A_TURN < Queued::LAYERS);

#[derive(Default)]
pub(super) struct Wave {
    /// `None` until a query has had its first turn.
    layout: Option<BrickLayout>,
    terrain: TerrainSpace,
    /// From the start, and from the exit.
    sides: [Side; 2],
    /// The side whose front is watched.
    resting: Option<End>,
    spread: Spread,
    queue: CellQueue,
    cache: Option<WayCache>,
    /// Zero but in the bricks that `terrain` lists, if `has_labels`.
    labels: Words,
    has_labels: bool,
    meeting: Option<Meeting>,
    /// In this query, and in its last turn.
    has_walked: bool,
    walked: bool,
}

#[derive(Default)]
struct Side {
    /// The cells at `distance`, none of them marked as reached yet.
    front: Frontier,
    distance: u64,
    effort: Effort,
}

/// A cell in both fronts.
#[derive(Clone, Copy)]
struct Meeting {
    index: usize,
}

/// One side's turn.
struct SideTurn<'a> {
    terrain: Terrain<'a>,
    side: &'a mut Side,
    /// The front that rests meanwhile.
    other: &'a Frontier,
    record: Recorder<'a>,
}

impl Frontier {
    /// The first of `cells` of `brick` that is in this front too, which is resting.
    #[inline(always)]
    fn meets(&self, terrain: &Terrain, brick: usize, cells: &Brick) -> Option<Meeting> {
        if terrain.statuses[brick] & WATCHED == 0 {
            return None;
        }
        let own = self.cells_of(brick);
        let row = (0..BRICK_ROWS).find(|&row| cells[row] & own[row] != 0)?;
        let bit = (cells[row] & own[row]).trailing_zeros() as usize;
        Some(Meeting { index: brick * BRICK_CELLS + row * 64 + bit })
    }
}

impl Wave {
    /// Forgets the last query.
    pub fn retire(&mut self) {
        if self.layout.take().is_some() {
            self.watch(None);
            for side in &mut self.sides {
                side.front.clear();
                side.distance = 0;
                side.effort = Effort::default();
            }
        }
    }

    pub fn effort(&self) -> Effort {
        self.sides[0].effort.plus(self.sides[1].effort)
    }

    /// No route is shorter, as far as it has got.
    pub fn least_steps(&self) -> u64 {
        self.sides[0].distance + self.sides[1].distance
    }

    pub fn strategy(&self) -> Strategy {
        Strategy::Wave { by_cells: self.walked, from_exit: self.resting == Some(End::Start) }
    }

    /// Gives one side a turn of about `most_work` at most.
    pub fn advance(
        &mut self,
        query: &StepQuery,
        most_work: u64,
    ) -> Result<Option<Answer>, OutOfMemory> {
        if self.layout.is_none() {
            self.begin(query, &[End::Start, End::Exit])?;
        }
        let favourite = self.favourite();
        let [own, other] =
            [favourite, favourite.other()].map(|side| self.sides[side as usize].effort.work);
        let turn = Turn::between(own, other, own / shares::WAVE_OTHER_SIDE);
        let origin = if turn.is_favourite { favourite } else { favourite.other() };
        self.watch(Some(origin.other()));
        self.meeting = self.take_turn(query, origin, turn.work.min(most_work), None)?;
        if self.meeting.is_some() {
            return Ok(Some(Answer::Steps(self.sides[0].distance + self.sides[1].distance)));
        }
        Ok(self.sides[origin as usize].front.bricks().is_empty().then_some(Answer::Trapped))
    }

    /// The narrower front gains a step for less.
    fn favourite(&self) -> End {
        let [of_start, of_exit] = [0, 1].map(|side| self.sides[side].front.bricks().len());
        if of_start > of_exit { End::Exit } else { End::Start }
    }

    /// The route, once the fronts have met in a query that wants one.
    pub fn trace(&mut self, query: &StepQuery) -> Result<Route, OutOfMemory> {
        let (layout, meeting) = self.layout.zip(self.meeting).expect("the fronts have met");
        let steps = [0, 1].map(|side| self.sides[side].distance);
        let planes = self.labels.lines_mut().as_chunks().0;
        trace::trace(query, &layout, planes, layout.position(meeting.index), steps)
    }

    /// Goes from the start to every cell within `most_steps`; or if there are `exits`, until all are
    /// reached. The query's own exit is not looked at.
    pub fn fill(
        &mut self,
        query: &StepQuery,
        field: &mut Field,
        most_steps: u64,
        mut exits: &[Position],
        watcher: &mut Watcher,
    ) -> Result<(), Error> {
        let places = Places::new(&self.begin(query, &[End::Start])?, field.size());
        let mut told = Effort::default();
        while !self.sides[0].front.bricks().is_empty() && self.sides[0].distance <= most_steps {
            self.effort().tell(&mut told, watcher)?;
            let work = Turn::between(self.effort().work, 0, 0).work;
            let record =
                Recorder::Distances { cells: &mut field.cells, places: &places, most_steps };
            self.take_turn(query, End::Start, work, Some(record))?;
            if most_steps.min(self.sides[0].distance.saturating_sub(1)) > Field::MAX_DISTANCE {
                return Err(QuestionError::OutOfRange.into());
            }
            while let [exit, others @ ..] = exits
                && field.get(*exit).is_some()
            {
                if others.is_empty() {
                    return Ok(());
                }
                exits = others;
            }
        }
        Ok(())
    }

    fn begin(&mut self, query: &StepQuery, ends: &[End]) -> Result<BrickLayout, OutOfMemory> {
        let layout = BrickLayout::new(query.grid.layout())?;
        if std::mem::take(&mut self.has_labels) {
            let planes = self.labels.lines_mut().as_chunks_mut().0;
            for brick in self.terrain.filled() {
                planes[brick] = [[0; BRICK_ROWS]; 2];
            }
        }
        self.terrain.begin(layout)?;
        if query.wants_route {
            debug_assert_zero(self.labels.at_least((2 * layout.count + 1) * BRICK_ROWS)?);
            self.has_labels = true;
        }
        self.has_walked = false;
        self.layout = Some(layout);
        for &end in ends {
            let front = &mut self.sides[end as usize].front;
            front.begin(layout.count)?;
            for (first, open) in query.ends[end as usize].open_runs(query.grid) {
                let index = layout.index(first);
                // The run begins a word of the grid, whose columns are spread over several pillars.
                for nth in 0..layout.height() {
                    let bits = open >> (nth * layout.width()) & low_bits(layout.width());
                    if bits != 0 {
                        front.add(index + nth * layout.pillar_stride * BRICK_CELLS, bits)?;
                    }
                }
            }
        }
        Ok(layout)
    }

    fn watch(&mut self, resting: Option<End>) {
        if self.resting != resting {
            for (end, watched) in [(self.resting, false), (resting, true)] {
                let bricks = end.map(|end| self.sides[end as usize].front.bricks());
                self.terrain.set_watched(bricks.unwrap_or_default(), watched);
            }
            self.resting = resting;
        }
    }

    fn take_turn(
        &mut self,
        query: &StepQuery,
        origin: End,
        work: u64,
        record: Option<Recorder>,
    ) -> Result<Option<Meeting>, OutOfMemory> {
        let order = [origin as usize, origin.other() as usize];
        let [side, other] = self.sides.get_disjoint_mut(order).expect("two ends");
        let record = match record {
            Some(record) => record,
            None if query.wants_route => {
                Recorder::Labels { planes: self.labels.lines_mut().as_chunks_mut().0, origin }
            }
            None => Recorder::Nothing,
        };
        let mut turn = SideTurn {
            terrain: self.terrain.open(query.instruction_set, query.grid),
            side,
            other: &other.front,
            record,
        };

        let cells = dispatch!(query.instruction_set, _ => turn.side.front.count_cells());
        let bricks = turn.side.front.bricks().len() as u64;
        let work_before = turn.side.effort.work;
        let is_thin = (cells as f64) < bricks as f64 * THIN_CELLS_A_BRICK;
        let fits_queue = (turn.terrain.layout.count * BRICK_CELLS) as u64 <= Queued::INDICES;
        // A single cell is always a thin front, but mostly not for long.
        self.walked = is_thin && bricks <= WIDEST_WALK && fits_queue && work_before > 0;
        let (layer_cost, longest) = match self.walked {
            true => (cells * prices::WALK_CELL, LONGEST_WALK),
            false => (bricks * prices::WAVE_BRICK, LONGEST_SPREAD),
        };
        let work = work.min(longest).max(layer_cost * LAYERS_A_TURN);
        let meeting = if self.walked {
            let cache = match &mut self.cache {
                Some(cache) => cache,
                none => none.insert(WayCache::new()?),
            };
            if !std::mem::replace(&mut self.has_walked, true) {
                cache.begin(&turn.terrain.layout);
            }
            dispatch!(query.instruction_set, simd => turn.walk(simd, &mut self.queue, cache, work))?
        } else {
            dispatch!(query.instruction_set, simd => turn.spread(simd, &mut self.spread, work))?
        };
        // The front is taken to have stayed as dense as it was.
        let effort = &mut turn.side.effort;
        let reached =
            u128::from(effort.work - work_before) * u128::from(cells) / u128::from(layer_cost);
        effort.cells += reached as u64;
        Ok(meeting)
    }
}
