//! What is left to pay from a cell to the exits, at the least.
//!
//! That is the length through open space to the box round the exits, times the least cost in the grid.

use super::tariff::Tariff;
use crate::astar::heuristic::{SETS, Weights};
use crate::geometry::Axes;
use crate::{Position, Region};

/// The weights are worked out in whole numbers, with this many to a length of 1. Halves have so few
/// digits that this loses none, unless rows have sizes of their own.
const SCALE: f64 = (1u64 << 40) as f64;

#[derive(Clone, Copy)]
pub struct Estimate {
    /// A cost for a cell along each axis. Only the first `count` differ, and most often just one or two.
    sets: [[f64; 3]; SETS],
    count: usize,
    least_cost: f64,
    /// Half the length of the shortest move.
    least_half: f64,
    first: [usize; 3],
    last: [usize; 3],
}

impl Estimate {
    pub const BLIND: Self = Self {
        sets: [[0.0; 3]; SETS],
        count: 0,
        least_cost: 0.0,
        least_half: 0.0,
        first: [0; 3],
        last: [0; 3],
    };

    pub fn new(tariff: &Tariff, exits: Region) -> Self {
        let least_cost = tariff.least_cost();
        let mut estimate = Self {
            least_cost,
            least_half: tariff.least_half(),
            first: exits.first().0,
            last: exits.last().0,
            ..Self::BLIND
        };
        // Rounding down keeps it a lower bound.
        let lengths =
            tariff.least_halves().map(|half| half.map(|half| (2.0 * half * SCALE) as u64));
        for set in Weights::new(lengths).sets() {
            let set = set.map(|weight| weight / SCALE * least_cost);
            if set != [0.0; 3] && !estimate.sets.contains(&set) {
                estimate.sets[estimate.count] = set;
                estimate.count += 1;
            }
        }
        estimate
    }

    /// Whether it is 0 everywhere.
    pub fn is_blind(&self) -> bool {
        self.count == 0
    }

    /// This share of it, for cells whose coordinates are in the order of `axes`.
    pub fn part(&self, share: f64, axes: Axes) -> Self {
        let order = axes.apply([0, 1, 2]);
        Self {
            sets: self.sets.map(|set| order.map(|axis| set[axis] * share)),
            first: axes.apply(self.first),
            last: axes.apply(self.last),
            ..*self
        }
    }

    /// What a cell of this cost adds to any move into it or out of it, beyond the least cost.
    #[inline(always)]
    pub fn surcharge(&self, cost: f64) -> f64 {
        self.least_half * (cost - self.least_cost)
    }

    /// From `cell` to the box, along each axis.
    #[inline(always)]
    pub fn gaps(&self, cell: Position) -> [i64; 3] {
        let gap = |axis: usize| {
            let at = cell.0[axis] as i64;
            (self.first[axis] as i64 - at).max(at - self.last[axis] as i64).max(0)
        };
        [gap(0), gap(1), gap(2)]
    }

    pub fn least_within(&self, cells: Region) -> f64 {
        let nearest =
            |axis: usize| self.first[axis].clamp(cells.first().0[axis], cells.last().0[axis]);
        self.from([0, 1, 2].map(nearest).into())
    }

    #[inline(always)]
    pub fn from(&self, cell: Position) -> f64 {
        let [levels, rows, columns] = self.gaps(cell);
        let mut most = 0.0;
        for set in self.sets.iter().take(self.count) {
            let sum = set[0] * levels as f64 + set[1] * rows as f64 + set[2] * columns as f64;
            most = if sum > most { sum } else { most };
        }
        most
    }
}
