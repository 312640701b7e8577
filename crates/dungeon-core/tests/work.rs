//! The bounds of docs/architecture.md, by counted work. A queue takes `WALK_CELL` for each cell.

use dungeon_core::testing::{Methods, WALK_CELL, naive_distances, rounds, solver_of, work_of};
use dungeon_core::{Family, Generator, Grid, Position, Region, Size, Solver};

/// The shares guarantee less than this. It is what they come to on these families.
const TRAPPED_MULTIPLE: u64 = 13;
const RACE_MULTIPLE: u64 = 6;

/// Every racer's first turn, and the first bricks.
const START_UP: u64 = 1000;

const FAMILIES: [(Family, u8); 6] = [
    (Family::Open, 0),
    (Family::Random, 30),
    (Family::Random, 62),
    (Family::Maze, 0),
    (Family::Snake, 0),
    (Family::Baffles, 10),
];

fn work(solver: &mut Solver, grid: &Grid, from: Position, to: Position) -> u64 {
    work_of(solver, grid, from.into(), to.into()).0
}

/// A grid with the cells of `room` walled in at its middle, a cell inside, and one just outside.
fn walled_in(room: (&Grid, Position), outside: &Grid) -> (Grid, Position, Position) {
    let (room, inside) = room;
    let [sides, room_sides]: [[usize; 3]; 2] = [outside.size().into(), room.size().into()];
    let corner = [0, 1, 2].map(|axis| (sides[axis] - room_sides[axis]) / 2);
    let within = |cell: Position, margin: usize| {
        let cell: [usize; 3] = cell.into();
        (0..3).all(|axis| {
            (cell[axis] + margin).wrapping_sub(corner[axis]) < room_sides[axis] + 2 * margin
        })
    };
    let grid = Grid::from_fn(outside.size(), |cell| {
        if within(cell, 0) {
            let cell: [usize; 3] = cell.into();
            return room.is_open([0, 1, 2].map(|axis| cell[axis] - corner[axis]).into());
        }
        !within(cell, 1) && (within(cell, 3) || outside.is_open(cell))
    });
    let inside: [usize; 3] = inside.into();
    let inside = [0, 1, 2].map(|axis| inside[axis] + corner[axis]);
    (grid.unwrap(), inside.into(), Position::new(inside[0], inside[1], corner[2] - 2))
}

#[test]
fn a_trapped_query_costs_a_multiple_of_its_smaller_space() {
    let mut generator = Generator::new(1);
    let mut solver = Solver::new();
    for (size, rooms) in [
        (
            Size::new(1, 1401, 1401),
            [Size::new(1, 5, 5), Size::new(1, 41, 41), Size::new(1, 201, 201)],
        ),
        (
            Size::new(121, 121, 121),
            [Size::new(3, 3, 3), Size::new(11, 11, 11), Size::new(35, 35, 35)],
        ),
    ] {
        for &(family, rock) in FAMILIES.iter().rev().take(rounds(FAMILIES.len())) {
            let outside = generator.dungeon(family, size, Some(rock)).unwrap();
            for (room, (inner, rock)) in rooms.iter().flat_map(|&room| FAMILIES.map(|f| (room, f)))
            {
                let room = generator.dungeon(inner, room, Some(rock)).unwrap();
                let cells =
                    naive_distances(room.grid(), room.start().into()).iter().flatten().count();
                let (grid, inside, beside) = walled_in((room.grid(), room.start()), outside.grid());
                let strip = Region::new(
                    beside,
                    Position::new(beside.level(), beside.row() + 1, beside.column()),
                );
                for outer in [beside.into(), strip] {
                    for (from, to) in [(inside.into(), outer), (outer, inside.into())] {
                        let (work, steps) = work_of(&mut solver, &grid, from, to);
                        assert_eq!(steps, None);
                        let most = TRAPPED_MULTIPLE * (cells as u64 * WALK_CELL + START_UP);
                        assert!(
                            work <= most,
                            "{work} for {cells} cells of {inner:?} in {family:?}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn a_start_shut_in_an_open_flat_room_costs_less_than_a_queue() {
    let mut generator = Generator::new(3);
    let outside = generator.dungeon(Family::Random, Size::new(1, 701, 701), Some(30)).unwrap();
    for side in [40, 64, 100, 150] {
        let room = generator.dungeon(Family::Open, Size::new(1, side, side), None).unwrap();
        let (grid, inside, beside) = walled_in((room.grid(), room.start()), outside.grid());
        let work = work(&mut Solver::new(), &grid, inside, beside);
        assert!(work <= (side * side) as u64 * WALK_CELL / 2, "{work} for side {side}");
    }
}

#[test]
fn a_race_costs_a_multiple_of_its_better_method() {
    let mut generator = Generator::new(2);
    let mut solver = Solver::new();
    let mut winners = [0; 2];
    for size in [Size::new(1, 901, 901), Size::new(91, 91, 91), Size::new(5, 301, 501)] {
        for (family, rock) in
            FAMILIES.into_iter().chain([(Family::Caves, 70), (Family::Sealed, 30)])
        {
            for _ in 0..3 {
                let dungeon = generator.dungeon(family, size, Some(rock)).unwrap();
                let grid = dungeon.grid();
                let from = dungeon.start();
                let to = dungeon.exit();
                let alone = [Methods::Sweeps, Methods::Wave]
                    .map(|only| work(&mut solver_of(only), grid, from, to));
                let (raced, steps) = work_of(&mut solver, grid, from.into(), to.into());
                let multiple = if steps.is_some() { RACE_MULTIPLE } else { TRAPPED_MULTIPLE };
                let best = alone[0].min(alone[1]);
                assert!(raced <= multiple * (best + START_UP), "{raced} against {alone:?}");
                winners[usize::from(alone[1] < alone[0])] += usize::from(raced > START_UP);
            }
        }
    }
    assert!(winners.iter().all(|&wins| wins >= 5), "each method must be the better one at times");
}
