//! The solver against the naive search.

use std::collections::HashSet;
use std::num::NonZero;
use std::ops::ControlFlow;

use dungeon_core::End::{Exit, Start};
use dungeon_core::QuestionError::{DoesNotFit, NoOpenCell, Outside};
use dungeon_core::testing::{
    AXES, Dice, Methods, Strategy, assert_exact, assert_solves, each_round, instruction_sets,
    naive_distance, naive_distances, refusal, rounds, solver_of, solver_with, strategy_of,
    with_fill_first, with_short_turns,
};
use dungeon_core::{
    Dungeon, Error, Family, Generator, Grid, GridBuilder, Position, Region, Size, Solver,
};

/// Sides on both sides of each threshold: the flood, aligned rows, words, vectors and bands of rows.
fn dungeon(dice: &mut Dice) -> Dungeon {
    let mut near = |edges: &[usize]| dice.pick(edges) - 1;
    let [one, other] = [(); 2].map(|()| near(&[16, 32, 64, 128, 200]));
    let wide = near(&[192, 256, 320, 512, 800]);
    let shapes = [
        [1..8, 1..8, 2..9],
        [1..20, 1..20, one..one + 3],
        [1..4, one..one + 3, other..other + 3],
        [1..6, 1..80, wide..wide + 3],
        [one..one + 3, 1..4, 2..40],
        [20..34, 20..34, 20..70],
        // Large and thin, and so stored turned.
        [100..200, 90..130, 4..6],
        [2100..2500, 1..3, 16..18],
    ];
    dice.dungeon(&shapes, 72)
}

#[test]
fn every_strategy_is_reached_and_exact_on_one_reused_solver() {
    let mut dice = Dice::new(532);
    let mut solver = Solver::new();
    // Whether the fill is first depends on the clock.
    solver.set_threads(NonZero::new(1));
    let mut seen = HashSet::new();
    let mut all = HashSet::from([
        Strategy::Flood,
        Strategy::DepthFirst,
        Strategy::ByteQueue,
        Strategy::Dilation,
        Strategy::Pocket,
        Strategy::Jumps,
    ]);
    for (flag, from_exit) in [(false, false), (false, true), (true, false), (true, true)] {
        all.insert(Strategy::Sweep { in_pipeline: flag, from_exit });
        all.insert(Strategy::Wave { by_cells: flag, from_exit });
    }
    for round in 0..3000 {
        if round >= rounds(3000) && seen == all {
            break;
        }
        let dungeon = dungeon(&mut dice);
        let from = dungeon.start().into();
        let to = dungeon.exit().into();
        seen.extend(assert_exact(&mut solver, dungeon.grid(), from, to, dice.pick(&AXES)));
    }
    assert_eq!(seen, all);
}

#[test]
fn boxes_match_the_many_source_search() {
    for mut dice in each_round(400) {
        let dungeon = dungeon(&mut dice);
        let mut solver = Solver::new();
        let grid = dungeon.grid();
        let [from, to] = [dungeon.start(), dungeon.exit()].map(|end| dice.around(end, grid.size()));
        assert_exact(&mut solver, grid, from, to, dice.pick(&AXES));
        let field = solver.distance_field(grid, from).unwrap();
        assert!(field.iter().eq(naive_distances(grid, from)));
        assert!(field.iter().eq(grid.size().positions().map(|cell| field.get(cell))));
    }
}

/// In a race the other may win first, and so hide a fault.
#[test]
fn each_method_is_exact_alone_and_each_instruction_set_gives_the_same_route() {
    for mut dice in each_round(400) {
        let dungeon = dungeon(&mut dice);
        let grid = dungeon.grid();
        let from = dungeon.start().into();
        let to = dungeon.exit().into();
        for methods in [Methods::Sweeps, Methods::Wave] {
            assert_exact(&mut solver_of(methods), grid, from, to, dice.pick(&AXES));
        }
        let expected = Solver::new().route(grid, from, to).unwrap();
        for set in instruction_sets() {
            assert_eq!(solver_with(set).route(grid, from, to).unwrap(), expected);
        }
    }
}

/// A fill that leaked through rock would change no answer, so it must also be the one that gives it.
#[test]
fn the_fill_finds_just_the_trapped_queries_with_each_instruction_set() {
    let sets = instruction_sets().into_iter();
    let mut solvers: Vec<_> = sets.map(|set| with_fill_first(solver_with(set))).collect();
    let mut filled = 0;
    for mut dice in each_round(600) {
        let dungeon = dungeon(&mut dice);
        let grid = dungeon.grid();
        let [from, to] = [dungeon.start(), dungeon.exit()].map(Region::from);
        let expected = naive_distance(grid, from, to);
        for solver in &mut solvers {
            for [from, to] in [[from, to], [to, from]] {
                let strategy = assert_solves(solver, grid, from, to, expected);
                assert!(expected.is_some() || !matches!(strategy, Strategy::Sweep { .. }));
                filled += usize::from(strategy == Strategy::Fill);
            }
        }
    }
    assert!(filled > 0);
}

#[test]
fn a_fill_beside_the_race_changes_no_answer_and_no_route() {
    let mut solver = with_short_turns(Solver::new(), 2);
    for mut dice in each_round(600) {
        let dungeon = dungeon(&mut dice);
        let grid = dungeon.grid();
        let [from, to] = [dungeon.start(), dungeon.exit()].map(Region::from);
        assert_exact(&mut solver, grid, from, to, dice.pick(&AXES));
        let alone = with_short_turns(Solver::new(), 1).route(grid, from, to).unwrap();
        assert_eq!(solver.route(grid, from, to).unwrap(), alone);
    }
}

/// A slanting wall cuts an open grid in two, and has a door or none.
#[test]
fn a_race_that_is_cancelled_beside_a_fill_leaves_no_trace() {
    let size = Size::new(300, 300, 300);
    let door = Position::new(0, 150, 299);
    let sum = |cell: Position| cell.level() + cell.row() + cell.column();
    let mut grid = Grid::from_fn(size, |cell| sum(cell) != sum(door)).unwrap();
    grid.set_open(door, true);
    let [start, exit] = [Position::new(299, 140, 0), Position::new(299, 160, 0)];
    let mut solver = Solver::new();
    solver.set_threads(NonZero::new(2));
    solver.on_progress(|_| ControlFlow::Break(()));
    assert!(matches!(solver.distance(&grid, start, exit), Err(Error::Cancelled)));
    solver.on_progress(|_| ControlFlow::Continue(()));
    let steps = 2 * (299 + 10 + 299);
    assert_eq!(solver.distance(&grid, start, exit).unwrap(), Some(steps));
    grid.set_open(door, false);
    assert_eq!(solver.distance(&grid, start, exit).unwrap(), None);
    let mut solver = with_fill_first(solver);
    assert_eq!(solver.distance(&grid, start, exit).unwrap(), None);
    assert_eq!(strategy_of(&solver), Strategy::Fill);
}

/// Each count of rows picks a width of vector, and each count of columns a way to copy them.
#[test]
fn grids_of_contest_size_are_exact_with_each_instruction_set() {
    let mut solvers: Vec<_> = instruction_sets().into_iter().map(solver_with).collect();
    let mut seen = HashSet::new();
    for mut dice in each_round(3000) {
        let mut sides = [(); 3].map(|()| dice.pick(&[1..34, 1..4, 7..10, 15..18, 30..34]));
        // The two ends need two cells.
        let long = &mut sides[dice.0.usize(..3)];
        long.start = long.start.max(2);
        let dungeon = dice.dungeon(&[sides], 72);
        let grid = dungeon.grid();
        let start = dungeon.start();
        let mut exits: Vec<_> =
            grid.size().positions().zip(naive_distances(grid, start.into())).collect();
        exits.retain(|&(cell, _)| grid.is_open(cell));
        for _ in 0..8 {
            let (exit, expected) = dice.pick(&exits);
            for solver in &mut solvers {
                let strategy = assert_solves(solver, grid, start.into(), exit.into(), expected);
                seen.insert((strategy, grid.size().columns() < 16, expected.is_some()));
            }
        }
    }
    for strategy in [Strategy::Dilation, Strategy::ByteQueue] {
        for (is_narrow, escapes) in [(false, false), (false, true), (true, false), (true, true)] {
            assert!(seen.contains(&(strategy, is_narrow, escapes)), "{strategy:?} was not reached");
        }
    }
}

/// The corridor is two cells wide, which is too wide for the byte queue.
#[test]
fn a_route_too_long_for_dilation_is_still_exact() {
    let size = Size::new(2, 32, 32);
    let is_door = |cell: Position| cell.column() == if cell.row() % 6 == 2 { 31 } else { 0 };
    let grid = Grid::from_fn(size, |cell| cell.row() % 3 != 2 || is_door(cell)).unwrap();
    let start = Position::new(0, 0, 0).into();
    let mut solver = Solver::new();
    let mut by_dilation = HashSet::new();
    for (exit, expected) in size.positions().zip(naive_distances(&grid, start)) {
        if let Some(steps) = expected {
            let strategy = assert_solves(&mut solver, &grid, start, exit.into(), expected);
            by_dilation.extend((steps > 200).then_some(strategy == Strategy::Dilation));
        }
    }
    assert_eq!(by_dilation, HashSet::from([false, true]));
}

/// Such fronts are sorted as they go. That from the middle is the wider, so the other is favoured.
#[test]
fn fronts_of_thousands_of_bricks_meet_exactly() {
    let size = Size::new(110, 130, 150);
    for (seed, rock) in [(1, 30), (2, 60)] {
        let dungeon = Generator::new(seed).dungeon(Family::Random, size, Some(rock)).unwrap();
        let grid = dungeon.grid();
        let middle = Region::new([52, 62, 72].into(), [58, 68, 78].into());
        let corner = Region::new([0; 3].into(), [6; 3].into());
        let distance = naive_distance(grid, middle, corner);
        assert!(distance.is_some());
        let mut solver = solver_of(Methods::Wave);
        assert_solves(&mut solver, grid, middle, corner, distance);
        assert_solves(&mut solver, grid, corner, middle, distance);
        let field = solver.distance_field(grid, middle).unwrap();
        assert!(field.iter().eq(naive_distances(grid, middle)));
    }
}

/// Short queries are undone piecemeal and long ones wholesale; neither may leave a trace.
#[test]
fn queries_on_one_large_grid_do_not_disturb_each_other() {
    for (family, size, rock) in [
        (Family::Random, Size::new(40, 70, 200), 62),
        (Family::Random, Size::new(40, 130, 100), 62),
        (Family::Maze, Size::new(41, 71, 131), 0),
        (Family::Random, Size::new(300, 200, 9), 50),
    ] {
        let dungeon = Generator::new(1).dungeon(family, size, Some(rock)).unwrap();
        let grid = dungeon.grid();
        let start = dungeon.start();
        let mut reached: Vec<_> =
            naive_distances(grid, start.into()).into_iter().zip(size.positions()).collect();
        reached.retain(|&(_, cell)| grid.is_open(cell));
        reached.sort_by_key(|&(distance, _)| distance.unwrap_or(u64::MAX));
        let mut solver = Solver::new();
        for round in 0..rounds(12) {
            for nth in
                [round, 40 + round * 7, 900 + round, reached.len() / 13 * round, reached.len() - 1]
            {
                let (distance, cell) = reached[nth];
                assert_solves(&mut solver, grid, start.into(), cell.into(), distance);
                let fresh = Solver::new().route(grid, cell, start).unwrap();
                assert_eq!(solver.route(grid, cell, start).unwrap(), fresh);
            }
        }
    }
}

/// A door anywhere in the wall must be found, also at a word's end or outside the fill's window.
#[test]
fn a_room_is_shut_only_if_it_has_no_door() {
    let mut dice = fastrand::Rng::with_seed(532);
    let mut solver = Solver::new();
    let mut pockets = 0;
    for round in 0..300 {
        let room = [dice.usize(10..50), dice.usize(10..150)];
        let corner = [dice.usize(1..4), dice.usize(1..70)];
        let size = Size::new(dice.usize(1..5), corner[0] + room[0] + 3, corner[1] + room[1] + 3);
        let at = |level, row, column| Position::new(level, corner[0] + row, corner[1] + column);
        let mut builder = GridBuilder::all_open(size).unwrap();
        let mut walls = Vec::new();
        for cell in Size::new(size.levels(), room[0] + 1, room[1] + 1).positions() {
            let is_wall = cell.row() % room[0] == 0 || cell.column() % room[1] == 0;
            let cell = at(cell.level(), cell.row(), cell.column());
            builder.set_open(cell, !is_wall && dice.u8(..100) >= round as u8 % 10);
            walls.extend(is_wall.then_some(cell));
        }
        let inside =
            at(dice.usize(..size.levels()), dice.usize(1..room[0]), dice.usize(1..room[1]));
        builder.set_open(inside, true);
        builder.set_open(dice.choice(walls).unwrap(), dice.bool());
        let walled_in = Position::new(0, size.rows() - 1, size.columns() - 1);
        for cell in size
            .positions()
            .filter(|cell| cell.row() + cell.column() + 3 >= size.rows() + size.columns())
        {
            builder.set_open(cell, cell == walled_in);
        }
        let from = inside.into();
        let to = Position::new(0, 0, 0).into();
        // The try is made only after a trapped query.
        let grid = builder.build();
        assert_eq!(solver.distance(&grid, walled_in, to).unwrap(), None);
        let strategies = assert_exact(&mut solver, &grid, from, to, [1, 2, 0]);
        pockets += usize::from(strategies.contains(&Strategy::Pocket));
    }
    assert!(pockets >= 25, "only {pockets} rooms were filled");
}

#[test]
fn every_dungeon_of_twelve_cells_is_exact() {
    let size = Size::new(2, 2, 3);
    let mut solver = Solver::new();
    for bits in 0..1 << 12 {
        let grid = Grid::from_fn(size, |cell| {
            bits >> (cell.level() * 6 + cell.row() * 3 + cell.column()) & 1 == 1
        })
        .unwrap();
        let open: Vec<Region> =
            size.positions().filter(|&cell| grid.is_open(cell)).map(Region::from).collect();
        for (&from, &to) in open.iter().flat_map(|from| open.iter().map(move |to| (from, to))) {
            assert_solves(&mut solver, &grid, from, to, naive_distance(&grid, from, to));
        }
    }
}

#[test]
fn routes_too_long_for_depth_first_are_exact() {
    let length = (1 << 20) + 2;
    for size in [Size::new(1, 1, length), Size::new(1, length, 1), Size::new(length, 1, 1)] {
        let line = Generator::new(0).dungeon(Family::Open, size, None).unwrap();
        let from = line.start().into();
        let to = line.exit().into();
        let strategy =
            assert_solves(&mut Solver::new(), line.grid(), from, to, Some(length as u64 - 1));
        assert_ne!(strategy, Strategy::DepthFirst);
    }
}

/// Untouched pages cost nothing, so this needs little real memory.
#[test]
fn cells_past_two_to_the_32_are_told_apart() {
    let mut builder = GridBuilder::all_rock(Size::new(1100, 2000, 2000)).unwrap();
    let corridor = [(1099, 5, 5), (1099, 5, 4), (1098, 5, 4), (1097, 5, 4), (1097, 5, 5)];
    let corridor = corridor.map(|(level, row, column)| Position::new(level, row, column));
    corridor.iter().for_each(|&cell| builder.set_open(cell, true));
    let route = Solver::new().route(&builder.build(), corridor[0], corridor[4]).unwrap().unwrap();
    assert!(route.positions().eq(corridor));
}

#[test]
fn a_bad_end_is_an_error_not_an_answer() {
    let grid = Grid::from_fn(Size::new(2, 2, 2), |cell| cell.level() == 0).unwrap();
    let open = Position::new(0, 0, 0);
    let rock = Position::new(1, 0, 0);
    let outside = Position::new(0, 2, 0);
    let mut solver = Solver::new();
    let beyond = Region::new(open, outside);
    let upper_level = Region::new(rock, [1; 3].into());
    let size = grid.size();
    assert_eq!(
        refusal(solver.distance(&grid, outside, open)),
        Outside(Start, outside.into(), size)
    );
    assert_eq!(refusal(solver.route(&grid, open, beyond)), Outside(Exit, beyond, size));
    assert_eq!(refusal(solver.distance(&grid, open, rock)), NoOpenCell(Exit, Some(rock.into())));
    assert!(matches!(refusal(solver.distance_field(&grid, upper_level)), NoOpenCell(Start, _)));
    assert_eq!(solver.distance(&grid, open, Region::new(open, rock)).unwrap(), Some(0));
}

#[test]
fn impossible_grids_are_errors() {
    assert!(matches!(refusal(GridBuilder::all_open(Size::new(1, 0, 1))), DoesNotFit(_)));
    for side in [1 << 19, usize::MAX] {
        assert!(matches!(
            GridBuilder::all_rock(Size::new(side, side, side)),
            Err(Error::OutOfMemory)
        ));
    }
}
