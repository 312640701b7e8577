//! A wave's layers, a brick at a time.
//!
//! A front is a diagonal sheet, which crosses a brick in ten or twenty cells. Six shifts move them
//! all at once. What a shift pushes over a face of the brick is handed to the neighbour there:
//!
//! ```text
//! front       shifted inside    over the right face
//! . . x .     . x . x           . . . .
//! . . . x     . . x .           x . . .
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::super::effort::BRICK_COST;
use super::front::Cells;
use super::terrain::PLAIN;
use super::{Meeting, Stint};
use crate::error::OutOfMemory;
use crate::grid::BRICK_CELLS;
use crate::words::low_bits;

/// A brick hands cells to itself and to its six neighbours.
const TAKERS: usize = 7;

/// Bricks are taken this many at a time, so that what they hand on stays in the first-level cache.
const BATCH: usize = 16;

/// Cells on their way to the next front. Whether a brick gets any cannot be predicted, so each
/// handful is written, and only counted if it is not empty.
pub struct Handed {
    bricks: [usize; ROOM],
    cells: [Cells; ROOM],
}

const ROOM: usize = (BATCH * TAKERS + 1).next_power_of_two();

impl Default for Handed {
    fn default() -> Self {
        Self { bricks: [0; ROOM], cells: [Cells::default(); ROOM] }
    }
}

impl Stint<'_> {
    /// Takes whole layers until `work` is done or the front is empty.
    #[inline(always)]
    pub(super) fn spread<S: Simd>(
        &mut self,
        simd: S,
        handed: &mut Handed,
        work: u64,
    ) -> Result<Option<Meeting>, OutOfMemory> {
        let layout = self.terrain.layout;
        let (width, last_level) = (layout.width() as u32, 64 - layout.width() as u32);
        let first_column = layout.first_column();
        let last_column = first_column << (width - 1);
        // With one level a word has nothing to shift, and a shift by all 64 bits is not defined.
        let (level_shift, inner_levels) = (width % 64, low_bits(last_level as usize));
        let limit = self.side.effort.work + work;
        while self.side.front.len() > 0 && self.side.effort.work < limit {
            self.next.clear();
            let (bricks, cells) = self.side.front.entries_mut();
            for (bricks, cells) in bricks.chunks(BATCH).zip(cells.chunks_mut(BATCH)) {
                let mut count = 0;
                for (&brick, Cells(cells)) in bricks.iter().zip(cells) {
                    if self.terrain.statuses[brick] != PLAIN {
                        std::hint::cold_path();
                        self.side.effort.work += self.terrain.surround(brick)?;
                        if let Some(bit) = self.other.meets(&self.terrain, brick, cells) {
                            return Ok(Some(Meeting { index: brick * BRICK_CELLS + bit }));
                        }
                    }
                    let unreached = &mut *self.terrain.unreached;
                    let own = u64x8::load_array_ref(simd, &unreached[brick]);
                    let front = u64x8::load_array_ref(simd, cells) & own;
                    let own = own ^ front;
                    front.store_array(cells);
                    own.store_array(&mut unreached[brick]);

                    macro_rules! hand {
                        ($brick:expr, $cells:expr) => {
                            hand!($brick, $cells, u64x8::load_array_ref(simd, &unreached[$brick]))
                        };
                        ($brick:expr, $cells:expr, $unreached:expr) => {{
                            let cells = $cells & $unreached;
                            handed.bricks[count % ROOM] = $brick;
                            cells.store_array(&mut handed.cells[count % ROOM].0);
                            count += usize::from(any(cells));
                        }};
                    }
                    let zero = u64x8::splat(simd, 0);
                    let inside = zero.slide::<7>(front)
                        | front.slide::<1>(zero)
                        | (front & !last_column) << 1
                        | (front & !first_column) >> 1
                        | (front & inner_levels) << level_shift
                        | front >> level_shift & inner_levels;
                    hand!(brick, inside, own);
                    hand!(brick - 1, zero.slide::<1>(front));
                    hand!(brick + 1, front.slide::<7>(zero));
                    hand!(brick - layout.pillar_stride, (front & first_column) << (width - 1));
                    hand!(brick + layout.pillar_stride, (front & last_column) >> (width - 1));
                    if layout.slab_stride > 0 {
                        hand!(brick - layout.slab_stride, front << last_level);
                        hand!(brick + layout.slab_stride, front >> last_level);
                    }
                }
                self.next.reserve(count)?;
                for (&brick, Cells(cells)) in handed.bricks.iter().zip(&handed.cells).take(count) {
                    let entry = self.next.entry(brick, self.slots);
                    let merged =
                        u64x8::load_array_ref(simd, entry) | u64x8::load_array_ref(simd, cells);
                    merged.store_array(entry);
                }
            }
            self.record.layer(&layout, &self.side.front, self.side.distance);
            self.side.effort.work += self.side.front.len() as u64 * BRICK_COST;
            self.side.distance += 1;
            std::mem::swap(&mut self.side.front, self.next);
        }
        Ok(None)
    }
}

#[inline(always)]
fn any<S: Simd>(cells: u64x8<S>) -> bool {
    if S::u64s::LEN == 8 {
        return cells.simd_eq(0).any_false();
    }
    // Where a brick takes several registers, it is cheaper to fold them first.
    let (low, high) = cells.split();
    (low | high).simd_eq(0).any_false()
}
