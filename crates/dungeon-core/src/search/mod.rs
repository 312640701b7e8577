//! The solver, and its choice among the four ways of searching.

mod dive;
mod field;
mod flood;
mod lanes;
mod route;
mod sweep;
mod walk;

use std::fmt;

use fearless_simd::dispatch;
pub use field::Field;
use flood::Flood;
pub use route::{Positions, Route};
use sweep::Sweep;
use walk::Walk;

use crate::error::OutOfMemory;
use crate::geometry::Step;
use crate::vectors::InstructionSet;
use crate::words::Words;
use crate::{End, Error, Grid, Position, Region};

/// Finds exact shortest routes. A move goes to one of the six face neighbours and costs one step.
///
/// A solver keeps its working memory, so use one for many queries, on any grids: a query then
/// costs what it explores, not the size of the grid. Give each thread its own.
///
/// An end is a [`Position`] or a [`Region`]. Between regions, the answer is the shortest route
/// from any open cell of one to any open cell of the other, and 0 if they share an open cell.
///
/// ```
/// use dungeon_core::{Grid, Position, Size, Solver};
///
/// // A wall across column 2, with a gap in the last row.
/// let grid = Grid::from_fn(Size::new(1, 4, 5), |cell| cell.column() != 2 || cell.row() == 3)?;
/// let mut solver = Solver::new();
/// for (row, steps) in [(0, 10), (1, 8), (2, 6), (3, 4)] {
///     let (from, to) = (Position::new(0, row, 0), Position::new(0, row, 4));
///     assert_eq!(solver.distance(&grid, from, to)?, Some(steps));
/// }
/// # Ok::<(), dungeon_core::Error>(())
/// ```
pub struct Solver {
    pub(crate) instruction_set: InstructionSet,
    /// What answered the last query.
    pub(crate) strategy: Strategy,
    trail: Vec<Step>,
    sweep: Sweep,
    walk: Walk,
    /// The one bit a cell that tracing a route needs. All zero between queries.
    labels: Words,
}

/// A way of searching. Only tests get to see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Strategy {
    Flood,
    Dive,
    Probe { from_exit: bool },
    Sweep { from_exit: bool },
    Convoy,
    Walk { after_sweep: bool },
}

enum Answer {
    Trapped,
    Distance(u64),
    Route(Route),
}

impl Solver {
    /// A solver that has no memory yet.
    pub fn new() -> Self {
        Self {
            instruction_set: InstructionSet::new(),
            strategy: Strategy::Flood,
            trail: Vec::new(),
            sweep: Sweep::default(),
            walk: Walk::default(),
            labels: Words::default(),
        }
    }

    /// The fewest steps from `from` to `to`, or `None` if there is no route.
    ///
    /// # Errors
    /// An end is outside the grid or has no open cell, or memory is refused.
    #[inline]
    pub fn distance(
        &mut self,
        grid: &Grid,
        from: impl Into<Region>,
        to: impl Into<Region>,
    ) -> Result<Option<u64>, Error> {
        Ok(match self.search(grid, from.into(), to.into(), false)? {
            Answer::Distance(distance) => Some(distance),
            _ => None,
        })
    }

    /// A shortest route from `from` to `to`, both ends included, or `None` if there is none.
    ///
    /// # Errors
    /// An end is outside the grid or has no open cell, or memory is refused.
    pub fn route(
        &mut self,
        grid: &Grid,
        from: impl Into<Region>,
        to: impl Into<Region>,
    ) -> Result<Option<Route>, Error> {
        Ok(match self.search(grid, from.into(), to.into(), true)? {
            Answer::Route(route) => Some(route),
            _ => None,
        })
    }

    /// The fewest steps from `from` to every cell.
    ///
    /// ```
    /// use dungeon_core::{Grid, Position, Size, Solver};
    ///
    /// let grid = Grid::from_fn(Size::new(1, 1, 4), |cell| cell.column() != 2)?;
    /// let field = Solver::new().distance_field(&grid, Position::new(0, 0, 0))?;
    /// assert!(field.iter().eq([Some(0), Some(1), None, None]));
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// The start is outside the grid or has no open cell, a distance is above `i32::MAX`, or
    /// memory is refused.
    pub fn distance_field(&mut self, grid: &Grid, from: impl Into<Region>) -> Result<Field, Error> {
        let from = from.into();
        grid.check_end(End::Start, from)?;
        let mut field = Field::unreached(grid.size())?;
        let mut set = field.setter();
        let too_far = self.walk.run(self.instruction_set, grid, from, move |index, distance| {
            set(grid.layout().position(index), distance);
            distance > Field::MAX_DISTANCE
        })?;
        if too_far.is_some() { Err(Error::TooFar) } else { Ok(field) }
    }

    /// The answer is a route if `trace`, and a distance if not.
    #[inline(always)]
    fn search(
        &mut self,
        grid: &Grid,
        from: Region,
        to: Region,
        trace: bool,
    ) -> Result<Answer, Error> {
        grid.check_end(End::Start, from)?;
        grid.check_end(End::Exit, to)?;
        if let (Some(start), Some(exit)) = (from.single_cell(), to.single_cell()) {
            return Ok(self.between_cells(grid, start, exit, trace)?);
        }
        self.strategy = Strategy::Walk { after_sweep: false };
        Ok(self.walk(grid, from, to, trace)?)
    }

    fn between_cells(
        &mut self,
        grid: &Grid,
        from: Position,
        to: Position,
        trace: bool,
    ) -> Result<Answer, OutOfMemory> {
        let layout = grid.layout();
        if Flood::suits(layout) {
            self.strategy = Strategy::Flood;
            return Ok(
                match dispatch!(self.instruction_set, simd => Flood::run(simd, grid, to, from)) {
                    None => Answer::Trapped,
                    Some(flood) if trace => Answer::Route(flood.trace(layout, from)?),
                    Some(flood) => Answer::Distance(flood.distance),
                },
            );
        }
        if dispatch!(self.instruction_set, _ => dive::dive(grid, from, to, &mut self.trail))? {
            self.strategy = Strategy::Dive;
            return Ok(match trace {
                true => Answer::Route(Route::new(from, to, std::mem::take(&mut self.trail))),
                false => Answer::Distance(from.manhattan(to)),
            });
        }
        if layout.rows_are_aligned() {
            let labels = trace.then(|| self.labels.at_least(layout.words)).transpose()?;
            if let Some((answer, strategy)) =
                self.sweep.search(self.instruction_set, grid, [from, to], labels)?
            {
                self.strategy = strategy;
                return Ok(answer);
            }
        }
        self.strategy = Strategy::Walk { after_sweep: layout.rows_are_aligned() };
        self.walk(grid, from.into(), to.into(), trace)
    }

    fn walk(
        &mut self,
        grid: &Grid,
        from: Region,
        to: Region,
        trace: bool,
    ) -> Result<Answer, OutOfMemory> {
        if !trace {
            let nearest = self.walk.nearest(self.instruction_set, grid, from, to)?;
            return Ok(nearest.map_or(Answer::Trapped, |(_, distance)| Answer::Distance(distance)));
        }
        // One label bit leads back only to a single origin, so between boxes one is found first.
        let labels = self.labels.at_least(grid.layout().words)?;
        let route = if let Some(start) = from.single_cell() {
            self.walk
                .route_back(self.instruction_set, grid, start, to, labels)?
                .map(Route::reversed)
        } else if let Some(exit) = to.single_cell() {
            self.walk.route_back(self.instruction_set, grid, exit, from, labels)?
        } else if let Some((exit, _)) = self.walk.nearest(self.instruction_set, grid, from, to)? {
            self.walk.route_back(self.instruction_set, grid, exit, from, labels)?
        } else {
            None
        };
        Ok(route.map_or(Answer::Trapped, Answer::Route))
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
