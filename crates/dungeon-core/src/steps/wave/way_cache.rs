//! The bricks near a walk, unpacked to a byte a cell that has a bit for each way on.
//!
//! Six tests of single bits are then one load. A byte is as of its unpacking, so it may still show
//! a way to a cell that has been reached since.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::shape::{BrickShape, WAYS};
use crate::bits::OutOfMemory;
use crate::bits::vectors::trade;
use crate::bits::words::Words;
use crate::grid::{Brick, BrickLayout, BrickMove};

/// Brick n has page n modulo this. All pages stay in the second-level cache.
pub const PAGES: usize = 512;

/// The bytes for one column modulo 8. A line lies between two sheets, or all eight lines of a page
/// would compete for one cache set.
pub const SHEET_SPOTS: usize = PAGES * 64;
const SHEET_STRIDE: usize = SHEET_SPOTS + 64;
pub const SPOTS: usize = 8 * SHEET_STRIDE;

/// What a step each way does from one place in a word. There are two entries more than ways, so
/// that a cell with no way on needs no branch.
#[derive(Clone, Copy, Default)]
pub struct Steps {
    /// Added to the cell's number, wrapping.
    pub offsets: [usize; 8],
    /// The [`sheet`] of the neighbour, which would otherwise have to wait for its number.
    pub sheets: [u32; 8],
    /// Every way but back.
    pub ahead: [u32; 8],
}

pub struct WayCache {
    /// For each page, its brick; or else 0, which is a guard.
    pub owners: [usize; PAGES],
    /// The same, but 0 too while the other front is in the brick.
    pub plain_owners: [usize; PAGES],
    pub pages: Words,
    pub moves: [BrickMove; WAYS],
    pub steps: [Steps; 64],
    layout: Option<BrickLayout>,
}

/// Unpacking gives a line for each column modulo 8. Those for one column make a sheet, and this
/// is where a cell's sheet begins.
#[inline(always)]
pub fn sheet(index: usize) -> usize {
    index % 8 * SHEET_STRIDE
}

/// Where a cell's byte is in its sheet.
#[inline(always)]
pub fn spot(index: usize) -> usize {
    index / 8 % SHEET_SPOTS
}

impl WayCache {
    pub fn new() -> Result<Self, OutOfMemory> {
        Ok(Self {
            owners: [0; PAGES],
            plain_owners: [0; PAGES],
            pages: Words::zeroed(SPOTS / 8 + 8)?,
            moves: [BrickMove::default(); WAYS],
            steps: [Steps::default(); 64],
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
        for (bit, steps) in self.steps.iter_mut().enumerate() {
            for way in 0..WAYS {
                steps.offsets[way] = self.moves[way].next(bit).wrapping_sub(bit);
                steps.sheets[way] = sheet(self.moves[way].next(bit)) as u32;
                steps.ahead[way] = !(1 << (way ^ 1));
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
        let lines = &mut self.pages.lines_mut()[..SPOTS / 64];
        for column in 0..8 {
            lines[sheet(column) / 64 + brick % PAGES] = planes[column].to_array().map(u64::to_le);
        }
        self.owners[brick % PAGES] = brick;
    }
}
