//! Each family is what its name says.

use dungeon_core::testing::{contest_text, naive_distance, refusal};
use dungeon_core::{Dungeon, Family, Generator, QuestionError, Size, check};

fn make(family: Family, side: usize, rock: Option<u8>) -> Dungeon {
    Generator::new(1).dungeon(family, Size::new(side, side, side), rock).unwrap()
}

fn steps(dungeon: &Dungeon) -> Option<u64> {
    naive_distance(dungeon.grid(), dungeon.start().into(), dungeon.exit().into())
}

#[test]
fn every_family_and_small_size_gives_valid_text_and_the_promised_outcome() {
    let mut generator = Generator::new(0);
    for &family in Family::ALL {
        for last in Size::new(5, 5, 10).positions().skip(1) {
            let sides = <[usize; 3]>::from(last).map(|at| at + 1);
            let dungeon = generator.dungeon(family, sides.into(), Some(0)).unwrap();
            let trapped = family == Family::Sealed && sides.iter().any(|&side| side >= 3);
            if family != Family::Sealed || trapped {
                assert_eq!(steps(&dungeon).is_none(), trapped, "{family:?}\n{dungeon}");
            }
            check(contest_text(&[dungeon]).as_bytes(), 30, |fault| panic!("{fault}")).unwrap();
        }
        assert_eq!(
            refusal(generator.dungeon(family, Size::new(1, 1, 1), None)),
            QuestionError::SameCell
        );
        assert_eq!(
            generator.dungeon(family, Size::new(1, 1, 2), Some(100)).unwrap().grid().open_cells(),
            2
        );
    }
}

#[test]
fn routes_have_the_length_of_their_family() {
    assert_eq!(steps(&make(Family::Open, 30, None)), Some(87));
    assert_eq!(steps(&make(Family::Snake, 30, None)), Some(15 * 15 * 31 - 2));
    assert!(steps(&make(Family::Baffles, 30, None)).unwrap() > 150);
    let tangle = steps(&make(Family::Tangle, 30, None)).unwrap();
    assert!(tangle > 10_000, "{tangle}");
    // A tree of 15³ rooms, and the passages between them.
    assert_eq!(make(Family::Maze, 29, None).grid().open_cells(), 2 * 15 * 15 * 15 - 1);
}

#[test]
fn the_share_of_rock_is_as_asked() {
    for family in [Family::Random, Family::Rubble, Family::Caves] {
        for rock in [20, 60] {
            let open_percent = make(family, 50, Some(rock)).grid().open_cells() / 1250;
            assert!(
                open_percent.abs_diff(100 - u64::from(rock)) <= 4,
                "{family:?}: {open_percent}"
            );
        }
    }
}

/// Guards against a dependency changing its stream under a seed.
#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let dungeon =
        Generator::new(532).dungeon(Family::Random, Size::new(1, 2, 12), Some(50)).unwrap();
    assert_eq!(dungeon.to_string(), "1 2 12\n####E.S.....\n.#.#.#...#..\n\n");
}
