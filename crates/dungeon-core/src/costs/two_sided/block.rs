//! The block of 3×3×3 cells round one, and which of them are cheap.
//!
//! Each of its nine rows is a vector of four lanes, of which the last is not used.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::bricking::{BRICK_CELLS, Bricking};
use super::labels::Labels;
use crate::Position;
use crate::bits::vectors::prefetch;
use crate::costs::tariff::{Tariff, Way};
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::grid::Costs;

pub const ROW_LANES: usize = 4;
pub const LANES: usize = 9 * ROW_LANES;

pub struct Block<'a> {
    pub tariff: &'a Tariff<'a>,
    pub bricking: Bricking,
    /// By lane, and the other way round.
    ways: [Way; LANES],
    lanes: [u8; STEP_SLOTS],
    rows: Vec<Row>,
    /// By a cell's place in its brick, and by lane: what the move adds to its address.
    offsets: Vec<[usize; LANES]>,
}

/// A row into which some move leads.
struct Row {
    /// From the ordinal of the middle cell to that of its first, wrapping.
    offset: usize,
    first_lane: usize,
    /// 0 for a lane with a move, and infinity for the others.
    floors: [f32; ROW_LANES],
}

pub struct Neighbours {
    /// A bit for the lane of each that costs at most the limit.
    pub cheap: u64,
    /// The least cost of the others; infinite if there are none.
    pub next_cost: f32,
}

impl<'a> Block<'a> {
    pub fn new(tariff: &'a Tariff) -> Self {
        let mut ways = [Way { step: Step::NONE, offset: 0, half: 0.0 }; LANES];
        let mut lanes = [0; STEP_SLOTS];
        let mut floors = [f32::INFINITY; LANES];
        for way in tariff.ways(Position::new(0, 0, 0)) {
            let [level, row, column] = way.step.change().map(|change| (change + 1) as usize);
            let lane = (3 * level + row) * ROW_LANES + column;
            ways[lane] = way;
            lanes[way.step.ordinal()] = lane as u8;
            floors[lane] = 0.0;
        }
        let rows = floors.as_chunks().0.iter().enumerate().filter_map(|(nth, &floors)| {
            let first_lane = nth * ROW_LANES;
            let column = floors.iter().position(|&floor| floor == 0.0)?;
            let offset = ways[first_lane + column].offset.wrapping_sub(column);
            Some(Row { offset, first_lane, floors })
        });
        let bricking = Bricking::new(tariff.size());
        let cells = (0..BRICK_CELLS).map(|place| bricking.cell(place));
        let offsets = cells.map(|cell| ways.map(|way| bricking.offset(cell, way.step))).collect();
        Self { tariff, bricking, rows: rows.collect(), ways, lanes, offsets }
    }

    /// Its length is right only where all rows have one spacing.
    #[inline(always)]
    pub fn way(&self, lane: usize) -> &Way {
        &self.ways[lane]
    }

    /// By lane, from the cell at `address`.
    #[inline(always)]
    pub fn offsets(&self, address: usize) -> &[usize; LANES] {
        &self.offsets[address % BRICK_CELLS]
    }

    /// Asks early for the costs of each row, which may lie in two cache lines, and its middle total.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, cell: Position, labels: &Labels) {
        if !self.is_inner(cell) {
            return;
        }
        let ordinal = self.tariff.size().ordinal(cell);
        let address = self.bricking.address(cell);
        let offsets = self.offsets(address);
        let totals = labels.totals();
        for row in &self.rows {
            let first = ordinal.wrapping_add(row.offset);
            prefetch(simd, self.tariff.costs, first);
            prefetch(simd, self.tariff.costs, first + ROW_LANES - 1);
            let total = totals.at(address.wrapping_add(offsets[row.first_lane + 1]));
            prefetch(simd, std::slice::from_ref(total), 0);
        }
    }

    /// `limit` is finite. The costs of the neighbours are written to their lanes of `all`.
    #[inline(always)]
    pub fn neighbours<S: Simd>(
        &self,
        simd: S,
        cell: Position,
        limit: f32,
        all: &mut [f32; LANES],
    ) -> Neighbours {
        let ordinal = self.tariff.size().ordinal(cell);
        if !self.is_inner(cell) || self.tariff.avoids_corners {
            return self.neighbours_one_by_one(cell, ordinal, limit, all);
        }
        let rock = f32x4::splat(simd, f32::INFINITY);
        let mut cheap = 0;
        let mut least = rock;
        for row in &self.rows {
            let stored = &self.tariff.costs[ordinal.wrapping_add(row.offset)..][..ROW_LANES];
            let costs = f32x4::from_fn(simd, |lane| Costs::decode(stored[lane]));
            costs.store_slice(&mut all[row.first_lane..][..ROW_LANES]);
            let costs = costs.max(f32x4::from_slice(simd, &row.floors));
            let is_cheap = costs.simd_le(limit);
            cheap |= is_cheap.to_bitmask() << row.first_lane;
            least = least.min(is_cheap.select(rock, costs));
        }
        Neighbours { cheap, next_cost: least[0].min(least[1]).min(least[2]) }
    }

    /// Whether every lane of its rows lies in the grid.
    #[inline(always)]
    fn is_inner(&self, cell: Position) -> bool {
        self.tariff.is_inner(cell) && cell.column() + 2 < self.tariff.size().columns()
    }

    #[inline(never)]
    fn neighbours_one_by_one(
        &self,
        cell: Position,
        ordinal: usize,
        limit: f32,
        all: &mut [f32; LANES],
    ) -> Neighbours {
        let mut found = Neighbours { cheap: 0, next_cost: f32::INFINITY };
        for way in self.tariff.ways_from_as::<true>(cell) {
            let cost = Costs::decode(self.tariff.costs[ordinal.wrapping_add(way.offset)]);
            let lane = usize::from(self.lanes[way.step.ordinal()]);
            all[lane] = cost;
            found.cheap |= u64::from(cost <= limit) << lane;
            found.next_cost = found.next_cost.min(if cost <= limit { f32::INFINITY } else { cost });
        }
        found
    }
}
