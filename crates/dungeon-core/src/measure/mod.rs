//! Porosity, percolation and geodesic tortuosity.

mod outline;
mod spaces;
mod straight;

pub use outline::Cutout;

use crate::error::QuestionError;
use crate::lengths::{LengthSink, RunningStats};
use crate::question::Setting;
use crate::{Cells, Error, Grid, Moves, Region, Solver};

/// One of the three axes of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    /// From the first level to the last.
    Level,
    /// From the first row to the last.
    Row,
    /// From the first column to the last.
    Column,
}

/// How a grid can be crossed along one axis, from its first face to its last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    axis: Axis,
    moves: Moves,
    is_straightened: bool,
    porosity: f64,
    spanning_porosity: f64,
    shortest: Option<f64>,
    tortuosity: Option<Tortuosity>,
}

/// Over the open cells of the first face that reach the last: the length to the last face, divided
/// by the straight distance between the two faces.
///
/// This is *geodesic* tortuosity, not the factor that is found by simulating diffusion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tortuosity {
    min: f64,
    mean: f64,
    std: f64,
}

/// One value in a [row](Measures::row).
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Figure {
    Name(&'static str),
    Count(u32),
    Flag(bool),
    Number(Option<f64>),
    Spacing([f64; 3]),
}

impl Axis {
    /// Those along which `grid` is longer than one cell.
    pub fn of(grid: &Grid) -> impl Iterator<Item = Self> + use<> {
        let sides = grid.size().0;
        [Self::Level, Self::Row, Self::Column]
            .into_iter()
            .filter(move |&axis| sides[axis as usize] > 1)
    }

    /// `level`, `row` or `column`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Row => "row",
            Self::Column => "column",
        }
    }

    /// The first face of `grid`, and the last.
    fn faces(self, grid: &Grid) -> [Region; 2] {
        let axis = self as usize;
        let whole = grid.size().region();
        [0, whole.last().0[axis]].map(|at| {
            let mut first = whole.first();
            let mut last = whole.last();
            first.0[axis] = at;
            last.0[axis] = at;
            Region::new(first, last)
        })
    }
}

impl Solver {
    /// Measures `grid` along each axis that is longer than one cell. A grid that is sealed, or all
    /// rock, is an answer too.
    ///
    /// ```
    /// use dungeon_core::{Axis, Grid, Moves, Size, Solver};
    ///
    /// // One open row.
    /// let grid = Grid::from_fn(Size::new(1, 4, 10), |cell| cell.row() == 1)?;
    /// let [across, along] = Solver::new().measure(&grid, Moves::new())?[..] else { panic!() };
    /// assert_eq!((across.axis(), across.percolates()), (Axis::Row, false));
    /// assert_eq!((along.spanning_porosity(), along.shortest()), (0.25, Some(9.0)));
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// A length is too large for an `f64`, or memory is refused.
    pub fn measure(&mut self, grid: &Grid, moves: Moves) -> Result<Vec<Measures>, Error> {
        Axis::of(grid).map(|axis| self.measure_axis(grid, axis, moves)).collect()
    }

    /// The same for one axis, so that threads can share the work. No field is kept: it takes a bit
    /// a cell, and some bytes for each cell of the front. Along an axis of one cell there is no
    /// tortuosity.
    ///
    /// # Errors
    /// As for [`Solver::measure`].
    pub fn measure_axis(
        &mut self,
        grid: &Grid,
        axis: Axis,
        moves: Moves,
    ) -> Result<Measures, Error> {
        self.measure_among(grid, grid.size().cells(), axis, moves, false)
    }

    /// As [`Solver::measure_axis`], within an outline.
    ///
    /// # Errors
    /// As for [`Solver::measure`].
    pub fn measure_cutout(
        &mut self,
        cutout: &Cutout,
        axis: Axis,
        moves: Moves,
    ) -> Result<Measures, Error> {
        self.measure_among(&cutout.grid, cutout.cells, axis, moves, false)
    }

    /// The same, with each route [straightened](crate::Question::straightened). It takes a byte a cell more.
    ///
    /// # Errors
    /// As for [`Solver::measure`].
    pub fn measure_straightened(
        &mut self,
        cutout: &Cutout,
        axis: Axis,
        moves: Moves,
    ) -> Result<Measures, Error> {
        self.measure_among(&cutout.grid, cutout.cells, axis, moves, true)
    }

    fn measure_among(
        &mut self,
        grid: &Grid,
        all_cells: u64,
        axis: Axis,
        moves: Moves,
        is_straightened: bool,
    ) -> Result<Measures, Error> {
        Setting::new(grid, moves)?;
        let share = |cells: u64| cells as f64 / all_cells as f64;
        let faces = axis.faces(grid);
        let spanning = spaces::spanning_cells(grid, faces, moves, &mut self.context.watcher)?;
        let mut measures = Measures {
            axis,
            moves,
            is_straightened,
            porosity: share(grid.open_cells()),
            spanning_porosity: share(spanning),
            shortest: None,
            tortuosity: None,
        };
        if spanning == 0 {
            return Ok(measures);
        }
        // In units of this axis's spacing, the squares of lengths stay within range.
        let spacing = moves.spacing()[axis as usize];
        let relative =
            Setting::new(grid, moves.with_spacing(moves.spacing().map(|size| size / spacing))?)?;
        let tally = match is_straightened {
            true => straight::straight_lengths(self, grid, faces, relative)?,
            false => self.lengths_on_the_grid(grid, axis, relative)?,
        };
        if !(tally.least * spacing).is_finite() || !tally.squares.is_finite() {
            return Err(QuestionError::OutOfRange.into());
        }
        let straight = (grid.size().0[axis as usize] - 1) as f64;
        measures.shortest = Some(tally.least * spacing);
        measures.tortuosity = (straight > 0.0).then(|| Tortuosity {
            min: tally.least / straight,
            mean: tally.mean / straight,
            std: (tally.squares / tally.count as f64).sqrt() / straight,
        });
        Ok(measures)
    }

    fn lengths_on_the_grid(
        &mut self,
        grid: &Grid,
        axis: Axis,
        setting: Setting,
    ) -> Result<RunningStats, Error> {
        let mut tally = RunningStats::default();
        let record = &mut LengthSink::Face { axis: axis as usize, tally: &mut tally };
        let last = Cells::from(axis.faces(grid)[1]);
        self.lengths.spread(grid, &last, setting, f64::INFINITY, record, &mut self.context)?;
        Ok(tally)
    }
}

impl Measures {
    /// The names and values of a row in a table. `neighbours` is the connectivity as the user gave it.
    #[doc(hidden)]
    pub fn row(&self, neighbours: u32) -> [(&'static str, Figure); 12] {
        let tortuosity =
            |figure: fn(Tortuosity) -> f64| Figure::Number(self.tortuosity.map(figure));
        [
            ("axis", Figure::Name(self.axis.name())),
            ("connectivity", Figure::Count(neighbours)),
            ("corners", Figure::Name(self.moves.corners().name())),
            ("spacing", Figure::Spacing(self.moves.spacing())),
            ("porosity", Figure::Number(Some(self.porosity))),
            ("percolates", Figure::Flag(self.percolates())),
            ("spanning_porosity", Figure::Number(Some(self.spanning_porosity))),
            ("shortest", Figure::Number(self.shortest)),
            ("tortuosity_min", tortuosity(Tortuosity::min)),
            ("tortuosity_mean", tortuosity(Tortuosity::mean)),
            ("tortuosity_std", tortuosity(Tortuosity::std)),
            ("straighten", Figure::Flag(self.is_straightened)),
        ]
    }

    /// The axis that was crossed.
    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// Open cells over all cells.
    pub fn porosity(&self) -> f64 {
        self.porosity
    }

    /// Whether a route joins the two faces.
    pub fn percolates(&self) -> bool {
        self.shortest.is_some()
    }

    /// Cells in spaces that touch both faces, over all cells.
    pub fn spanning_porosity(&self) -> f64 {
        self.spanning_porosity
    }

    /// The length of the shortest route between the faces.
    pub fn shortest(&self) -> Option<f64> {
        self.shortest
    }

    /// `None` if nothing crosses.
    pub fn tortuosity(&self) -> Option<Tortuosity> {
        self.tortuosity
    }
}

impl Tortuosity {
    /// The least.
    pub fn min(self) -> f64 {
        self.min
    }

    /// The mean.
    pub fn mean(self) -> f64 {
        self.mean
    }

    /// The standard deviation, of the population.
    pub fn std(self) -> f64 {
        self.std
    }
}
