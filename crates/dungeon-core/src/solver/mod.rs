//! Checks a question, and gives it to the engine for its metric.

use std::fmt;
use std::num::NonZero;
use std::ops::ControlFlow;

use crate::context::Context;
use crate::costs::CostEngine;
use crate::lengths::LengthEngine;
use crate::question::{Setting, Wanted, Watcher};
use crate::steps::StepEngine;
use crate::threads::Threads;
use crate::tree::Recipient;
use crate::{
    Answer, Cells, Error, Field, Grid, LengthField, Metric, Moves, Position, Progress, Question,
    QuestionError, Route,
};

/// Finds exact shortest routes.
///
/// A *distance* counts steps to the six face neighbours. A *length* is measured under a rule of
/// [`Moves`], which may have diagonals and a spacing. A *cost* also heeds a cost for each cell.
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

    /// The most threads for one search; by default, one for each core. It changes no answer. Most
    /// searches by steps or by length use only one.
    pub fn set_threads(&mut self, threads: Option<NonZero<usize>>) {
        self.context.threads = Threads::new(threads);
    }

    /// Answers any question. The other methods are short ways to call this one.
    ///
    /// # Errors
    /// An end is outside the grid or has no open cell; one spacing is over 10,000 times another; a
    /// spacing for each row does not suit the grid or the metric; a distance does not fit its type;
    /// memory is refused; or the search is cancelled.
    #[inline(always)]
    pub fn answer(&mut self, grid: &Grid, question: &Question) -> Result<Answer, Error> {
        question.check(grid)?;
        match (question.metric, question.rows) {
            (Metric::Steps, None) => self.steps.answer(grid, question, &mut self.context),
            (Metric::Length(moves), None) => {
                self.answer_by_length(grid, question, Setting::new(grid, moves)?)
            }
            // Only this engine has moves whose lengths differ from place to place.
            (Metric::Cost(_), _) | (_, Some(_)) => {
                self.costs.answer(grid, question, &mut self.context)
            }
        }
    }

    /// One search from a start, which stops once all the exits are reached. All are open cells.
    pub(crate) fn answer_each(
        &mut self,
        grid: &Grid,
        ends: (Position, &[Position]),
        question: &Question,
        recipient: &mut Recipient,
    ) -> Result<(), Error> {
        let context = &mut self.context;
        let wants_route = question.wants_route();
        match (question.metric, question.rows) {
            (Metric::Steps, None) => {
                self.steps.answer_each(grid, ends, wants_route, context, recipient)
            }
            (Metric::Length(moves), None) => {
                let setting = Setting::new(grid, moves)?;
                let recipient = &mut |answer| recipient(in_lengths(answer, setting, wants_route)?);
                if setting.has_even_steps() {
                    self.steps.answer_each(grid, ends, wants_route, context, recipient)
                } else {
                    self.lengths.answer_each(grid, ends, setting, wants_route, context, recipient)
                }
            }
            (Metric::Cost(_), _) | (_, Some(_)) => {
                self.costs.answer_each(grid, ends, question, context, recipient)
            }
        }
    }

    fn answer_by_length(
        &mut self,
        grid: &Grid,
        question: &Question,
        setting: Setting,
    ) -> Result<Answer, Error> {
        // Where all moves are alike, counting them is much faster. But to convert a field is to
        // touch every cell, which one with a cut-off must not.
        let has_cut_off = matches!(question.wanted, Wanted::Field { cut_off: ..f64::INFINITY });
        let answer = if has_cut_off || !setting.has_even_steps() {
            match self.lengths.answer(grid, question, setting, &mut self.context)? {
                Some(answer) => answer,
                // This engine's memory does not grow with the front.
                None => self.costs.answer(grid, question, &mut self.context)?,
            }
        } else {
            self.steps.answer(grid, question, &mut self.context)?
        };
        in_lengths(answer, setting, question.wants_route())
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
        match self.answer(grid, &Question::field(from, f64::INFINITY))? {
            Answer::Field(field) => Ok(field),
            _ => unreachable!("a field of steps was asked for"),
        }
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

    /// The cost of a cheapest route on a grid [with costs](Grid::from_costs), or `None` if there is
    /// none. Its rounding error is under one part in a million. For the route or a field, give
    /// [`Solver::answer`] a question by [`Metric::Cost`].
    pub fn cost<'a>(
        &mut self,
        grid: &Grid,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        moves: Moves,
    ) -> Result<Option<f64>, Error> {
        Ok(self.answer(grid, &Question::between(from, to, false).by(Metric::Cost(moves)))?.cost())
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
        match self.answer(grid, &Question::field(from, f64::INFINITY).by(Metric::Length(moves)))? {
            Answer::LengthField(field) => Ok(field),
            _ => unreachable!("a field of lengths was asked for"),
        }
    }
}

/// From what the engine for steps or that for lengths found.
fn in_lengths(answer: Answer, setting: Setting, wants_route: bool) -> Result<Answer, Error> {
    let answer = match answer {
        Answer::Steps(steps) => Answer::Length(steps as f64 * setting.shortest(), None),
        Answer::Route(route) => {
            Answer::Length(route.length(setting.moves), wants_route.then_some(route))
        }
        Answer::Field(steps) => {
            Answer::LengthField(LengthField::from_steps(steps, setting.shortest(), setting.moves)?)
        }
        Answer::Nearest(nearest) => {
            in_lengths(nearest.field, setting, false)?.with_nearest(Some(nearest.indices))
        }
        answer => answer,
    };
    match answer.length() {
        Some(f64::INFINITY) => Err(QuestionError::OutOfRange.into()),
        _ => Ok(answer),
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
