//! A packed grid, and the questions that can be asked of it.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use dungeon_core::front_end::{JOB_WEIGHT, Kind, MoveOptions, Outlet};
use dungeon_core::{
    Answer, Axis, Cutout, Error, Grid, Metric, ParseError, Position, Question, QuestionError, Raw,
    Solver, Volume, VolumeReader,
};
use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyReadwriteArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use crate::arguments::{GivenMoves, OwnedEnd, PairOptions, cell};
use crate::memory::{collect, reserve, with_capacity};
use crate::signals::{Batches, locked};
use crate::values::for_numpy;
use crate::{raise, results};

#[pyclass(frozen, name = "Grid", module = "dungeon3d._native")]
pub struct PyGrid {
    /// A search keeps the cells as they were when it began, so a change never waits for one.
    cells: Mutex<Arc<Grid>>,
    batches: Batches,
    /// The array's, less any axes of length 1 beyond three.
    #[pyo3(get)]
    shape: Vec<usize>,
    #[pyo3(get)]
    weighted: bool,
    /// What to say, if the array held several values and none was open.
    unmatched: Option<String>,
}

type Coordinates<'py> = PyReadonlyArray1<'py, usize>;
type Numbers<'py, T> = Bound<'py, PyArray1<T>>;
type RouteArray<'py> = Bound<'py, PyArray2<isize>>;

/// A single cell serves all the pairs.
fn count_pairs(starts: &Coordinates, ends: &Coordinates) -> usize {
    if starts.len() == 3 { ends.len() / 3 } else { starts.len() / 3 }
}

impl From<Volume> for PyGrid {
    fn from(volume: Volume) -> Self {
        let sides: [usize; 3] = volume.grid().size().into();
        Self {
            shape: sides[usize::from(volume.is_flat())..].to_vec(),
            weighted: volume.grid().is_weighted(),
            unmatched: volume.check_open_values().err().map(|error| error.to_string()),
            batches: Batches::new(volume.grid().size(), None),
            cells: Mutex::new(volume.into_grid().into()),
        }
    }
}

impl PyGrid {
    fn now(&self) -> Arc<Grid> {
        Arc::clone(&locked(&self.cells))
    }

    fn end(&self, given: &Bound<PyAny>) -> PyResult<OwnedEnd> {
        match given.cast::<Self>() {
            Ok(mask) => Ok(OwnedEnd::Mask(mask.get().now())),
            Err(_) => OwnedEnd::new(given, &self.shape),
        }
    }

    fn metric(&self, moves: &GivenMoves, straightens: bool) -> PyResult<Metric> {
        let options = MoveOptions { straightens, ..moves.options(self.weighted)? };
        options.metric(&self.shape).map_err(raise)
    }

    /// With as many coordinates as the array has.
    fn in_words(&self, error: &QuestionError) -> String {
        if self.shape.len() == 2 { error.in_2d() } else { error.to_string() }
    }

    fn answer<A: Kind>(
        &self,
        py: Python,
        question: Question<A>,
        moves: &GivenMoves,
        straightens: bool,
    ) -> PyResult<A> {
        let grid = self.now();
        let question = question.by(self.metric(moves, straightens)?).with_row_spacing(moves.rows());
        self.batches.alone(py, |solver| solver.answer(&grid, &question))?.map_err(|error| {
            match error {
                Error::BadQuestion(error @ QuestionError::NoOpenCell(..)) => {
                    PyValueError::new_err(self.in_words(&error))
                }
                error => raise(error),
            }
        })
    }

    fn between(
        &self,
        [start, end]: [&Bound<PyAny>; 2],
        wants_route: bool,
        moves: &GivenMoves,
        options: PairOptions,
    ) -> PyResult<Answer> {
        let from = self.end(start)?;
        let to = self.end(end)?;
        let question = options.apply(Question::between(from.cells(), to.cells(), wants_route));
        self.answer(start.py(), question, moves, options.straightens())
    }

    /// Gives `keep` the answer for each pair in turn.
    fn pairs(
        &self,
        [starts, ends]: [Coordinates; 2],
        wants_route: bool,
        moves: &GivenMoves,
        options: PairOptions,
        mut keep: impl FnMut(Answer) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let py = starts.py();
        let count = count_pairs(&starts, &ends);
        let grid = self.now();
        let metric = self.metric(moves, options.straightens())?;
        let rows = moves.rows();
        let (starts, _) = starts.as_slice()?.as_chunks::<3>();
        let (ends, _) = ends.as_slice()?.as_chunks::<3>();
        let pairs = starts.iter().cycle().zip(ends.iter().cycle()).take(count);
        let question = |&(&start, &end): &(&[usize; 3], &[usize; 3])| {
            let pair = Question::between(Position::from(start), Position::from(end), wants_route);
            options.apply(pair).by(metric).with_row_spacing(rows)
        };
        let mut kept = 0;
        let mut result = Ok(());
        self.batches.together(py, |batch, signals| {
            batch.answer(&grid, pairs, question, |answers| {
                result = answers.into_iter().try_for_each(|(_, answer)| {
                    keep(answer?)?;
                    kept += 1;
                    Ok(())
                });
                // Where a shared search has all the answers, no solver is left to see a signal.
                let goes_on = result.is_ok() && !signals.is_stopped();
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        })?;
        result.map_err(|error| match error {
            Error::BadQuestion(error @ QuestionError::NoOpenCell(..)) => {
                PyValueError::new_err(format!("pair {kept}: {}", self.in_words(&error)))
            }
            error => raise(error),
        })
    }

    fn edit(&self, change: impl FnOnce(&mut Grid) -> Result<(), Error>) -> PyResult<()> {
        let mut shared = locked(&self.cells);
        if Arc::get_mut(&mut shared).is_none() {
            *shared = shared.try_clone().map_err(raise)?.into();
        }
        change(Arc::make_mut(&mut shared)).map_err(raise)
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
        weighted: bool,
        max_cells: u64,
        slabs: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let py = slabs.py();
        let unreadable = |error: ParseError| PyValueError::new_err(error.to_string());
        let raw = Raw::new(&shape, dtype.parse().map_err(unreadable)?).map_err(raise)?;
        let reader = VolumeReader::new()
            .open_values(open.parse().map_err(unreadable)?)
            .max_cells(max_cells)
            .weighted(weighted);
        let mut packer = reader
            .pack_raw(if is_fortran { raw.in_fortran_order() } else { raw })
            .map_err(raise)?;
        for slab in slabs.try_iter()? {
            let (slab, mask): (PyReadonlyArray1<u8>, PyReadonlyArray1<bool>) = slab?.extract()?;
            let bytes = slab.as_slice()?;
            let hidden = mask.as_slice()?;
            py.detach(|| packer.add_masked(bytes, hidden)).map_err(raise)?;
        }
        Ok(py.detach(|| packer.finish()).map_err(raise)?.into())
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8]) -> PyResult<Self> {
        Ok(py
            .detach(|| VolumeReader::new().max_cells(u64::MAX).read_packed(bytes))
            .map_err(raise)?
            .into())
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let grid = self.now();
        let bytes = py.detach(|| grid.to_packed(self.shape.len() == 2)).map_err(raise)?;
        PyBytes::new_with(py, bytes.len(), |copy| {
            copy.copy_from_slice(&bytes);
            Ok(())
        })
    }

    /// The two share their cells until either is changed. A call on the copy uses at most `threads`.
    fn copy(&self, threads: Option<NonZero<usize>>) -> Self {
        Self {
            cells: self.now().into(),
            batches: Batches::new(self.now().size(), threads),
            shape: self.shape.clone(),
            weighted: self.weighted,
            unmatched: self.unmatched.clone(),
        }
    }

    /// Refuses moves that do not suit the shape.
    fn check(&self, moves: GivenMoves) -> PyResult<()> {
        self.metric(&moves, false).map(drop)
    }

    /// Infinity for rock. Without costs, an open cell costs 1.
    fn cost(&self, index: &Bound<PyTuple>) -> PyResult<f32> {
        Ok(self.now().cost(cell(index, &self.shape)?).unwrap_or(f32::INFINITY))
    }

    fn costs<'py>(&self, cells: Coordinates<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let grid = self.now();
        let (triples, _) = cells.as_slice()?.as_chunks::<3>();
        let costs = triples.iter().map(|&cell| grid.cost(cell.into()).unwrap_or(f32::INFINITY));
        Ok(PyArray1::from_vec(cells.py(), collect(costs).map_err(raise)?))
    }

    /// The same for every cell.
    fn all_costs(&self, py: Python) -> PyResult<Py<PyAny>> {
        let grid = self.now();
        for_numpy(py, py.detach(|| grid.all_costs()).map_err(raise)?, "float32")
    }

    fn set_open(&self, cells: &Bound<PyAny>, is_open: bool) -> PyResult<()> {
        let end = self.end(cells)?;
        self.edit(|grid| grid.set_cells(end.cells(), is_open))
    }

    fn set_cost(&self, cells: &Bound<PyAny>, cost: f64) -> PyResult<()> {
        let end = self.end(cells)?;
        self.edit(|grid| grid.set_cost(end.cells(), cost))
    }

    fn distance(
        &self,
        start: &Bound<PyAny>,
        end: &Bound<PyAny>,
        moves: GivenMoves,
        options: PairOptions,
    ) -> PyResult<Py<PyAny>> {
        results::distance(start.py(), &self.between([start, end], false, &moves, options)?)
    }

    fn route<'py>(
        &self,
        start: &Bound<'py, PyAny>,
        end: &Bound<PyAny>,
        moves: GivenMoves,
        options: PairOptions,
    ) -> PyResult<Option<RouteArray<'py>>> {
        let answer = self.between([start, end], true, &moves, options)?;
        answer.route().map(|route| results::route(start.py(), route, self.shape.len())).transpose()
    }

    /// Whether they are steps; and the distances, with infinity where there is no route.
    fn distances<'py>(
        &self,
        starts: Coordinates<'py>,
        ends: Coordinates<'py>,
        moves: GivenMoves,
        options: PairOptions,
    ) -> PyResult<(bool, Bound<'py, PyArray1<f64>>)> {
        let py = starts.py();
        let mut figures = with_capacity(count_pairs(&starts, &ends)).map_err(raise)?;
        self.pairs([starts, ends], false, &moves, options, |answer| {
            figures.push(answer.distance().unwrap_or(f64::INFINITY));
            Ok(())
        })?;
        let are_steps = self.metric(&moves, options.straightens())? == Metric::Steps;
        Ok((are_steps, PyArray1::from_vec(py, figures)))
    }

    /// The coordinates of all the routes in one row; and the cells of each, or 0 if there is none.
    /// Python cuts them apart, since there Ctrl-C is heard and too little memory is an error.
    fn routes<'py>(
        &self,
        starts: Coordinates<'py>,
        ends: Coordinates<'py>,
        moves: GivenMoves,
        options: PairOptions,
    ) -> PyResult<(Numbers<'py, isize>, Numbers<'py, usize>)> {
        let py = starts.py();
        let axes = self.shape.len();
        let mut numbers = Vec::new();
        let mut counts = with_capacity(count_pairs(&starts, &ends)).map_err(raise)?;
        self.pairs([starts, ends], true, &moves, options, |answer| {
            let count = answer.route().map_or(0, |route| route.positions().len());
            counts.push(count);
            if let Some(route) = answer.route() {
                reserve(&mut numbers, count * axes)?;
                results::push_cells(&mut numbers, route, axes);
            }
            Ok(())
        })?;
        numbers.shrink_to_fit();
        Ok((PyArray1::from_vec(py, numbers), PyArray1::from_vec(py, counts)))
    }

    fn field(
        &self,
        start: &Bound<PyAny>,
        moves: GivenMoves,
        cut_off: f64,
        head_starts: Option<PyReadonlyArray1<f64>>,
    ) -> PyResult<Py<PyAny>> {
        let cells = self.end(start)?;
        let question = Question::field(cells.cells(), cut_off);
        let question = match &head_starts {
            Some(values) => question.with_head_starts(values.as_slice()?),
            None => question,
        };
        let answer = self.answer(start.py(), question, &moves, false)?;
        results::field(start.py(), answer, self.batches.threads)
    }

    /// For a field in chunks.
    fn lower(
        &self,
        mut totals: PyReadwriteArray1<f64>,
        moves: GivenMoves,
        cut_off: f64,
    ) -> PyResult<()> {
        let py = totals.py();
        let grid = self.now();
        let rule = moves.options(true)?.moves(&self.shape).map_err(raise)?;
        let totals = totals.as_slice_mut()?;
        self.batches
            .alone(py, |solver| solver.lower_totals(&grid, (rule, moves.rows()), cut_off, totals))?
            .map_err(raise)
    }

    fn nearest(
        &self,
        cells: &Bound<PyAny>,
        moves: GivenMoves,
        cut_off: f64,
    ) -> PyResult<(Py<PyAny>, Py<PyAny>)> {
        let starts = self.end(cells)?;
        let question = Question::nearest(starts.cells()).within(cut_off);
        let nearest = self.answer(cells.py(), question, &moves, false)?;
        let py = cells.py();
        let (field, indices) = py.detach(|| nearest.into_parts());
        Ok((results::field(py, field, self.batches.threads)?, for_numpy(py, indices, "int32")?))
    }

    /// On a grid of one level, a move has two numbers.
    fn flow(
        &self,
        goal: &Bound<PyAny>,
        moves: GivenMoves,
        cut_off: f64,
    ) -> PyResult<(Py<PyAny>, Py<PyAny>)> {
        let cells = self.end(goal)?;
        let question = Question::flow(cells.cells()).within(cut_off);
        let flow = self.answer(goal.py(), question, &moves, false)?;
        let py = goal.py();
        let (field, moves) = py.detach(|| flow.into_parts());
        Ok((results::field(py, field, self.batches.threads)?, for_numpy(py, moves, "int8")?))
    }

    fn measure<'py>(
        &self,
        py: Python<'py>,
        given: GivenMoves,
        outline: Option<&Self>,
        straighten: bool,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        if given.rows().is_some() {
            return Err(PyValueError::new_err("measure needs one spacing, not one for each row"));
        }
        let grid = self.now();
        let options = given.options(false)?;
        let outline = outline.map(Self::now);
        let moves = options.moves(&self.shape).map_err(raise)?;
        if let Some(message) = &self.unmatched
            && !grid.has_open_cell()
        {
            return Err(PyValueError::new_err(message.clone()));
        }
        let cutout = &py.detach(|| Cutout::new(grid, outline.as_deref())).map_err(raise)?;
        let jobs = Axis::of(cutout.grid()).map(|axis| {
            (JOB_WEIGHT, move |solver: &mut Solver, outlet: &Outlet<_>| {
                let measures = match straighten {
                    true => solver.measure_straightened(cutout, axis, moves),
                    false => solver.measure_cutout(cutout, axis, moves),
                };
                let _ = outlet.send(measures, 0);
            })
        });
        let mut all = Vec::new();
        self.batches.together(py, |batch, _| {
            batch.run(jobs, |measures| {
                all.push(measures);
                ControlFlow::Continue(())
            });
        })?;
        let neighbours = options.neighbours.unwrap_or(0);
        all.into_iter()
            .map(|measures| results::row(py, measures.map_err(raise)?, neighbours))
            .collect()
    }
}
