//! A packed grid, and the questions that can be asked of it.

use std::sync::{Arc, Mutex};

use dungeon_core::{
    Axis, Cells, Connectivity, Corners, Error, Moves, ParseError, Position, Raw, Region, Solver,
    Tortuosity, VolumeReader,
};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::raise;
use crate::signals::{Solvers, alone, locked, together};
use crate::values::Values;

type Shared = Arc<dungeon_core::Grid>;

#[pyclass(frozen, module = "dungeon3d._native")]
pub struct Grid {
    /// A search keeps the cells as they were when it began, so a change never waits for one.
    cells: Mutex<Shared>,
    solvers: Solvers,
    /// The array's, less any axes of length 1 beyond three.
    #[pyo3(get)]
    shape: Vec<usize>,
    /// What to say, if the array held several values and none was open.
    unmatched: Option<String>,
}

/// Neighbours, whether corners are avoided, and the spacing.
#[derive(FromPyObject)]
struct Rule(u32, bool, [f64; 3]);

#[derive(FromPyObject)]
enum GivenEnd<'py> {
    Mask(PyRef<'py, Grid>),
    /// Three numbers for each cell.
    List(PyReadonlyArray1<'py, usize>),
    /// Its first cell and its last.
    Box([usize; 3], [usize; 3]),
}

enum End {
    Mask(Shared),
    List(Vec<Position>),
    Box(Region),
}

impl Rule {
    fn moves(self) -> PyResult<Moves> {
        let Self(neighbours, avoids_corners, spacing) = self;
        let connectivity = Connectivity::from_neighbours(neighbours)
            .ok_or_else(|| PyValueError::new_err("no such connectivity"))?;
        let corners = if avoids_corners { Corners::Avoid } else { Corners::Cut };
        Moves::new()
            .with_connectivity(connectivity)
            .with_corners(corners)
            .with_spacing(spacing)
            .map_err(raise)
    }
}

impl GivenEnd<'_> {
    fn own(self) -> PyResult<End> {
        Ok(match self {
            Self::Mask(mask) => End::Mask(mask.now()),
            Self::List(numbers) => End::List(positions(&numbers)?),
            Self::Box(first, last) => End::Box(Region::new(first.into(), last.into())),
        })
    }
}

impl End {
    fn cells(&self) -> Cells<'_> {
        match self {
            Self::Mask(mask) => mask.as_ref().into(),
            Self::List(cells) => cells.into(),
            Self::Box(region) => (*region).into(),
        }
    }
}

fn positions(numbers: &PyReadonlyArray1<usize>) -> PyResult<Vec<Position>> {
    collect(numbers.as_slice()?.as_chunks::<3>().0.iter().map(|&cell| cell.into())).map_err(raise)
}

fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len()).map_err(|_| Error::OutOfMemory)?;
    list.extend(items);
    Ok(list)
}

/// Steps, or with `moves` a length. No count of steps is too large for a float to hold exactly.
fn how_far(
    solver: &mut Solver,
    grid: &Shared,
    from: Cells,
    to: Cells,
    moves: Option<Moves>,
) -> Result<Option<f64>, Error> {
    match moves {
        Some(moves) => solver.length(grid, from, to, moves),
        None => Ok(solver.distance(grid, from, to)?.map(|steps| steps as f64)),
    }
}

impl Grid {
    fn now(&self) -> Shared {
        Arc::clone(&locked(&self.cells))
    }
}

#[pymethods]
impl Grid {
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
            solvers: Solvers::default(),
        })
    }

    /// The two share their cells until either is changed.
    fn copy(&self) -> Self {
        let (shape, unmatched) = (self.shape.clone(), self.unmatched.clone());
        Self { cells: self.now().into(), solvers: Solvers::default(), shape, unmatched }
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
            End::Mask(mask) => Box::new(mask.size().positions().filter(|&cell| mask.is_open(cell))),
            End::List(cells) => Box::new(cells.iter().copied()),
            End::Box(region) => Box::new(region.positions()),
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

    fn distance(
        &self,
        py: Python,
        start: GivenEnd,
        end: GivenEnd,
        rule: Option<Rule>,
    ) -> PyResult<Option<f64>> {
        let (grid, from, to, moves) =
            (self.now(), start.own()?, end.own()?, rule.map(Rule::moves).transpose()?);
        alone(py, &self.solvers, |solver, _| {
            how_far(solver, &grid, from.cells(), to.cells(), moves)
        })
    }

    /// Infinity where there is no route.
    fn distances<'py>(
        &self,
        starts: PyReadonlyArray1<'py, usize>,
        ends: PyReadonlyArray1<usize>,
        rule: Option<Rule>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (py, grid, moves) = (starts.py(), self.now(), rule.map(Rule::moves).transpose()?);
        let (starts, ends) = (positions(&starts)?, positions(&ends)?);
        let mut answers = collect(starts.iter().zip(&ends).map(|_| 0.0)).map_err(raise)?;
        let answered = together(py, &self.solvers, &mut answers, |solver, nth| {
            Ok(how_far(solver, &grid, starts[nth].into(), ends[nth].into(), moves)?
                .unwrap_or(f64::INFINITY))
        });
        answered?.map_err(|(nth, error)| match error {
            Error::NoOpenCell { .. } => PyValueError::new_err(format!("pair {nth}: {error}")),
            error => raise(error),
        })?;
        Ok(PyArray1::from_vec(py, answers))
    }

    /// Three numbers for each cell.
    fn route<'py>(
        &self,
        py: Python<'py>,
        start: GivenEnd,
        end: GivenEnd,
        rule: Option<Rule>,
    ) -> PyResult<Option<Bound<'py, PyArray1<usize>>>> {
        let (grid, from, to, moves) =
            (self.now(), start.own()?, end.own()?, rule.map(Rule::moves).transpose()?);
        let cells = alone(py, &self.solvers, |solver, _| {
            let route = match moves {
                Some(moves) => solver.length_route(&grid, from.cells(), to.cells(), moves)?,
                None => solver.route(&grid, from.cells(), to.cells())?,
            };
            route.map(|route| collect(route.positions().map(<[usize; 3]>::from))).transpose()
        })?;
        Ok(cells.map(|cells| PyArray1::from_vec(py, cells.into_flattened())))
    }

    /// `int32` for steps, and `float32` for lengths.
    fn field(
        &self,
        py: Python,
        start: GivenEnd,
        rule: Option<Rule>,
        most: f64,
    ) -> PyResult<Values> {
        let (grid, from, moves) = (self.now(), start.own()?, rule.map(Rule::moves).transpose()?);
        alone(py, &self.solvers, |solver, _| {
            Ok(match moves {
                Some(moves) => Values::new(
                    solver.length_field_within(&grid, from.cells(), moves, most)?.into_values(),
                ),
                None => Values::new(
                    solver.distance_field_within(&grid, from.cells(), most as u64)?.into_values(),
                ),
            })
        })
    }

    fn measure<'py>(&self, py: Python<'py>, rule: Rule) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (grid, neighbours, moves) = (self.now(), rule.0, rule.moves()?);
        if let Some(message) = &self.unmatched
            && !grid.has_open_cell()
        {
            return Err(PyValueError::new_err(message.clone()));
        }
        let axes: Vec<Axis> = Axis::of(&grid).collect();
        let mut all = vec![None; axes.len()];
        together(py, &self.solvers, &mut all, |solver, nth| {
            solver.measure_axis(&grid, axes[nth], moves).map(Some)
        })?
        .map_err(|(_, error)| raise(error))?;
        let rows = all.into_iter().flatten().map(|measures| {
            let row = PyDict::new(py);
            row.set_item("axis", measures.axis().name())?;
            row.set_item("connectivity", neighbours)?;
            row.set_item("corners", moves.corners().name())?;
            row.set_item("spacing", moves.spacing())?;
            row.set_item("porosity", measures.porosity())?;
            row.set_item("percolates", measures.percolates())?;
            row.set_item("spanning_porosity", measures.spanning_porosity())?;
            row.set_item("shortest", measures.shortest())?;
            row.set_item("tortuosity_min", measures.tortuosity().map(Tortuosity::min))?;
            row.set_item("tortuosity_mean", measures.tortuosity().map(Tortuosity::mean))?;
            row.set_item("tortuosity_std", measures.tortuosity().map(Tortuosity::std))?;
            Ok(row)
        });
        rows.collect()
    }
}
