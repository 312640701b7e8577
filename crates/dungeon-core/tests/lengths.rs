//! Lengths, and ends that are any sets of cells, against the naive Dijkstra.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dungeon_core::QuestionError::*;
use dungeon_core::testing::{
    Dice, Methods, OwnedCells, assert_lengths_exact, each_round, instruction_sets, naive_lengths,
    refusal, solver_of, solver_with,
};
use dungeon_core::{
    Connectivity, Dungeon, Error, Family, Generator, Grid, Metric, Moves, Position, Question,
    Region, Size, Solver,
};

const ALL: Moves = Moves::new().with_connectivity(Connectivity::Corners);

/// With packed rows, with aligned ones, flat on each axis, and so large and thin as to be turned.
fn dungeon(dice: &mut Dice) -> Dungeon {
    let shape = match dice.0.u8(..38) {
        0 => [100..120, 85..90, 4..5],
        1..3 => [20..50, 20..50, 1..2],
        3..8 => [1..2, 20..70, 20..70],
        8..18 => [1..8, 1..12, dice.pick(&[16..18, 63..66, 130..131])],
        _ => [1..9, 1..9, 2..12],
    };
    dice.dungeon(&[shape], 90)
}

#[test]
fn every_rule_and_kind_of_end_is_exact_on_reused_solvers() {
    let mut solvers = [Solver::new(), solver_of(Methods::Wave)];
    for mut dice in each_round(1500) {
        let dungeon = dungeon(&mut dice);
        let grid = dungeon.grid();
        let ends = [dungeon.start(), dungeon.exit()].map(|cell| dice.end(cell, grid.size()));
        for solver in &mut solvers {
            assert_lengths_exact(solver, grid, ends.each_ref(), dice.moves());
        }
    }
}

#[test]
fn searches_of_many_turns_and_thick_boxes_are_exact() {
    let mut solver = Solver::new();
    let mut dice = Dice::new(1);
    for (family, rock) in [(Family::Baffles, 10), (Family::Sealed, 30), (Family::Maze, 0)] {
        let dungeon = Generator::new(1).dungeon(family, Size::new(31, 51, 71), Some(rock)).unwrap();
        let block = Region::new(dungeon.start(), Position::new(8, 20, 30));
        for from in [dungeon.start().into(), block] {
            let ends = [from, dungeon.exit().into()].map(|end| OwnedCells::Boxes(vec![end]));
            assert_lengths_exact(&mut solver, dungeon.grid(), ends.each_ref(), dice.moves());
        }
    }
}

/// So many entries wait for their long moves that the queues are purged.
#[test]
fn a_very_uneven_spacing_is_exact_on_a_large_grid() {
    let dungeon =
        Generator::new(1).dungeon(Family::Baffles, Size::new(5, 330, 330), Some(20)).unwrap();
    let ends = [dungeon.start(), dungeon.exit()].map(|cell| OwnedCells::Boxes(vec![cell.into()]));
    let moves = ALL.with_spacing([900.0, 1.0, 1.1]).unwrap();
    assert_lengths_exact(&mut Solver::new(), dungeon.grid(), ends.each_ref(), moves);
}

#[test]
fn every_instruction_set_gives_the_same_route_and_field() {
    for mut dice in each_round(200) {
        let dungeon = dungeon(&mut dice);
        let moves = dice.moves();
        let answers = |mut solver: Solver| {
            let field = solver.length_field(dungeon.grid(), dungeon.start(), moves).unwrap();
            let route = solver.length_route(dungeon.grid(), dungeon.start(), dungeon.exit(), moves);
            (route.unwrap(), field.into_values().to_vec())
        };
        let expected = answers(Solver::new());
        for set in instruction_sets() {
            assert_eq!(answers(solver_with(set)), expected);
        }
    }
}

#[test]
fn measures_agree_with_a_search_from_each_face() {
    let mut solver = Solver::new();
    for mut dice in each_round(300) {
        let dungeon = dungeon(&mut dice);
        let moves = dice.moves();
        let grid = dungeon.grid();
        let size = dungeon.grid().size();
        let all = solver.measure(grid, moves).unwrap();
        let sides = <[usize; 3]>::from(size);
        let axes: Vec<usize> = (0..3).filter(|&axis| sides[axis] > 1).collect();
        assert_eq!(all.len(), axes.len());
        for (measures, axis) in all.into_iter().zip(axes) {
            let is_on = |cell: &Position, at: usize| <[usize; 3]>::from(*cell)[axis] == at;
            let [from_first, from_last] = [0, sides[axis] - 1].map(|at| {
                naive_lengths(
                    grid,
                    &Vec::from_iter(size.positions().filter(|cell| is_on(cell, at))),
                    moves,
                )
            });
            let spanning =
                from_first.iter().zip(&from_last).filter(|&(a, b)| (a + b).is_finite()).count();
            assert_eq!(measures.spanning_porosity(), spanning as f64 / size.cells() as f64);
            assert_eq!(measures.porosity(), grid.open_cells() as f64 / size.cells() as f64);
            assert_eq!(
                (measures.percolates(), measures.tortuosity().is_some()),
                (spanning > 0, spanning > 0)
            );

            let Some((tortuosity, shortest)) = measures.tortuosity().zip(measures.shortest())
            else {
                continue;
            };
            let straight = (sides[axis] - 1) as f64 * moves.spacing()[axis];
            let crossings = size
                .positions()
                .zip(from_last)
                .filter(|(cell, length)| is_on(cell, 0) && length.is_finite());
            let ratios: Vec<f64> = crossings.map(|(_, length)| length / straight).collect();
            let mean_of = |figure: &dyn Fn(f64) -> f64| {
                ratios.iter().map(|&ratio| figure(ratio)).sum::<f64>() / ratios.len() as f64
            };
            let min = ratios.iter().copied().fold(f64::INFINITY, f64::min);
            let mean = mean_of(&|ratio| ratio);
            let std = mean_of(&|ratio| (ratio - mean).powi(2)).sqrt();
            for (got, expected, scale) in [
                (shortest / straight, min, min),
                (tortuosity.min(), min, min),
                (tortuosity.mean(), mean, mean),
                (tortuosity.std(), std, mean + std),
            ] {
                assert!(
                    (got - expected).abs() <= 1e-6 * scale,
                    "{got} for {expected} with {moves:?}"
                );
            }
        }
    }
}

#[test]
fn a_long_route_does_not_drift() {
    const MOVES: usize = 3_000_000;
    let zigzag =
        Grid::from_fn(Size::new(1, 2, MOVES + 1), |cell| cell.row() == cell.column() % 2).unwrap();
    let from = Position::new(0, 0, 0);
    let to = Position::new(0, 0, MOVES);
    let moves = ALL.with_spacing([1.0, 0.7, 0.1]).unwrap();
    let mut solver = Solver::new();
    let expected = MOVES as f64 * 0.5f64.sqrt();
    assert!(
        (solver.length(&zigzag, from, to, moves).unwrap().unwrap() / expected - 1.0).abs() < 1e-12
    );
    let field = solver.length_field(&zigzag, from, moves).unwrap();
    assert!((f64::from(field.get(to).unwrap()) / expected - 1.0).abs() < 2e-7);
}

#[test]
fn a_cell_right_on_the_limit_is_reached() {
    let grid = Grid::from_fn(Size::new(1, 9, 9), |_| true).unwrap();
    let moves = ALL.with_spacing([1.0, 0.1, 0.17]).unwrap();
    for (limit, row, column) in [(0.0, 0, 0), (0.3, 3, 0), (0.51, 0, 3)] {
        let question = Question::field(Position::new(0, 0, 0), limit).by(Metric::Length(moves));
        let field = Solver::new().answer(&grid, &question).unwrap();
        assert!(field.reaches(Position::new(0, row, column)));
        assert!(!field.reaches(Position::new(0, row + 1, column)));
    }
}

#[test]
fn what_cannot_be_answered_is_an_error() {
    for size in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(refusal(ALL.with_spacing([1.0, size, 1.0])), BadSpacing);
    }
    let grid =
        Grid::from_fn(Size::new(1, 3, 3), |cell| cell.row() != 1 || cell.column() != 1).unwrap();
    let [corner, rock, far] = [0, 1, 2].map(|at| Position::new(0, at, at));
    let mut solver = Solver::new();
    let scaled = |size| ALL.with_spacing([size; 3]).unwrap();
    assert_eq!(refusal(solver.length(&grid, corner, far, scaled(1e308))), OutOfRange);
    let mut uneven = |sizes| solver.length(&grid, corner, far, ALL.with_spacing(sizes).unwrap());
    assert_eq!(refusal(uneven([1.0, 1.0, 10_001.0])), BadSpacing);
    uneven([1e9, 1.0, 1.0]).unwrap();
    let tiny = solver.length(&grid, corner, far, scaled(1e-250)).unwrap().unwrap();
    assert!((tiny * 1e250 - 2.0 - 2f64.sqrt()).abs() < 1e-9);
    for size in [1e-50, 1e50] {
        assert_eq!(refusal(solver.length_field(&grid, corner, scaled(size))), OutOfRange);
    }
    for cut_off in [f64::NAN, -1.0] {
        assert_eq!(refusal(solver.answer(&grid, &Question::field(corner, cut_off))), BadCutOff);
    }
    assert!(matches!(refusal(solver.length(&grid, &[rock, rock], far, ALL)), NoOpenCell(..)));
    assert!(matches!(refusal(solver.distance(&grid, &[far; 0], far)), NoOpenCell(..)));
    assert!(matches!(refusal(solver.distance(&grid, &[far, [1; 3].into()], far)), Outside(..)));
    let other = Grid::from_fn(Size::new(1, 3, 4), |_| true).unwrap();
    assert!(matches!(refusal(solver.length(&grid, corner, &other, ALL)), DoesNotFit(_)));
}

#[test]
fn a_door_that_is_shut_or_opened_counts_at_once() {
    for (sides, door, steps) in
        [([200, 200, 2], [5, 100, 0], 209), ([1, 200, 200], [0, 100, 150], 499)]
    {
        let mut grid = Grid::from_fn(sides.into(), |cell| cell.row() != 100).unwrap();
        let from = Position::new(0, 0, 0);
        let to = Position::new(0, 199, 0);
        let mut solver = Solver::new();
        for is_open in [false, true, false] {
            grid.set_open(door.into(), is_open);
            assert_eq!(solver.distance(&grid, from, to).unwrap(), is_open.then_some(steps));
            assert_eq!(solver.length(&grid, from, to, ALL).unwrap().is_some(), is_open);
        }
    }
}

#[test]
fn every_kind_of_search_can_be_cancelled_and_leaves_the_solver_fit() {
    let maze = Generator::new(1).dungeon(Family::Maze, Size::new(1, 2001, 2001), None).unwrap();
    let grid = maze.grid();
    let from = maze.start();
    let to = maze.exit();
    let small = Generator::new(1).dungeon(Family::Baffles, Size::new(9, 20, 70), None).unwrap();
    let ends = [small.start(), small.exit()].map(|cell| OwnedCells::Boxes(vec![cell.into()]));
    let mut solver = Solver::new();
    for kind in 0..5 {
        solver.on_progress(|_| ControlFlow::Break(()));
        let error = match kind {
            0 => solver.route(grid, from, to).err(),
            1 => solver.distance_field(grid, from).err(),
            2 => solver.length(grid, from, to, ALL).err(),
            3 => solver.length_field(grid, from, ALL).err(),
            _ => solver.length_field(grid, from, ALL.with_spacing([1.0, 1.0, 1e4]).unwrap()).err(),
        };
        assert!(matches!(error, Some(Error::Cancelled)), "{kind}");
        solver.on_progress(|_| ControlFlow::Continue(()));
        assert_lengths_exact(&mut solver, small.grid(), ends.each_ref(), ALL);
    }
}

/// The flood, the depth-first try, the queue on bytes, and a first turn of the wave and of A*.
#[test]
fn a_series_of_short_searches_can_be_cancelled() {
    for (family, side, moves) in [
        (Family::Open, 3, Moves::new()),
        (Family::Open, 30, Moves::new()),
        (Family::Maze, 29, Moves::new()),
        (Family::Maze, 7, Moves::new()),
        (Family::Open, 9, ALL),
    ] {
        let dungeon = Generator::new(1).dungeon(family, Size::new(side, side, side), None).unwrap();
        let mut solver = Solver::new();
        solver.on_progress(|_| ControlFlow::Break(()));
        let mut search = || solver.length(dungeon.grid(), dungeon.start(), dungeon.exit(), moves);
        assert!(matches!((0..100_000).find_map(|_| search().err()), Some(Error::Cancelled)));
    }
}

#[test]
fn short_limited_and_walled_in_searches_cost_what_they_explore() {
    let pocket = Position::new(150, 150, 150);
    let mut grid = Grid::from_fn(Size::new(200, 200, 200), |_| true).unwrap();
    for cell in Region::new([149; 3].into(), [151; 3].into()).positions() {
        grid.set_open(cell, cell == pocket);
    }
    let cells = Arc::new(AtomicU64::new(0));
    let mut solver = Solver::new();
    let counter = Arc::clone(&cells);
    solver.on_progress(move |progress| {
        counter.fetch_add(progress.new_cells(), Relaxed);
        ControlFlow::Continue(())
    });
    let corner = Position::new(0, 0, 0);
    assert_eq!(solver.length(&grid, corner, pocket, ALL).unwrap(), None);
    // With 18 neighbours the estimate can be short by part of a move, and then a box is searched.
    for count in [6, 26] {
        let moves = Moves::new().with_connectivity(Connectivity::from_neighbours(count).unwrap());
        for spacing in [[1.0; 3], [3.0, 0.7, 1.1]] {
            let moves = moves.with_spacing(spacing).unwrap();
            solver.length(&grid, corner, Position::new(199, 120, 170), moves).unwrap();
        }
    }
    solver.answer(&grid, &Question::field(corner, 30.0).by(Metric::Length(ALL))).unwrap();
    solver.answer(&grid, &Question::field(corner, 30.0)).unwrap();
    assert_eq!(cells.load(Relaxed), 0, "not enough for one report");
    solver.answer(&grid, &Question::field(corner, 150.0).by(Metric::Length(ALL))).unwrap();
    assert!(cells.load(Relaxed) > 1_000_000);
}
