//! How far a search must go.

use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::ones;
use crate::{Cells, Grid};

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
}

impl Exits {
    pub fn new(grid: &Grid, cells: &Cells) -> Result<Self, OutOfMemory> {
        let stride = grid.size().strides()[grid.layout().run_axis()];
        let mut exits = Self { runs: Vec::new(), stride, count: 0 };
        for (first, open) in cells.open_runs(grid) {
            exits.runs.try_push((grid.size().ordinal(first), open))?;
            exits.count += u64::from(open.count_ones());
        }
        Ok(exits)
    }

    fn ordinals(&self) -> impl Iterator<Item = usize> {
        self.runs
            .iter()
            .flat_map(move |&(first, open)| ones(open).map(move |nth| first + nth * self.stride))
    }
}

impl Goal {
    /// The search may end once nothing with at most this total can change.
    #[inline]
    pub fn bound(&self, total: impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Within(bound) => *bound,
            Self::AnyOf(exits) => exits.ordinals().map(total).fold(f64::INFINITY, f64::min),
            // Stopping at the first unreached cell leaves the memory of the others untouched.
            Self::AllOf(exits) => {
                let farther =
                    |most: f64, cell| Some(most.max(total(cell))).filter(|most| most.is_finite());
                exits.ordinals().try_fold(0.0, farther).unwrap_or(f64::INFINITY)
            }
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
