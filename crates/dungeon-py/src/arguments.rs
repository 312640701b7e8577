//! Options, ends and lists of cells, as Python gives them.

use std::num::NonZero;
use std::sync::Arc;

use dungeon_core::front_end::MoveOptions;
use dungeon_core::{Cells, Corners, Grid, Position, Question, Region, RowSpacing};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyTuple};

use crate::memory::collect;
use crate::raise;

/// Neighbours, the rule for corners, and a spacing for each axis or else for each row.
#[derive(FromPyObject)]
pub struct GivenMoves(i64, PyBackedStr, Option<Vec<f64>>, Option<Py<PyRowSpacing>>);

/// For pairs: the greatest distance, and whether to straighten.
#[derive(FromPyObject, Clone, Copy)]
pub struct PairOptions(f64, bool);

impl PairOptions {
    pub fn apply(self, question: Question) -> Question {
        let question = question.within(self.0);
        if self.straightens() { question.straightened() } else { question }
    }

    pub fn straightens(self) -> bool {
        self.1
    }
}

#[pyclass(frozen, name = "RowSpacing", module = "dungeon3d._native")]
pub struct PyRowSpacing(RowSpacing);

#[pymethods]
impl PyRowSpacing {
    /// From the height and the width of each row in turn.
    #[new]
    fn new(sizes: PyReadonlyArray1<f64>) -> PyResult<Self> {
        let (pairs, _) = sizes.as_slice()?.as_chunks::<2>();
        RowSpacing::new(pairs.iter().copied()).map(Self).map_err(raise)
    }
}

impl GivenMoves {
    pub fn rows(&self) -> Option<&RowSpacing> {
        self.3.as_ref().map(|rows| &rows.get().0)
    }

    pub fn options(&self, weighted: bool) -> PyResult<MoveOptions<'_>> {
        let Self(neighbours, corners, spacing, rows) = self;
        let unknown = || {
            PyValueError::new_err(format!("corners must be 'cut' or 'avoid', not {:?}", &**corners))
        };
        Ok(MoveOptions {
            neighbours: Some(u32::try_from(*neighbours).unwrap_or(0)),
            corners: Corners::from_name(corners).ok_or_else(unknown)?,
            // Sizes for the rows make the answer a length, as any spacing does.
            spacing: if rows.is_some() { Some(&[1.0]) } else { spacing.as_deref() },
            weighted,
            straightens: false,
        })
    }
}

pub enum OwnedEnd {
    Mask(Arc<Grid>),
    List(Vec<Position>),
    Box(Region),
    Strided(Region, [NonZero<usize>; 3]),
}

impl OwnedEnd {
    /// From a tuple of integers, which is one cell; a box as its first cell, its last and its
    /// strides; or three numbers for each cell of a list.
    pub fn new(given: &Bound<PyAny>, shape: &[usize]) -> PyResult<Self> {
        let Ok(parts) = given.cast::<PyTuple>() else {
            return Ok(Self::List(positions(&given.extract()?)?));
        };
        if parts.get_borrowed_item(0).is_ok_and(|first| first.is_instance_of::<PyList>()) {
            let (first, last, strides): ([usize; 3], [usize; 3], [NonZero<usize>; 3]) =
                given.extract()?;
            let region = Region::new(first.into(), last.into());
            return Ok(match strides.map(NonZero::get) {
                [1, 1, 1] => Self::Box(region),
                _ => Self::Strided(region, strides),
            });
        }
        Ok(Self::Box(cell(parts, shape)?.into()))
    }

    pub fn cells(&self) -> Cells<'_> {
        match self {
            Self::Mask(mask) => mask.as_ref().into(),
            Self::List(cells) => cells.into(),
            Self::Box(region) => (*region).into(),
            Self::Strided(region, strides) => Cells::strided(region, strides),
        }
    }
}

/// To check it here takes a tenth of the time that it would in Python.
pub fn cell(index: &Bound<PyTuple>, shape: &[usize]) -> PyResult<Position> {
    if index.len() != shape.len() {
        let count = shape.len();
        let shape = PyTuple::new(index.py(), shape)?;
        return Err(PyIndexError::new_err(format!(
            "an index into a grid of shape {shape} needs {count} parts, not {index}"
        )));
    }
    let mut cell = [0; 3];
    for (axis, (part, &side)) in index.iter_borrowed().zip(shape).enumerate() {
        let at = part.extract::<isize>().unwrap_or(isize::MAX);
        let wrapped = if at < 0 { side.wrapping_add_signed(at) } else { at as usize };
        if wrapped >= side {
            return Err(PyIndexError::new_err(format!(
                "index {} is outside axis {axis}, of length {side}",
                &*part
            )));
        }
        cell[3 - shape.len() + axis] = wrapped;
    }
    Ok(cell.into())
}

pub fn positions(numbers: &PyReadonlyArray1<usize>) -> PyResult<Vec<Position>> {
    collect(numbers.as_slice()?.as_chunks::<3>().0.iter().map(|&cell| cell.into())).map_err(raise)
}
