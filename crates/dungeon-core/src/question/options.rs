//! From the options that a user gives to a metric.

use super::{Connectivity, Corners, Metric, Moves};
use crate::Error;
use crate::error::does_not_fit;

/// How to move, as a user gives it to the command or to Python.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveOptions<'a> {
    /// 6, 18 or 26; on a 2D grid also 4 or 8. The default is 6, or all of them for a straightened route.
    pub neighbours: Option<u32>,
    /// What must be open for a diagonal move.
    pub corners: Corners,
    /// The size of a cell: one number, or one for each axis. On a 2D grid, two will do.
    pub spacing: Option<&'a [f64]>,
    /// Whether the values of the grid are costs.
    pub weighted: bool,
    /// Whether routes are pulled taut.
    pub straightens: bool,
}

impl MoveOptions<'_> {
    /// The metric for a grid of `shape`, which has the two or three sides that the user sees.
    /// Diagonals, a spacing or straightening make it a length, unless it is a cost.
    ///
    /// # Errors
    /// As for [`MoveOptions::moves`].
    pub fn metric(self, shape: &[usize]) -> Result<Metric, Error> {
        let moves = self.moves(shape)?;
        let gives_lengths = self.spacing.is_some()
            || self.straightens
            || moves.connectivity() != Connectivity::Faces;
        Ok(match (self.weighted, gives_lengths) {
            (true, _) => Metric::Cost(moves),
            (false, true) => Metric::Length(moves),
            (false, false) => Metric::Steps,
        })
    }

    /// The moves for a grid of `shape`, also if they are plain steps.
    ///
    /// # Errors
    /// The neighbours or the spacing do not suit the shape, or a spacing is not positive.
    pub fn moves(self, shape: &[usize]) -> Result<Moves, Error> {
        let is_flat = matches!(shape, [_, _] | [1, _, _]);
        let connectivity = match self.neighbours.unwrap_or(if self.straightens { 26 } else { 6 }) {
            count @ (4 | 8) if !is_flat => {
                let advice = "is for a 2D grid; on this one, use 6, 18 or 26";
                return Err(does_not_fit(format!("connectivity {count} {advice}")));
            }
            count => Connectivity::from_neighbours(count).ok_or_else(|| {
                does_not_fit("connectivity must be 6, 18 or 26, or on a 2D grid 4 or 8")
            })?,
        };
        let spacing = match *self.spacing.unwrap_or(&[1.0]) {
            [size] => [size; 3],
            [row, column] if is_flat => [row, row, column],
            [level, row, column] if shape.len() == 3 => [level, row, column],
            _ => {
                let axes = format!("one for each of the {} axes", shape.len());
                return Err(does_not_fit(format!("spacing must be one number, or {axes}")));
            }
        };
        Moves::new()
            .with_connectivity(connectivity)
            .with_corners(self.corners)
            .with_spacing(spacing)
    }
}
