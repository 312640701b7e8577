//! Sweeps over one tile.
//!
//! The tile is swept each way along each axis, a sheet of cells at a time, until nothing changes.
//! The sweeps along the rows use a turned copy, whose rows are the columns. A sweep takes only the
//! rows that changed since it last ran, so rock and settled parts cost nothing.
//!
//! Places count from the lower border, which is 0. The tile's own cells are 1 to its side.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::brought::{AllMoves, Brought};
use super::relax::{ByRow, LANES, Sheet, SweepMoves, relax_rows, transpose};
use super::row_halves::RowHalves;
use super::tiling::{ALL, CUBE_SIDE, Faces, Tiling};
use crate::Position;
use crate::bits::vectors::vectorized;
use crate::bits::words::{low_bits, union};
use crate::costs::estimate::Estimate;
use crate::prices;

/// For each level, a bit for each row of the plain copy, and for each of the turned one.
pub type RowSets = [[u64; CUBE_SIDE + 2]; 2];
pub const NO_ROWS: RowSets = [[0; CUBE_SIDE + 2]; 2];
pub const PLAIN: usize = 0;
pub const TURNED: usize = 1;

/// A tile during a visit.
pub struct TileSweeper<'a, S, const SIDE: usize> {
    pub simd: S,
    pub tiling: &'a Tiling,
    pub estimate: &'a Estimate,
    /// From any cell of the tile or its borders.
    pub least_estimate: f64,
    pub moves: &'a [SweepMoves; 3],
    /// If there are any, they take the place of the lengths in `moves`.
    pub rows: Option<&'a RowHalves>,
    pub totals: [&'a mut [f64]; 2],
    pub costs: [&'a mut [f64]; 2],
    pub brought: &'a mut Brought,
    pub first: Position,
    /// Rows with an open cell of the tile's own columns; and those that changed in this visit.
    pub open: RowSets,
    pub changed: RowSets,
    pub work: u64,
}

/// Each row's own cells begin a cache line.
pub const fn row_stride(side: usize) -> usize {
    side + LANES
}

pub const fn level_stride(side: usize) -> usize {
    (side + 2) * row_stride(side)
}

/// Where place 1 of a row is.
pub const fn row_start(side: usize, level: usize, row: usize) -> usize {
    LANES + level * level_stride(side) + row * row_stride(side)
}

impl<S: Simd, const SIDE: usize> TileSweeper<'_, S, SIDE> {
    /// Then a sheet is one row, and the compiler drops the loops over rows.
    const IS_FLAT: bool = SIDE != CUBE_SIDE;
    /// A flat tile has no neighbour above or below.
    pub const FACES: Range<usize> = if Self::IS_FLAT { 2..6 } else { 0..6 };
    pub const OWN_ROWS: u64 = ((1 << SIDE) - 1) << 1;

    #[inline(always)]
    pub fn at(level: usize, row: usize) -> usize {
        row_start(SIDE, level, row)
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        if Self::IS_FLAT { 1 } else { self.tiling.sides[0] }
    }

    /// The lesser of `key`, and this total with the estimate from its place.
    #[inline(always)]
    pub fn lesser_key(&self, key: f64, total: f64, [level, row, column]: [usize; 3]) -> f64 {
        if total + self.least_estimate >= key {
            return key;
        }
        let [first_level, first_row, first_column] = self.first.0;
        let cell =
            Position::new(first_level + level - 1, first_row + row - 1, first_column + column - 1);
        key.min(total + self.estimate.from(cell))
    }

    #[inline(always)]
    pub fn settle(&mut self, faces: Faces) {
        // For each sweep, the rows that it has yet to take offers from. It begins at the face of its number.
        let mut pending = [[0; CUBE_SIDE + 2]; 6];
        for (face, pending) in
            pending.iter_mut().enumerate().filter(|(face, _)| faces >> face & 1 != 0)
        {
            match (faces == ALL, face) {
                (true, _) => *pending = [!0; CUBE_SIDE + 2],
                (_, 0 | 1) => pending[face * (self.depth() + 1)] = !0,
                _ => *pending = [1 << (face % 2 * (SIDE + 1)); CUBE_SIDE + 2],
            }
        }
        // What the present copy has and the other one lacks.
        let mut unshared = NO_ROWS;
        let mut present = PLAIN;
        let mut due = faces & 0x3f;
        due &= !low_bits(Self::FACES.start);
        while due != 0 {
            for face in Self::FACES {
                if due >> face & 1 == 0 {
                    continue;
                }
                let copy = usize::from(face >= 4);
                if copy != present {
                    self.share(present, &std::mem::take(&mut unshared));
                    present = copy;
                }
                let fallen = self.sweep(face, &std::mem::take(&mut pending[face]));
                due &= !(1 << face);
                if fallen[PLAIN] == NO_ROWS[PLAIN] {
                    continue;
                }
                for copy in [PLAIN, TURNED] {
                    add_rows(&mut unshared[copy], &fallen[copy]);
                    add_rows(&mut self.changed[copy], &fallen[copy]);
                }
                for other in Self::FACES.filter(|&other| other != face) {
                    add_rows(&mut pending[other], &fallen[usize::from(other >= 4)]);
                    due |= 1 << other;
                }
            }
        }
        self.share(present, &unshared);
    }

    /// Writes what changed in one copy into the other, in squares.
    #[inline(always)]
    fn share(&mut self, copy: usize, changed: &RowSets) {
        let [from, to] = self.totals.get_disjoint_mut([copy, 1 - copy]).expect("two copies");
        for level in 1..=self.tiling.sides[0] {
            let squares = |copy: usize| {
                let rows = changed[copy][level];
                (1..SIDE).step_by(LANES).filter(move |first| rows >> first & low_bits(LANES) != 0)
            };
            for row in squares(copy) {
                for column in squares(1 - copy) {
                    let from = &from[Self::at(level, row) + column - 1..];
                    let to = &mut to[Self::at(level, column) + row - 1..];
                    transpose(self.simd, from, to, row_stride(SIDE));
                }
            }
        }
    }

    /// The rows of a sheet across `axis`, out of a set for each level. On the levels' axis they are
    /// counted by their row, and on the others by their level.
    #[inline(always)]
    pub fn rows_of_sheet(&self, axis: usize, sheet: usize, rows: &[u64; CUBE_SIDE + 2]) -> u64 {
        if axis == 0 {
            return rows[sheet];
        } else if Self::IS_FLAT {
            return (rows[1] >> sheet & 1) << 1;
        }
        let mut found = 0;
        for (level, rows) in rows.iter().enumerate() {
            found |= (rows >> sheet & 1) << level;
        }
        found
    }

    /// Offers from the `sources`, which are rows of the sheet `before`, to `sheet`. Returns the rows
    /// that fell, and adds the places that fell in each to `cells`.
    #[inline(always)]
    pub fn relax_sheet<const BY_ROW: bool>(
        &mut self,
        axis: usize,
        [before, sheet]: [usize; 2],
        sources: u64,
        cells: &mut ByRow,
    ) -> u64 {
        let copy = usize::from(axis == 2);
        let mut moves = &self.moves[axis];
        let between_rows;
        let mut lanes = None;
        match self.rows.filter(|_| BY_ROW) {
            Some(rows) if copy == PLAIN => {
                between_rows = moves.between(rows, before.min(sheet));
                moves = &between_rows;
            }
            rows => lanes = rows,
        }
        let own = if axis == 0 { Self::OWN_ROWS } else { low_bits(self.depth()) << 1 };
        let beside =
            if !Self::IS_FLAT && moves.aside.is_some() { sources << 1 | sources >> 1 } else { 0 };
        let targets = own & self.rows_of_sheet(axis, sheet, &self.open[copy]) & (sources | beside);
        self.work += u64::from(targets.count_ones()) * prices::TILE_RELAXED_ROW;
        let step = &mut Sheet {
            totals: self.totals[copy],
            costs: self.costs[copy],
            firsts: [before, sheet]
                .map(|sheet| if axis == 0 { Self::at(sheet, 0) } else { Self::at(0, sheet) }),
            stride: if axis == 0 { row_stride(SIDE) } else { level_stride(SIDE) },
            sources,
            targets,
        };
        match AllMoves::of(moves).filter(|_| !Self::IS_FLAT) {
            Some(moves) => moves.relax(self.simd, step, self.brought, cells),
            None => relax_rows::<S, SIDE>(self.simd, moves, lanes, step, cells),
        }
    }

    /// Offers from each sheet to the next, away from `face`. Returns the rows that changed.
    #[inline(always)]
    fn sweep(&mut self, face: usize, pending: &ByRow) -> RowSets {
        // Compiled apart, so that grids with one spacing pay nothing for the others.
        if Self::IS_FLAT && self.rows.is_some() {
            self.sweep_as::<true>(face, pending)
        } else {
            self.sweep_as::<false>(face, pending)
        }
    }

    /// It is large, so it is not inlined.
    fn sweep_as<const BY_ROW: bool>(
        &mut self,
        face: usize,
        pending: &[u64; CUBE_SIDE + 2],
    ) -> RowSets {
        vectorized!(self.simd, _ => {
            let axis = if Self::IS_FLAT { 1 + usize::from(face >= 4) } else { face / 2 };
            let length = self.tiling.sides[axis];
            let mut fallen = NO_ROWS;
            let mut carried = 0;
            for nth in 0..length {
                let pair = match face % 2 {
                    0 => [nth, nth + 1],
                    _ => [length + 1 - nth, length - nth],
                };
                carried |= self.rows_of_sheet(axis, pair[0], pending);
                if carried == 0 {
                    continue;
                }
                let sheet = pair[1];
                if axis == 0 {
                    let mut cells = NO_ROWS[PLAIN];
                    carried = self.relax_sheet::<BY_ROW>(axis, pair, carried, &mut cells);
                    fallen[PLAIN][sheet] = carried;
                    fallen[TURNED][sheet] = union(&cells);
                } else {
                    let copy = usize::from(axis == 2);
                    carried = self.relax_sheet::<BY_ROW>(axis, pair, carried, &mut fallen[1 - copy]);
                    let levels = if Self::IS_FLAT { 1..2 } else { 1..CUBE_SIDE + 1 };
                    for level in levels {
                        fallen[copy][level] |= (carried >> level & 1) << sheet;
                    }
                }
            }
            fallen
        })
    }
}

#[inline(always)]
fn add_rows(rows: &mut [u64; CUBE_SIDE + 2], more: &[u64; CUBE_SIDE + 2]) {
    for (rows, more) in rows.iter_mut().zip(more) {
        *rows |= more;
    }
}
