//! Answers, as Python takes them.

use std::num::NonZero;

use dungeon_core::front_end::Figure;
use dungeon_core::{Answer, AnyField, Measures, Route};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::memory::with_capacity;
use crate::raise;
use crate::values::for_numpy;

/// Steps as an `int`, a length or a cost as a `float`, or `None`.
pub fn distance(py: Python, answer: &Answer) -> PyResult<Py<PyAny>> {
    match answer {
        Answer::Trapped | Answer::Steps(_) | Answer::Route(_) => answer.steps().into_py_any(py),
        Answer::Length(distance, _) | Answer::Cost(distance, _) => distance.into_py_any(py),
    }
}

/// A row for each cell, with its last `axes` coordinates.
pub fn route<'py>(
    py: Python<'py>,
    route: &Route,
    axes: usize,
) -> PyResult<Bound<'py, PyArray2<isize>>> {
    let shape = [route.positions().len(), axes];
    let mut numbers = with_capacity(shape[0] * axes).map_err(raise)?;
    push_cells(&mut numbers, route, axes);
    Ok(Array2::from_shape_vec(shape, numbers).expect("a number for each place").into_pyarray(py))
}

/// The last `axes` coordinates of each cell.
pub fn push_cells(numbers: &mut Vec<isize>, route: &Route, axes: usize) {
    for cell in route.positions() {
        numbers.extend(<[usize; 3]>::from(cell)[3 - axes..].iter().map(|&at| at as isize));
    }
}

pub fn field(py: Python, field: AnyField, threads: Option<NonZero<usize>>) -> PyResult<Py<PyAny>> {
    match field {
        AnyField::Steps(field) => {
            for_numpy(py, py.detach(|| field.into_values_on(threads)), "int32")
        }
        AnyField::Lengths(field) => {
            for_numpy(py, py.detach(|| field.into_values_on(threads)), "float32")
        }
    }
}

pub fn row(py: Python<'_>, measures: Measures, neighbours: u32) -> PyResult<Bound<'_, PyDict>> {
    let row = PyDict::new(py);
    for (name, figure) in measures.row(neighbours) {
        match figure {
            Figure::Name(text) => row.set_item(name, text),
            Figure::Count(count) => row.set_item(name, count),
            Figure::Flag(flag) => row.set_item(name, flag),
            Figure::Number(number) => row.set_item(name, number),
            Figure::Spacing(sizes) => row.set_item(name, sizes),
        }?;
    }
    Ok(row)
}
