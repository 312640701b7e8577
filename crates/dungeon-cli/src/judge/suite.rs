//! A test set for a contest: the fixed cases of `stress`, and then random ones.
//!
//! No file has over a few of the largest dungeons, so a right solution in a slow language passes.

use dungeon_core::{Dungeon, Error, Family, Generator, Size};

use super::campaign::TINY_CELLS;
use super::crafted::{self, Group};

/// Many programs clear their full-size arrays for each dungeon.
const MOST_DUNGEONS_A_FILE: usize = 500;

/// The name, the longest side and the count of the random dungeons of a file.
const RANDOM_FILES: [(&str, usize, usize); 3] =
    [("random-small", 6, 300), ("random-medium", 15, 60), ("random-large", usize::MAX, 12)];

const FULL_SIZE_FAMILIES: [Family; 6] =
    [Family::Random, Family::Rubble, Family::Sealed, Family::Baffles, Family::Caves, Family::Maze];
const FULL_SIZE_COUNT: usize = 3;

pub fn suite(seed: u64, side: usize) -> Result<Vec<Group>, Error> {
    let mut generator = Generator::new(seed);
    let tiny: Vec<Dungeon> = crafted::tiny(TINY_CELLS, side).collect();
    let mut groups: Vec<Group> = (1..)
        .zip(tiny.chunks(MOST_DUNGEONS_A_FILE))
        .map(|(part, dungeons)| Group::new(&format!("every-tiny-{part}"), dungeons.to_vec()))
        .collect();
    groups.extend(crafted::extremes(&mut generator, side)?);
    for (name, longest, count) in RANDOM_FILES {
        let dungeons = (0..count).map(|_| {
            let size = generator.size(longest.min(side));
            generator.dungeon(Family::Random, size, None)
        });
        groups.push(Group::new(name, dungeons.collect::<Result<_, _>>()?));
    }
    for family in FULL_SIZE_FAMILIES {
        let cube = Size::new(side, side, side);
        let dungeons = (0..FULL_SIZE_COUNT).map(|_| generator.dungeon(family, cube, None));
        let name = format!("full-size-{}", family.name());
        groups.push(Group::new(&name, dungeons.collect::<Result<_, _>>()?));
    }
    Ok(groups)
}
