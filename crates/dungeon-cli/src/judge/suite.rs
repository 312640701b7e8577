//! A test set for a contest: the fixed cases of `stress`, and then random ones.

use dungeon_core::{Dungeon, Error, Family, Generator, Size};

use super::crafted::{self, TestGroup};
use super::{Feeding, series};

/// Many programs clear their full-size arrays for each dungeon.
const MOST_DUNGEONS_A_FILE: usize = 500;

/// The name, the longest side and the count of the random dungeons of a file.
const RANDOM_FILES: [(&str, usize, usize); 3] =
    [("random-small", 6, 300), ("random-medium", 15, 60), ("random-large", usize::MAX, 12)];

const FULL_SIZE_FAMILIES: [Family; 6] =
    [Family::Random, Family::Rubble, Family::Sealed, Family::Baffles, Family::Caves, Family::Maze];
const FULL_SIZE_COUNT: usize = 3;

/// With one dungeon a file, these groups get this many files, and the others one. That makes 40.
const SINGLE_FILES: [(&str, usize); 7] = [
    ("every-tiny-1", 6),
    ("full-length-axes", 5),
    ("wide-front", 4),
    ("walls", 3),
    ("leaks", 4),
    ("random-small", 3),
    ("random-medium", 3),
];

pub fn suite(seed: u64, side: usize, feeding: Feeding) -> Result<Vec<TestGroup>, Error> {
    let mut generator = Generator::new(seed);
    let tiny: Vec<Dungeon> = crafted::tiny(crafted::tiny_cells(feeding), side).collect();
    let mut groups: Vec<TestGroup> = (1..)
        .zip(tiny.chunks(MOST_DUNGEONS_A_FILE))
        .map(|(part, dungeons)| TestGroup::new(&format!("every-tiny-{part}"), dungeons.to_vec()))
        .collect();
    groups.extend(crafted::extremes(&mut generator, side)?);
    for (name, longest, count) in RANDOM_FILES {
        let dungeons = (0..count).map(|_| {
            let size = generator.size(longest.min(side));
            generator.dungeon(Family::Random, size, None)
        });
        groups.push(TestGroup::new(name, dungeons.collect::<Result<_, _>>()?));
    }
    for family in FULL_SIZE_FAMILIES {
        let cube = Size::new(side, side, side);
        let dungeons = (0..FULL_SIZE_COUNT).map(|_| generator.dungeon(family, cube, None));
        let name = format!("full-size-{}", family.name());
        groups.push(TestGroup::new(&name, dungeons.collect::<Result<_, _>>()?));
    }
    if feeding != Feeding::Batches {
        return Ok(groups.into_iter().flat_map(singles).collect());
    }
    groups.extend(series::long_inputs(side)?);
    Ok(groups)
}

/// Some dungeons of a group, evenly spread, each in a file of its own.
fn singles(TestGroup { name, dungeons }: TestGroup) -> Vec<TestGroup> {
    let count = SINGLE_FILES.iter().find(|(own, _)| *own == name).map_or(1, |&(_, count)| count);
    let picked = (1..=count).map(|nth| &dungeons[nth * dungeons.len() / count - 1]);
    picked.map(|dungeon| TestGroup::new(&name, vec![dungeon.clone()])).collect()
}
