//! The native part of `dungeon3d`. The Python part shapes the arguments, and gives each cell three
//! coordinates.

mod arguments;
mod grid;
mod memory;
mod results;
mod signals;
mod values;

use std::ffi::CString;

use dungeon_core::{Error, QuestionError, Reader, VolumeError};
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

const WALL_ADVICE: &str = " (give walls the cost inf, or leave them out of open=)";

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{arguments::PyRowSpacing, grid::PyGrid, solve, values::Values};
}

/// The steps for each dungeon of contest text.
#[pyfunction]
fn solve(py: Python<'_>, text: &[u8]) -> PyResult<Vec<Option<u64>>> {
    let mut doubts = Vec::new();
    let answers = signals::Batches::default().alone(py, |solver| {
        let mut reader = Reader::new(text);
        let mut answers = Vec::new();
        loop {
            let dungeon = reader.next().transpose();
            doubts.extend(reader.warnings().iter().map(ToString::to_string));
            let Some(dungeon) = dungeon? else { return Ok(answers) };
            answers.push(solver.distance(dungeon.grid(), dungeon.start(), dungeon.exit())?);
        }
    })?;
    warn(py, &doubts)?;
    answers.map_err(raise)
}

fn warn(py: Python<'_>, doubts: &[String]) -> PyResult<()> {
    /// From here through the package to its caller.
    const CALLER: i32 = 2;
    for doubt in doubts {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(doubt.as_str())?, CALLER)?;
    }
    Ok(())
}

fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::BadQuestion(QuestionError::Outside(..)) => PyIndexError::new_err(message),
        Error::OutOfMemory => PyMemoryError::new_err(message),
        Error::BadVolume(VolumeError::TooManyCells { .. }) => {
            PyMemoryError::new_err(message + "; see Grid's max_cells")
        }
        Error::BadVolume(VolumeError::NegativeCost(_)) => PyValueError::new_err(
            message
                + "; to make such cells rock, give a range of the open values, such as open='0..'",
        ),
        Error::BadQuestion(QuestionError::OutOfRange) => {
            PyValueError::new_err(message + WALL_ADVICE)
        }
        _ => PyValueError::new_err(message),
    }
}
