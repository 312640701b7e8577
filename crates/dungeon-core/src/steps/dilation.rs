//! Breadth-first search of a grid of contest size, with no queue and no agenda. A level is two
//! vectors, and each round moves all cells to all their open neighbours.
//!
//! Colour the grid as a chessboard. Every step changes the colour, so after any round the cells from
//! one end all have one colour. The other is free for those from the other end, and one set of bits
//! holds both searches. They meet in the first round that shares a cell with the one before:
//!
//! ```text
//! round 0      round 1      round 2      round 3
//! s . # . .    . s # . e    s . # e .    . s # . e      5 steps: an s of round 3
//! . . . . e    s . . e .    . s e . e    s e s e .      is where an e was in round 2
//! ```

use std::array;
use std::mem::swap;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x8, u32x16};

use crate::bits::OutOfMemory;
use crate::bits::words::{LINE_WORDS, Words, bits_at, low_bits};
use crate::grid::Layout;
use crate::{Answer, Grid, Position};

/// A row fits a lane, and a level fits two of the widest vectors.
const MOST_SIDE: usize = 32;

/// A round is a step from each end. A longer route winds so much that most of a round is wasted.
const MOST_ROUNDS: usize = 128;

/// Rows that do not begin a word take at most 16 bits, so one word holds this many.
const NARROW_ROWS_A_WORD: usize = 4;

/// The cells of one colour in a row.
const EVEN_COLUMNS: u32 = 0x5555_5555;

#[derive(Default)]
pub(super) struct Dilation {
    /// For the three sets of a `Search`.
    words: Words,
}

impl Dilation {
    #[inline(always)]
    pub fn suits(layout: &Layout) -> bool {
        layout.size.0.iter().all(|&side| side <= MOST_SIDE)
    }

    /// `None` if it gives up. The ends must differ.
    #[inline(always)]
    pub fn distance<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        ends: [Position; 2],
    ) -> Result<Option<Answer>, OutOfMemory> {
        // A set has one level more, and a word holds two rows.
        let set_words = (MOST_SIDE + 1) * MOST_SIDE / 2;
        self.words.at_least(3 * set_words + LINE_WORDS)?;
        let lanes = bytemuck::cast_slice_mut(self.words.lines_mut());
        let layout = grid.layout();
        let ends = ends.map(|end| layout.stored(end));
        Ok(match layout.stored_size().rows().div_ceil(2) {
            ..=4 => Search::<S, u32x4<S>>::new(simd, grid, lanes).run(ends),
            5..=8 => Search::<S, u32x8<S>>::new(simd, grid, lanes).run(ends),
            _ => Search::<S, u32x16<S>>::new(simd, grid, lanes).run(ends),
        })
    }
}

/// In each set, a level is a vector `V` of its even rows and then one of its odd rows. So a row has
/// one of its two neighbours in the same lane.
struct Search<'a, S, V> {
    simd: S,
    nothing: V,
    open: &'a mut [u32],
    /// The cells of the last round, and of the one before. Each ends with an empty level.
    last: &'a mut [u32],
    older: &'a mut [u32],
}

struct Round {
    has_met: bool,
    /// Whether each of the two searches came to some cell for the first time.
    both_grew: bool,
}

impl<'a, S: Simd, V: SimdInt<S, Element = u32>> Search<'a, S, V> {
    const LEVEL_LANES: usize = 2 * V::LEN;

    #[inline(always)]
    fn new(simd: S, grid: &Grid, lanes: &'a mut [u32]) -> Self {
        let levels = grid.layout().stored_size().levels();
        let (open, rest) = lanes.split_at_mut(levels * Self::LEVEL_LANES);
        let rounds = &mut rest[..2 * (levels + 1) * Self::LEVEL_LANES];
        rounds.fill(0);
        let (last, older) = rounds.split_at_mut(rounds.len() / 2);
        let mut search = Self { simd, nothing: V::splat(simd, 0), open, last, older };
        search.copy_rows(grid);
        search.split_rows(grid.layout());
        search
    }

    /// Copies the rows to `open`, one after another. Stray bits may be left past the last column and
    /// the last row.
    #[inline(always)]
    fn copy_rows(&mut self, grid: &Grid) {
        let layout = grid.layout();
        let words = grid.words();
        let used = layout.stored_size().rows();
        for (level, rows) in self.open.chunks_exact_mut(Self::LEVEL_LANES).enumerate() {
            let first = level * layout.level_stride;
            if layout.rows_are_aligned() {
                for (row, &word) in rows.iter_mut().zip(&words[first / 64..]) {
                    *row = word as u32;
                }
                continue;
            }
            let groups = rows.as_chunks_mut::<NARROW_ROWS_A_WORD>().0;
            for (group, row) in groups.iter_mut().zip((0..used).step_by(NARROW_ROWS_A_WORD)) {
                let bits = bits_at(words, first + row * layout.row_stride);
                *group = array::from_fn(|nth| (bits >> (nth * layout.row_stride)) as u32);
            }
        }
    }

    /// Puts the even rows before the odd ones, and clears the stray bits.
    #[inline(always)]
    fn split_rows(&mut self, layout: &Layout) {
        let size = layout.stored_size();
        let cells_of =
            |row: usize| if row < size.rows() { low_bits(size.columns()) as u32 } else { 0 };
        let in_even = V::from_fn(self.simd, |lane| cells_of(2 * lane));
        let in_odd = V::from_fn(self.simd, |lane| cells_of(2 * lane + 1));
        for level in self.open.chunks_exact_mut(Self::LEVEL_LANES) {
            let [lower, higher] = Self::load(self.simd, level);
            let (even, odd) = lower.deinterleave(higher);
            Self::store([even & in_even, odd & in_odd], level);
        }
    }

    #[inline(always)]
    fn run(mut self, [start, exit]: [Position; 2]) -> Option<Answer> {
        let level_count = self.open.len() / Self::LEVEL_LANES;
        let widened =
            |levels: Range<usize>| levels.start.saturating_sub(1)..level_count.min(levels.end + 1);
        let mut levels = start.level().min(exit.level())..start.level().max(exit.level()) + 1;
        let mut steps = 1;
        self.add(exit);
        // Ends of one colour would mix, so one of them goes a step ahead.
        if start.manhattan(exit).is_multiple_of(2) {
            self.dilate(widened(exit.level()..exit.level() + 1));
            levels = widened(levels);
            steps += 1;
        }
        self.add(start);
        for _ in 0..MOST_ROUNDS {
            levels = widened(levels);
            let round = self.dilate(levels.clone());
            if round.has_met {
                return Some(Answer::Steps(steps));
            }
            if !round.both_grew {
                return Some(Answer::Trapped);
            }
            steps += 2;
        }
        None
    }

    #[inline(always)]
    fn add(&mut self, cell: Position) {
        let lane = cell.row() % 2 * V::LEN + cell.row() / 2;
        self.last[cell.level() * Self::LEVEL_LANES + lane] |= 1 << cell.column();
    }

    /// One round, which can reach no cell outside `levels`.
    #[inline(always)]
    fn dilate(&mut self, levels: Range<usize>) -> Round {
        let simd = self.simd;
        let first = levels.start * Self::LEVEL_LANES;
        let opens =
            self.open[first..levels.end * Self::LEVEL_LANES].chunks_exact(Self::LEVEL_LANES);
        let overs = self.last[first + Self::LEVEL_LANES..].chunks_exact(Self::LEVEL_LANES);
        let olders = self.older[first..].chunks_exact_mut(Self::LEVEL_LANES);
        let mut under = [self.nothing; 2];
        let mut own = Self::load(simd, &self.last[first..]);
        let mut shared = self.nothing;
        // The new cells of the rows that begin with one colour, and with the other.
        let mut fresh = [self.nothing; 2];
        for ((open, over), level) in opens.zip(overs).zip(olders) {
            let open = Self::load(simd, open);
            let over = Self::load(simd, over);
            let older = Self::load(simd, level);
            let [even, odd] = own;
            let to_even = even << 1 | even >> 1 | odd | odd.shift_elements_right::<1>(0);
            let to_odd = odd << 1 | odd >> 1 | even | even.shift_elements_left::<1>(0);
            let reached =
                [(to_even | under[0] | over[0]) & open[0], (to_odd | under[1] | over[1]) & open[1]];
            Self::store(reached, level);
            shared |= reached[0] & even | reached[1] & odd;
            // The colours change places from one level to the next.
            fresh = [fresh[1] | reached[0] & !older[0], fresh[0] | reached[1] & !older[1]];
            under = own;
            own = over;
        }
        swap(&mut self.last, &mut self.older);
        let black = fresh[0] & EVEN_COLUMNS | fresh[1] & !EVEN_COLUMNS;
        let white = fresh[0] & !EVEN_COLUMNS | fresh[1] & EVEN_COLUMNS;
        Round {
            has_met: shared.simd_eq(0).any_false(),
            both_grew: black.simd_eq(0).any_false() & white.simd_eq(0).any_false(),
        }
    }

    #[inline(always)]
    fn load(simd: S, level: &[u32]) -> [V; 2] {
        [
            V::from_slice(simd, &level[..V::LEN]),
            V::from_slice(simd, &level[V::LEN..Self::LEVEL_LANES]),
        ]
    }

    #[inline(always)]
    fn store([even, odd]: [V; 2], level: &mut [u32]) {
        even.store_slice(&mut level[..V::LEN]);
        odd.store_slice(&mut level[V::LEN..]);
    }
}
