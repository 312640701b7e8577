//! A cell size for each row of a flat grid.

use super::moves::{exact_half, hypotenuse};
use crate::bits::lists::{TryPush, try_grow};
use crate::error::does_not_fit;
use crate::geometry::step::Step;
use crate::{Error, Size};

/// A row's width counts as at least this share of its height. A move of no length would make rock,
/// which costs infinity, cost NaN.
const LEAST_WIDTH_SHARE: f64 = 1e-18;

/// The longest side over the least height. Within this, no cost of a move underflows.
const MOST_RATIO: f64 = 1e100;

/// A row's entries are its own, and the two for the moves to the next row.
const ENTRIES_A_ROW: usize = 3;

const BAD_SIZE: &str = "its height must be positive, its width 0 or more, and both finite";

/// The height and the width of the cells in each row of a grid of one level, as on a map in degrees.
///
/// A move along a row is as long as its cells are wide. A move between two rows takes the mean of
/// their heights and the mean of their widths. Nothing wraps round from the last column to the first.
///
/// ```
/// use dungeon_core::{Grid, Metric, Moves, Position, Question, RowSpacing, Size, Solver};
///
/// // The way through the narrow row is the shorter one.
/// let grid = Grid::from_fn(Size::new(1, 2, 4), |_| true)?;
/// let rows = RowSpacing::new([[1.0, 0.5], [3.0, 4.0]])?;
/// let question = Question::between(Position::new(0, 1, 0), Position::new(0, 1, 3), false);
/// let question = question.by(Metric::Length(Moves::new())).with_row_spacing(Some(&rows));
/// assert_eq!(Solver::new().answer(&grid, &question)?.length(), Some(2.0 + 1.5 + 2.0));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RowSpacing {
    rows: usize,
    /// A power of two near the longest side, so that dividing by it loses no digit.
    unit: f64,
    /// Half of each move's length, in that unit. Those from one row lie side by side:
    ///
    /// ```text
    /// ... | up, diagonally up, along, down, diagonally down | ...
    /// ```
    halves: Vec<f64>,
    /// The least of those, by a bit for each axis that the move goes along.
    least_halves: [f64; 8],
}

impl RowSpacing {
    /// The places of the moves in [`RowSpacing::halves_from`].
    pub(crate) const ALONG: usize = 2;
    pub(crate) const DOWN: usize = 3;
    pub(crate) const DIAGONALLY_DOWN: usize = 4;

    /// From `[height, width]` for each row, in any unit. A width may be as small as it is near a
    /// pole. Below 10⁻¹⁸ of the row's height, and so also at 0, it counts as that.
    ///
    /// # Errors
    /// A height is not positive, a width is negative, either is not finite, a side is over 10¹⁰⁰
    /// times a height, or memory is refused.
    pub fn new(sizes: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, Error> {
        let sizes = checked(sizes)?;
        let longest = sizes.as_flattened().iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        if sizes.iter().any(|&[height, _]| longest / height > MOST_RATIO) {
            return Err(does_not_fit("a size of a cell is over 1e100 times the height of a row"));
        }
        let unit = f64::from_bits(longest.to_bits() & f64::INFINITY.to_bits());
        let in_units = |[height, width]: [f64; 2]| {
            [height / unit, (width / unit).max(height / unit * LEAST_WIDTH_SHARE)]
        };
        // No move leaves the grid, so the entries for those that would may be anything positive.
        let mut halves = Vec::new();
        try_grow(&mut halves, sizes.len() * ENTRIES_A_ROW + 8, 1.0)?;
        let mut least_halves = [f64::INFINITY; 8];
        for (row, &size) in sizes.iter().enumerate() {
            let [height, width] = in_units(size);
            let [next_height, next_width] = in_units(*sizes.get(row + 1).unwrap_or(&size));
            let down = height.midpoint(next_height);
            let diagonal = hypotenuse(down, width.midpoint(next_width));
            let entries = &mut halves[row * ENTRIES_A_ROW..];
            for (place, axes, length) in [
                (Self::ALONG, 0b100, width),
                (Self::DOWN, 0b010, down),
                (Self::DIAGONALLY_DOWN, 0b110, diagonal),
            ] {
                entries[place] = exact_half(length);
                least_halves[axes] = least_halves[axes].min(entries[place]);
            }
        }
        Ok(Self { rows: sizes.len(), unit, halves, least_halves })
    }

    pub(crate) fn check(&self, size: Size) -> Result<(), Error> {
        if size.levels() > 1 {
            return Err(does_not_fit("a spacing for each row is for a 2D grid"));
        }
        if size.rows() != self.rows {
            return Err(does_not_fit(format!(
                "the spacing is for {} rows, but the grid has {}",
                self.rows,
                size.rows()
            )));
        }
        Ok(())
    }

    pub(crate) fn unit(&self) -> f64 {
        self.unit
    }

    pub(crate) fn least_halves(&self) -> &[f64; 8] {
        &self.least_halves
    }

    /// Half the length of each move from `row`, at its [place](RowSpacing::place_of).
    #[inline(always)]
    pub(crate) fn halves_from(&self, row: usize) -> &[f64; 8] {
        self.halves[row * ENTRIES_A_ROW..].first_chunk().expect("a row of the grid")
    }

    pub(crate) fn place_of(step: Step) -> usize {
        let [_, down, aside] = step.change();
        let place = if aside == 0 { Self::DOWN } else { Self::DIAGONALLY_DOWN };
        match down {
            0 => Self::ALONG,
            1 => place,
            _ => place - ENTRIES_A_ROW,
        }
    }
}

fn checked(sizes: impl IntoIterator<Item = [f64; 2]>) -> Result<Vec<[f64; 2]>, Error> {
    let mut list = Vec::new();
    for (row, [height, width]) in sizes.into_iter().enumerate() {
        if !(height > 0.0 && width >= 0.0 && height.is_finite() && width.is_finite()) {
            let found = format!("the spacing of row {row} is {height:?} by {width:?}");
            return Err(does_not_fit(format!("{found}; {BAD_SIZE}")));
        }
        list.try_push([height, width])?;
    }
    Ok(list)
}
