//! A wave's layers, a brick at a time.
//!
//! A front is a diagonal sheet, which crosses a brick in ten or twenty cells. Each brick of the
//! front shifts its own cells in the six directions, and takes in the faces of its neighbours:
//!
//! ```text
//! neighbour   own front      next front
//! . . . x     . . . .        x . . .
//! . . . .     . . x .        . x . x
//! ```
//!
//! A brick keeps its slot for as long as it has cells. It joins when a neighbour's face first
//! touches a cell of it, which is seldom, so the usual visit has no branch to mispredict.

use std::hint::{cold_path, select_unpredictable};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::frontier::{AlignedBrick, Frontier};
use super::shape::BrickShape;
use super::terrain::PLAIN;
use super::{Meeting, SideTurn};
use crate::bits::OutOfMemory;
use crate::bits::lists::try_grow;
use crate::bits::vectors::prefetch;
use crate::bits::words::ones;
use crate::grid::{BRICK_CELLS, Brick};
use crate::prices;

/// A guard, which is all rock.
const NO_BRICK: usize = 0;

/// The bricks round a large front are seldom in the second-level cache. They are asked for this
/// many visits early, which is about as long as they take to arrive.
const LOOK_AHEAD: usize = 6;

/// Those round a front of up to this many bricks stay in the cache.
const CACHED_FRONT: usize = 256;

/// A larger front is sorted this often, so that neighbours are visited soon after one another.
const LAYERS_A_SORT: u64 = 16;

/// What a layer needs besides the front.
#[derive(Default)]
pub struct Spread {
    /// The cells of the next layer, in the same slots.
    next: Vec<AlignedBrick>,
    /// The slots that have none.
    emptied: Vec<usize>,
}

/// Why visits were broken off at a slot.
enum Halt {
    /// Its brick needs seeing to.
    NotPlain,
    /// It is done, and leads into the neighbours whose bits are set.
    Leads(u64),
    Finished,
}

impl SideTurn<'_> {
    /// Takes whole layers until `work` is done or the front is empty.
    #[inline(always)]
    pub(super) fn spread<S: Simd>(
        &mut self,
        simd: S,
        Spread { next, emptied }: &mut Spread,
        work: u64,
    ) -> Result<Option<Meeting>, OutOfMemory> {
        let layout = self.terrain.layout;
        let shape = BrickShape::new(simd, &layout);
        let side = &mut *self.side;
        let terrain = &mut self.terrain;
        let limit = side.effort.work + work;
        emptied.clear();
        while side.front.bricks.len() > 1 && side.effort.work < limit {
            if side.front.bricks.len() > CACHED_FRONT && side.distance.is_multiple_of(LAYERS_A_SORT)
            {
                side.front.sort(next)?;
            }
            let mut slot = 1;
            let mut is_seen_to = false;
            loop {
                let count = side.front.bricks.len();
                try_grow(next, count, AlignedBrick::default())?;
                emptied.try_reserve(count)?;
                let visits = Visits {
                    front: &side.front,
                    unreached: terrain.unreached,
                    statuses: terrain.statuses,
                    next,
                    emptied,
                };
                let was_seen_to = std::mem::take(&mut is_seen_to);
                let halt = match layout.height() {
                    1 => visits.run(shape.flat(), &mut slot, was_seen_to),
                    _ => visits.run(shape, &mut slot, was_seen_to),
                };
                match halt {
                    Halt::Finished => break,
                    Halt::NotPlain => {
                        let brick = side.front.bricks[slot];
                        let AlignedBrick(cells) = &side.front.cells[slot];
                        side.effort.work += terrain.surround(brick)?;
                        if let Some(meeting) = self.other.meets(terrain, brick, cells) {
                            return Ok(Some(meeting));
                        }
                        is_seen_to = true;
                    }
                    Halt::Leads(ways) => {
                        let neighbours = shape.neighbours(side.front.bricks[slot]);
                        for way in ones(ways) {
                            side.front.add(neighbours[way] * BRICK_CELLS, 0)?;
                        }
                        slot += 1;
                    }
                }
            }
            self.record.layer(simd, &layout, &side.front, side.distance);
            side.effort.work += (slot - 1) as u64 * prices::WAVE_BRICK;
            side.distance += 1;

            let Frontier { bricks, cells, slots } = &mut side.front;
            std::mem::swap(cells, next);
            let slots: &mut [u32] = bytemuck::cast_slice_mut(slots);
            while let Some(slot) = emptied.pop() {
                let last = bricks.len() - 1;
                cells[slot] = cells[last];
                slots[bricks[last]] = slot as u32;
                slots[bricks.swap_remove(slot)] = 0;
            }
        }
        Ok(None)
    }
}

/// The memory of one layer, for as long as none of it has to grow.
struct Visits<'a> {
    front: &'a Frontier,
    unreached: &'a mut [Brick],
    statuses: &'a [u8],
    next: &'a mut [AlignedBrick],
    emptied: &'a mut Vec<usize>,
}

impl Visits<'_> {
    /// Visits the bricks from `slot` on, and leaves that where it halts.
    #[inline(always)]
    fn run<S: Simd>(self, shape: BrickShape<S>, slot: &mut usize, mut is_seen_to: bool) -> Halt {
        let Self { front, unreached, statuses, next, emptied } = self;
        let bricks = &front.bricks[..];
        let cells = &front.cells[..];
        let slots = &bytemuck::cast_slice::<u64, u32>(&front.slots)[..unreached.len()];
        let statuses = &statuses[..unreached.len()];
        let coming = if bricks.len() > CACHED_FRONT { &bricks[LOOK_AHEAD..] } else { &[] };
        while let Some(&brick) = bricks.get(*slot) {
            if statuses[brick] != PLAIN && !is_seen_to {
                cold_path();
                return Halt::NotPlain;
            }
            is_seen_to = false;
            if let Some(&soon) = coming.get(*slot) {
                prefetch(shape.simd, unreached, soon);
                for brick in shape.neighbours(soon) {
                    prefetch(shape.simd, unreached, brick);
                }
            }
            let front = shape.load(&cells[*slot].0);
            // A neighbour has either a front to give, or cells that this one may lead into.
            let front_of = |brick: usize| &cells[slots[brick] as usize].0;
            let beyond =
                |brick: usize| &unreached[select_unpredictable(slots[brick] == 0, brick, NO_BRICK)];

            let beside = shape.beside(brick, front, front_of);
            let mut fresh = beside[0] | beside[1] | beside[2] | beside[3] | beside[4] | beside[5];
            let [above, below, left, right, under, over] = shape.neighbours(brick);
            let nothing = u64x8::splat(shape.simd, 0);
            let into_rows = [
                nothing.slide::<1>(front) & shape.load(beyond(above)),
                front.slide::<7>(nothing) & shape.load(beyond(below)),
            ];
            let into_pillars = [
                shape.onto_last_column(front) & shape.load(beyond(left)),
                shape.onto_first_column(front) & shape.load(beyond(right)),
            ];
            let mut into_slabs = [nothing; 2];
            if shape.slab_stride > 0 {
                into_slabs = [
                    shape.onto_last_level(front) & shape.load(beyond(under)),
                    shape.onto_first_level(front) & shape.load(beyond(over)),
                ];
            }

            let left_over = shape.load(&unreached[brick]) & !front;
            left_over.store_array(&mut unreached[brick]);
            fresh &= left_over;
            fresh.store_array(&mut next[*slot].0);
            if !any(fresh) {
                emptied.push(*slot);
            }
            let into_sides = into_pillars[0] | into_pillars[1] | into_slabs[0] | into_slabs[1];
            if any(into_rows[0] | into_rows[1] | into_sides) {
                let ways = u64::from(any(into_rows[0]))
                    | u64::from(any(into_rows[1])) << 1
                    | u64::from(any(into_pillars[0])) << 2
                    | u64::from(any(into_pillars[1])) << 3
                    | u64::from(any(into_slabs[0])) << 4
                    | u64::from(any(into_slabs[1])) << 5;
                return Halt::Leads(ways);
            }
            *slot += 1;
        }
        Halt::Finished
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
