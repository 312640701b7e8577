//! The engine for fields of steps and of lengths, where there is room for tiles.
//!
//! It works as the tiles for costs do, but in whole numbers of 32 bits. So twice as many cells fit a
//! vector, equal routes tie exactly, and the search needs no memory but the field itself.
//!
//! In narrow corridors a cell at a time is faster. So it begins with a trial, and may give up.

mod bands;
mod gains;
mod lattice;
mod row;
mod stored;
mod tile;
mod visit;

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use bands::Bands;
use lattice::{CUBE_SIDE, Lattice, SQUARE_SIDE};
use tile::TileMoves;
use visit::FieldSearch;

use crate::context::Context;
use crate::effort::Effort;
use crate::question::Setting;
use crate::strategy::Strategy;
use crate::switches::Methods;
use crate::threads::{JOB_WEIGHT, Threads};
use crate::tiles::{Credit, Parts, TileAgenda, TileTurn, TurnEnd};
use crate::unit_field::{UnitField, Units};
use crate::{Cells, Error, Field, Grid, Position, prices};

/// A tile keeps each distance in an `i32`, counted down from two more than the greatest.
const MOST_UNITS: u32 = i32::MAX as u32 - 2;

/// The units must leave room for a route this many times as long as the grid's three sides.
const WINDING: f64 = 2.0;

/// With fewer open cells, another engine ends before the tiles have begun.
const LEAST_OPEN_CELLS: u64 = 1024;

/// The trial reaches one in this many of the open cells, but at least this many.
const TRIAL_SHARE: u64 = 128;
const LEAST_TRIAL_CELLS: u64 = 8192;

/// The first visits reach few cells, so the work for one in this many of the trial's is granted at once.
const GRANTED_SHARE: u64 = 4;

/// The most work for a cell at which the tiles still beat the wave, on a flat grid and on any other.
const FLAT_WORK_A_CELL: u64 = 12;
const WORK_A_CELL: u64 = 8;

/// The same for steps in 3D on one thread, where they win only in open space.
const SOLO_WORK_A_CELL: u64 = 3;

/// Dijkstra's method takes this many times as long as the wave.
const LENGTH_FACTOR: u64 = 2;

pub struct FieldTiles<'a> {
    grid: &'a Grid,
    lattice: Lattice,
    units: Units,
    open_cells: u64,
    /// Whether it is the wave that takes over if they give up. That gives just the same field.
    rivals_the_wave: bool,
}

/// How far a search goes.
pub struct Extent<'a> {
    /// In units.
    pub cut_off: f64,
    /// If there are any, it may stop once all are reached.
    pub exits: &'a [Position],
}

impl<'a> FieldTiles<'a> {
    /// `None` if they do not suit the grid or the spacing.
    pub fn new(
        grid: &'a Grid,
        setting: Setting,
        rivals_the_wave: bool,
        context: &Context,
    ) -> Option<Self> {
        let lattice = Lattice::new(grid.size());
        let is_forced = context.switches.has_short_turns();
        let open_cells = grid.open_cells_roughly();
        let suits = lattice.has_room() && open_cells >= LEAST_OPEN_CELLS;
        if context.switches.methods() != Methods::All || !(suits || is_forced) {
            return None;
        }
        let long_axes = (0..3).filter(|&axis| grid.size().0[axis] > 1);
        // A tile adds up the moves along its whole width, also where the grid is narrower.
        let side = |axis: usize| grid.size().0[axis].max(SQUARE_SIDE) as f64;
        let sides: f64 = long_axes
            .map(|axis| side(axis) * (setting.moves.spacing()[axis] / setting.shortest()))
            .sum();
        let by_range = (f64::from(MOST_UNITS) / WINDING / sides) as u32;
        // To try a unit for each open cell takes a tenth of the time of another engine.
        let by_time = if is_forced { u64::MAX } else { open_cells };
        let units = Units::new(setting, u64::from(by_range).min(by_time) as u32)?;
        Some(Self { grid, lattice, units, open_cells, rivals_the_wave })
    }

    pub fn units(&self) -> &Units {
        &self.units
    }

    /// `None` if it gives up, or a route is too long for the units.
    pub fn search(
        &self,
        from: &Cells,
        extent: Extent,
        context: &mut Context,
    ) -> Result<Option<UnitField>, Error> {
        let mut field =
            Field::for_search(self.grid.size(), extent.cut_off, extent.exits, &context.threads)?;
        let mut bands = Bands::new(&mut field.cells, &self.lattice)?;
        let starts = self.place_starts(&mut bands, from, context)?;
        let has_come_far = &AtomicBool::new(false);
        let end = match self.lattice.is_flat() {
            true => self.run(
                &self.search_of::<SQUARE_SIDE>(&bands, &extent, has_come_far, context),
                starts,
                context,
            )?,
            false => self.run(
                &self.search_of::<CUBE_SIDE>(&bands, &extent, has_come_far, context),
                starts,
                context,
            )?,
        };
        let touched = bands.touched();
        let field = UnitField { field, units: self.units, touched };
        let is_cut_short = has_come_far.load(std::sync::atomic::Ordering::Relaxed)
            && is_out_of_units(&field, &extent);
        if end != TurnEnd::Finished || is_cut_short {
            return Ok(None);
        }
        context.answered_by(Strategy::FieldTiles);
        Ok(Some(field))
    }

    fn search_of<'b, 'c, const SIDE: usize>(
        &'b self,
        bands: &'b Bands<'c>,
        extent: &Extent<'b>,
        has_come_far: &'b AtomicBool,
        context: &Context,
    ) -> FieldSearch<'b, 'c, SIDE> {
        FieldSearch {
            instruction_set: context.instruction_set,
            grid: self.grid,
            lattice: &self.lattice,
            bands,
            moves: TileMoves::new(&self.units, self.lattice.axes),
            sum: extent.cut_off.min(MOST_UNITS.into()) as i32 + 2,
            exits: extent.exits,
            has_come_far,
        }
    }

    /// Returns the tiles that hold them, and their number.
    fn place_starts(
        &self,
        bands: &mut Bands,
        from: &Cells,
        context: &mut Context,
    ) -> Result<(TileAgenda, u64), Error> {
        let counts = self.lattice.counts;
        let mut agenda = TileAgenda::new(counts.cells() as usize)?;
        let mut last_tiles = None;
        let mut count = 0;
        for start in from.open_positions(self.grid) {
            bands.set_start(start);
            let tiles = self.lattice.tiles_with(start);
            if last_tiles.replace(tiles) != Some(tiles) {
                for tile in tiles.positions() {
                    agenda.wake(counts.ordinal(tile), Parts::MAX, 0.0)?;
                }
            }
            count += 1;
            context.watcher.add(prices::WALK_CELL, 1)?;
        }
        Ok((agenda, count))
    }

    fn run<const SIDE: usize>(
        &self,
        search: &FieldSearch<SIDE>,
        (agenda, starts): (TileAgenda, u64),
        context: &mut Context,
    ) -> Result<TurnEnd, Error> {
        let switches = context.switches;
        // On one thread the work is the same each time, and so is whatever is decided by it.
        let alone = &Threads::new(NonZero::new(1));
        let threads = if context.watcher.has_limit() { alone } else { &context.threads };
        // Dijkstra's method rounds and breaks ties in its own way, so that choice must not depend on the threads.
        let for_each_cell = match (self.lattice.is_flat(), self.rivals_the_wave) {
            (true, true) => FLAT_WORK_A_CELL,
            (true, false) => FLAT_WORK_A_CELL * LENGTH_FACTOR,
            (false, true) if threads.most() == 1 => SOLO_WORK_A_CELL,
            (false, true) => WORK_A_CELL,
            (false, false) => WORK_A_CELL * LENGTH_FACTOR,
        };
        let trial = (self.open_cells / TRIAL_SHARE).max(self.open_cells.min(LEAST_TRIAL_CELLS));
        let credit =
            Credit { at_first: (trial / GRANTED_SHARE + starts) * for_each_cell, for_each_cell };
        let mut turn = TileTurn::new(agenda, Some(credit).filter(|_| !switches.has_short_turns()));

        let watcher = &mut context.watcher;
        let report = &mut |new: Effort| watcher.add(new.work, new.cells).map(ControlFlow::Continue);
        let trial = if switches.has_short_turns() { 0 } else { trial };
        let end = turn.run(search, (alone, switches), trial, report)?;
        if end != TurnEnd::Paused {
            return Ok(end);
        }
        if search.is_whole() && self.grid.size().cells() > 2 * JOB_WEIGHT {
            search.bands.touch_all(threads);
        }
        // From here on the work depends on the threads. So only the wave may still take over.
        turn.credit.take_if(|_| !self.rivals_the_wave);
        turn.run(search, (threads, switches), u64::MAX, report)
    }
}

/// Whether the end of the units, and not the extent, may have stopped the search.
fn is_out_of_units(field: &UnitField, extent: &Extent) -> bool {
    let has_all_exits = !extent.exits.is_empty()
        && extent.exits.iter().all(|&exit| field.field.get(exit).is_some());
    let is_near_the_end = |&cell: &u32| cell > MOST_UNITS - field.units.of_longest();
    extent.cut_off > MOST_UNITS.into()
        && !has_all_exits
        && field.field.cells.iter().any(is_near_the_end)
}
