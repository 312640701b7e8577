//! A search over costs by tiles, on every core.
//!
//! A visit copies a tile out with its borders, and sweeps it until nothing changes. Taken in the
//! order of their offers, most tiles are visited two or three times.

mod brought;
mod copy;
mod offers;
mod relax;
mod row_halves;
mod shared;
mod sweeper;
mod tile;
mod tiling;

use shared::SharedTotals;
use tile::TileCopy;
use tiling::{ALL, CUBE_SIDE, Faces, SQUARE_SIDE, Tiling};

use super::estimate::Estimate;
use super::frontier::CostFrontier;
use super::goal::Goal;
use super::tariff::Tariff;
use super::totals::{Totals, TotalsMemory, Touched};
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::context::Context;
use crate::switches::Switches;
use crate::threads::Threads;
use crate::tiles::{Credit, Report, TileAgenda, TileSearch, TileTurn, TileVisit, TurnEnd};
use crate::{Error, Position, Region, Size};

/// A search that has reached one in this many cells will touch most pages of its memory.
pub const DENSE_SHARE: u64 = 2048;

/// The tiles heed this share of the estimate. With all of it, those on even ground would tie, and
/// many would be visited before the ones that lead to them.
const AIM: f64 = 0.999;

/// Tiles are visited to a little past the bound. Despite rounding, each cell that lies on any
/// cheapest route then has its least total, and so the route does not depend on the threads.
const BOUND_SLACK: f64 = 1.0 + 1e-7;

pub struct Tiles<'a> {
    instruction_set: InstructionSet,
    tariff: &'a Tariff<'a>,
    goal: &'a Goal,
    tiling: Tiling,
    /// On the axes of the tiling.
    estimate: Estimate,
    threads: Threads,
    switches: Switches,
    agenda: TileAgenda,
    has_handed_over: bool,
}

/// With tiles of this side.
struct CostSearch<'a, const SIDE: usize> {
    tiles: &'a Tiles<'a>,
    totals: SharedTotals<'a>,
}

impl<'a> Tiles<'a> {
    pub fn new(tariff: &'a Tariff, goal: &'a Goal, context: &Context) -> Result<Self, OutOfMemory> {
        let tiling = Tiling::new(tariff);
        Ok(Self {
            instruction_set: context.instruction_set,
            tariff,
            goal,
            tiling,
            estimate: goal.estimate().part(AIM, tiling.axes),
            threads: context.threads.clone(),
            switches: context.switches,
            agenda: TileAgenda::new(tiling.counts.cells() as usize)?,
            has_handed_over: false,
        })
    }

    pub fn has_had_every_turn(&self) -> bool {
        !self.has_handed_over
    }

    /// Adds the rows of every tile that has been visited.
    pub fn note_rows(&self, touched: &mut Touched) -> Result<(), OutOfMemory> {
        let Tiling { size, sides, .. } = self.tiling;
        for &tile in &self.agenda.visited {
            let first = self.tiling.first_cell(tile);
            let [levels, rows, columns] =
                [0, 1, 2].map(|axis| sides[axis].min(size.0[axis] - first.0[axis]));
            for row in Size::new(levels, rows, 1).positions() {
                let ordinal = size.ordinal(first) + size.ordinal(row);
                touched.rows.try_push(ordinal..ordinal + columns)?;
            }
        }
        Ok(())
    }

    /// `cell` has a total that it has not offered yet.
    pub fn wake_round(&mut self, cell: Position, total: f64) -> Result<(), OutOfMemory> {
        let Tiling { size, axes, sides, counts, .. } = self.tiling;
        let cell = axes.apply(cell.0);
        let first = [0, 1, 2].map(|axis| cell[axis].saturating_sub(1) / sides[axis]);
        let last = [0, 1, 2].map(|axis| (cell[axis] + 1).min(size.0[axis] - 1) / sides[axis]);
        let key = total + self.estimate.from(cell.into());
        let mut tiles = Region::new(first.into(), last.into()).positions();
        tiles.try_for_each(|tile| self.agenda.wake(counts.ordinal(tile), ALL, key))
    }

    /// Queues the cells that the waiting tiles had offers from.
    pub fn hand_over(
        &mut self,
        totals: &Totals,
        frontier: &mut CostFrontier,
    ) -> Result<(), OutOfMemory> {
        self.has_handed_over = true;
        let tiling = self.tiling;
        while let Some((tile, faces)) = self.agenda.begin_any_visit() {
            self.agenda.end_visit(tile)?;
            let whole = tiling.box_with_borders(tiling.first_cell(tile));
            let whole = [whole.first().0, whole.last().0];
            let border = |face: usize| {
                let mut corners = whole;
                corners[1 - face % 2][face / 2] = whole[face % 2][face / 2];
                corners
            };
            let borders = (0..6).filter(|face| faces != ALL && faces >> face & 1 != 0).map(border);
            for [first, last] in borders.chain((faces == ALL).then_some(whole)) {
                for cell in Region::new(first.into(), last.into()).positions() {
                    let total = totals.get(tiling.size.ordinal(cell));
                    if total.is_finite() {
                        frontier.push(tiling.axes.undo(cell.0).into(), total)?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn waiting(&self) -> u64 {
        self.agenda.len() as u64
    }

    /// No tile waits with an offer below this, with its estimate.
    pub fn least_offer(&self) -> f64 {
        self.agenda.least_offer()
    }

    /// Goes on until the credit is spent, and says whether the search has ended.
    pub fn advance(
        &mut self,
        memory: &mut TotalsMemory,
        credit: Credit,
        report: &mut Report,
    ) -> Result<bool, Error> {
        let mut turn = TileTurn::new(std::mem::take(&mut self.agenda), Some(credit));
        let mut pause = self.tiling.size.cells() / DENSE_SHARE;
        let end = loop {
            let totals = SharedTotals::new(memory, self.tiling)?;
            let crew = (&self.threads, self.switches);
            let end = if self.tiling.is_flat() {
                let search = CostSearch::<SQUARE_SIDE> { tiles: self, totals };
                turn.run(&search, crew, pause, report)?
            } else {
                let search = CostSearch::<CUBE_SIDE> { tiles: self, totals };
                turn.run(&search, crew, pause, report)?
            };
            if end != TurnEnd::Paused {
                break end;
            }
            memory.expect_dense_use();
            pause = u64::MAX;
        };
        self.agenda = turn.agenda;
        Ok(end == TurnEnd::Finished)
    }
}

impl<const SIDE: usize> TileSearch for CostSearch<'_, SIDE> {
    type Copy = TileCopy<SIDE>;

    fn new_copy(&self) -> Result<Self::Copy, OutOfMemory> {
        TileCopy::new(self.tiles.tiling, self.tiles.estimate)
    }

    fn visit(&self, copy: &mut Self::Copy, tile: (usize, Faces), visit: &mut TileVisit) {
        let Tiles { instruction_set, tariff, .. } = self.tiles;
        dispatch!(*instruction_set, simd => copy.visit(simd, tariff, &self.totals, tile, visit));
    }

    fn bound(&self) -> f64 {
        self.tiles.goal.bound(|cell| self.totals.get(cell)) * BOUND_SLACK
    }

    fn cells_of_bound(&self) -> u64 {
        self.tiles.goal.cells()
    }
}
