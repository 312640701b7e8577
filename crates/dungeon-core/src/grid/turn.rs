//! Copying cells into a layout whose rows run along another axis.
//!
//! The cells of a new row lie in many old ones. So 64 old rows give up a word each, and each bit
//! position across those words makes one word of a new row:
//!
//! ```text
//! old row 0   a0 b0 c0        new row a   a0 a1 a2
//! old row 1   a1 b1 c1   ->   new row b   b0 b1 b2
//! old row 2   a2 b2 c2        new row c   c0 c1 c2
//! ```

use fearless_simd::Simd;

use super::{Grid, Layout, Locator};
use crate::Size;
use crate::bits::OutOfMemory;
use crate::bits::vectors::{Block, InstructionSet, dispatch, ones_roughly};
use crate::bits::words::{Words, all_ones, bits_at, low_bits, set_bit, set_bits};
use crate::geometry::Axes;

/// With at most one open cell in so many, it is faster to move them one by one.
const SPARSE_SHARE: u64 = 16;

/// One axis, with how far apart its cells lie before and after.
#[derive(Clone, Copy)]
pub(super) struct MovedAxis {
    pub length: usize,
    pub old_stride: usize,
    pub new_stride: usize,
}

impl MovedAxis {
    pub fn all(size: Size, old_strides: [usize; 3], new_strides: [usize; 3]) -> [Self; 3] {
        [0, 1, 2].map(|axis| Self {
            length: size.0[axis],
            old_stride: old_strides[axis],
            new_stride: new_strides[axis],
        })
    }
}

/// The grid of the cells in `old`, whose levels, rows and columns are its axes in this `order`.
#[inline(never)]
pub(super) fn turn(old: &[u64], old_layout: &Layout, order: Axes) -> Result<Grid, OutOfMemory> {
    let size = Size(order.undo(old_layout.size.0));
    let strides = order.undo(old_layout.strides());
    let layout = Layout::new(size)?;
    let mut new = Words::zeroed(layout.words)?;
    let mut axes = MovedAxis::all(size, strides, layout.strides());
    // The new columns go last, and before them the old ones, if they are others.
    axes.sort_by_key(|axis| (axis.new_stride == 1, axis.old_stride == 1, axis.length));
    if axes[2].old_stride == 1 {
        copy_rows(old, &mut new, axes);
    } else if ones_roughly(old) <= size.cells() / SPARSE_SHARE && Locator::suits(old_layout) {
        let locator = Locator::new(old_layout, order.apply(layout.strides()));
        let new = &mut *new;
        dispatch!(InstructionSet::new(), _ => {
            all_ones(old).for_each(|index| set_bit(new, locator.sum(index)));
        });
    } else {
        dispatch!(InstructionSet::new(), simd => transpose(simd, old, &mut new, axes));
    }
    Ok(Grid::new(layout, new))
}

fn copy_rows(old: &[u64], new: &mut [u64], [outer, inner, columns]: [MovedAxis; 3]) {
    for row in Size::new(outer.length, inner.length, 1).positions() {
        let from = row.level() * outer.old_stride + row.row() * inner.old_stride;
        let to = row.level() * outer.new_stride + row.row() * inner.new_stride;
        for column in (0..columns.length).step_by(64) {
            let run = bits_at(old, from + column) & low_bits(columns.length - column);
            set_bits(new, to + column, run);
        }
    }
}

#[inline(always)]
fn transpose<S: Simd>(
    simd: S,
    old: &[u64],
    new: &mut [u64],
    [kept, across, along]: [MovedAxis; 3],
) {
    for slice in 0..kept.length {
        for column in (0..along.length).step_by(64) {
            let from = slice * kept.old_stride + column * along.old_stride;
            let to = slice * kept.new_stride + column;
            let mut old_rows = [0; 64];
            for first in (0..across.length).step_by(64) {
                for (nth, bits) in old_rows.iter_mut().take(along.length - column).enumerate() {
                    *bits = bits_at(old, from + nth * along.old_stride + first);
                }
                for eighth in (first..across.length.min(first + 64)).step_by(8) {
                    let mut bytes = [0; 64];
                    for (byte, bits) in bytes.iter_mut().zip(&old_rows) {
                        *byte = (bits >> (eighth - first)) as u8;
                    }
                    let block = Block::load(simd, &bytes);
                    for row in eighth..across.length.min(eighth + 8) {
                        set_bits(new, to + row * across.new_stride, block.with_bit(row - eighth));
                    }
                }
            }
        }
    }
}
