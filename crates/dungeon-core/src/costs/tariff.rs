//! What a move costs.
//!
//! Every method works out an offer in exactly the same way, and a lower total never gives a higher
//! offer. So there is one least set of totals in which no offer is an improvement, and it does not
//! matter in which order, or on how many threads, they come to it.

use crate::bits::words::ones;
use crate::error::does_not_fit;
use crate::geometry::step::Step;
use crate::grid::{Costs, Surroundings};
use crate::question::Setting;
use crate::{Corners, Error, Grid, Position, Size};

/// A half length keeps this many bits fewer than an `f64` has. Its product with a cost is then
/// exact, so a fused multiply-add gives what a processor without one does.
const DROPPED_BITS: u32 = f32::MANTISSA_DIGITS;

/// One grid with one rule for moving.
pub struct Tariff<'a> {
    pub grid: &'a Grid,
    pub costs: &'a [u32],
    /// Totals are in this unit, which keeps them within range.
    pub unit: f64,
    pub avoids_corners: bool,
    /// By a bit for each axis that it goes along: half the length of a move, if there is such a move.
    pub halves: [Option<f64>; 8],
    surroundings: Surroundings<'a>,
    /// By the bit of the neighbour in the surroundings.
    ways: [Way; 32],
    all_ways: u32,
    /// By step, that bit.
    bits: [u32; 32],
}

#[derive(Clone, Copy)]
pub struct Way {
    pub step: Step,
    /// What it adds to an ordinal, wrapping.
    pub offset: usize,
    pub half: f64,
    /// The surrounding cells that must be open.
    pub needs: u32,
}

/// The total for a cell of the cost `to`, by a move from one with the cost `from` and this total.
#[inline(always)]
pub fn offer(total: f64, half: f64, from: f64, to: f64) -> f64 {
    total + half * from + half * to
}

impl<'a> Tariff<'a> {
    pub fn new(grid: &'a Grid, setting: Setting) -> Result<Self, Error> {
        let costs = grid.costs().ok_or_else(|| does_not_fit("this grid has no costs"))?;
        let moves = setting.moves;
        let mut tariff = Self {
            grid,
            costs,
            unit: setting.shortest(),
            avoids_corners: moves.corners() == Corners::Avoid,
            halves: [None; 8],
            surroundings: Surroundings::new(grid.layout(), grid.words()),
            ways: [Way { step: Step::NONE, offset: 0, half: 0.0, needs: 0 }; 32],
            all_ways: 0,
            bits: [0; 32],
        };
        for step in setting.steps() {
            let half = *tariff.halves[step.axes()]
                .get_or_insert_with(|| shortened(moves.length_of(step, tariff.unit) / 2.0));
            let (offset, needs) = (grid.size().offset(step), setting.cells_under([0; 3], step));
            let bit = setting.bit_of(step.change());
            tariff.ways[bit.ilog2() as usize] = Way { step, offset, half, needs };
            tariff.all_ways |= bit;
            tariff.bits[step.ordinal()] = bit;
        }
        Ok(tariff)
    }

    pub fn size(&self) -> Size {
        self.grid.size()
    }

    pub fn neighbours(&self) -> u64 {
        self.all_ways.count_ones().into()
    }

    #[inline(always)]
    pub fn cost(&self, ordinal: usize) -> f64 {
        Costs::decode(self.costs[ordinal]).into()
    }

    /// Every move of the rule, whatever is in its way.
    #[inline(always)]
    pub fn ways(&self) -> impl Iterator<Item = &Way> {
        ones(self.all_ways.into()).map(|bit| &self.ways[bit % 32])
    }

    #[inline(always)]
    pub fn way(&self, step: Step) -> Option<&Way> {
        self.bits[step.ordinal()].checked_ilog2().map(|bit| &self.ways[bit as usize])
    }

    /// The moves that can be made from `cell`.
    #[inline(always)]
    pub fn ways_from(&self, cell: Position) -> impl Iterator<Item = &Way> {
        let open = self.surroundings.of(self.grid.layout().index(cell));
        let ways = ones((open & self.all_ways).into()).map(|bit| &self.ways[bit % 32]);
        ways.filter(move |way| way.needs & !open == 0)
    }
}

fn shortened(length: f64) -> f64 {
    f64::from_bits((length.to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS << DROPPED_BITS)
}
