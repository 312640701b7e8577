//! Long inputs, for mistakes that show only after many dungeons in one run.

use dungeon_core::{Dungeon, Error, Grid, Position, Size};

use super::crafted::{TestGroup, open, swapped, walled_in_exit};
use crate::args::JUDGE_SIDE;

/// At the judge's size, a search of this many visits over a million cells.
const FULL_CUBES: usize = 40;

/// Well over the 1,000 or 1,024 that a list of answers often has room for.
const MANY: usize = 1300;

pub fn long_inputs(side: usize) -> Result<Vec<TestGroup>, Error> {
    let side = side.min(JUDGE_SIDE);
    let cube = Size::new(side, side, side);
    let cubes = [open(cube)?, walled_in_exit(cube)?, swapped(open(cube)?)?];
    let lines = (2..=side).cycle().take(MANY).map(|length| open(Size::new(1, 1, length)));
    Ok(vec![
        TestGroup::new("stamp-wraps-round", wrapping_stamp(side)?),
        TestGroup::new("many-dungeons", lines.collect::<Result<_, _>>()?),
        TestGroup::new("many-cubes", cubes.into_iter().cycle().take(FULL_CUBES).collect()),
    ])
}

/// A byte that counts the dungeons comes back to a value after 256 of them, or after 255 if it
/// skips 0. Cells that were not visited in between then seem visited.
fn wrapping_stamp(side: usize) -> Result<Vec<Dungeon>, Error> {
    let cube = open(Size::new(side.min(3), side.min(3), side.min(3)))?;
    let mut dungeons = vec![open(Size::new(1, 1, 2))?; 512];
    for nth in [0, 256, 511] {
        dungeons[nth] = cube.clone();
    }
    // The 256th has the stamp 0, as have all cells that were never visited.
    let first = side.saturating_sub(3);
    let far_end = Grid::from_fn(Size::new(1, 1, side), |cell| cell.column() >= first)?;
    dungeons[255] =
        Dungeon::new(far_end, Position::new(0, 0, first), Position::new(0, 0, side - 1))?;
    Ok(dungeons)
}
