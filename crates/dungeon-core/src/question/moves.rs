//! The rule for moving.

use crate::Error;
use crate::error::QuestionError;
use crate::geometry::step::Step;

/// How a route is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Metric {
    /// By its number of moves, each to one of the six face neighbours.
    #[default]
    Steps,
    /// By the sum of the lengths of its moves.
    Length(Moves),
    /// By the sum of the costs of its moves, on a grid [with costs](crate::Grid::from_costs). A move
    /// costs its length times the mean of the costs of its two cells.
    Cost(Moves),
}

/// Which neighbours a move may go to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Connectivity {
    /// Those that share a face: 6, or 4 on one level.
    #[default]
    Faces,
    /// Also those that share an edge: 18, or 8 on one level.
    Edges,
    /// Also those that share a corner: 26, or 8 on one level.
    Corners,
}

/// What must be open for a diagonal move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Corners {
    /// Only its two ends, as in dijkstra3d and scikit-image.
    #[default]
    Cut,
    /// Its whole bounding box, as in the Moving AI benchmarks.
    Avoid,
}

/// Which moves there are, and how long each is: the Euclidean distance between the centres of its
/// two cells. By default they go to the six face neighbours, and a cell is a unit cube.
///
/// ```
/// use dungeon_core::{Connectivity, Grid, Moves, Position, Size, Solver};
///
/// let grid = Grid::from_fn(Size::new(1, 2, 3), |_| true)?;
/// let moves = Moves::new().with_connectivity(Connectivity::Corners).with_spacing([1.0, 3.0, 4.0])?;
/// let (from, to) = (Position::new(0, 0, 0), Position::new(0, 1, 2));
/// assert_eq!(Solver::new().length(&grid, from, to, moves)?, Some(5.0 + 4.0));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moves {
    connectivity: Connectivity,
    corners: Corners,
    spacing: [f64; 3],
}

impl Connectivity {
    /// From 6, 18 or 26; or from 4 or 8, which mean the same on one level.
    pub const fn from_neighbours(count: u32) -> Option<Self> {
        match count {
            4 | 6 => Some(Self::Faces),
            8 | 18 => Some(Self::Edges),
            26 => Some(Self::Corners),
            _ => None,
        }
    }

    /// 6, 18 or 26.
    pub const fn neighbours(self) -> u32 {
        match self {
            Self::Faces => 6,
            Self::Edges => 18,
            Self::Corners => 26,
        }
    }
}

impl Corners {
    /// From `cut` or `avoid`.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Cut, Self::Avoid].into_iter().find(|corners| corners.name() == name)
    }

    /// `cut` or `avoid`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Cut => "cut",
            Self::Avoid => "avoid",
        }
    }
}

impl Moves {
    /// Six neighbours, and a spacing of 1.
    pub const fn new() -> Self {
        Self { connectivity: Connectivity::Faces, corners: Corners::Cut, spacing: [1.0; 3] }
    }

    /// The same with other neighbours.
    #[must_use]
    pub const fn with_connectivity(self, connectivity: Connectivity) -> Self {
        Self { connectivity, ..self }
    }

    /// The same with another rule for diagonals.
    #[must_use]
    pub const fn with_corners(self, corners: Corners) -> Self {
        Self { corners, ..self }
    }

    /// The same with this size of a cell along the levels, rows and columns, in any unit.
    ///
    /// # Errors
    /// One is not positive and finite. A search also refuses one that is over 10,000 times another.
    pub fn with_spacing(self, spacing: [f64; 3]) -> Result<Self, Error> {
        match spacing.iter().all(|&size| size > 0.0 && size.is_finite()) {
            true => Ok(Self { spacing, ..self }),
            false => Err(QuestionError::BadSpacing.into()),
        }
    }

    /// Which neighbours a move may go to.
    pub const fn connectivity(self) -> Connectivity {
        self.connectivity
    }

    /// What must be open for a diagonal move.
    pub const fn corners(self) -> Corners {
        self.corners
    }

    /// The size of a cell along the levels, rows and columns.
    pub const fn spacing(self) -> [f64; 3] {
        self.spacing
    }

    pub(crate) fn steps(self) -> impl Iterator<Item = Step> + Clone {
        (0..self.connectivity.neighbours() as usize).map(Step::nth)
    }

    /// The cells that must be open for a move by `change`, from the cell that it leaves.
    pub(crate) fn cells_under(self, change: [isize; 3]) -> impl Iterator<Item = [isize; 3]> {
        let parts = if self.corners == Corners::Avoid { 1..8 } else { 7..8 };
        parts.map(move |part: isize| [0, 1, 2].map(|axis| (part >> axis & 1) * change[axis]))
    }

    /// In units of `unit`.
    pub(crate) fn length_of(self, step: Step, unit: f64) -> f64 {
        let along = (0..3).filter(|&axis| step.change()[axis] != 0);
        along.fold(0.0, |length: f64, axis| hypotenuse(length, self.spacing[axis] / unit))
    }
}

/// `f64::hypot` may round differently on another platform, and with it a route could change.
pub(super) fn hypotenuse(one: f64, other: f64) -> f64 {
    let long = one.max(other);
    let short = one.min(other);
    let scale = f64::from_bits(long.to_bits() & f64::INFINITY.to_bits()).max(f64::MIN_POSITIVE);
    ((long / scale).powi(2) + (short / scale).powi(2)).sqrt() * scale
}

/// Half of `length`, with so few digits that its product with an `f32` is exact. A fused
/// multiply-add then gives what a processor without one does.
pub(crate) fn exact_half(length: f64) -> f64 {
    const DROPPED_BITS: u32 = f32::MANTISSA_DIGITS;
    let rounded = (length / 2.0).to_bits() + (1 << (DROPPED_BITS - 1));
    f64::from_bits(rounded >> DROPPED_BITS << DROPPED_BITS)
}

impl Default for Moves {
    fn default() -> Self {
        Self::new()
    }
}
