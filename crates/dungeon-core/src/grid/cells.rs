//! Sets of cells, as the ends of a route.

use std::num::NonZero;

use super::Layout;
use crate::bits::words::ones;
use crate::error::{QuestionError, does_not_fit};
use crate::{End, Error, Grid, Position, Region, Size};

/// One end of a route: a cell, a box, a list of either, or a mask. Its rock cells are passed over.
///
/// Each of those converts into it. A mask is a second [`Grid`] of the same size, whose open cells
/// are the set.
///
/// ```
/// use dungeon_core::{Grid, Position, Size, Solver};
///
/// let size = Size::new(1, 1, 10);
/// let grid = Grid::from_fn(size, |_| true)?;
/// let doors = [Position::new(0, 0, 0), Position::new(0, 0, 9)];
/// let middle = Grid::from_fn(size, |cell| (4..=6).contains(&cell.column()))?;
/// assert_eq!(Solver::new().distance(&grid, &doors, &middle)?, Some(3));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cells<'a>(pub(crate) Set<'a>);

type Strides = [NonZero<usize>; 3];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Set<'a> {
    Region(Region),
    Regions(&'a [Region]),
    List(&'a [Position]),
    Mask(&'a Grid),
    Strided(&'a Region, &'a Strides),
}

impl<T: Into<Region>> From<T> for Cells<'_> {
    #[inline(always)]
    fn from(region: T) -> Self {
        Self(Set::Region(region.into()))
    }
}

impl<'a> From<&'a Grid> for Cells<'a> {
    fn from(mask: &'a Grid) -> Self {
        Self(Set::Mask(mask))
    }
}

macro_rules! from_lists {
    ($($item:ty: $variant:ident),*) => {$(
        impl<'a> From<&'a [$item]> for Cells<'a> {
            fn from(list: &'a [$item]) -> Self {
                Self(match list {
                    [only] => Set::Region((*only).into()),
                    _ => Set::$variant(list),
                })
            }
        }

        impl<'a, const COUNT: usize> From<&'a [$item; COUNT]> for Cells<'a> {
            fn from(list: &'a [$item; COUNT]) -> Self {
                list.as_slice().into()
            }
        }

        impl<'a> From<&'a Vec<$item>> for Cells<'a> {
            fn from(list: &'a Vec<$item>) -> Self {
                list.as_slice().into()
            }
        }
    )*};
}

from_lists!(Position: List, Region: Regions);

impl<'a> Cells<'a> {
    /// Every so many cells of `region` along each axis, from its first, as in NumPy's `[::2, :, ::3]`.
    pub fn strided(region: &'a Region, strides: &'a [NonZero<usize>; 3]) -> Self {
        Self(Set::Strided(region, strides))
    }

    /// Whether `position` is in the set. A list is searched from its start.
    pub fn contains(&self, position: Position) -> bool {
        match self.0 {
            Set::Mask(mask) => mask.is_open(position),
            Set::Strided(region, strides) => {
                region.contains(position)
                    && (0..3).all(|axis| gap(region, strides, position, axis) == 0)
            }
            _ => self.regions().any(|region| region.contains(position)),
        }
    }

    #[inline(always)]
    pub(crate) fn single_cell(&self) -> Option<Position> {
        if let Set::Region(region) = &self.0 { region.single_cell() } else { None }
    }

    /// Boxes that hold the whole set. Only those of a mask or a strided box hold more.
    pub(crate) fn regions(&self) -> impl Iterator<Item = Region> {
        let (one, boxes, cells): (_, &[Region], &[Position]) = match self.0 {
            Set::Region(region) => (Some(region), &[], &[]),
            Set::Strided(&region, _) => (Some(region), &[], &[]),
            Set::Regions(boxes) => (None, boxes, &[]),
            Set::List(cells) => (None, &[], cells),
            Set::Mask(mask) => (Some(mask.size().region()), &[], &[]),
        };
        one.into_iter().chain(boxes.iter().copied()).chain(cells.iter().map(|&cell| cell.into()))
    }

    /// As [`Layout::runs`]. A cell may come more than once.
    pub(crate) fn runs(&self, layout: Layout) -> impl Iterator<Item = (Position, u64)> {
        let axis = layout.run_axis();
        let runs = self.regions().flat_map(move |region| layout.runs(region));
        runs.map(
            #[inline(always)]
            move |(first, inside)| match self.0 {
                Set::Mask(mask) => (first, inside & mask.run_from(first)),
                Set::Strided(region, strides) => {
                    (first, inside & strided_run(region, strides, first, axis))
                }
                _ => (first, inside),
            },
        )
    }

    /// The same for the open cells. No run is empty.
    pub(crate) fn open_runs(&self, grid: &Grid) -> impl Iterator<Item = (Position, u64)> {
        let runs =
            self.runs(*grid.layout()).map(|(first, inside)| (first, inside & grid.run_from(first)));
        runs.filter(|&(_, open)| open != 0)
    }

    /// A cell may come more than once.
    pub(crate) fn open_positions(&self, grid: &Grid) -> impl Iterator<Item = Position> {
        let axis = grid.layout().run_axis();
        self.open_runs(grid).flat_map(move |(first, open)| {
            ones(open).map(move |nth| {
                let mut cell = first;
                cell.0[axis] += nth;
                cell
            })
        })
    }

    /// Refuses an end that no route could have.
    #[inline(always)]
    pub(crate) fn check(&self, grid: &Grid, end: End) -> Result<(), Error> {
        match self.single_cell() {
            Some(cell) if grid.is_open(cell) => Ok(()),
            _ => self.check_set(grid, end),
        }
    }

    pub(crate) fn check_inside(&self, size: Size, end: End) -> Result<(), Error> {
        if let Set::Mask(mask) = self.0
            && mask.size() != size
        {
            return Err(does_not_fit(format!(
                "the {end} is a mask of size {}, but the grid is of size {size}",
                mask.size()
            )));
        }
        if let Some(region) = self.regions().find(|region| !size.contains(region.last())) {
            return Err(QuestionError::Outside(end, region, size).into());
        }
        Ok(())
    }

    #[cold]
    fn check_set(self, grid: &Grid, end: End) -> Result<(), Error> {
        self.check_inside(grid.size(), end)?;
        match (self.open_runs(grid).next(), self.0) {
            (Some(_), _) => Ok(()),
            (None, Set::Region(region)) => Err(QuestionError::NoOpenCell(end, Some(region)).into()),
            (None, _) => Err(QuestionError::NoOpenCell(end, None).into()),
        }
    }
}

/// How far it is along `axis` from `cell` to the next place that is in step with the region's first.
fn gap(region: &Region, strides: &Strides, cell: Position, axis: usize) -> usize {
    let stride = strides[axis];
    if stride.get() == 1 {
        return 0;
    }
    let wanted = region.first().0[axis] % stride;
    let found = cell.0[axis] % stride;
    if wanted >= found { wanted - found } else { stride.get() - (found - wanted) }
}

/// Of the 64 cells from `first` on along `axis`, those that are in step on every axis.
#[inline(never)]
fn strided_run(region: &Region, strides: &Strides, first: Position, axis: usize) -> u64 {
    if (0..3).any(|other| other != axis && gap(region, strides, first, other) != 0) {
        return 0;
    }
    let mut run: u64 = 1;
    let mut filled = strides[axis].get();
    while filled < 64 {
        run |= run << filled;
        filled *= 2;
    }
    run.unbounded_shl(gap(region, strides, first, axis).min(64) as u32)
}
