//! One visit to a tile: from the field into a copy, and back.

use std::hint::select_unpredictable;
use std::sync::MutexGuard;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::bands::{Band, Bands};
use super::gains::{Gains, GainsBySide, Tally};
use super::lattice::Lattice;
use super::row::{COLUMNS, LANES, Row, VECTORS};
use super::stored::{credits_of, load, store};
use super::tile::{LEVEL_PARTS, RowSource, Tile, TileMoves};
use crate::bits::OutOfMemory;
use crate::bits::vectors::{InstructionSet, dispatch, prefetch};
use crate::bits::words::{bit, bits_at, low_bits, ones};
use crate::effort::Effort;
use crate::tiles::{Parts, TileSearch, TileVisit, Wake};
use crate::{Grid, Position};

/// In a corridor, a thread goes straight on to the next tiles, unless it branches much. To pass each
/// through the agenda would take as long as its visit, and would move the corridor from core to core.
const MOST_FOLLOWED: usize = 64;
const MOST_BRANCHES: usize = 8;

/// A visit that reaches no more, which is half of a square, has followed a corridor.
const CORRIDOR_CELLS: u64 = 512;

/// With tiles of this many rows.
pub struct FieldSearch<'a, 'b, const SIDE: usize> {
    pub instruction_set: InstructionSet,
    pub grid: &'a Grid,
    pub lattice: &'a Lattice,
    pub bands: &'a Bands<'b>,
    pub moves: TileMoves,
    /// A reached cell's credit and what the field holds for it add up to this.
    pub sum: i32,
    pub exits: &'a [Position],
    /// Whether some cell has had too little credit for the longest move.
    pub has_come_far: &'a AtomicBool,
}

/// The tile at one place of the lattice.
struct Placed<'a, 'b, const SIDE: usize> {
    search: &'a FieldSearch<'a, 'b, SIDE>,
    place: Position,
}

impl<const SIDE: usize> TileSearch for FieldSearch<'_, '_, SIDE> {
    type Copy = Tile<SIDE>;

    fn new_copy(&self) -> Result<Self::Copy, OutOfMemory> {
        Ok(Tile::new())
    }

    fn visit(
        &self,
        tile: &mut Self::Copy,
        (mut number, mut parts): (usize, Parts),
        visit: &mut TileVisit,
    ) {
        let earlier = visit.wakes.len();
        for followed in 0.. {
            let placed = Placed { search: self, place: self.lattice.counts.position(number) };
            let effort = dispatch!(self.instruction_set, simd => {
                // Along a corridor, much of the next tile is in the cache already.
                if Tile::<SIDE>::IS_FLAT && followed == 0 {
                    placed.prefetch_square(simd);
                }
                placed.visit(simd, tile, parts, &mut visit.wakes)
            });
            visit.effort = visit.effort.plus(effort);
            let branches = visit.wakes.len() - earlier;
            if effort.cells > CORRIDOR_CELLS
                || !(1..=MOST_BRANCHES).contains(&branches)
                || followed == MOST_FOLLOWED
            {
                break;
            }
            (number, parts, _) = visit.wakes.pop().expect("a branch");
        }
    }

    fn bound(&self) -> f64 {
        let further = |most: u32, &exit| {
            Some(self.bands.get(exit)).filter(|&cell| cell != 0).map(|cell| most.max(cell))
        };
        let furthest = self.exits.iter().try_fold(0, further).filter(|_| !self.exits.is_empty());
        furthest.map_or(f64::INFINITY, f64::from)
    }

    fn cells_of_bound(&self) -> u64 {
        self.exits.len() as u64
    }
}

impl<const SIDE: usize> FieldSearch<'_, '_, SIDE> {
    /// Whether it goes on to every cell that can be reached.
    pub fn is_whole(&self) -> bool {
        self.sum == i32::MAX && self.exits.is_empty()
    }
}

impl<const SIDE: usize> RowSource<SIDE> for Placed<'_, '_, SIDE> {
    #[inline(always)]
    fn copy_in<S: Simd>(&self, simd: S, tile: &mut Tile<SIDE>, level: usize, rows: u64) -> u64 {
        let open_rows = self.copy_open_cells(simd, tile, level, rows);
        // To skip a square's rows of rock would cost more in wrong guesses than it saves.
        let wanted = if Tile::<SIDE>::IS_FLAT { rows & self.rows_inside(level) } else { open_rows };
        // What lies past the end of the grid's row belongs to the next.
        let in_row = Row::with_bits(simd, low_bits(self.columns_inside()));
        let sum = i32x16::splat(simd, self.search.sum);
        let mut unreached = rows;
        for nth in 0..2 {
            let rows = wanted & Self::IN_BANDS[nth];
            if rows == 0 {
                continue;
            }
            let (band, in_levels) = self.band(level, nth);
            if !band.is_touched {
                continue;
            }
            let cells = &*band.levels[in_levels];
            unreached &= !rows;
            for row in ones(rows) {
                let mut credits = load(simd, &cells[self.in_band(nth, row)..]).and(in_row);
                for vector in &mut credits.0 {
                    *vector = credits_of(*vector, sum);
                }
                credits.store(&mut tile.credits[Tile::<SIDE>::at(level, row)].0);
            }
        }
        for row in ones(unreached) {
            let at = Tile::<SIDE>::at(level, row);
            Row::unreached(simd).store(&mut tile.credits[at].0);
        }
        open_rows
    }
}

impl<'b, const SIDE: usize> Placed<'_, 'b, SIDE> {
    const PITCH: usize = SIDE - 1;

    /// The rows of a tile that lie in its own band, and the one that lies in the next.
    const IN_BANDS: [u64; 2] = [((1 << Self::PITCH) - 1) << 1, 1 << SIDE];

    /// The first row and the last, which other tiles share.
    const SIDE_ROWS: u64 = 1 << 1 | 1 << SIDE;

    #[inline(always)]
    fn visit<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile<SIDE>,
        parts: Parts,
        wakes: &mut Vec<Wake>,
    ) -> Effort {
        tile.settle(simd, self, &self.search.moves, parts);
        let mut gains = [[Gains { credits: Row::unreached(simd), parts: [0; 3] }; 3]; 3];
        let cells = self.copy_out(simd, tile, &mut gains);
        self.wake_neighbours(&mut gains, wakes);
        Effort { work: tile.work, cells }
    }

    /// That of a level's rows `IN_BANDS[nth]`, and which of its levels that is.
    #[inline(always)]
    fn band(&self, level: usize, nth: usize) -> (MutexGuard<'_, Band<'b>>, usize) {
        let is_in_next = level == SIDE;
        let band = self
            .search
            .bands
            .lock(self.place.level() + usize::from(is_in_next), self.place.row() + nth);
        (band, if is_in_next { 0 } else { level - 1 })
    }

    /// Where one of the rows `IN_BANDS[nth]` begins in its band.
    #[inline(always)]
    fn in_band(&self, nth: usize, row: usize) -> usize {
        let row = row - 1 - nth * Self::PITCH;
        row * self.search.lattice.size.columns() + self.first_cell().column()
    }

    /// A bit for each of a level's rows that lies in the grid.
    #[inline(always)]
    fn rows_inside(&self, level: usize) -> u64 {
        let size = self.search.lattice.size;
        let first = self.first_cell();
        if first.level() + level <= size.levels() {
            low_bits(size.rows() - first.row() + 1)
        } else {
            0
        }
    }

    #[inline(always)]
    fn columns_inside(&self) -> usize {
        COLUMNS.min(self.search.lattice.size.columns() - self.first_cell().column())
    }

    #[inline(always)]
    fn first_cell(&self) -> Position {
        let [level, row, column] = self.place.0;
        Position::new(level * Self::PITCH, row * Self::PITCH, column * (COLUMNS - 1))
    }

    /// Waiting for memory takes much of a visit, so all of a flat tile is asked for at once. A cube is
    /// too large for that.
    #[inline(always)]
    fn prefetch_square<S: Simd>(&self, simd: S) {
        let size = self.search.lattice.size;
        let first = size.ordinal(self.first_cell());
        for row in 0..SIDE {
            self.search.bands.prefetch(simd, first + row * size.columns(), COLUMNS);
        }
    }

    /// Returns those of the `rows` that have any.
    #[inline(always)]
    fn copy_open_cells<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile<SIDE>,
        level: usize,
        rows: u64,
    ) -> u64 {
        let Lattice { size, axes, .. } = *self.search.lattice;
        let mut first = self.first_cell();
        first.0[0] += level - 1;
        let inside = self.rows_inside(level);
        let columns = self.columns_inside();
        let layout = self.search.grid.layout();
        let words = self.search.grid.words();
        let [level_stride, row_stride, column_stride] = axes.apply(layout.strides());
        let index = layout.index(axes.undo(first.0).into());
        let sign = if tile.levels_rise { 1 } else { -1 };
        let mut open_rows = 0;
        for row in ones(rows & !inside) {
            tile.open[Tile::<SIDE>::at(level, row)] = 0;
        }
        // In a grid that is stored turned, one read may have all the rows of a column.
        let mut by_column = [0; COLUMNS];
        if row_stride == 1 && rows & inside != 0 {
            for (nth, bits) in by_column[..columns].iter_mut().enumerate() {
                *bits = bits_at(words, index + nth * column_stride) as i32;
            }
        }
        let by_column = Row::load(simd, &by_column);
        for row in ones(rows & inside) {
            let index = index + (row - 1) * row_stride;
            let open = match column_stride {
                1 => bits_at(words, index) & low_bits(columns),
                _ if row_stride == 1 => by_column.that_have_bit(row - 1),
                _ => (0..columns)
                    .map(|nth| u64::from(bit(words, index + nth * column_stride)) << nth)
                    .sum(),
            };
            tile.open[Tile::<SIDE>::at(level, row)] = open as u32;
            open_rows |= u64::from(open != 0) << row;
            if Tile::<SIDE>::IS_FLAT {
                continue;
            }
            // The row after an open one is likely to be open too. Its bits are needed a level earlier.
            prefetch(simd, words, index.wrapping_add_signed(2 * sign * level_stride as isize) / 64);
            let ordinal = size.ordinal(first) + (row - 1) * size.columns();
            for ordinal in
                [ordinal, ordinal.saturating_add_signed(sign * size.strides()[0] as isize)]
            {
                let wanted = select_unpredictable(open != 0, ordinal, 0);
                self.search.bands.prefetch(simd, wanted, COLUMNS);
            }
        }
        open_rows
    }

    /// Returns how many cells were reached for the first time.
    #[inline(always)]
    fn copy_out<S: Simd>(&self, simd: S, tile: &Tile<SIDE>, gains: &mut GainsBySide<S>) -> u64 {
        let side_of = |at: usize| usize::from(at > 1) + usize::from(at == SIDE);
        let mut tally =
            Tally { reached: i32x16::splat(simd, 0), least_credit: i32x16::splat(simd, i32::MAX) };
        for level in 1..=Tile::<SIDE>::LEVELS {
            let gains = &mut gains[if Tile::<SIDE>::IS_FLAT { 1 } else { side_of(level) }];
            for nth in 0..2 {
                let rows = tile.changed[level] & Self::IN_BANDS[nth];
                if rows == 0 {
                    continue;
                }
                let (mut band, in_levels) = self.band(level, nth);
                if !band.is_touched {
                    band.touch();
                }
                let cells = &mut *band.levels[in_levels];
                for rows in [rows & Self::SIDE_ROWS, rows & !Self::SIDE_ROWS] {
                    if rows != 0 {
                        let gained =
                            self.write(simd, tile, (level, rows), (cells, nth), &mut tally);
                        gains[side_of(rows.trailing_zeros() as usize)].add(gained);
                    }
                }
            }
        }
        if tally.least_credit.simd_le(self.search.moves.longest).any_true() {
            self.search.has_come_far.store(true, Relaxed);
        }
        tally.reached.reduce_sum() as u64
    }

    /// Writes some of a level's rows `IN_BANDS[nth]` to the `cells` of their band. Another thread may have
    /// written a shared cell meanwhile, so the better value stays.
    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        tile: &Tile<SIDE>,
        (level, rows): (usize, u64),
        (cells, nth): (&mut [u32], usize),
        tally: &mut Tally<S>,
    ) -> Gains<S> {
        let sum = i32x16::splat(simd, self.search.sum);
        let mut greatest = Row::unreached(simd);
        let [mut in_first_column, mut in_last_column] = [0; 2];
        for row in ones(rows) {
            let cells = &mut cells[self.in_band(nth, row)..];
            let mut stored = load(simd, cells);
            let credits = Row::load(simd, &tile.credits[Tile::<SIDE>::at(level, row)].0);
            let mut gained = [0; VECTORS];
            for (nth, credits) in credits.0.into_iter().enumerate() {
                let old = stored.0[nth];
                let is_gain = credits.simd_gt(credits_of(old, sum));
                gained[nth] = is_gain.to_bitmask();
                stored.0[nth] = is_gain.select(sum - credits, old);
                greatest.0[nth] = is_gain.select(greatest.0[nth].max(credits), greatest.0[nth]);
                tally.reached -= (is_gain & old.simd_eq(0)).to_vector();
                tally.least_credit =
                    is_gain.select(tally.least_credit.min(credits), tally.least_credit);
            }
            store(stored, cells);
            in_first_column |= (gained[0] & 1) << row;
            in_last_column |= gained[VECTORS - 1] >> (LANES - 1) << row;
        }
        let in_any = if greatest.beats_anywhere(Row::unreached(simd)) { rows } else { 0 };
        let parts = |rows: u64| rows >> 1 | u64::from(rows != 0) << (LEVEL_PARTS + level - 1);
        Gains {
            credits: greatest,
            parts: [parts(in_first_column), parts(in_any), parts(in_last_column)],
        }
    }

    /// Wakes each tile that shares a cell which has gained.
    #[inline(always)]
    fn wake_neighbours<S: Simd>(&self, gains: &mut GainsBySide<S>, wakes: &mut Vec<Wake>) {
        let levels = if Tile::<SIDE>::IS_FLAT { 1..2 } else { 0..3 };
        for level in levels.clone() {
            let [first, any, last] = &mut gains[level];
            any.add(*first);
            any.add(*last);
        }
        if !Tile::<SIDE>::IS_FLAT {
            let [first, any, last] = gains;
            for row in 0..3 {
                any[row].add(first[row]);
                any[row].add(last[row]);
            }
        }
        for level in levels {
            for (row, Gains { credits, parts }) in gains[level].iter().enumerate() {
                if parts[0] != 0 {
                    self.wake([level, row, 0], parts[0], credits.0[0][0], wakes);
                }
                if parts[1] != 0 && [level, row] != [1, 1] {
                    self.wake([level, row, 1], parts[1], credits.greatest(), wakes);
                }
                if parts[2] != 0 {
                    self.wake([level, row, 2], parts[2], credits.0[VECTORS - 1][LANES - 1], wakes);
                }
            }
        }
    }

    /// The neighbour is lower, level or higher on each axis, as `sides` has 0, 1 or 2.
    #[inline(always)]
    fn wake(&self, sides: [usize; 3], parts: Parts, credit: i32, wakes: &mut Vec<Wake>) {
        let counts = self.search.lattice.counts;
        let along = |axis: usize| (self.place.0[axis] + sides[axis]).wrapping_sub(1);
        let neighbour = Position::new(along(0), along(1), along(2));
        if counts.contains(neighbour) {
            // This tile's first level or row is the neighbour's last.
            let theirs = |side: usize, own: Parts| [1 << Self::PITCH, own, 1][side];
            let levels = theirs(sides[0], parts >> LEVEL_PARTS);
            let rows = theirs(sides[1], parts & low_bits(LEVEL_PARTS));
            let offer = f64::from(self.search.sum - credit);
            wakes.push((counts.ordinal(neighbour), levels << LEVEL_PARTS | rows, offer));
        }
    }
}
