//! One visit to a tile.

use fearless_simd::prelude::*;

use super::brought::Brought;
use super::relax::{LANES, SweepMoves};
use super::row_halves::RowHalves;
use super::shared::SharedTotals;
use super::sweeper::{NO_ROWS, TileSweeper, level_stride};
use super::tiling::{Faces, Tiling};
use crate::bits::OutOfMemory;
use crate::bits::words::Words;
use crate::costs::estimate::Estimate;
use crate::costs::tariff::Tariff;
use crate::effort::Effort;
use crate::prices;
use crate::tiles::TileVisit;

const BROUGHT_WORDS: usize = size_of::<Brought>() / size_of::<f64>();

pub struct TileCopy<const SIDE: usize> {
    tiling: Tiling,
    estimate: Estimate,
    /// By axis.
    moves: [SweepMoves; 3],
    /// What rows have [`Brought`]. Then the totals and the costs, of the plain copy and of the turned one.
    memory: Words,
}

impl<const SIDE: usize> TileCopy<SIDE> {
    pub fn new(tiling: Tiling, estimate: Estimate) -> Result<Self, OutOfMemory> {
        let moves = [0, 1, 2].map(|axis| {
            let along = if axis == 2 { 1 } else { 2 };
            let aside = if axis == 0 { 1 } else { 0 };
            let half = |others: usize| tiling.halves[1 << axis | others];
            SweepMoves {
                straight: half(0).unwrap_or(1.0),
                along: half(1 << along),
                aside: half(1 << aside),
                both: half(1 << along | 1 << aside),
                avoids_corners: tiling.avoids_corners,
            }
        });
        let mut memory = Words::zeroed(BROUGHT_WORDS + 4 * Self::length(&tiling) + LANES)?;
        memory.fill(f64::INFINITY.to_bits());
        Ok(Self { tiling, estimate, moves, memory })
    }

    fn length(tiling: &Tiling) -> usize {
        (tiling.sides[0] + 2) * level_stride(SIDE) + 2 * LANES
    }

    #[inline(always)]
    pub fn visit<S: Simd>(
        &mut self,
        simd: S,
        tariff: &Tariff,
        shared: &SharedTotals,
        (number, faces): (usize, Faces),
        visit: &mut TileVisit,
    ) {
        let tiling = &self.tiling;
        let length = Self::length(&self.tiling);
        let memory = bytemuck::cast_slice_mut::<_, f64>(self.memory.lines_mut());
        let (brought, copies) = memory.split_at_mut(BROUGHT_WORDS);
        let mut parts = copies.chunks_exact_mut(length);
        let mut pair = || [(); 2].map(|()| parts.next().expect("four parts"));
        let totals = pair();
        let first = tiling.first_cell(number);
        let rows = tariff.rows.map(|rows| RowHalves::new(rows, first.row(), tiling.size.rows()));
        let mut sweeper = TileSweeper::<S, SIDE> {
            simd,
            tiling,
            estimate: &self.estimate,
            least_estimate: self.estimate.least_within(tiling.box_with_borders(first)),
            moves: &self.moves,
            rows: rows.as_ref(),
            totals,
            costs: pair(),
            brought: bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(brought)),
            first,
            open: NO_ROWS,
            changed: NO_ROWS,
            work: prices::TILE_VISIT,
        };
        sweeper.copy_in(tariff, shared);
        sweeper.settle(faces);
        let cells = sweeper.copy_out(shared);
        sweeper.offer_over_faces(number, &mut visit.wakes);
        sweeper.offer_over_edges(number, &mut visit.wakes);
        visit.effort = visit.effort.plus(Effort { work: sweeper.work, cells });
    }
}
