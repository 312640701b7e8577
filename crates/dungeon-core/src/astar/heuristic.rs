//! The cost to a box if no rock were in the way.
//!
//! Give each axis a weight, such that no move gains more weight than it costs. The weighted
//! distance is then never too high, and nor does one move lower it by more than its cost. The same
//! holds for the largest of several. Being greedy on the axes in each order gives the octile
//! distance for any spacing, and one more set of weights serves 18 neighbours.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::{Position, Region, Size};

/// Floats hold every whole number below this, with room for the trick in [`Heuristic::from`].
pub const MOST_ESTIMATE: u64 = 1 << 52;

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// One for each order, and that for 18 neighbours.
pub const SETS: usize = ORDERS.len() + 1;

/// By axis and then by set. They are whole, so floats are exact.
#[derive(Clone, Copy, Default)]
pub struct Weights([[f64; 8]; 3]);

#[derive(Clone, Copy, Default)]
pub struct Heuristic {
    weights: Weights,
    /// If only two sets differ, as on a flat grid. Then whole numbers are faster than a vector.
    two_sets: Option<[[i64; 3]; 2]>,
    first: [usize; 3],
    last: [usize; 3],
}

impl Weights {
    /// `costs` has that of each move, by a bit for each axis that it goes along.
    pub fn new(costs: [Option<u64>; 8]) -> Self {
        let mut weights = Self::default();
        let halved = |axis: usize| {
            let pairs = costs[1 << axis | 1 << ((axis + 1) % 3)]?
                + costs[1 << axis | 1 << ((axis + 2) % 3)]?;
            Some(pairs.saturating_sub(costs[7 ^ 1 << axis]?) / 2)
        };
        let sets = ORDERS
            .map(|order| (order, [None; 3]))
            .into_iter()
            .chain([(ORDERS[0], [0, 1, 2].map(halved))]);
        for (nth, (order, caps)) in sets.enumerate() {
            let mut set = [0; 3];
            for axis in order {
                let room = (1..8).filter(|axes| axes >> axis & 1 == 1).filter_map(|axes: usize| {
                    let taken: u64 =
                        (0..3).filter(|other| axes >> other & 1 == 1).map(|other| set[other]).sum();
                    Some(costs[axes]?.saturating_sub(taken))
                });
                set[axis] = room.chain(caps[axis]).min().unwrap_or(0);
                weights.0[axis][nth] = set[axis] as f64;
            }
        }
        weights
    }

    /// Each has a weight for every axis.
    pub fn sets(self) -> impl Iterator<Item = [f64; 3]> {
        (0..SETS).map(move |nth| self.0.map(|of_axis| of_axis[nth]))
    }
}

impl Heuristic {
    /// On a grid so long that a sum would not be exact, the estimate is 0.
    pub fn new(weights: Weights, goal: Region, size: Size) -> Self {
        let most =
            |axis: usize| weights.0[axis].into_iter().fold(0.0, f64::max) * size.0[axis] as f64;
        if most(0) + most(1) + most(2) >= MOST_ESTIMATE as f64 {
            return Self::default();
        }
        let mut sets = weights.sets().map(|set| set.map(|weight| weight as i64));
        let one = sets.next().expect("there are sets");
        let other = sets.find(|&set| set != one).unwrap_or(one);
        let two_sets = sets.all(|set| set == one || set == other).then_some([one, other]);
        Self { weights, two_sets, first: goal.first().0, last: goal.last().0 }
    }

    #[inline(always)]
    pub fn from<S: Simd>(&self, simd: S, cell: Position) -> u64 {
        let gap = |axis: usize| {
            let at = cell.0[axis] as i64;
            (self.first[axis] as i64 - at).max(at - self.last[axis] as i64).max(0)
        };
        let gaps = [gap(0), gap(1), gap(2)];
        if let Some([one, other]) = self.two_sets {
            let sum = |set: [i64; 3]| set[0] * gaps[0] + set[1] * gaps[1] + set[2] * gaps[2];
            return sum(one).max(sum(other)) as u64;
        }
        let along = |axis: usize| f64x8::load_array(simd, self.weights.0[axis]) * gaps[axis] as f64;
        // Adding this leaves a whole number below 2⁵² in the low bits, which saves a conversion.
        const SHIFT: f64 = MOST_ESTIMATE as f64;
        ((along(0) + along(1) + along(2)).reduce_max() + SHIFT).to_bits() - SHIFT.to_bits()
    }
}
