//! Options and lists of cells, as Python gives them.

use dungeon_core::{Corners, Error, MoveOptions, Position};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::raise;

/// Neighbours, the rule for corners, and the spacing.
#[derive(FromPyObject)]
pub struct GivenMoves(i64, String, Option<Vec<f64>>);

impl GivenMoves {
    pub fn options(&self) -> PyResult<MoveOptions<'_>> {
        let Self(neighbours, corners, spacing) = self;
        let unknown =
            || PyValueError::new_err(format!("corners must be 'cut' or 'avoid', not {corners:?}"));
        Ok(MoveOptions {
            neighbours: Some(u32::try_from(*neighbours).unwrap_or(0)),
            corners: Corners::from_name(corners).ok_or_else(unknown)?,
            spacing: spacing.as_deref(),
        })
    }
}

pub fn positions(numbers: &PyReadonlyArray1<usize>) -> PyResult<Vec<Position>> {
    collect(numbers.as_slice()?.as_chunks::<3>().0.iter().map(|&cell| cell.into())).map_err(raise)
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len()).map_err(|_| Error::OutOfMemory)?;
    list.extend(items);
    Ok(list)
}
