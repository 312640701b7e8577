//! Lengths: diagonal moves and a spacing. A sibling of `search`, over the same grid.
//!
//! Costs are whole numbers of a small unit. So sums do not drift, equal routes tie exactly, and
//! every processor finds the same one.

mod astar;
mod bucket_queue;
mod dijkstra;
mod heuristic;
mod marks;
mod record;
mod rule;

use astar::{AStar, Advance};
use dijkstra::Dijkstra;
use fearless_simd::dispatch;
use heuristic::{MOST_ESTIMATE, Weights};
pub(crate) use record::{LengthSink, RunningStats};
pub(crate) use rule::Setting;
use rule::{LEAST_COST, Rule};

use crate::bits::OutOfMemory;
use crate::{Cells, Connectivity, End, Error, Grid, LengthField, Moves, Route, Solver};

/// The search from the start takes turns of this many visits. After each, one from the exit gets a
/// share, so that an exit that is walled in is found to be so at a bounded multiple of its space.
const VISITS_A_TURN: u64 = 1 << 14;
const EXIT_SHARE: u64 = 16;

/// The work of a visit, in the units of `steps/effort.rs`.
const VISIT_COST: u64 = 20;

/// No move costs more. All grids of up to 2²² cells then share a unit, and with it a rule.
const MOST_COST: u64 = 1 << 40;

/// What a solver keeps for lengths.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The last rule, with the cost of its shortest move.
    rule: Option<(Rule, u64, Weights)>,
    /// From the start, and from the exit.
    searches: [AStar; 2],
}

impl Solver {
    /// The length of a shortest route from `from` to `to`, or `None` if there is none. It is
    /// within one part in a million of the true one, however long the route.
    ///
    /// # Errors
    /// An end is outside the grid or has no open cell, one spacing is over 10,000 times another,
    /// the length is too large for an `f64`, or memory is refused.
    pub fn length<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<Option<f64>, Error> {
        Ok(self.length_route(grid, from, to, moves)?.map(|route| route.length(moves)))
    }

    /// A route of that length, both ends included. [`Route::length`] measures it.
    ///
    /// # Errors
    /// As for [`Solver::length`].
    pub fn length_route<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<Option<Route>, Error> {
        match self.find_length_route(grid, [from.into(), to.into()], moves)? {
            Some(route) if route.length(moves).is_infinite() => Err(Error::LengthOutOfRange),
            route => Ok(route),
        }
    }

    /// The length from `from` to every cell.
    ///
    /// ```
    /// use dungeon_core::{Connectivity, Grid, LengthField, Moves, Position, Size, Solver};
    ///
    /// let grid = Grid::from_fn(Size::new(1, 2, 2), |cell| cell.row() == cell.column())?;
    /// let moves = Moves::new().with_connectivity(Connectivity::Edges);
    /// let field = Solver::new().length_field(&grid, Position::new(0, 0, 0), moves)?;
    /// assert!(field.iter().eq([Some(0.0), None, None, Some(2f32.sqrt())]));
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// The start is outside the grid or has no open cell, a length is beyond the range of an
    /// `f32`, or memory is refused.
    pub fn length_field<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<LengthField, Error> {
        self.find_length_field(grid, from.into(), moves, f64::INFINITY)
    }

    /// The same, with every cell further than `most_length` left unreached. It costs what it
    /// explores.
    ///
    /// # Errors
    /// As for [`Solver::length_field`], or `most_length` is negative or NaN.
    pub fn length_field_within<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        moves: Moves,
        most_length: f64,
    ) -> Result<LengthField, Error> {
        self.find_length_field(grid, from.into(), moves, most_length)
    }

    fn find_length_route(
        &mut self,
        grid: &Grid,
        ends: [Cells; 2],
        moves: Moves,
    ) -> Result<Option<Route>, Error> {
        let setting = Setting::new(grid.layout(), moves)?;
        if counts_steps(moves, setting) {
            return self.route(grid, ends[0], ends[1]);
        }
        ends[0].check(grid, End::Start)?;
        ends[1].check(grid, End::Exit)?;
        let Workspace { rule, searches } = &mut self.lengths;
        let (rule, weights) = rule_for(rule, setting, finest_least_cost(grid, setting))?;
        for turn in 0.. {
            let (side, visits) =
                if turn % 2 == 0 { (0, VISITS_A_TURN) } else { (1, VISITS_A_TURN / EXIT_SHARE) };
            let search = &mut searches[side];
            if turn < 2 {
                let goal = Some((&ends[1 - side], weights));
                search.begin(self.instruction_set, grid, rule, &ends[side], goal)?;
            }
            match search.advance(self.instruction_set, grid, rule, visits, None)? {
                Advance::Unfinished => self.watcher.add(visits * VISIT_COST, visits)?,
                Advance::Exhausted => break,
                Advance::Arrived(cell) => {
                    let back = search.trace(cell)?;
                    return Ok(Some(if side == 0 { back.reversed() } else { back }));
                }
            }
        }
        Ok(None)
    }

    fn find_length_field(
        &mut self,
        grid: &Grid,
        from: Cells,
        moves: Moves,
        most_length: f64,
    ) -> Result<LengthField, Error> {
        if most_length.is_nan() || most_length < 0.0 {
            return Err(Error::BadLimit);
        }
        let setting = Setting::new(grid.layout(), moves)?;
        // Converting would touch every cell, which a limited field must not.
        if counts_steps(moves, setting) && most_length.is_infinite() {
            return LengthField::from_steps(
                self.distance_field(grid, from)?,
                setting.shortest(),
                moves,
            );
        }
        from.check(grid, End::Start)?;
        let mut field = LengthField::unreached(grid.size(), moves)?;
        self.spread(grid, &from, moves, most_length.abs(), &mut LengthSink::Field(&mut field))?;
        Ok(field)
    }

    /// Gives `record` the length of each cell within `most_length`.
    pub(crate) fn spread(
        &mut self,
        grid: &Grid,
        from: &Cells,
        moves: Moves,
        most_length: f64,
        record: &mut LengthSink,
    ) -> Result<(), Error> {
        let setting = Setting::new(grid.layout(), moves)?;
        let Workspace { rule, searches: [search, _] } = &mut self.lengths;
        if dijkstra::suit(grid.layout()) {
            let (rule, _) = rule_for(rule, setting, dijkstra::WIDTH)?;
            let (mut buckets, most_cost) =
                (Dijkstra::new(grid, rule)?, rule.cost_within(most_length));
            let watcher = &mut self.watcher;
            return dispatch!(self.instruction_set, simd => buckets.run(simd, from, most_cost, record, watcher));
        }
        let (rule, _) = rule_for(rule, setting, finest_least_cost(grid, setting))?;
        search.begin(self.instruction_set, grid, rule, from, None)?;
        loop {
            let record = Some((&mut *record, rule.cost_within(most_length)));
            match search.advance(self.instruction_set, grid, rule, VISITS_A_TURN, record)? {
                Advance::Unfinished => {
                    self.watcher.add(VISITS_A_TURN * VISIT_COST, VISITS_A_TURN)?
                }
                Advance::Exhausted | Advance::Arrived(_) => return Ok(()),
            }
        }
    }
}

/// Whether all moves are equally long and none is diagonal, so that the faster search will do.
fn counts_steps(moves: Moves, setting: Setting) -> bool {
    moves.connectivity() == Connectivity::Faces && setting.spread() == 1.0
}

/// The highest cost for the shortest move at which no route's cost overflows, nor an estimate
/// leaves the whole floats. If that would be too coarse, the search watches for both.
fn finest_least_cost(grid: &Grid, setting: Setting) -> u64 {
    let sides = grid.size().0.iter().sum::<usize>() as u64;
    let most = MOST_COST.min((1 << 62) / grid.size().cells()).min(MOST_ESTIMATE / (sides + 1));
    1 << ((most as f64 / setting.spread()) as u64).max(LEAST_COST).ilog2()
}

fn rule_for(
    last: &mut Option<(Rule, u64, Weights)>,
    setting: Setting,
    least_cost: u64,
) -> Result<(&Rule, Weights), OutOfMemory> {
    last.take_if(|(rule, cost, _)| (rule.setting, *cost) != (setting, least_cost));
    let (rule, _, weights) = match last {
        Some(last) => last,
        None => {
            let rule = Rule::new(setting, least_cost)?;
            let weights = Weights::new(&rule);
            last.insert((rule, least_cost, weights))
        }
    };
    Ok((rule, *weights))
}
