//! What can be asked of a grid, and what comes back.

mod answer;
mod any_field;
mod field;
mod flow;
mod length_field;
mod moves;
mod nearest;
mod options;
mod progress;
mod request;
mod route;
mod row_spacing;
mod selection;
mod setting;

use std::fmt;
use std::marker::PhantomData;

pub use answer::Answer;
pub use any_field::AnyField;
pub use field::Field;
pub use flow::Flow;
pub use length_field::LengthField;
pub(crate) use moves::exact_half;
pub use moves::{Connectivity, Corners, Metric, Moves};
pub use nearest::Nearest;
pub use options::MoveOptions;
pub use progress::Progress;
pub(crate) use progress::Watcher;
pub(crate) use request::{Request, Wanted};
pub use route::Route;
pub use row_spacing::RowSpacing;
pub use selection::Selection;
pub(crate) use setting::Setting;

use crate::Cells;

/// All that is asked of a grid, as one value for [`Solver::answer`](crate::Solver::answer).
///
/// `A` is what comes back:
///
/// | Question | Answer |
/// |---|---|
/// | [`Question::between`] | [`Answer`] |
/// | [`Question::field`] | [`AnyField`] |
/// | [`Question::nearest`] | [`Nearest`] |
/// | [`Question::flow`] | [`Flow`] |
///
/// Each counts steps, unless [`Question::by`] gives it another metric. On a grid with costs, you must
/// say which.
///
/// ```
/// use dungeon_core::{Grid, Metric, Moves, Position, Question, Size, Solver};
///
/// let grid = Grid::from_fn(Size::new(1, 1, 9), |_| true)?;
/// let cell = |column| Position::new(0, 0, column);
/// let metric = Metric::Length(Moves::new().with_spacing([0.5; 3])?);
/// let near = Solver::new().answer(&grid, &Question::field(cell(0), 2.0).by(metric))?;
/// assert!(near.reaches(cell(4)) && !near.reaches(cell(5)));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
pub struct Question<'a, A = Answer> {
    pub(crate) request: Request<'a>,
    answer: PhantomData<fn() -> A>,
}

impl<'a> Question<'a, Answer> {
    /// How far it is from `from` to `to`; with `wants_route`, also by which cells.
    #[inline(always)]
    pub fn between(
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        wants_route: bool,
    ) -> Self {
        let wanted = if wants_route { Wanted::Route } else { Wanted::Distance };
        Self::new(Request::new([from.into(), to.into()], wanted))
    }

    /// The same question, with its route pulled taut. The answer is then a length or a cost, and the
    /// [`Route`] is its corners: cells of the route on the grid, joined by straight lines between their centres.
    ///
    /// No line enters rock, and with [`Corners::Avoid`] none touches it. A line costs each cell's cost times its
    /// length inside that cell. The figure is never more than that on the grid, but other lines may be shorter
    /// still. A spacing for each row refuses it.
    ///
    /// ```
    /// use dungeon_core::{Grid, Position, Question, Size, Solver};
    ///
    /// let grid = Grid::from_fn(Size::new(1, 4, 5), |_| true)?;
    /// let question = Question::between(Position::new(0, 0, 0), Position::new(0, 3, 4), true);
    /// let answer = Solver::new().answer(&grid, &question.straightened())?;
    /// assert_eq!((answer.length(), answer.steps()), (Some(5.0), Some(1)));
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[must_use]
    pub fn straightened(self) -> Self {
        Self::new(Request { straightens: true, ..self.request })
    }
}

impl<'a> Question<'a, AnyField> {
    /// How far it is from `from` to each cell. Cells further away than `cut_off` stay unreached,
    /// and cost no time. Give infinity to reach all.
    pub fn field(from: impl Into<Cells<'a>>, cut_off: f64) -> Self {
        Self::new(Request { cut_off, ..Request::new([from.into(); 2], Wanted::Field) })
    }

    /// The same question, where each cell or box of its list begins with a value of its own in place
    /// of 0. One that another reaches for less gets that. Infinity is no start. Steps become lengths.
    ///
    /// ```
    /// use dungeon_core::{Grid, Metric, Moves, Position, Question, Size, Solver};
    ///
    /// let grid = Grid::from_costs(Size::new(1, 1, 4), |_| 1.0)?;
    /// let stations = [Position::new(0, 0, 0), Position::new(0, 0, 3)];
    /// let question = Question::field(&stations, f64::INFINITY).with_head_starts(&[0.5, 9.0]);
    /// let field = Solver::new().answer(&grid, &question.by(Metric::Cost(Moves::new())))?;
    /// assert_eq!(stations.map(|cell| field.get(cell)), [Some(0.5), Some(3.5)]);
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_head_starts(self, values: &'a [f64]) -> Self {
        Self::new(Request { head_starts: Some(values), ..self.request })
    }
}

impl<'a> Question<'a, Nearest> {
    /// For each cell, how far it is to the nearest of `cells`, and which of them that is. Of
    /// several that are equally near, it is the same one every time.
    ///
    /// The cells or the boxes of a list are numbered from 0. So are the cells of a mask, in reading order.
    pub fn nearest(cells: impl Into<Cells<'a>>) -> Self {
        Self::new(Request::new([cells.into(); 2], Wanted::Nearest))
    }
}

impl<'a> Question<'a, Flow> {
    /// For each cell, how far it is to `goal`, and the first move of a best route there.
    pub fn flow(goal: impl Into<Cells<'a>>) -> Self {
        Self::new(Request::new([goal.into(); 2], Wanted::Flow))
    }
}

impl<'a, A> Question<'a, A> {
    #[inline(always)]
    fn new(request: Request<'a>) -> Self {
        Self { request, answer: PhantomData }
    }

    /// The same question, measured by `metric`.
    #[must_use]
    #[inline(always)]
    pub fn by(self, metric: Metric) -> Self {
        Self::new(Request { metric, names_metric: true, ..self.request })
    }

    /// The same question, where nothing further away than `cut_off` is reached or takes any time.
    #[must_use]
    #[inline(always)]
    pub fn within(self, cut_off: f64) -> Self {
        Self::new(Request { cut_off, ..self.request })
    }

    /// The same question with a cell size for each row, if there is one, in place of the spacing of
    /// its [`Moves`]. It is for a length or a cost on a grid of one level; steps refuse it.
    #[must_use]
    #[inline(always)]
    pub fn with_row_spacing(self, rows: Option<&'a RowSpacing>) -> Self {
        Self::new(Request { rows, ..self.request })
    }
}

// Deriving these would ask the same of `A`.
impl<A> Copy for Question<'_, A> {}

impl<A> Clone for Question<'_, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> fmt::Debug for Question<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.request.fmt(f)
    }
}
