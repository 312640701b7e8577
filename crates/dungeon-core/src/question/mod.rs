//! What can be asked of a grid, and what comes back.

mod answer;
mod field;
mod length_field;
mod moves;
mod options;
mod progress;
mod route;
mod row_spacing;
mod selection;
mod setting;

pub use answer::{Answer, Nearest};
pub use field::Field;
pub use length_field::LengthField;
pub(crate) use moves::exact_half;
pub use moves::{Connectivity, Corners, Metric, Moves};
pub use options::MoveOptions;
pub use progress::Progress;
pub(crate) use progress::Watcher;
pub use route::Route;
pub use row_spacing::RowSpacing;
pub use selection::Selection;
pub(crate) use setting::Setting;

use crate::{Cells, End, Error, Grid, Position, QuestionError};

/// All that is asked of a grid, as one value for [`Solver::answer`](crate::Solver::answer).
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
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// The start and the exit. A field has its start twice.
    pub(crate) ends: [Cells<'a>; 2],
    pub(crate) wanted: Wanted,
    pub(crate) metric: Metric,
    pub(crate) rows: Option<&'a RowSpacing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    Distance,
    Route,
    Field { cut_off: f64 },
    Nearest,
}

impl<'a> Question<'a> {
    #[inline(always)]
    fn in_steps(ends: [Cells<'a>; 2], wanted: Wanted) -> Self {
        Self { ends, wanted, metric: Metric::Steps, rows: None }
    }

    /// How far it is from `from` to `to`; with `wants_route`, also by which cells.
    #[inline(always)]
    pub fn between(
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        wants_route: bool,
    ) -> Self {
        let wanted = if wants_route { Wanted::Route } else { Wanted::Distance };
        Self::in_steps([from.into(), to.into()], wanted)
    }

    /// How far it is from `from` to each cell. Cells further away than `cut_off` stay unreached,
    /// and cost no time. Give infinity to reach all.
    pub fn field(from: impl Into<Cells<'a>>, cut_off: f64) -> Self {
        Self::in_steps([from.into(); 2], Wanted::Field { cut_off })
    }

    /// For each cell, how far it is to the nearest of `cells`, and which of them that is. Of
    /// several that are equally near, it is the same one every time.
    pub fn nearest(cells: &'a [Position]) -> Self {
        Self::in_steps([cells.into(); 2], Wanted::Nearest)
    }

    /// The same question, measured by `metric` and not in steps.
    #[must_use]
    #[inline(always)]
    pub fn by(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// The same question with a cell size for each row, if there is one, in place of the spacing of
    /// its [`Moves`]. It is for a length or a cost on a grid of one level; steps refuse it.
    #[must_use]
    #[inline(always)]
    pub fn with_row_spacing(self, rows: Option<&'a RowSpacing>) -> Self {
        Self { rows, ..self }
    }

    #[inline(always)]
    pub(crate) fn wants_route(&self) -> bool {
        self.wanted == Wanted::Route
    }

    #[inline(always)]
    pub(crate) fn check(&self, grid: &Grid) -> Result<(), Error> {
        self.ends[0].check(grid, End::Start)?;
        match self.wanted {
            Wanted::Distance | Wanted::Route => self.ends[1].check(grid, End::Exit),
            Wanted::Field { cut_off: 0.0.. } | Wanted::Nearest => Ok(()),
            Wanted::Field { .. } => Err(QuestionError::BadCutOff.into()),
        }
    }
}
