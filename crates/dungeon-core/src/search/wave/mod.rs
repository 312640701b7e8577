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

mod front;
mod record;
mod spread;
mod terrain;
mod trace;
mod walk;

use fearless_simd::dispatch;
use front::Front;
use record::{Places, Record};
use spread::Handed;
use terrain::{Terrain, TerrainSpace, WATCHED};
use walk::Walk;

use super::effort::{BRICK_COST, CELL_COST, Effort, Turn};
use super::{Field, Outcome, Query, Route, Strategy};
use crate::error::OutOfMemory;
use crate::grid::{BRICK_ROWS, Brick, BrickLayout};
use crate::words::{Words, debug_assert_zero, low_bits};
use crate::{End, Error};

/// The front from the exit is owed one part in this many of the other's work. In open space that
/// gains nearly as much as an equal share would, and in a maze it wastes less.
const EXIT_SHARE: u64 = 5;

/// Between turns a front is counted and may change its form, so a turn takes at least about this
/// many layers.
const LAYERS_A_TURN: u64 = 8;

/// A walk keeps its cells until its turn ends. This many stay in the second-level cache.
const LONGEST_WALK: u64 = 8192 * CELL_COST;

#[derive(Default)]
pub(super) struct Wave {
    /// `None` until a query has had its first turn.
    layout: Option<BrickLayout>,
    terrain: TerrainSpace,
    /// From the start, and from the exit.
    sides: [Side; 2],
    /// For each side, the slots of its front.
    slots: [Words; 2],
    /// The side whose front is watched.
    resting: Option<End>,
    next: Front,
    handed: Option<Box<Handed>>,
    walk: Walk,
    /// Zero but in the bricks that `terrain` lists, if `has_labels`.
    labels: Words,
    has_labels: bool,
    meeting: Option<Meeting>,
    walked: bool,
}

#[derive(Default)]
struct Side {
    /// The cells at `distance`, none of them marked as reached yet. It may also hold some that
    /// were reached a layer earlier.
    front: Front,
    distance: u64,
    effort: Effort,
}

/// A cell in both fronts.
#[derive(Clone, Copy)]
struct Meeting {
    index: usize,
}

/// One side's turn.
struct Stint<'a> {
    terrain: Terrain<'a>,
    side: &'a mut Side,
    slots: &'a mut [u32],
    next: &'a mut Front,
    other: Resting<'a>,
    record: Record<'a>,
}

/// The front that waits while the other has its turn.
struct Resting<'a> {
    front: &'a Front,
    slots: &'a [u32],
}

impl Resting<'_> {
    /// The first of `cells` that is in this front too, as a bit of `brick`.
    #[inline]
    fn meets(&self, terrain: &Terrain, brick: usize, cells: &Brick) -> Option<usize> {
        if terrain.statuses[brick] & WATCHED == 0 {
            return None;
        }
        let own = self.front.cells_of(brick, self.slots);
        (0..BRICK_ROWS).find_map(|row| {
            let shared = cells[row] & own[row] & terrain.unreached[brick][row];
            (shared != 0).then(|| row * 64 + shared.trailing_zeros() as usize)
        })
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

    pub fn strategy(&self) -> Strategy {
        Strategy::Wave { by_cells: self.walked, from_exit: self.resting == Some(End::Start) }
    }

    /// Gives one side a turn of about `most_work` at most.
    pub fn advance(
        &mut self,
        query: &Query,
        most_work: u64,
    ) -> Result<Option<Outcome>, OutOfMemory> {
        if self.layout.is_none() {
            self.begin(query, &[End::Start, End::Exit])?;
        }
        let [forward, backward] = [0, 1].map(|side| self.sides[side].effort.work);
        let turn = Turn::between(forward, backward, forward / EXIT_SHARE);
        let origin = if turn.is_favourite { End::Start } else { End::Exit };
        self.watch(Some(origin.other()));
        self.meeting = self.take_turn(query, origin, turn.work.min(most_work), None)?;
        Ok(match self.meeting {
            Some(_) => {
                Some(Outcome::Reached { steps: self.sides[0].distance + self.sides[1].distance })
            }
            None => (self.sides[origin as usize].front.len() == 0).then_some(Outcome::Trapped),
        })
    }

    /// The route, once the fronts have met in a query that wants one.
    pub fn trace(&mut self, query: &Query) -> Result<Route, OutOfMemory> {
        let (layout, meeting) = self.layout.zip(self.meeting).expect("the fronts have met");
        let steps = [0, 1].map(|side| self.sides[side].distance);
        let planes = self.labels.lines_mut().as_chunks().0;
        trace::trace(query, &layout, planes, layout.position(meeting.index), steps)
    }

    /// Goes from the start to every cell. The query's exit is not looked at.
    pub fn fill(&mut self, query: &Query, field: &mut Field) -> Result<(), Error> {
        let places = Places::new(&self.begin(query, &[End::Start])?, field.size());
        while self.sides[0].front.len() > 0 {
            let work = Turn::between(self.effort().work, 0, 0).work;
            let record = Record::Distances { cells: field.cells_mut(), places: &places };
            self.take_turn(query, End::Start, work, Some(record))?;
            if self.sides[0].distance > Field::MAX_DISTANCE + 1 {
                return Err(Error::TooFar);
            }
        }
        Ok(())
    }

    fn begin(&mut self, query: &Query, ends: &[End]) -> Result<BrickLayout, OutOfMemory> {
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
        self.layout = Some(layout);
        for &end in ends {
            let front = &mut self.sides[end as usize].front;
            let slots = self.slots[end as usize].at_least(layout.count.div_ceil(2))?;
            let slots = bytemuck::cast_slice_mut(slots);
            for (first, open) in query.grid.open_runs(query.end(end)) {
                let index = layout.index(first);
                // The run begins a word of the grid, whose columns are spread over several pillars.
                for nth in 0..layout.height() {
                    let bits = open >> (nth * layout.width()) & low_bits(layout.width());
                    if bits != 0 {
                        front.add(
                            index + nth * layout.pillar_stride * 64 * BRICK_ROWS,
                            bits,
                            slots,
                        )?;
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
        query: &Query,
        origin: End,
        work: u64,
        record: Option<Record>,
    ) -> Result<Option<Meeting>, OutOfMemory> {
        let order = [origin as usize, origin.other() as usize];
        let [side, other] = self.sides.get_disjoint_mut(order).expect("two ends");
        let [slots, other_slots] = self.slots.get_disjoint_mut(order).expect("two ends");
        let record = match record {
            Some(record) => record,
            None if query.wants_route => {
                Record::Labels { planes: self.labels.lines_mut().as_chunks_mut().0, origin }
            }
            None => Record::Nothing,
        };
        let mut stint = Stint {
            terrain: self.terrain.open(query.instruction_set, query.grid),
            side,
            slots: bytemuck::cast_slice_mut(slots),
            next: &mut self.next,
            other: Resting { front: &other.front, slots: bytemuck::cast_slice(other_slots) },
            record,
        };

        let cells = dispatch!(query.instruction_set, _ => stint.side.front.count_cells());
        let [by_cells, by_bricks] = [cells * CELL_COST, stint.side.front.len() as u64 * BRICK_COST];
        let layer_cost = by_cells.min(by_bricks);
        let least_work = layer_cost * LAYERS_A_TURN;
        let work_before = stint.side.effort.work;
        self.walked = by_cells < by_bricks;
        let meeting = if self.walked {
            let work = work.min(LONGEST_WALK).max(least_work);
            dispatch!(query.instruction_set, _ => stint.walk(&mut self.walk, work))?
        } else {
            let handed = self.handed.get_or_insert_default();
            dispatch!(query.instruction_set, simd => stint.spread(simd, handed, work.max(least_work)))?
        };
        // The front is taken to have stayed as dense as it was.
        let effort = &mut stint.side.effort;
        let reached =
            u128::from(effort.work - work_before) * u128::from(cells) / u128::from(layer_cost);
        effort.cells += reached as u64;
        Ok(meeting)
    }
}
