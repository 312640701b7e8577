//! The block of 3×3×3 cells round one, as 27 bits.

use fearless_simd::Simd;

use super::Layout;
use crate::bits::vectors::prefetch;
use crate::bits::words::bits_at;
use crate::geometry::Axes;

/// Looks at a grid's words, or at any bits laid out as they are.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    words: &'a [u64],
    /// The bytes from each of nine rows on, all equally long, so that one test covers all loads.
    /// They are empty unless all rows begin a byte. A flat grid has its three rows three times.
    rows: [[&'a [u8]; 3]; 3],
    /// From the first cell of the first row to the middle one.
    reach: usize,
    level_stride: usize,
    row_stride: usize,
    is_flat: bool,
}

/// Three cells from each of three rows, with the rows 16 bits apart.
const LEVEL: u64 = 0x7_0007_0007;

impl<'a> Surroundings<'a> {
    #[inline(always)]
    pub fn new(layout: &Layout, words: &'a [u64]) -> Self {
        let &Layout { level_stride, row_stride, .. } = layout;
        let is_flat = layout.stored_size().levels() == 1;
        let level_pitch = if is_flat { 0 } else { level_stride };
        let bytes: &[u8] = bytemuck::cast_slice(words);
        let length = match layout.rows_are_aligned() && cfg!(target_endian = "little") {
            true => bytes.len().saturating_sub(2 * (level_pitch + row_stride) / 8),
            false => 0,
        };
        let row = |level: usize, row: usize| {
            &bytes[bytes.len().min((level * level_pitch + row * row_stride) / 8)..][..length]
        };
        let level = |level: usize| [row(level, 0), row(level, 1), row(level, 2)];
        let rows = [level(0), level(1), level(2)];
        let reach = level_pitch + row_stride + 1;
        Self { words, rows, reach, level_stride, row_stride, is_flat }
    }

    /// The bit of the cell at `change` from the middle, in a grid that is stored in `axes`.
    pub fn bit_of(axes: Axes, change: [isize; 3]) -> u32 {
        let [level, row, column] = axes.apply(change.map(|change| (change + 1) as usize));
        1 << (9 * row + 3 * level + column)
    }

    /// Asks early for the middle row of each level. The rows beside it often share its cache line.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, index: usize) {
        for level in &self.rows {
            prefetch(simd, level[1], index.wrapping_sub(self.reach) / 8);
        }
    }

    #[inline(always)]
    pub fn of(&self, index: usize) -> u32 {
        let first = index.wrapping_sub(self.reach);
        let byte = first / 8;
        let rows = if byte + 1 < self.rows[0][0].len() {
            let level = |level: usize| {
                let row = |row: usize| pair_at(self.rows[level][row], byte);
                (row(0) | row(1) << 16 | row(2) << 32) >> (first % 8) & LEVEL
            };
            if self.is_flat { level(1) << 3 } else { level(0) | level(1) << 3 | level(2) << 6 }
        } else {
            at_an_edge(self.words, index, self.level_stride, self.row_stride)
        };
        const ROW: u64 = (1 << 9) - 1;
        (rows & ROW | rows >> 7 & ROW << 9 | rows >> 14 & ROW << 18) as u32
    }
}

#[inline(always)]
fn pair_at(bytes: &[u8], nth: usize) -> u64 {
    bytemuck::pod_read_unaligned::<u16>(&bytes[nth..nth + 2]).into()
}

/// On the first and the last level, and in a small grid whose rows are packed.
#[inline(never)]
fn at_an_edge(words: &[u64], index: usize, level_stride: usize, row_stride: usize) -> u64 {
    let mut cells = 0;
    for level in 0..3 {
        for row in 0..3 {
            let middle = (index + level * level_stride + row * row_stride)
                .wrapping_sub(level_stride + row_stride);
            let three = match middle {
                0 => words[0] << 1,
                _ if (middle - 1) / 64 < words.len() => bits_at(words, middle - 1),
                _ => 0,
            };
            cells |= (three & 7) << (16 * row + 3 * level);
        }
    }
    cells
}
