//! How far a search must go.

use super::estimate::Estimate;
use super::tariff::Tariff;
use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_collect};
use crate::bits::words::ones;
use crate::{Cells, Position, Region};

pub enum Goal {
    /// To every cell with at most this total.
    Within(f64),
    AnyOf(Exits),
    AllOf(Exits),
}

/// Open cells, up to 64 in a run.
pub struct Exits {
    /// The first ordinal of each, and a bit for each cell from there on.
    runs: Vec<(usize, u64)>,
    stride: usize,
    count: u64,
    estimate: Estimate,
    /// An exit with a higher total is of no use.
    cut_off: f64,
}

impl Exits {
    /// At least one of the `cells` is open.
    pub fn new(tariff: &Tariff, cells: &Cells, cut_off: f64) -> Result<Self, OutOfMemory> {
        let grid = tariff.grid;
        let axis = grid.layout().run_axis();
        let mut runs = Vec::new();
        let mut count = 0;
        let mut around: Option<Region> = None;
        for (first, open) in cells.open_runs(grid) {
            runs.try_push((grid.size().ordinal(first), open))?;
            count += u64::from(open.count_ones());
            for nth in [open.trailing_zeros(), open.ilog2()] {
                let mut cell = first;
                cell.0[axis] += nth as usize;
                around = Some(around.map_or(cell.into(), |around| around.with(cell)));
            }
        }
        let estimate = Estimate::new(tariff, around.expect("an open exit"));
        Ok(Self { runs, stride: grid.size().strides()[axis], count, estimate, cut_off })
    }

    /// The same for a list of open cells, which is not empty.
    pub fn listed(tariff: &Tariff, cells: &[Position], cut_off: f64) -> Result<Self, OutOfMemory> {
        let runs = try_collect(cells.iter().map(|&cell| (tariff.size().ordinal(cell), 1)))?;
        let around = cells.iter().fold(Region::from(cells[0]), |around, &cell| around.with(cell));
        let estimate = Estimate::new(tariff, around);
        Ok(Self { runs, stride: 0, count: cells.len() as u64, estimate, cut_off })
    }

    fn ordinals(&self) -> impl Iterator<Item = usize> {
        self.runs
            .iter()
            .flat_map(move |&(first, open)| ones(open).map(move |nth| first + nth * self.stride))
    }
}

impl Goal {
    /// The search may end once no cell can change whose total and estimate add up to at most this.
    #[inline]
    pub fn bound(&self, total: impl Fn(usize) -> f64) -> f64 {
        self.total_of_exits(total).min(self.cut_off())
    }

    pub fn cut_off(&self) -> f64 {
        match self {
            Self::Within(cut_off) => *cut_off,
            Self::AnyOf(exits) | Self::AllOf(exits) => exits.cut_off,
        }
    }

    /// Of the one that counts; infinite until that is reached.
    #[inline]
    pub fn total_of_exits(&self, total: impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Within(_) => f64::INFINITY,
            Self::AnyOf(exits) => exits.ordinals().map(total).fold(f64::INFINITY, f64::min),
            // Stopping at the first unreached cell leaves the memory of the others untouched.
            Self::AllOf(exits) => {
                let farther =
                    |most: f64, cell| Some(most.max(total(cell))).filter(|most| most.is_finite());
                exits.ordinals().try_fold(0.0, farther).unwrap_or(f64::INFINITY)
            }
        }
    }

    #[inline(always)]
    pub fn estimate(&self) -> &Estimate {
        match self {
            Self::Within(_) => &Estimate::BLIND,
            Self::AnyOf(exits) | Self::AllOf(exits) => &exits.estimate,
        }
    }

    /// What finding the bound takes, in cells.
    pub fn cells(&self) -> u64 {
        match self {
            Self::Within(_) => 0,
            Self::AnyOf(exits) | Self::AllOf(exits) => exits.count,
        }
    }
}
