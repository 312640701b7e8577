//! A rule for moving, as it holds on one grid.

use super::{Connectivity, Moves, RowSpacing};
use crate::Error;
use crate::error::QuestionError;
use crate::geometry::Axes;
use crate::geometry::step::Step;
use crate::grid::{Grid, Surroundings};

/// The longest side of a cell over the shortest. Far above any scan's, this keeps costs whole, and
/// the buckets few.
const MOST_SPACING_RATIO: f64 = 1e4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Setting {
    pub moves: Moves,
    axes: Axes,
    /// No move goes along an axis of one cell, so its spacing must not count.
    is_long: [bool; 3],
}

impl Setting {
    /// Refuses a spacing that is too uneven.
    pub fn new(grid: &Grid, moves: Moves) -> Result<Self, Error> {
        let setting =
            Self { moves, axes: grid.layout().axes, is_long: grid.size().0.map(|side| side > 1) };
        // As an `f32`, a ratio that is over the limit only by rounding is on it.
        let ratio = |axis: usize| (moves.spacing()[axis] / setting.shortest()) as f32;
        if (0..3).any(|axis| setting.is_long[axis] && f64::from(ratio(axis)) > MOST_SPACING_RATIO) {
            return Err(QuestionError::BadSpacing.into());
        }
        Ok(setting)
    }

    /// `rows`, if any, take the place of the spacing.
    pub fn with_rows(grid: &Grid, moves: Moves, rows: Option<&RowSpacing>) -> Result<Self, Error> {
        let Some(rows) = rows else { return Self::new(grid, moves) };
        rows.check(grid.size())?;
        Self::new(grid, moves.with_spacing([1.0; 3])?)
    }

    pub fn steps(self) -> impl Iterator<Item = Step> + Clone {
        let fits =
            move |step: &Step| (0..3).all(|axis| self.is_long[axis] || step.change()[axis] == 0);
        self.moves.steps().filter(fits)
    }

    /// The length of the shortest move.
    pub fn shortest(self) -> f64 {
        let spacings =
            (0..3).filter(|&axis| self.is_long[axis]).map(|axis| self.moves.spacing()[axis]);
        spacings.reduce(f64::min).unwrap_or(1.0)
    }

    /// The longest move over the shortest.
    pub fn spread(self) -> f64 {
        let shortest = self.shortest();
        // Which way a move goes along an axis does not change its length.
        let rising = self.steps().filter(|step| step.change().iter().all(|&change| change >= 0));
        rising.map(|step| self.moves.length_of(step, shortest)).fold(1.0, f64::max)
    }

    /// Whether all moves are equally long, and none is diagonal.
    pub fn has_even_steps(self) -> bool {
        self.moves.connectivity() == Connectivity::Faces && self.spread() == 1.0
    }

    pub fn bit_of(self, change: [isize; 3]) -> u32 {
        Surroundings::bit_of(self.axes, change)
    }

    /// The cells that must be open for `step` from the cell at `from`.
    pub fn cells_under(self, from: [isize; 3], step: Step) -> u32 {
        let cells = self
            .moves
            .cells_under(step.change())
            .map(|cell| [0, 1, 2].map(|axis| from[axis] + cell[axis]));
        cells.fold(self.bit_of(from), |bits, cell| bits | self.bit_of(cell))
    }
}
