//! The bricks near a walk, unpacked to a byte a cell that has a bit for each way on.
//!
//! Six tests of single bits are then one load. A byte is as of its unpacking, so it may still show
//! a way to a cell that has been reached since.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::queued::Queued;
use super::shape::{BrickShape, WAYS};
use crate::bits::OutOfMemory;
use crate::bits::vectors::{interleave_all, trade};
use crate::bits::words::Words;
use crate::grid::{BRICK_CELLS, BRICK_ROWS, Brick, BrickLayout, BrickMove};

/// Brick n has page n modulo this. All pages stay in the second-level cache.
pub const PAGES: usize = 512;
pub const CELLS: usize = PAGES * BRICK_CELLS;

pub struct WayCache {
    /// For each page, its brick; or else 0, which is a guard.
    pub owners: [usize; PAGES],
    /// The same, but 0 too while the other front is in the brick.
    pub plain_owners: [usize; PAGES],
    /// A cell's byte is at its number modulo [`CELLS`].
    pub pages: Words,
    pub moves: [BrickMove; WAYS],
    /// By a cell's place in its word and by way, for [`Queued::moved`]. There are two entries more than
    /// ways, so that a cell with no way on needs no branch.
    pub changes: [[Queued; 8]; 64],
    layout: Option<BrickLayout>,
}

impl WayCache {
    pub fn new() -> Result<Self, OutOfMemory> {
        Ok(Self {
            owners: [0; PAGES],
            plain_owners: [0; PAGES],
            pages: Words::zeroed(CELLS / 8 + 8)?,
            moves: [BrickMove::default(); WAYS],
            changes: [[Queued::default(); 8]; 64],
            layout: None,
        })
    }

    /// Forgets all bricks, for a new search.
    pub fn begin(&mut self, layout: &BrickLayout) {
        let used = layout.count.min(PAGES);
        self.owners[..used].fill(0);
        self.plain_owners[..used].fill(0);
        if self.layout.replace(*layout) == Some(*layout) {
            return;
        }
        self.moves = layout.moves();
        for (bit, changes) in self.changes.iter_mut().enumerate() {
            for (way, (change, step)) in changes.iter_mut().zip(self.moves).enumerate() {
                *change = Queued::new(step.next(bit).wrapping_sub(bit), 1, !(1 << (way ^ 1)));
            }
        }
    }

    /// The neighbours of `brick` must have their cells.
    #[inline(always)]
    pub fn unpack<S: Simd>(&mut self, shape: BrickShape<S>, unreached: &[Brick], brick: usize) {
        let mut planes = [u64x8::splat(shape.simd, 0); 8];
        let own = shape.load(&unreached[brick]);
        planes[..WAYS].copy_from_slice(&shape.beside(brick, own, |brick| &unreached[brick]));
        // Each plane is a way for eight columns. Trading bits makes each a column for all ways.
        trade::<S, 4>(&mut planes, &[0, 1, 2, 3], 4);
        trade::<S, 2>(&mut planes, &[0, 1, 4, 5], 2);
        trade::<S, 1>(&mut planes, &[0, 2, 4, 6], 1);
        let mut columns = [[0; BRICK_ROWS]; 8];
        for nth in 0..8 {
            columns[nth] = planes[nth].to_array().map(u64::to_le);
        }
        let page = &mut self.pages.lines_mut()[brick % PAGES * 8..][..8];
        interleave(shape.simd, &bytemuck::cast(columns), bytemuck::cast_slice_mut(page));
        self.owners[brick % PAGES] = brick;
    }
}

/// Puts the first byte of each of `columns` into `page`, then the second of each, and so on.
#[inline(always)]
fn interleave<S: Simd>(simd: S, columns: &[[u8; 64]; 8], page: &mut [u8]) {
    // The pieces fit the registers, and would leave them for an iterator.
    let width = S::u8s::LEN;
    for part in 0..64 / width {
        let first = part * width;
        let mut pieces = [S::u8s::splat(simd, 0); 8];
        for nth in 0..8 {
            pieces[nth] = S::u8s::from_slice(simd, &columns[nth][first..][..width]);
        }
        interleave_all(&mut pieces);
        for nth in 0..8 {
            pieces[nth].store_slice(&mut page[8 * first + nth * width..][..width]);
        }
    }
}
