//! Boxes in NumPy's index notation.

use std::fmt;
use std::str::FromStr;

use crate::error::does_not_fit;
use crate::{Error, ParseError, Position, Region, Size};

/// A box in NumPy's index notation, `level,row,column`, before the grid's size is known.
///
/// Each part is an index or a slice `start:stop`, whose stop is left out. Negative numbers
/// count from the end. As in NumPy, a slice is clipped to the grid and an index is not. On a grid
/// of one level, `row,column` will do.
///
/// ```
/// use dungeon_core::{Position, Region, Selection, Size};
///
/// let last_level: Selection = "-1,:,2:4".parse()?;
/// let region = last_level.resolve(Size::new(10, 10, 10))?;
/// assert_eq!(region, Region::new(Position::new(9, 0, 2), Position::new(9, 9, 3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selection {
    /// `None` if there are only two parts.
    level: Option<Subscript>,
    row: Subscript,
    column: Subscript,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subscript {
    Index(i64),
    Slice(Option<i64>, Option<i64>),
}

impl Selection {
    /// The cells that this picks from a grid of `size`.
    ///
    /// # Errors
    /// An index is outside the grid, a slice is empty, or the level is left out on a grid of several.
    pub fn resolve(self, size: Size) -> Result<Region, Error> {
        if self.level.is_none() && size.levels() > 1 {
            return Err(does_not_fit(format!(
                "`{self}` leaves out the level, but the grid of size {size} needs three \
                 parts: LEVEL,ROW,COLUMN"
            )));
        }
        let parts = [self.level.unwrap_or(Subscript::Index(0)), self.row, self.column];
        let mut first = [0; 3];
        let mut last = [0; 3];
        for axis in 0..3 {
            let side = size.0[axis] as i128;
            let from_start = |at: i64| i128::from(at) + if at < 0 { side } else { 0 };
            let (start, stop) = match parts[axis] {
                Subscript::Index(at) => (from_start(at), from_start(at) + 1),
                Subscript::Slice(start, stop) => {
                    (start.map_or(0, from_start), stop.map_or(side, from_start))
                }
            };
            let start = start.max(0);
            let stop = stop.min(side);
            if start >= stop {
                let size =
                    if self.level.is_none() { format!("{size:#}") } else { size.to_string() };
                return Err(does_not_fit(format!(
                    "`{self}` is outside the grid of size {size}, or empty"
                )));
            }
            first[axis] = start as usize;
            last[axis] = stop as usize - 1;
        }
        Ok(Region::new(Position(first), Position(last)))
    }
}

impl FromStr for Selection {
    type Err = ParseError;

    /// Brackets round the whole are allowed, so a position can be pasted from a route.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let bound = |text: &str| {
            if text.trim().is_empty() { Some(None) } else { text.trim().parse().ok().map(Some) }
        };
        let part = |text: &str| match text.split_once(':') {
            Some((start, stop)) => Some(Subscript::Slice(bound(start)?, bound(stop)?)),
            None => bound(text)?.map(Subscript::Index),
        };
        let inner = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
        let parts: Option<Vec<Subscript>> = inner.split(',').map(part).collect();
        match parts.as_deref() {
            Some(&[row, column]) => Ok(Self { level: None, row, column }),
            Some(&[level, row, column]) => Ok(Self { level: Some(level), row, column }),
            _ => Err(ParseError(
                "expected three parts LEVEL,ROW,COLUMN, each an index or a slice without a step, \
                 such as `0,2,3` or `-1,:,:`; on a 2D grid, ROW,COLUMN will do"
                    .to_owned(),
            )),
        }
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = |bound: Option<i64>| bound.map(|at| at.to_string()).unwrap_or_default();
        let parts = self.level.into_iter().chain([self.row, self.column]).map(|part| match part {
            Subscript::Index(at) => at.to_string(),
            Subscript::Slice(start, stop) => format!("{}:{}", bound(start), bound(stop)),
        });
        f.write_str(&parts.collect::<Vec<_>>().join(","))
    }
}
