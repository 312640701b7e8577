//! The half lengths of the moves in a flat tile whose rows have sizes of their own.

use super::tiling::SQUARE_SIDE;
use crate::RowSpacing;

/// By the place of a row in the tile, where the lower border is 0.
pub struct RowHalves {
    pub along: [f64; SQUARE_SIDE + 1],
    /// To the row after it.
    pub down: [f64; SQUARE_SIDE + 1],
    pub diagonal: [f64; SQUARE_SIDE + 1],
}

impl RowHalves {
    /// For the tile that begins at `first_row`, in a grid of `rows`. Beyond the grid all is rock,
    /// so the nearest row's sizes will do.
    pub fn new(spacing: &RowSpacing, first_row: usize, rows: usize) -> Self {
        let of_each_row = |place: usize| {
            std::array::from_fn(|nth| {
                let row = (first_row + nth).saturating_sub(1).min(rows - 1);
                spacing.halves_from(row)[place]
            })
        };
        Self {
            along: of_each_row(RowSpacing::ALONG),
            down: of_each_row(RowSpacing::DOWN),
            diagonal: of_each_row(RowSpacing::DIAGONALLY_DOWN),
        }
    }
}
