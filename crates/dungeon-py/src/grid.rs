//! A packed grid, and the questions that can be asked of it.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use dungeon_core::batch::{JOB_WEIGHT, Outlet};
use dungeon_core::{
    Answer, Axis, Cells, Error, Figure, Grid, Metric, ParseError, Position, Question,
    QuestionError, Raw, Region, Solver, VolumeReader,
};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{GivenMoves, collect, positions};
use crate::raise;
use crate::signals::{Batches, locked};
use crate::values::Values;

#[pyclass(frozen, name = "Grid", module = "dungeon3d._native")]
pub struct PyGrid {
    /// A search keeps the cells as they were when it began, so a change never waits for one.
    cells: Mutex<Arc<Grid>>,
    batches: Batches,
    /// The array's, less any axes of length 1 beyond three.
    #[pyo3(get)]
    shape: Vec<usize>,
    /// What to say, if the array held several values and none was open.
    unmatched: Option<String>,
}

#[derive(FromPyObject)]
enum GivenEnd<'py> {
    Mask(PyRef<'py, PyGrid>),
    /// Three numbers for each cell.
    List(PyReadonlyArray1<'py, usize>),
    /// Its first cell and its last.
    Box([usize; 3], [usize; 3]),
}

enum OwnedEnd {
    Mask(Arc<Grid>),
    List(Vec<Position>),
    Box(Region),
}

impl GivenEnd<'_> {
    fn own(self) -> PyResult<OwnedEnd> {
        Ok(match self {
            Self::Mask(mask) => OwnedEnd::Mask(mask.now()),
            Self::List(numbers) => OwnedEnd::List(positions(&numbers)?),
            Self::Box(first, last) => OwnedEnd::Box(Region::new(first.into(), last.into())),
        })
    }
}

impl OwnedEnd {
    fn cells(&self) -> Cells<'_> {
        match self {
            Self::Mask(mask) => mask.as_ref().into(),
            Self::List(cells) => cells.into(),
            Self::Box(region) => (*region).into(),
        }
    }
}

impl PyGrid {
    fn now(&self) -> Arc<Grid> {
        Arc::clone(&locked(&self.cells))
    }

    fn metric(&self, moves: &GivenMoves) -> PyResult<Metric> {
        moves.options()?.metric(&self.shape).map_err(raise)
    }

    fn answer(&self, py: Python, question: Question, moves: &GivenMoves) -> PyResult<Answer> {
        let (grid, question) = (self.now(), question.by(self.metric(moves)?));
        self.batches.alone(py, |solver| solver.answer(&grid, &question))
    }
}

#[pymethods]
impl PyGrid {
    /// `slabs` yields the bytes of the array in its order, each with its mask or an empty one.
    #[new]
    fn new(
        shape: Vec<usize>,
        dtype: &str,
        is_fortran: bool,
        open: &str,
        max_cells: u64,
        slabs: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let py = slabs.py();
        let unreadable = |error: ParseError| PyValueError::new_err(error.to_string());
        let raw = Raw::new(&shape, dtype.parse().map_err(unreadable)?).map_err(raise)?;
        let reader =
            VolumeReader::new().open_values(open.parse().map_err(unreadable)?).max_cells(max_cells);
        let mut packer = reader
            .pack_raw(if is_fortran { raw.in_fortran_order() } else { raw })
            .map_err(raise)?;
        for slab in slabs.try_iter()? {
            let (slab, mask): (PyReadonlyArray1<u8>, PyReadonlyArray1<bool>) = slab?.extract()?;
            let (bytes, hidden) = (slab.as_slice()?, mask.as_slice()?);
            py.detach(|| packer.add_masked(bytes, hidden)).map_err(raise)?;
        }
        let volume = py.detach(|| packer.finish()).map_err(raise)?;
        let sides: [usize; 3] = volume.grid().size().into();
        Ok(Self {
            shape: sides[usize::from(volume.is_flat())..].to_vec(),
            unmatched: volume.check_open_values().err().map(|error| error.to_string()),
            cells: Mutex::new(volume.into_grid().into()),
            batches: Batches::default(),
        })
    }

    /// The two share their cells until either is changed.
    fn copy(&self) -> Self {
        let (shape, unmatched) = (self.shape.clone(), self.unmatched.clone());
        Self { cells: self.now().into(), batches: Batches::default(), shape, unmatched }
    }

    fn is_open(&self, cell: [usize; 3]) -> bool {
        self.now().is_open(cell.into())
    }

    fn set_open(&self, cells: GivenEnd, is_open: bool) -> PyResult<()> {
        let end = cells.own()?;
        let mut shared = locked(&self.cells);
        if Arc::get_mut(&mut shared).is_none() {
            *shared = shared.try_clone().map_err(raise)?.into();
        }
        let grid = Arc::make_mut(&mut shared);
        let size = grid.size();
        let cells: Box<dyn Iterator<Item = Position>> = match &end {
            OwnedEnd::Mask(mask) => {
                Box::new(mask.size().positions().filter(|&cell| mask.is_open(cell)))
            }
            OwnedEnd::List(cells) => Box::new(cells.iter().copied()),
            OwnedEnd::Box(region) => Box::new(region.positions()),
        };
        for cell in cells {
            if !size.contains(cell) {
                return Err(PyIndexError::new_err(format!(
                    "{cell} is outside the grid of size {size}"
                )));
            }
            grid.set_open(cell, is_open);
        }
        Ok(())
    }

    /// Steps as an `int`, or a length as a `float`.
    fn distance(
        &self,
        py: Python,
        start: GivenEnd,
        end: GivenEnd,
        moves: GivenMoves,
    ) -> PyResult<Py<PyAny>> {
        let (from, to) = (start.own()?, end.own()?);
        let answer = self.answer(py, Question::between(from.cells(), to.cells(), false), &moves)?;
        answer
            .length()
            .map_or_else(|| answer.steps().into_py_any(py), |length| length.into_py_any(py))
    }

    /// Whether they are steps; and the distances, with infinity where there is no route.
    fn distances<'py>(
        &self,
        starts: PyReadonlyArray1<'py, usize>,
        ends: PyReadonlyArray1<usize>,
        moves: GivenMoves,
    ) -> PyResult<(bool, Bound<'py, PyArray1<f64>>)> {
        let (py, grid, metric) = (starts.py(), self.now(), self.metric(&moves)?);
        let (starts, ends) = (positions(&starts)?, positions(&ends)?);
        let mut distances = collect(starts.iter().zip(&ends).map(|_| 0.0)).map_err(raise)?;
        let question = |&nth: &usize| Question::between(starts[nth], ends[nth], false).by(metric);
        let mut failure = None;
        self.batches.together(py, |batch| {
            batch.answer(&grid, 0..distances.len(), question, |answers| {
                for (nth, answer) in answers {
                    let Ok(answer) = answer.map_err(|error| failure = Some((nth, error))) else {
                        return ControlFlow::Break(());
                    };
                    let steps = answer.steps().map_or(f64::INFINITY, |steps| steps as f64);
                    distances[nth] = answer.length().unwrap_or(steps);
                }
                ControlFlow::Continue(())
            });
        })?;
        match failure {
            None => Ok((metric == Metric::Steps, PyArray1::from_vec(py, distances))),
            Some((nth, error @ Error::BadQuestion(QuestionError::NoOpenCell(..)))) => {
                Err(PyValueError::new_err(format!("pair {nth}: {error}")))
            }
            Some((_, error)) => Err(raise(error)),
        }
    }

    /// Three numbers for each cell.
    fn route<'py>(
        &self,
        py: Python<'py>,
        start: GivenEnd,
        end: GivenEnd,
        moves: GivenMoves,
    ) -> PyResult<Option<Bound<'py, PyArray1<usize>>>> {
        let (from, to) = (start.own()?, end.own()?);
        let answer = self.answer(py, Question::between(from.cells(), to.cells(), true), &moves)?;
        let Some(route) = answer.route() else { return Ok(None) };
        let cells =
            py.detach(|| collect(route.positions().map(<[usize; 3]>::from))).map_err(raise)?;
        Ok(Some(PyArray1::from_vec(py, cells.into_flattened())))
    }

    fn field(
        &self,
        py: Python,
        start: GivenEnd,
        moves: GivenMoves,
        cut_off: f64,
    ) -> PyResult<Values> {
        let answer = self.answer(py, Question::field(start.own()?.cells(), cut_off), &moves)?;
        Ok(py.detach(|| match answer {
            Answer::Field(field) => Values::new(field.into_values(), "int32"),
            Answer::LengthField(field) => Values::new(field.into_values(), "float32"),
            _ => unreachable!("a field was asked for"),
        }))
    }

    fn measure<'py>(
        &self,
        py: Python<'py>,
        given: GivenMoves,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (grid, options) = (&self.now(), given.options()?);
        let moves = options.moves(&self.shape).map_err(raise)?;
        if let Some(message) = &self.unmatched
            && !grid.has_open_cell()
        {
            return Err(PyValueError::new_err(message.clone()));
        }
        let jobs = Axis::of(grid).map(|axis| {
            (JOB_WEIGHT, move |solver: &mut Solver, outlet: &Outlet<_>| {
                let _ = outlet.send(solver.measure_axis(grid, axis, moves), 0);
            })
        });
        let mut all = Vec::new();
        self.batches.together(py, |batch| {
            batch.run(jobs, |measures| {
                all.push(measures);
                ControlFlow::Continue(())
            });
        })?;
        let rows = all.into_iter().map(|measures| {
            let row = PyDict::new(py);
            for (name, figure) in measures.map_err(raise)?.row(options.neighbours.unwrap_or(0)) {
                match figure {
                    Figure::Name(text) => row.set_item(name, text),
                    Figure::Count(count) => row.set_item(name, count),
                    Figure::Flag(flag) => row.set_item(name, flag),
                    Figure::Number(number) => row.set_item(name, number),
                    Figure::Spacing(sizes) => row.set_item(name, sizes),
                }?;
            }
            Ok(row)
        });
        rows.collect()
    }
}
