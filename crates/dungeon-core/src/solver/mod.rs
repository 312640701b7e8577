//! The calls that ask a question of a grid.

mod choice;
mod finish;
mod kind;

use std::fmt;
use std::num::NonZero;
use std::ops::ControlFlow;

pub use kind::Kind;

use crate::context::Context;
use crate::costs::CostEngine;
use crate::lengths::LengthEngine;
use crate::question::Watcher;
use crate::steps::StepEngine;
use crate::threads::Threads;
use crate::{
    Cells, Error, Field, Grid, LengthField, Metric, Moves, Progress, Question, Route, RowSpacing,
};

/// Finds exact shortest routes.
///
/// A *distance* counts steps to the six face neighbours. A *length* is measured under a rule of
/// [`Moves`], which may have diagonals and a spacing. A *cost* also heeds a cost for each cell.
///
/// | | How far | By which cells | To every cell |
/// |---|---|---|---|
/// | Steps | [`distance`](Self::distance) | [`route`](Self::route) | [`distance_field`](Self::distance_field) |
/// | Length | [`length`](Self::length) | [`length_route`](Self::length_route) | [`length_field`](Self::length_field) |
/// | Cost | [`cost`](Self::cost) | [`cost_route`](Self::cost_route) | [`cost_field`](Self::cost_field) |
///
/// The calls for steps refuse a grid with costs. For all else, such as the nearest of many cells, a
/// flow, a straightened route, a cut-off, or a metric that is chosen at run time, give [`answer`](Self::answer) a [`Question`].
///
/// A solver keeps its working memory, so use one for many queries, on any grids: a query then
/// costs what it explores, not the size of the grid. Give each thread its own.
///
/// An end is a cell, a box or any other set of [`Cells`]. The answer is the shortest route from
/// any open cell of one to any open cell of the other, and 0 if they share an open cell.
///
/// Every search can fail as [`Solver::answer`] does.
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
#[derive(Default)]
pub struct Solver {
    pub(crate) steps: StepEngine,
    pub(crate) lengths: LengthEngine,
    pub(crate) costs: CostEngine,
    pub(crate) context: Context,
}

impl Solver {
    /// A solver that has no memory yet.
    pub fn new() -> Self {
        Self::default()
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
        self.context.watcher = Watcher::new(Box::new(report));
    }

    /// The most threads for one search; by default, one for each core. It changes no answer. A
    /// route by length uses only one. A long one by steps uses a second to see if it is trapped.
    pub fn set_threads(&mut self, threads: Option<NonZero<usize>>) {
        self.context.threads = Threads::new(threads);
    }

    /// Answers any question, with the type that goes with it.
    ///
    /// # Errors
    /// An end is outside the grid or has no open cell; the grid has costs and no metric was named; one
    /// spacing is over 10,000 times another; a spacing for each row does not suit the grid or the
    /// metric; a distance does not fit its type; memory is refused; or the search is cancelled.
    #[inline(always)]
    pub fn answer<A: Kind>(&mut self, grid: &Grid, question: &Question<A>) -> Result<A, Error> {
        A::find(self, grid, question)
    }

    /// The fewest steps from `from` to `to`, or `None` if there is no route.
    #[inline]
    pub fn distance<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
    ) -> Result<Option<u64>, Error> {
        Ok(self.answer(grid, &Question::between(from, to, false))?.steps())
    }

    /// A shortest route from `from` to `to`, both ends included, or `None` if there is none.
    pub fn route<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
    ) -> Result<Option<Route>, Error> {
        Ok(self.answer(grid, &Question::between(from, to, true))?.into_route())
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
    pub fn distance_field<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
    ) -> Result<Field, Error> {
        self.step_field(grid, &Question::field(from, f64::INFINITY).request)
    }

    /// The length of a shortest route on the grid from `from` to `to`, or `None` if there is none.
    /// Its rounding error is under one part in a million, however long the route.
    pub fn length<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<Option<f64>, Error> {
        let question = Question::between(from, to, false).by(Metric::Length(moves));
        Ok(self.answer(grid, &question)?.length())
    }

    /// A route of that length, both ends included. [`Route::length`] measures it.
    pub fn length_route<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<Option<Route>, Error> {
        let question = Question::between(from, to, true).by(Metric::Length(moves));
        Ok(self.answer(grid, &question)?.into_route())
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
    pub fn length_field<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<LengthField, Error> {
        let question = Question::field(from, f64::INFINITY).by(Metric::Length(moves));
        self.measured_field(grid, &question.request)
    }

    /// The cost of a cheapest route on a grid [with costs](Grid::from_costs), or `None` if there is
    /// none. Its rounding error is under one part in a million.
    pub fn cost<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<Option<f64>, Error> {
        Ok(self.answer(grid, &Question::between(from, to, false).by(Metric::Cost(moves)))?.cost())
    }

    /// A route of that cost, both ends included.
    pub fn cost_route<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<Option<Route>, Error> {
        let question = Question::between(from, to, true).by(Metric::Cost(moves));
        Ok(self.answer(grid, &question)?.into_route())
    }

    /// The cost from `from` to every cell.
    ///
    /// ```
    /// use dungeon_core::{Grid, Moves, Position, Size, Solver};
    ///
    /// let grid = Grid::from_costs(Size::new(1, 1, 3), |cell| [1.0, 3.0, 9.0][cell.column()])?;
    /// let field = Solver::new().cost_field(&grid, Position::new(0, 0, 0), Moves::new())?;
    /// assert!(field.iter().eq([Some(0.0), Some(2.0), Some(8.0)]));
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    pub fn cost_field<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<LengthField, Error> {
        let question = Question::field(from, f64::INFINITY).by(Metric::Cost(moves));
        self.measured_field(grid, &question.request)
    }

    /// For the Python package's field in chunks. Lowers the total of each cell of a grid with costs to the
    /// least that a route from another gives. Rock, and all past the cut-off, become infinite.
    ///
    /// With one spacing, a total counts in its shortest side, as the search does. So no digit is lost.
    #[doc(hidden)]
    pub fn lower_totals(
        &mut self,
        grid: &Grid,
        (moves, rows): (Moves, Option<&RowSpacing>),
        cut_off: f64,
        totals: &mut [f64],
    ) -> Result<(), Error> {
        assert_eq!(totals.len() as u64, grid.size().cells());
        let question = Question::field(grid.size().region(), cut_off).by(Metric::Cost(moves));
        let request = &question.with_row_spacing(rows).request;
        request.check_cut_off()?;
        self.costs.lower(grid, request, totals, &mut self.context)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
