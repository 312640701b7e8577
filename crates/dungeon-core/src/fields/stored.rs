//! A row of a tile as the field holds it: 0 for unreached, and otherwise one more than the distance.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::row::{COLUMNS, Row};

/// From what the field holds. `sum` is that of the search.
#[inline(always)]
pub fn credits_of<S: Simd>(stored: i32x16<S>, sum: i32x16<S>) -> i32x16<S> {
    stored.simd_eq(0).select(stored, sum - stored)
}

/// The first of the `cells`. Those past their end read as 0.
#[inline(always)]
pub fn load<S: Simd>(simd: S, cells: &[u32]) -> Row<S> {
    let cells: &[i32] = bytemuck::cast_slice(cells);
    match cells.first_chunk() {
        Some(cells) => Row::load(simd, cells),
        None => Row::load(simd, &padded(cells)),
    }
}

#[cold]
fn padded(cells: &[i32]) -> [i32; COLUMNS] {
    let mut row = [0; COLUMNS];
    row[..cells.len()].copy_from_slice(cells);
    row
}

#[inline(always)]
pub fn store<S: Simd>(row: Row<S>, cells: &mut [u32]) {
    let cells: &mut [i32] = bytemuck::cast_slice_mut(cells);
    match cells.first_chunk_mut() {
        Some(cells) => row.store(cells),
        None => {
            std::hint::cold_path();
            let mut whole = [0; COLUMNS];
            row.store(&mut whole);
            cells.copy_from_slice(&whole[..cells.len()]);
        }
    }
}
