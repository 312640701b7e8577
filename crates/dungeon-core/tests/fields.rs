//! Fields of steps and of lengths by tiles, against the naive searches.

use std::num::NonZero;

use dungeon_core::testing::{
    Dice, Methods, NaiveRule, OwnedCells, Strategy, assert_batches_exact, assert_lengths_exact,
    assert_nearest_exact, each_round, instruction_sets, is_near, naive_lengths, solver_of,
    solver_with, strategy_of, with_short_turns, work_so_far,
};
use dungeon_core::{
    AnyField, Batch, Connectivity, Family, Generator, Grid, Metric, Moves, Position, Question,
    Size, Solver,
};

const ALL: Moves = Moves::new().with_connectivity(Connectivity::Corners);
const CORNER: Position = Position::new(0, 0, 0);

/// Within one tile, with whole and part tiles on each axis, and stored turned in each way.
fn plain(dice: &mut Dice) -> (Grid, [Position; 2]) {
    let shapes = [
        [1..9, 1..9, 2..12],
        [1..2, 2..100, 30..100],
        [1..2, 62..65, 62..65],
        [31..70, 1..2, 31..70],
        [31..70, 31..70, 1..2],
        [2..5, 15..40, 30..70],
        [15..33, 15..18, 31..34],
        [30..50, 2..20, 2..5],
        [1..2, 800..900, 38..45],
        [9..12, 380..400, 10..13],
        [380..400, 9..12, 10..13],
    ];
    let most_rock = dice.pick(&[1, 30, 80]);
    let dungeon = dice.dungeon(&shapes, most_rock);
    let ends = [dungeon.start(), dungeon.exit()];
    (dungeon.into_grid(), ends)
}

/// The grid is large enough for the memory of a dropped field to be used again.
#[test]
fn a_field_keeps_nothing_of_an_earlier_one() {
    let size = Size::new(1, 401, 403);
    let grid = Grid::from_fn(size, |cell| cell.row() != 200).unwrap();
    for mut solver in [Solver::new(), solver_of(Methods::Wave)] {
        for row in [0, 400, 0, 400] {
            let field = solver.distance_field(&grid, Position::new(0, row, 0)).unwrap();
            let steps = |cell: Position| {
                let rows = cell.row().abs_diff(row);
                (rows < 200).then_some((rows + cell.column()) as u64)
            };
            assert!(field.iter().eq(size.positions().map(steps)));
        }
    }
}

#[test]
fn every_rule_instruction_set_and_kind_of_start_is_exact() {
    for mut dice in each_round(400) {
        let (grid, cells) = plain(&mut dice);
        let moves = dice.moves();
        let ends = cells.map(|cell| dice.end(cell, grid.size()));
        let solver = solver_with(dice.pick(&instruction_sets()));
        let solver = &mut with_short_turns(solver, dice.pick(&[1, 3]));
        assert_lengths_exact(solver, &grid, ends.each_ref(), moves);
        assert_eq!(strategy_of(solver), Strategy::FieldTiles);
        let rule = dice.pick(&[None, Some(NaiveRule::from(moves))]);
        assert_nearest_exact(solver, &grid, &cells, rule.as_ref());
    }
}

#[test]
fn every_instruction_set_and_number_of_threads_gives_the_same_field_and_nearest() {
    for mut dice in each_round(60) {
        let (grid, cells) = plain(&mut dice);
        let question = Question::nearest(&cells).by(Metric::Length(dice.moves()));
        let values = |set, threads| {
            let nearest = with_short_turns(solver_with(set), threads).answer(&grid, &question);
            let (AnyField::Lengths(field), indices) = nearest.unwrap().into_parts() else {
                panic!()
            };
            (field.into_values().to_vec(), indices.to_vec())
        };
        let expected = values(instruction_sets()[0], 1);
        for (threads, set) in (2..).zip(instruction_sets()) {
            assert!(values(set, threads) == expected, "{set:?}");
        }
    }
}

#[test]
fn large_open_grids_go_by_tiles_on_any_threads_for_little_work() {
    for (size, most_work) in [(Size::new(1, 1500, 1500), 2), (Size::new(130, 130, 130), 3)] {
        let grid = Grid::from_fn(size, |_| true).unwrap();
        for threads in [1, 4] {
            let mut solver = Solver::new();
            solver.set_threads(NonZero::new(threads));
            let steps = solver.distance_field(&grid, CORNER).unwrap();
            assert_eq!(strategy_of(&solver), Strategy::FieldTiles);
            assert!(threads > 1 || work_so_far(&solver) < most_work * size.cells());
            let lengths = solver.length_field(&grid, CORNER, ALL).unwrap();
            assert_eq!(strategy_of(&solver), Strategy::FieldTiles);
            for ((cell, steps), length) in size.positions().zip(steps.iter()).zip(lengths.iter()) {
                let mut sides: [usize; 3] = cell.into();
                sides.sort_unstable();
                assert_eq!(steps, Some(sides.iter().sum::<usize>() as u64));
                let [least, middle, most] = sides.map(|side| side as f64);
                let exact = least * 3f64.sqrt() + (middle - least) * 2f64.sqrt() + most - middle;
                assert!(is_near(length.map(f64::from), exact), "{cell}");
            }
        }
    }
}

#[test]
fn a_maze_is_left_to_the_other_engines() {
    let maze = Generator::new(1).dungeon(Family::Maze, Size::new(51, 51, 51), None).unwrap();
    let ends = [maze.start(), maze.exit()].map(|cell| OwnedCells::List(vec![cell]));
    let mut solver = Solver::new();
    assert_lengths_exact(&mut solver, maze.grid(), ends.each_ref(), ALL);
    solver.distance_field(maze.grid(), maze.start()).unwrap();
    assert!(matches!(strategy_of(&solver), Strategy::Wave { .. }));
    solver.length_field(maze.grid(), maze.start(), ALL).unwrap();
    assert_eq!(strategy_of(&solver), Strategy::Buckets);
}

#[test]
fn a_route_that_is_too_long_for_the_units_is_left_to_another_engine() {
    // One corridor of about 100,000 moves, each of which has some 100,000 units.
    let size = Size::new(2, 400, 500);
    let gap = |row: usize| if row % 4 == 1 { size.columns() - 1 } else { 0 };
    let is_open = |cell: Position| cell.row().is_multiple_of(2) || cell.column() == gap(cell.row());
    let grid = Grid::from_fn(size, is_open).unwrap();
    let moves = ALL.with_spacing([1.0, 1.37, 1.91]).unwrap();
    let expected = naive_lengths(&grid, &[CORNER], moves);
    let mut solver = with_short_turns(Solver::new(), 2);
    for (cut_off, strategy) in [(2000.0, Strategy::FieldTiles), (f64::INFINITY, Strategy::Buckets)]
    {
        let field =
            solver.answer(&grid, &Question::field(CORNER, cut_off).by(Metric::Length(moves)));
        let field = field.unwrap();
        assert_eq!(strategy_of(&solver), strategy);
        for (cell, &length) in size.positions().zip(&expected) {
            assert!(is_near(
                field.get(cell),
                if length <= cut_off { length } else { f64::INFINITY }
            ));
        }
    }
}

#[test]
fn a_search_to_shared_exits_stops_early_and_picks_the_same_routes_on_any_threads() {
    let batches = [1, 4].map(|threads| Batch::new(NonZero::new(threads)));
    for mut dice in each_round(20) {
        let shapes = [[1..2, 300..400, 300..400], [40..50, 40..50, 40..70]];
        let mut grid = dice.dungeon(&shapes, 25).into_grid();
        let reach = dice.pick(&[grid.size(), Size::new(1, 40, 40)]);
        let tips = Vec::from_iter((0..300).map(|_| dice.cell(reach)));
        grid.set_cells(&tips, true).unwrap();
        let rule = dice.pick(&[None, Some(NaiveRule::from(ALL))]);
        assert_batches_exact(&batches, &grid, [&tips[..1], &tips], rule.as_ref());
    }
}
