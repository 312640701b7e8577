//! The solver, and its choice among the ways of searching.

mod byte_queue;
mod depth_first;
mod effort;
mod flood;
mod lanes;
mod pocket;
mod race;
mod sweep;
mod wave;

use std::fmt;
use std::ops::ControlFlow;

use byte_queue::ByteQueue;
#[cfg(feature = "__testing")]
pub use effort::CELL_COST;
use fearless_simd::dispatch;
use flood::Flood;
pub use race::Methods;
use race::Racers;

use crate::bits::OutOfMemory;
use crate::bits::vectors::InstructionSet;
use crate::geometry::step::Step;
use crate::question::Watcher;
use crate::{Cells, End, Error, Field, Grid, Progress, Route, lengths};

/// Finds exact shortest routes.
///
/// A *distance* counts steps to the six face neighbours. A *length* is measured under a rule of
/// [`Moves`](crate::Moves), which may have diagonals and a spacing.
///
/// A solver keeps its working memory, so use one for many queries, on any grids: a query then
/// costs what it explores, not the size of the grid. Give each thread its own.
///
/// An end is a cell, a box or any other set of [`Cells`]. The answer is the shortest route from
/// any open cell of one to any open cell of the other, and 0 if they share an open cell.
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
    pub(crate) methods: Methods,
    /// What answered the last query.
    pub(crate) strategy: Strategy,
    trail: Vec<Step>,
    byte_queue: ByteQueue,
    racers: Racers,
    pub(crate) lengths: lengths::Workspace,
    pub(crate) watcher: Watcher,
}

/// A way of searching. Only tests get to see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Strategy {
    Flood,
    DepthFirst,
    ByteQueue,
    Pocket,
    Sweep { in_pipeline: bool, from_exit: bool },
    Wave { by_cells: bool, from_exit: bool },
}

/// What is asked. Both ends have an open cell.
struct StepQuery<'a> {
    instruction_set: InstructionSet,
    grid: &'a Grid,
    /// The start and the exit.
    ends: [Cells<'a>; 2],
    wants_route: bool,
}

impl StepQuery<'_> {
    fn end(&self, end: End) -> &Cells<'_> {
        &self.ends[end as usize]
    }
}

/// How a search ended.
enum Outcome {
    Trapped,
    Reached { steps: u64 },
}

/// What the caller wants of a search that arrives: its steps, or its route.
trait Answer: Sized {
    const IS_ROUTE: bool;

    fn new(
        steps: u64,
        trace: impl FnOnce() -> Result<Route, OutOfMemory>,
    ) -> Result<Self, OutOfMemory>;
}

impl Answer for u64 {
    const IS_ROUTE: bool = false;

    fn new(
        steps: u64,
        _: impl FnOnce() -> Result<Route, OutOfMemory>,
    ) -> Result<Self, OutOfMemory> {
        Ok(steps)
    }
}

impl Answer for Route {
    const IS_ROUTE: bool = true;

    fn new(
        _: u64,
        trace: impl FnOnce() -> Result<Route, OutOfMemory>,
    ) -> Result<Self, OutOfMemory> {
        trace()
    }
}

impl Solver {
    /// A solver that has no memory yet.
    pub fn new() -> Self {
        Self {
            instruction_set: InstructionSet::new(),
            methods: Methods::default(),
            strategy: Strategy::Flood,
            trail: Vec::new(),
            byte_queue: ByteQueue::default(),
            racers: Racers::default(),
            lengths: lengths::Workspace::default(),
            watcher: Watcher::default(),
        }
    }

    /// From now on, calls `report` after every few milliseconds of searching. If it breaks, the
    /// search fails with [`Error::Cancelled`], and the solver is ready for the next.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use dungeon_core::{Error, Grid, Position, Size, Solver};
    ///
    /// let grid = Grid::from_fn(Size::new(1, 2000, 2000), |_| true)?;
    /// let mut solver = Solver::new();
    /// solver.on_progress(|_| ControlFlow::Break(()));
    /// let field = solver.distance_field(&grid, Position::new(0, 0, 0));
    /// assert!(matches!(field, Err(Error::Cancelled)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn on_progress(
        &mut self,
        report: impl FnMut(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) {
        self.watcher = Watcher::new(Box::new(report));
    }

    /// The fewest steps from `from` to `to`, or `None` if there is no route.
    ///
    /// # Errors
    /// An end is outside the grid or has no open cell, or memory is refused.
    #[inline]
    pub fn distance<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
    ) -> Result<Option<u64>, Error> {
        self.find_distance(grid, &[from.into(), to.into()])
    }

    /// A shortest route from `from` to `to`, both ends included, or `None` if there is none.
    ///
    /// # Errors
    /// An end is outside the grid or has no open cell, or memory is refused.
    pub fn route<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
    ) -> Result<Option<Route>, Error> {
        self.find_route(grid, &[from.into(), to.into()])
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
    pub fn distance_field<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
    ) -> Result<Field, Error> {
        self.find_field(grid, from.into(), u64::MAX)
    }

    /// The same, with every cell more than `most_steps` away left unreached. It costs what it
    /// explores.
    ///
    /// # Errors
    /// As for [`Solver::distance_field`].
    pub fn distance_field_within<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        most_steps: u64,
    ) -> Result<Field, Error> {
        self.find_field(grid, from.into(), most_steps)
    }

    // The public methods are generic. These are not, so the search is compiled here and once.

    fn find_distance(&mut self, grid: &Grid, ends: &[Cells; 2]) -> Result<Option<u64>, Error> {
        self.search(grid, ends)
    }

    fn find_route(&mut self, grid: &Grid, ends: &[Cells; 2]) -> Result<Option<Route>, Error> {
        self.search(grid, ends)
    }

    fn find_field(&mut self, grid: &Grid, from: Cells, most_steps: u64) -> Result<Field, Error> {
        from.check(grid, End::Start)?;
        let mut field = Field::unreached(grid.size())?;
        let query = self.query(grid, [from; 2], false);
        self.racers.wave.fill(&query, &mut field, most_steps, &mut self.watcher)?;
        Ok(field)
    }

    #[inline(always)]
    fn search<A: Answer>(&mut self, grid: &Grid, ends: &[Cells; 2]) -> Result<Option<A>, Error> {
        ends[0].check(grid, End::Start)?;
        ends[1].check(grid, End::Exit)?;
        let layout = grid.layout();
        let cells = ends[0].single_cell().zip(ends[1].single_cell());
        if let Some((start, exit)) = cells
            && self.methods == Methods::All
        {
            if Flood::suits(layout) {
                self.strategy = Strategy::Flood;
                let flood =
                    dispatch!(self.instruction_set, simd => Flood::run(simd, grid, exit, start));
                let answer =
                    flood.map(|flood| A::new(flood.distance, || flood.trace(layout, start)));
                return Ok(answer.transpose()?);
            }
            if dispatch!(self.instruction_set, _ => depth_first::depth_first(grid, start, exit, &mut self.trail))?
            {
                self.strategy = Strategy::DepthFirst;
                let trace = || Ok(Route::new(start, exit, std::mem::take(&mut self.trail)));
                return Ok(Some(A::new(start.manhattan(exit), trace)?));
            }
            if dispatch!(self.instruction_set, _ => ByteQueue::suits(grid)) {
                self.strategy = Strategy::ByteQueue;
                let steps = dispatch!(self.instruction_set, simd => self.byte_queue.run(simd, grid, start, exit))?;
                let trace = |steps| self.byte_queue.trace(layout, exit, steps).map(Route::reversed);
                return Ok(steps.map(|steps| A::new(steps, || trace(steps))).transpose()?);
            }
        }
        let query = self.query(grid, *ends, A::IS_ROUTE);
        let can_sweep = cells.is_some() && layout.rows_are_aligned();
        let methods = if can_sweep { self.methods } else { Methods::Wave };
        let (answer, strategy) = self.racers.race(&query, methods, &mut self.watcher)?;
        self.strategy = strategy;
        Ok(answer)
    }

    /// Forgets the last query, for this one.
    fn query<'a>(
        &mut self,
        grid: &'a Grid,
        ends: [Cells<'a>; 2],
        wants_route: bool,
    ) -> StepQuery<'a> {
        self.racers.retire();
        StepQuery { instruction_set: self.instruction_set, grid, ends, wants_route }
    }

    /// The work of the last query that was not settled before the race.
    #[cfg(feature = "__testing")]
    pub(crate) fn work(&self) -> u64 {
        let racers = &self.racers;
        racers.sweep_effort().work + racers.wave.effort().work + racers.pocket.work()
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
