//! The cells that a wave has yet to reach. They are copied from the grid as it comes near, so a
//! short query does not pay for a large grid.

use crate::Grid;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::bits::words::{Words, debug_assert_zero};
use crate::grid::{BRICK_ROWS, Brick, BrickGroup, BrickLayout};
use crate::prices;

/// A brick's cells were copied.
const FILLED: u8 = 1;
/// So were those of its neighbours.
const SURROUNDED: u8 = 2;
/// The front from the other end has cells in it.
pub const WATCHED: u8 = 4;
/// Nothing need be seen to before the wave goes through it.
pub const PLAIN: u8 = FILLED | SURROUNDED;

/// Zero but for the groups listed. Those are left for the next search to clear, if one comes.
#[derive(Default)]
pub struct TerrainSpace {
    layout: Option<BrickLayout>,
    unreached: Words,
    statuses: Words,
    filled: Vec<BrickGroup>,
}

pub struct Terrain<'a> {
    instruction_set: InstructionSet,
    grid: &'a Grid,
    pub layout: BrickLayout,
    /// Open cells not yet reached: one load tests for both rock and a second visit.
    pub unreached: &'a mut [Brick],
    pub statuses: &'a mut [u8],
    filled: &'a mut Vec<BrickGroup>,
}

impl TerrainSpace {
    /// The bricks that the last search filled.
    pub fn filled(&self) -> impl Iterator<Item = usize> {
        self.layout.iter().flat_map(|layout| self.filled.iter().flat_map(|&at| layout.bricks(at)))
    }

    /// No brick may be watched.
    pub fn begin(&mut self, layout: BrickLayout) -> Result<(), OutOfMemory> {
        if let Some(old) = self.layout.take() {
            let unreached: &mut [Brick] = self.unreached.lines_mut();
            let statuses: &mut [u8] = bytemuck::cast_slice_mut(&mut self.statuses);
            for brick in self.filled.drain(..).flat_map(|group| old.bricks(group)) {
                unreached[brick] = [0; BRICK_ROWS];
                statuses[brick] = 0;
            }
        }
        debug_assert_zero(self.unreached.at_least((layout.count + 1) * BRICK_ROWS)?);
        debug_assert_zero(self.statuses.at_least(layout.count.div_ceil(8))?);
        self.layout = Some(layout);
        Ok(())
    }

    #[inline]
    pub fn open<'a>(&'a mut self, instruction_set: InstructionSet, grid: &'a Grid) -> Terrain<'a> {
        let layout = self.layout.expect("a search has begun");
        Terrain {
            instruction_set,
            grid,
            layout,
            unreached: &mut self.unreached.lines_mut()[..layout.count],
            statuses: &mut bytemuck::cast_slice_mut(&mut self.statuses)[..layout.count],
            filled: &mut self.filled,
        }
    }

    /// The bricks need not be filled yet.
    pub fn set_watched(&mut self, bricks: &[usize], watched: bool) {
        let statuses: &mut [u8] = bytemuck::cast_slice_mut(&mut self.statuses);
        for &brick in bricks {
            statuses[brick] = statuses[brick] & !WATCHED | if watched { WATCHED } else { 0 };
        }
    }
}

impl Terrain<'_> {
    /// Makes sure that `brick` and its neighbours have their cells. Returns the work that took.
    #[inline(never)]
    pub fn surround(&mut self, brick: usize) -> Result<u64, OutOfMemory> {
        if self.statuses[brick] & SURROUNDED != 0 {
            return Ok(0);
        }
        let layout = self.layout;
        let before = self.filled.len();
        let own = layout.group(brick);
        self.fill(own)?;
        for axis in 0..3 {
            for rising in [false, true] {
                layout.beside(own, axis, rising).map_or(Ok(()), |group| self.fill(group))?;
            }
        }
        for brick in layout.bricks(own) {
            self.statuses[brick] |= SURROUNDED;
        }
        Ok((self.filled.len() - before) as u64 * prices::BRICK_GROUP)
    }

    #[inline(always)]
    fn fill(&mut self, group: BrickGroup) -> Result<(), OutOfMemory> {
        let is_filled = self.statuses[self.layout.first_brick(group)] & FILLED != 0;
        if is_filled { Ok(()) } else { self.copy(group) }
    }

    #[inline(never)]
    fn copy(&mut self, group: BrickGroup) -> Result<(), OutOfMemory> {
        self.filled.try_push(group)?;
        dispatch!(self.instruction_set, simd => self.layout.fill(simd, group, self.grid, self.unreached));
        for brick in self.layout.bricks(group) {
            self.statuses[brick] |= FILLED;
        }
        Ok(())
    }
}
