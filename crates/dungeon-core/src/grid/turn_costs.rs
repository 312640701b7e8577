//! Copying costs that came in another order of the axes.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::Costs;
use super::turn::MovedAxis;
use crate::Size;
use crate::bits::vectors::{InstructionSet, dispatch, interleave_all};
use crate::bits::words::touch_pages;
use crate::geometry::Axes;

/// A square of this side is turned in vectors.
const LANES: usize = 16;

/// Squares go in blocks of this side, whose rows stay in the cache.
const BLOCK_SIDE: usize = 64;

impl Costs {
    /// Opens the cells that are open in `other`, which has them in the order `axes` with these `sides`.
    /// They are rock here.
    pub fn add_turned(&mut self, other: &Self, sides: Size, axes: Axes) {
        let size = Size(axes.undo(sides.0));
        let mut axes = MovedAxis::all(size, axes.undo(sides.strides()), size.strides());
        // The new columns go last, and before them the old ones, if they are others.
        axes.sort_by_key(|axis| (axis.length > 1, axis.new_stride == 1, axis.old_stride == 1));
        let new = &mut *self.cells;
        touch_pages(new);
        dispatch!(InstructionSet::new(), simd => add_blocks(simd, &other.cells, new, axes));
    }
}

#[inline(always)]
fn add_blocks<S: Simd>(simd: S, old: &[u32], new: &mut [u32], axes: [MovedAxis; 3]) {
    let [kept, across, along] = axes;
    let has_squares = across.old_stride == 1 && across.length.min(along.length) >= LANES;
    let blocks = axes.map(|axis| axis.length.div_ceil(BLOCK_SIDE));
    for block in Size([kept.length, blocks[1], blocks[2]]).positions() {
        let [rows, columns] = [1, 2].map(|axis| {
            block.0[axis] * BLOCK_SIDE..axes[axis].length.min((block.0[axis] + 1) * BLOCK_SIDE)
        });
        let old = &old[block.level() * kept.old_stride..];
        let new = &mut new[block.level() * kept.new_stride..];
        if !has_squares {
            for row in rows {
                for column in columns.clone() {
                    new[row * across.new_stride + column] |=
                        old[row * across.old_stride + column * along.old_stride];
                }
            }
            continue;
        }
        // The last square overlaps the one before it.
        for row in rows.step_by(LANES).map(|row| row.min(across.length - LANES)) {
            for column in columns.clone().step_by(LANES) {
                let column = column.min(along.length - LANES);
                let old = (&old[column * along.old_stride + row..], along.old_stride);
                let new = (&mut new[row * across.new_stride + column..], across.new_stride);
                add_square(simd, old, new);
            }
        }
    }
}

/// Each side comes with the cells from one of its rows to the next.
#[inline(always)]
fn add_square<S: Simd>(
    simd: S,
    (old, old_stride): (&[u32], usize),
    (new, new_stride): (&mut [u32], usize),
) {
    let mut rows = [u32x16::splat(simd, 0); LANES];
    for (nth, row) in rows.iter_mut().enumerate() {
        *row = u32x16::from_slice(simd, &old[nth * old_stride..][..LANES]);
    }
    interleave_all(&mut rows);
    for (nth, row) in rows.into_iter().enumerate() {
        let cells = &mut new[nth * new_stride..][..LANES];
        (row | u32x16::from_slice(simd, cells)).store_slice(cells);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::instruction_sets;

    #[test]
    fn rows_become_columns_with_every_instruction_set() {
        let [rows, columns] = [BLOCK_SIDE + 3, LANES + 5];
        let axes = [(1, 0, 0), (rows, 1, columns), (columns, rows, 1)]
            .map(|(length, old_stride, new_stride)| MovedAxis { length, old_stride, new_stride });
        let old = Vec::from_iter(0..(rows * columns) as u32);
        let expected =
            Vec::from_iter((0..old.len()).map(|nth| old[nth % columns * rows + nth / columns]));
        for set in instruction_sets() {
            let mut new = vec![0; old.len()];
            dispatch!(set, simd => add_blocks(simd, &old, &mut new, axes));
            assert_eq!(new, expected, "{set:?}");
        }
    }
}
