//! A copy of one tile, and the passes that settle it.
//!
//! A row takes the offers of the rows round it, and spreads what it gains along itself. Those rows are
//! then due again. Each pass takes the rows that are due, and the next pass goes another way. The rows of
//! a cube are copied in as they are needed, since in a maze a visit follows just one of its corridors. A
//! square is copied whole, which is faster than to choose.

use fearless_simd::Simd;

use super::lattice::{CUBE_SIDE, SQUARE_SIDE};
use super::row::{Row, StoredRow};
use crate::bits::words::{low_bits, union};
use crate::geometry::Axes;
use crate::tiles::Parts;
use crate::unit_field::Units;
use crate::{Connectivity, Corners, prices};

/// A cube's levels or rows, with an unreached one at each end. Places count from that, which is 0.
const PADDED: usize = CUBE_SIDE + 2;

/// For each level, a bit for each row.
pub type RowSet = [u64; PADDED];

#[derive(Clone, Copy)]
pub struct TileMoves {
    /// By a bit for each axis of the lattice that the move goes along.
    lengths: [i32; 8],
    pub longest: i32,
    kind: MoveKind,
}

#[derive(Clone, Copy, PartialEq)]
enum MoveKind {
    Straight,
    CuttingCorners,
    AvoidingCorners,
}

/// No credit pays for a move of this length.
const NO_MOVE: i32 = i32::MAX;

impl TileMoves {
    pub fn new(units: &Units, axes: Axes) -> Self {
        let lengths = axes
            .apply_to_sets(units.by_axes)
            .map(|units| if units == 0 { NO_MOVE } else { units as i32 });
        let moves = units.setting.moves;
        let kind = match (moves.connectivity(), moves.corners()) {
            (Connectivity::Faces, _) => MoveKind::Straight,
            (_, Corners::Cut) => MoveKind::CuttingCorners,
            (_, Corners::Avoid) => MoveKind::AvoidingCorners,
        };
        Self { lengths, longest: units.of_longest() as i32, kind }
    }
}

const LEVEL: usize = 0b001;
const ROW: usize = 0b010;
const COLUMN: usize = 0b100;

/// The parts of a tile are a bit for each row, and from this bit on one for each level.
pub const LEVEL_PARTS: usize = 32;

/// Rows this near to one that is due are copied in with it.
const NEAR_ROWS: usize = 3;

/// Where the rows of a tile come from.
pub trait RowSource<const SIDE: usize> {
    /// Sets the credits and the open cells of these rows. Returns those that have any open cell.
    fn copy_in<S: Simd>(&self, simd: S, tile: &mut Tile<SIDE>, level: usize, rows: u64) -> u64;
}

pub struct Tile<const SIDE: usize> {
    pub credits: [StoredRow; PADDED * PADDED],
    /// A bit for each cell of each row.
    pub open: [u32; PADDED * PADDED],
    /// The rows of a cube that are not copied in yet; and those, with the copied ones that have an open cell.
    missing: RowSet,
    perhaps_open: RowSet,
    pub changed: RowSet,
    /// Of this visit.
    pub work: u64,
    /// In the present pass.
    pub levels_rise: bool,
}

/// Also the bits that are up to `by` away.
#[inline(always)]
fn widened(bits: u64, by: usize) -> u64 {
    (0..by).fold(bits, |bits, _| bits | bits << 1 | bits >> 1)
}

impl<const SIDE: usize> Tile<SIDE> {
    pub const IS_FLAT: bool = SIDE == SQUARE_SIDE;
    pub const LEVELS: usize = if Self::IS_FLAT { 1 } else { SIDE };
    const OWN_ROWS: u64 = ((1 << SIDE) - 1) << 1;

    pub fn new() -> Self {
        Self {
            credits: [StoredRow::default(); _],
            open: [0; _],
            missing: [0; _],
            perhaps_open: [0; _],
            changed: [0; _],
            work: 0,
            levels_rise: true,
        }
    }

    #[inline(always)]
    pub fn at(level: usize, row: usize) -> usize {
        if Self::IS_FLAT { row } else { level * PADDED + row }
    }

    /// Makes this the tile of `source`, and follows up all that has changed in these `parts` of it.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        source: &impl RowSource<SIDE>,
        moves: &TileMoves,
        parts: Parts,
    ) {
        let rows = widened((parts & low_bits(LEVEL_PARTS)) << 1, 1) & Self::OWN_ROWS;
        let levels = widened(parts >> LEVEL_PARTS << 1, 1);
        let mut due = [0; PADDED];
        for (level, due) in (1..=Self::LEVELS).zip(&mut due[1..]) {
            self.missing[level] = Self::OWN_ROWS;
            self.perhaps_open[level] = Self::OWN_ROWS;
            self.changed[level] = 0;
            *due = if Self::IS_FLAT || levels >> level & 1 != 0 { rows } else { 0 };
        }
        self.work = prices::FIELD_VISIT;
        if Self::IS_FLAT {
            self.perhaps_open[1] = source.copy_in(simd, self, 1, Self::OWN_ROWS);
            self.work += prices::FIELD_COPIED_SQUARE;
        }
        // The first pass leads away from the sides that have changed.
        let rises = |places: u64| places >> 1 & 1 != 0 || places >> SIDE & 1 == 0;
        self.levels_rise = rises(levels);
        let mut rows_rise = rises(rows);
        for pass in 0.. {
            for nth in 0..Self::LEVELS {
                let level = if self.levels_rise { 1 + nth } else { Self::LEVELS - nth };
                if due[level] != 0 {
                    self.pass_over_level(simd, source, moves, (level, rows_rise), &mut due);
                }
            }
            if union(&due[1..=Self::LEVELS]) == 0 {
                break;
            }
            // Each way, then its opposite; then the two others.
            rows_rise = !rows_rise;
            self.levels_rise ^= pass % 2 == 0;
        }
    }

    #[inline(always)]
    fn pass_over_level<S: Simd>(
        &mut self,
        simd: S,
        source: &impl RowSource<SIDE>,
        moves: &TileMoves,
        (level, rows_rise): (usize, bool),
        due: &mut RowSet,
    ) {
        let mut waiting = due[level] & self.perhaps_open[level];
        let mut unready = self.unready(level);
        let mut ahead = u64::MAX;
        let mut changed = 0;
        while waiting & ahead != 0 {
            let rows = waiting & ahead;
            let row = if rows_rise { rows.trailing_zeros() } else { rows.ilog2() } as usize;
            if !Self::IS_FLAT && unready >> row & 1 != 0 {
                self.fetch(simd, source, level, widened(rows, NEAR_ROWS));
                unready = self.unready(level);
                waiting &= self.perhaps_open[level];
                continue;
            }
            ahead = if rows_rise { u64::MAX << row << 1 } else { low_bits(row) };
            waiting &= !(1 << row);
            self.work += prices::FIELD_RELAXED_ROW;
            if self.relax(simd, moves, Self::at(level, row)) {
                changed |= 1 << row;
                waiting |= 0b101 << row >> 1 & self.perhaps_open[level];
            }
        }
        due[level] = waiting;
        self.changed[level] |= changed;
        if !Self::IS_FLAT {
            let near = widened(changed, usize::from(moves.kind != MoveKind::Straight));
            for other in [level - 1, level + 1] {
                due[other] |= near & self.perhaps_open[other];
            }
        }
    }

    /// The rows of a level that are missing, or lie beside one that is.
    #[inline(always)]
    fn unready(&self, level: usize) -> u64 {
        widened(self.missing[level - 1] | self.missing[level] | self.missing[level + 1], 1)
    }

    /// Copies in these rows of a level and of the two beside it.
    #[inline(always)]
    fn fetch<S: Simd>(&mut self, simd: S, source: &impl RowSource<SIDE>, level: usize, rows: u64) {
        for level in level - 1..level + 2 {
            let rows = rows & self.missing[level];
            if rows != 0 {
                let open = source.copy_in(simd, self, level, rows);
                self.missing[level] &= !rows;
                self.perhaps_open[level] &= !rows | open;
                self.work += u64::from(rows.count_ones()) * prices::FIELD_COPIED_ROW;
            }
        }
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, at: usize) -> Row<S> {
        Row::load(simd, &self.credits[at].0)
    }

    /// Says whether any cell of the row has gained.
    #[inline(always)]
    fn relax<S: Simd>(&mut self, simd: S, moves: &TileMoves, at: usize) -> bool {
        let old = self.row(simd, at);
        let open = u64::from(self.open[at]);
        let along = moves.lengths[COLUMN];
        let offers = match moves.kind {
            MoveKind::Straight => self.straight_offers(simd, &moves.lengths, at),
            MoveKind::CuttingCorners => self.offers_cutting_corners(simd, &moves.lengths, at),
            MoveKind::AvoidingCorners => self.offers_avoiding_corners(simd, &moves.lengths, at),
        };
        let mask = Row::with_bits(simd, open);
        let offers = offers.and(mask);
        if !offers.beats_anywhere(old) {
            return false;
        }
        let mut new = offers.max(old);
        if new.beside(simd).less(along).and(mask).beats_anywhere(new) {
            new = new.spread(simd, open, along);
        }
        new.store(&mut self.credits[at].0);
        true
    }

    /// The greater credit of the two rows that are `apart` from that at `at`.
    #[inline(always)]
    fn either<S: Simd>(&self, simd: S, at: usize, apart: usize) -> Row<S> {
        self.row(simd, at - apart).max(self.row(simd, at + apart))
    }

    #[inline(always)]
    fn straight_offers<S: Simd>(&self, simd: S, lengths: &[i32; 8], at: usize) -> Row<S> {
        let along = self.row(simd, at).beside(simd).less(lengths[COLUMN]);
        let offers = along.max(self.either(simd, at, 1).less(lengths[ROW]));
        if Self::IS_FLAT {
            return offers;
        }
        offers.max(self.either(simd, at, PADDED).less(lengths[LEVEL]))
    }

    /// All that comes from a cell to the side is moved there at once.
    #[inline(always)]
    fn offers_cutting_corners<S: Simd>(&self, simd: S, lengths: &[i32; 8], at: usize) -> Row<S> {
        let rows = self.either(simd, at, 1);
        let mut straight = rows.less(lengths[ROW]);
        let mut aside =
            rows.less(lengths[ROW | COLUMN]).max(self.row(simd, at).less(lengths[COLUMN]));
        if !Self::IS_FLAT {
            let levels = self.either(simd, at, PADDED);
            let both = self.either(simd, at, PADDED - 1).max(self.either(simd, at, PADDED + 1));
            for (credits, axes) in [(levels, LEVEL), (both, LEVEL | ROW)] {
                straight = straight.max(credits.less(lengths[axes]));
                aside = aside.max(credits.less(lengths[axes | COLUMN]));
            }
        }
        straight.max(aside.beside(simd))
    }

    #[inline(always)]
    fn offers_avoiding_corners<S: Simd>(&self, simd: S, lengths: &[i32; 8], at: usize) -> Row<S> {
        let mut offers = self.row(simd, at).beside(simd).less(lengths[COLUMN]);
        let levels: &[usize] = if Self::IS_FLAT { &[at] } else { &[at - PADDED, at, at + PADDED] };
        for &level in levels {
            for from in [level - 1, level, level + 1] {
                let axes =
                    if level == at { 0 } else { LEVEL } | if from == level { 0 } else { ROW };
                if axes == 0 {
                    continue;
                }
                // The columns in which every row of the move's box is open.
                let open = &self.open;
                let clear =
                    u64::from(open[at] & open[level] & open[from] & open[at + from - level]);
                let credits = self.row(simd, from).only(simd, clear);
                let aside = credits.beside(simd).only(simd, clear).less(lengths[axes | COLUMN]);
                offers = offers.max(credits.less(lengths[axes]).max(aside));
            }
        }
        offers
    }
}
