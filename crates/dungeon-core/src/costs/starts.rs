//! Where a search begins, and with what totals.

use super::tariff::Tariff;
use crate::question::Request;
use crate::{Cells, Position};

#[derive(Clone, Copy)]
pub enum Starts<'a> {
    /// All at 0.
    Level(&'a Cells<'a>),
    /// With a length or a cost for each cell or box of the list.
    Ahead(&'a Cells<'a>, &'a [f64]),
    /// Every cell in reading order, with its total times the second value. Infinity is no start.
    Everywhere(&'a [f64], f64),
}

impl<'a> Starts<'a> {
    pub fn of(request: &'a Request) -> Self {
        match request.head_starts {
            None => Self::Level(&request.ends[0]),
            Some(values) => Self::Ahead(&request.ends[0], values),
        }
    }

    /// Each open cell with its total. A cell may come more than once.
    pub fn iter(self, tariff: &'a Tariff) -> Box<dyn Iterator<Item = (Position, f64)> + 'a> {
        let grid = tariff.grid;
        let is_start = |&(cell, total): &(Position, f64)| total.is_finite() && grid.is_open(cell);
        match self {
            Self::Level(cells) => Box::new(cells.open_positions(grid).map(|cell| (cell, 0.0))),
            Self::Ahead(cells, values) => {
                // A value may be -0.
                let boxes =
                    cells.regions().zip(values.iter().map(|value| value.abs() / tariff.unit));
                let cells = boxes
                    .flat_map(|(region, total)| region.positions().map(move |cell| (cell, total)));
                Box::new(cells.filter(is_start))
            }
            Self::Everywhere(values, unit) => {
                let finite = values.iter().enumerate().filter(|(_, value)| value.is_finite());
                let cell = |ordinal| grid.size().position(ordinal);
                Box::new(
                    finite
                        .map(move |(ordinal, value)| (cell(ordinal), value.abs() / unit))
                        .filter(is_start),
                )
            }
        }
    }
}
