//! A grid with an axis of one cell, seen as rows of bits.

use super::Grid;
use crate::Position;
use crate::bits::words::bit;
use crate::geometry::step::Step;

/// A row and a column of a plane, or a change of them.
pub(crate) type Spot = [i32; 2];

#[derive(Clone, Copy)]
pub(crate) struct Plane<'a> {
    words: &'a [u64],
    /// What the next row adds to an index.
    pub stride: isize,
    /// The axes of the grid that its rows and its columns count along.
    pub axes: [usize; 2],
}

impl<'a> Plane<'a> {
    /// `None` also for a tiny grid whose short axis lies along the words, and for a vast side.
    #[inline]
    pub fn of(grid: &'a Grid) -> Option<Self> {
        let layout = grid.layout();
        let [level_axis, row_axis, column_axis] = layout.axes.apply([0, 1, 2]);
        let (stride, axis) = match layout.stored_size().0 {
            sides if sides.iter().any(|&side| side > 1 << 30) => return None,
            [1, _, _] => (layout.row_stride, row_axis),
            [_, 1, _] => (layout.level_stride, level_axis),
            _ => return None,
        };
        Some(Self { words: grid.words(), stride: stride as isize, axes: [axis, column_axis] })
    }

    pub fn spot(&self, cell: Position) -> Spot {
        self.axes.map(|axis| cell.0[axis] as i32)
    }

    /// For a change of -1, 0 or 1 each way.
    pub fn step(&self, change: Spot) -> Step {
        let mut along = [0; 3];
        along[self.axes[0]] = change[0] as isize;
        along[self.axes[1]] = change[1] as isize;
        Step::with_change(along)
    }

    #[inline(always)]
    pub fn index(&self, [row, column]: Spot) -> isize {
        row as isize * self.stride + column as isize
    }

    /// Just past any edge there is rock.
    #[inline(always)]
    pub fn is_open(&self, index: isize) -> bool {
        bit(self.words, index as usize)
    }

    /// At least 57 cells from `index` on, which may be before the grid or after it. The first is bit 0.
    #[inline(always)]
    pub fn cells_from(&self, index: isize) -> u64 {
        self.eight_bytes(index >> 3) >> (index & 7)
    }

    /// As many up to `index`. The last is bit 63.
    #[inline(always)]
    pub fn cells_up_to(&self, index: isize) -> u64 {
        self.eight_bytes((index >> 3) - 7) << (!index & 7)
    }

    #[inline(always)]
    fn eight_bytes(&self, first: isize) -> u64 {
        let bytes: &[u8] = bytemuck::cast_slice(self.words);
        if cfg!(target_endian = "little") && (first as usize) < bytes.len().saturating_sub(7) {
            return bytemuck::pod_read_unaligned(&bytes[first as usize..first as usize + 8]);
        }
        std::hint::cold_path();
        let word = |nth: isize| u128::from(self.words.get(nth as usize).copied().unwrap_or(0));
        ((word(first >> 3) | word((first >> 3) + 1) << 64) >> (8 * (first & 7))) as u64
    }
}
