//! The block of 3×3×3 cells round one, as 27 bits.

use super::Layout;
use crate::geometry::Axes;
use crate::words::bit;

/// Looks at a grid's words, or at any bits laid out as they are.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    words: &'a [u64],
    level_stride: usize,
    row_stride: usize,
    /// Whether three rows can be read with one shift.
    is_aligned: bool,
    is_flat: bool,
}

impl<'a> Surroundings<'a> {
    #[inline(always)]
    pub fn new(layout: &Layout, words: &'a [u64]) -> Self {
        Self {
            words,
            level_stride: layout.level_stride,
            row_stride: layout.row_stride,
            is_aligned: layout.rows_are_aligned() && cfg!(target_endian = "little"),
            is_flat: layout.stored_size().levels() == 1,
        }
    }

    /// The bit of the cell at `change` from the middle, in a grid that is stored in `axes`.
    pub fn bit_of(axes: Axes, change: [isize; 3]) -> u32 {
        let [level, row, column] = axes.apply(change.map(|change| (change + 1) as usize));
        1 << (9 * row + 3 * level + column)
    }

    #[inline(always)]
    pub fn of(&self, index: usize) -> u32 {
        let mut rows = self.level(index) << 3;
        if !self.is_flat {
            rows |= self.level(index.wrapping_sub(self.level_stride));
            rows |= self.level(index + self.level_stride) << 6;
        }
        const ROW: u64 = (1 << 9) - 1;
        (rows & ROW | rows >> 7 & ROW << 9 | rows >> 14 & ROW << 18) as u32
    }

    /// The nine cells round `middle` on its level, with the rows 16 bits apart.
    #[inline(always)]
    fn level(&self, middle: usize) -> u64 {
        let first = middle.wrapping_sub(self.row_stride + 1);
        let (bytes, pitch) = (bytemuck::cast_slice::<u64, u8>(self.words), self.row_stride / 8);
        match bytes.get(first / 8..first / 8 + 2 * pitch + 2) {
            Some(bytes) if self.is_aligned => {
                let row = |at: usize| u64::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
                (row(0) | row(pitch) << 16 | row(2 * pitch) << 32) >> (first % 8) & 0x7_0007_0007
            }
            _ if middle / 64 >= self.words.len() => 0,
            _ => level_bit_by_bit(self.words, first, self.row_stride),
        }
    }
}

/// At the very edges of the words, and in a small grid whose rows are packed.
#[inline(never)]
fn level_bit_by_bit(words: &[u64], first: usize, row_stride: usize) -> u64 {
    let mut cells = 0;
    for row in 0..3 {
        for column in 0..3 {
            let is_set = bit(words, first.wrapping_add(row * row_stride + column));
            cells |= u64::from(is_set) << (16 * row + column);
        }
    }
    cells
}
