//! Which rows of which tiles may gain cells, kept in the order in which a sweep takes them.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::bits::OutOfMemory;
use crate::bits::words::{Words, debug_assert_zero, ones};

/// The order along one axis: from the outside in, by turns from both sides, and the exit's
/// coordinate last. A move toward the exit therefore always goes to a later rank.
///
/// ```text
/// coordinate  0 1 2 E 4 5
/// stage       0 1 2 3 2 1
/// rank        0 2 4 6 5 3
/// ```
#[derive(Clone, Copy)]
pub(super) struct StageAxis {
    exit: usize,
    /// The exit's stage.
    last_stage: usize,
    /// Where the rank sits in a tile's key.
    shift: u32,
    mask: usize,
}

impl StageAxis {
    /// An axis whose ranks go in the key above those of `inner`.
    #[inline(always)]
    pub fn new(extent: usize, exit: usize, inner: Option<StageAxis>) -> Self {
        let shift = inner.map_or(0, |inner| inner.shift + inner.mask.count_ones());
        let last_stage = exit.max(extent - 1 - exit);
        Self { exit, last_stage, shift, mask: (2 * last_stage + 1).next_power_of_two() - 1 }
    }

    #[inline(always)]
    pub fn stages(self) -> usize {
        self.last_stage + 1
    }

    #[inline(always)]
    pub fn keys_per_stage(self) -> usize {
        2 << self.shift
    }

    #[inline(always)]
    pub fn coordinate(self, key: usize) -> usize {
        let rank = key >> self.shift & self.mask;
        let away = self.last_stage - rank / 2;
        select_unpredictable(rank % 2 == 1, self.exit + away, self.exit.wrapping_sub(away))
    }

    /// `key`, moved along this axis to `coordinate`.
    #[inline(always)]
    pub fn place(self, key: usize, coordinate: usize) -> usize {
        let stage = self.last_stage - coordinate.abs_diff(self.exit);
        let rank = 2 * stage + usize::from(coordinate > self.exit);
        key & !(self.mask << self.shift) | rank << self.shift
    }
}

/// Storage for an [`Agenda`]. What one search leaves in it, the next clears.
#[derive(Default)]
pub(super) struct AgendaSpace {
    words: Words,
    keys: usize,
}

impl AgendaSpace {
    pub fn begin(&mut self, keys: usize) -> Result<(), OutOfMemory> {
        self.agenda().clear();
        self.keys = 0;
        debug_assert_zero(self.words.at_least(Self::lengths(keys).iter().sum())?);
        self.keys = keys;
        Ok(())
    }

    #[inline(always)]
    pub fn agenda(&mut self) -> Agenda<'_> {
        let lengths = Self::lengths(self.keys);
        let (rows, rest) = self.words.split_at_mut(lengths[0]);
        let (tiles, rest) = rest.split_at_mut(lengths[1]);
        Agenda { rows, tiles, groups: &mut rest[..lengths[2]] }
    }

    #[inline(always)]
    fn lengths(keys: usize) -> [usize; 3] {
        [keys, keys / 64 + 1, keys / 4096 + 1]
    }
}

/// A tree of bits, so that finding the next tile skips 4096 idle ones at a time.
pub(super) struct Agenda<'a> {
    /// For each tile, a bit for each row to visit.
    rows: &'a mut [u64],
    /// A bit for each word of `rows` that is not 0.
    tiles: &'a mut [u64],
    /// A bit for each word of `tiles` that is not 0.
    groups: &'a mut [u64],
}

impl Agenda<'_> {
    #[inline(always)]
    pub fn add(&mut self, key: usize, rows: u64) {
        self.rows[key] |= rows;
        self.tiles[key / 64] |= u64::from(rows != 0) << (key % 64);
        self.groups[key / 4096] |= u64::from(rows != 0) << (key / 64 % 64);
    }

    /// Removes the first tile among `keys`, and returns its key and rows.
    #[inline(always)]
    pub fn take(&mut self, keys: Range<usize>) -> Option<(usize, u64)> {
        let key = self.first(&keys).filter(|&key| key < keys.end)?;
        self.tiles[key / 64] &= !(1 << (key % 64));
        self.groups[key / 4096] &= !(u64::from(self.tiles[key / 64] == 0) << (key / 64 % 64));
        Some((key, std::mem::take(&mut self.rows[key])))
    }

    /// May look a little past the end of `keys`.
    #[inline(always)]
    fn first(&self, keys: &Range<usize>) -> Option<usize> {
        let from = keys.start;
        let mut group = from / 64;
        let mut tiles = self.tiles[group] & !0 << (from % 64);
        if tiles == 0 {
            let mut top = group / 64;
            let mut groups = self.groups[top] & !1 << (group % 64);
            while groups == 0 {
                top += 1;
                if top * 4096 >= keys.end {
                    return None;
                }
                groups = *self.groups.get(top)?;
            }
            group = top * 64 + groups.trailing_zeros() as usize;
            tiles = self.tiles[group];
        }
        Some(group * 64 + tiles.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(|&groups| groups == 0)
    }

    fn clear(&mut self) {
        for (top, groups) in self.groups.iter_mut().enumerate() {
            for group in ones(std::mem::take(groups)).map(|bit| top * 64 + bit) {
                for tile in ones(std::mem::take(&mut self.tiles[group])) {
                    self.rows[group * 64 + tile] = 0;
                }
            }
        }
    }
}
