//! Straightened routes, flows, the nearest patch and cut-offs, against naive code.

use std::num::NonZero;

use dungeon_core::testing::{
    Dice, Methods, NaiveRule, OwnedCells, answer_all, assert_cut_off_exact, assert_routes_exact,
    assert_straight_exact, each_round, instruction_sets, is_near, naive_lengths, naive_line,
    solver_of, solver_with, with_short_turns, work_so_far,
};
use dungeon_core::{
    Axis, Batch, Connectivity, Corners, Cutout, Family, Generator, Grid, Metric, Moves, Position,
    Question, Region, Size, Solver,
};

const ALL: Moves = Moves::new().with_connectivity(Connectivity::Corners);

fn case(dice: &mut Dice) -> (Grid, [Position; 2], Option<NaiveRule>) {
    let shapes = [
        [1..9, 1..9, 2..12],
        [1..2, 2..60, 17..90],
        [20..50, 20..50, 1..2],
        [2..14, 2..14, 17..50],
        [1..2, 2..5, 250..300],
    ];
    let most_rock = dice.pick(&[1, 20, 60]);
    let dungeon = dice.dungeon(&shapes, most_rock);
    let cells = [dungeon.start(), dungeon.exit()];
    let (grid, rule) = dice.any_rule(dungeon.into_grid(), &cells);
    (grid, cells, rule)
}

#[test]
fn every_metric_rule_and_kind_of_end_is_exact() {
    let mut plain = Solver::new();
    for mut dice in each_round(500) {
        let (grid, cells, rule) = case(&mut dice);
        let ends = cells.map(|cell| dice.end(cell, grid.size()));
        let patches = cells.map(|cell| dice.around(cell, grid.size()));
        let by_tiles = &mut with_short_turns(solver_with(dice.pick(&instruction_sets())), 3);
        let solver = if dice.0.bool() { &mut plain } else { by_tiles };
        assert_routes_exact(solver, &grid, ends.each_ref(), &patches, rule.as_ref());
    }
}

#[test]
fn each_method_of_a_race_heeds_the_cut_off() {
    for mut dice in each_round(200) {
        let dungeon = dice.dungeon(&[[1..2, 60..150, 60..150], [10..25, 10..25, 17..70]], 45);
        let ends = [dungeon.start(), dungeon.exit()].map(|cell| OwnedCells::List(vec![cell]));
        let rule = dice.pick(&[None, Some(NaiveRule::from(ALL))]);
        for methods in [Methods::Sweeps, Methods::Wave, Methods::Jumps] {
            assert_cut_off_exact(
                &mut solver_of(methods),
                dungeon.grid(),
                ends.each_ref(),
                rule.as_ref(),
            );
        }
    }
}

#[test]
fn past_the_cut_off_no_time_is_spent() {
    for size in [Size::new(1, 1500, 1500), Size::new(130, 130, 130)] {
        // Scattered rock, and a wall between the ends that is open only at its far end.
        let mut dice = Dice::new(1);
        let is_wall = |cell: Position| cell.column() == 60 && cell.row() + 1 < size.rows();
        let grid = Grid::from_costs(size, |cell| {
            if is_wall(cell) || dice.0.u8(..8) == 0 { f64::NAN } else { 1.0 }
        });
        let mut grid = grid.unwrap();
        let ends = [55, 65].map(|column| Position::new(0, 5, column));
        grid.set_cells(&ends, true).unwrap();
        for metric in [Metric::Steps, Metric::Length(ALL), Metric::Cost(ALL)] {
            let work = |cut_off: f64| {
                let mut solver = Solver::new();
                let question =
                    Question::between(ends[0], ends[1], false).by(metric).within(cut_off);
                let answer = solver.answer(&grid, &question).unwrap();
                assert_eq!(answer.distance().is_some(), cut_off.is_infinite());
                work_so_far(&solver)
            };
            assert!(10 * work(20.0) < work(f64::INFINITY), "{metric:?} in {size}");
        }
    }
}

#[test]
fn pairs_that_share_an_end_heed_the_cut_off_and_are_straightened() {
    let batch = Batch::new(NonZero::new(3));
    for mut dice in each_round(100) {
        let (grid, [root, _], rule) = case(&mut dice);
        let naive = rule.clone().unwrap_or(Moves::new().into());
        let lengths = naive_lengths(&grid, &[root], &naive);
        let cells = Vec::from_iter(
            grid.size().positions().zip(lengths).filter(|&(cell, _)| grid.is_open(cell)),
        );
        let tips = Vec::from_iter((0..200).map(|_| dice.pick(&cells)));
        let cut_off = tips[0].1 * 1.001;
        let pair = |&(tip, _): &(Position, f64)| {
            let pair = Question::between(tip, root, false);
            rule.as_ref().map_or(pair, |rule| rule.ask(&grid, pair))
        };
        let limited = Vec::from_iter(tips.iter().map(|tip| pair(tip).within(cut_off)));
        for (answer, &(_, length)) in answer_all(&batch, &grid, &limited).iter().zip(&tips) {
            let expected = if length <= cut_off { length } else { f64::INFINITY };
            assert!(is_near(answer.distance(), expected) || is_near(Some(cut_off), length));
        }
        if naive.rows.is_none() {
            let straight = Vec::from_iter(tips.iter().map(|tip| pair(tip).straightened()));
            for (answer, &(_, length)) in answer_all(&batch, &grid, &straight).iter().zip(&tips) {
                let figure = answer.length().or(answer.cost()).unwrap_or(f64::INFINITY);
                assert!(
                    figure <= length * (1.0 + 1e-6) && figure.is_finite() == length.is_finite()
                );
            }
        }
    }
}

#[test]
fn in_open_space_a_route_is_one_line() {
    for mut dice in each_round(100) {
        let size = dice.pick(&[Size::new(1, 90, 200), Size::new(30, 40, 50)]);
        let grid = Grid::from_costs(size, |_| 0.3).unwrap();
        let moves = dice.moves();
        let [from, to] = [dice.cell(size), dice.cell(size)];
        for metric in [Metric::Steps, Metric::Length(moves), Metric::Cost(moves)] {
            let question = Question::between(from, to, true).by(metric).straightened();
            assert_eq!(Solver::new().answer(&grid, &question).unwrap().steps(), Some(1));
        }
    }
}

#[test]
fn a_route_is_one_line_just_where_no_rock_is_in_its_way() {
    let mut solver = Solver::new();
    let mut counts = [0; 2];
    for mut dice in each_round(40) {
        // Rows of several words, grids that are stored turned, and lines that leave their level.
        let [levels, rows, columns] =
            dice.pick(&[[1, 40, 40], [1, 4, 400], [1, 2100, 16], [60, 30, 1], [2, 20, 90]]);
        let size = Size::new(levels, rows, columns);
        let cells_a_rock = dice.pick(&[10, 200]);
        let grid = Grid::from_fn(size, |_| dice.0.u8(..cells_a_rock) > 0).unwrap();
        let moves = ALL.with_corners(dice.pick(&[Corners::Cut, Corners::Avoid]));
        for _ in 0..100 {
            let [from, to] = [dice.cell(size), dice.cell(size)];
            if from != to && grid.is_open(from) && grid.is_open(to) {
                let question = Question::between(from, to, true).by(Metric::Length(moves));
                let answer = solver.answer(&grid, &question.straightened()).unwrap();
                let is_clear = naive_line(&grid, [from, to], moves).is_some();
                assert_eq!(answer.steps() == Some(1), is_clear, "{from} to {to} in {size}");
                counts[usize::from(is_clear)] += 1;
            }
        }
    }
    assert!(counts[0] > 0 && counts[1] > 0);
}

#[test]
fn a_line_slips_between_two_corners_only_where_a_move_may() {
    // Two cells of rock that meet at a corner, right on the line between the ends.
    let [one, other] = [Position::new(0, 2, 3), Position::new(0, 3, 2)];
    for [flips_rows, flips_columns] in [[false, false], [false, true], [true, false], [true, true]]
    {
        let flip = |at: usize, flips: bool| if flips { 5 - at } else { at };
        let flipped = |cell: Position| {
            Position::new(0, flip(cell.row(), flips_rows), flip(cell.column(), flips_columns))
        };
        let [from, to] = [Position::new(0, 0, 0), Position::new(0, 5, 5)].map(flipped);
        for (moves, rock, slips) in [
            (ALL, &[one, other][..], true),
            (ALL.with_corners(Corners::Avoid), &[one], false),
            (ALL.with_corners(Corners::Avoid), &[other], false),
            (Moves::new(), &[one, other], false),
            (Moves::new(), &[one], true),
            (Moves::new(), &[other], true),
        ] {
            let grid = Grid::from_fn(Size::new(1, 6, 6), |cell| !rock.contains(&flipped(cell)));
            let question = Question::between(from, to, true).by(Metric::Length(moves));
            let answer = Solver::new().answer(&grid.unwrap(), &question.straightened()).unwrap();
            assert_eq!(answer.steps() == Some(1), slips, "{moves:?} from {from} past {rock:?}");
        }
    }
}

#[test]
fn a_long_winding_route_is_straightened_too() {
    let maze = Generator::new(2).dungeon(Family::Maze, Size::new(1, 201, 201), None).unwrap();
    let wide = |cell: Position| Position::new(0, cell.row() / 4, cell.column() / 4);
    let grid =
        Grid::from_fn(Size::new(1, 804, 804), |cell| maze.grid().is_open(wide(cell))).unwrap();
    let ends = [maze.start(), maze.exit()]
        .map(|end| OwnedCells::List(vec![Position::new(0, 4 * end.row(), 4 * end.column())]));
    assert!(Solver::new().distance(&grid, ends[0].cells(), ends[1].cells()).unwrap() > Some(2000));
    assert_straight_exact(&mut Solver::new(), &grid, ends.each_ref(), Some(&ALL.into()));
}

#[test]
fn a_tilted_tube_measures_as_the_straight_line_that_it_is() {
    let is_inside = |cell: Position| {
        let along = cell.level() as f64;
        (cell.row() as f64 - 10.0 - 0.45 * along).hypot(cell.column() as f64 - 10.0 - 0.3 * along)
            < 3.0
    };
    let tube = Cutout::new(Grid::from_fn(Size::new(100, 70, 60), is_inside).unwrap().into(), None)
        .unwrap();
    let mut solver = Solver::new();
    let on_the_grid = solver.measure_cutout(&tube, Axis::Level, ALL).unwrap();
    let straight = solver.measure_straightened(&tube, Axis::Level, ALL).unwrap();
    assert!(on_the_grid.tortuosity().unwrap().mean() > 1.25);
    // That of its axis is 1.137.
    assert!((1.11..1.14).contains(&straight.tortuosity().unwrap().mean()));
    assert_eq!(straight.spanning_porosity(), on_the_grid.spanning_porosity());
}

#[test]
fn straight_measures_in_a_long_channel_do_not_follow_it_once_for_each_inlet() {
    // A hall along the first row, from which one channel winds to the last.
    let size = Size::new(1, 401, 500);
    let gap = |row: usize| if row % 4 == 1 { size.columns() - 1 } else { 0 };
    let grid = Grid::from_fn(size, |cell| {
        cell.row().is_multiple_of(2) || cell.column() == gap(cell.row())
    })
    .unwrap();
    let last = Region::new(Position::new(0, 400, 0), Position::new(0, 400, 499));
    let question = Question::between(Position::new(0, 0, 499), last, false).by(Metric::Length(ALL));
    let shortest = Solver::new().answer(&grid, &question.straightened()).unwrap().length().unwrap();
    let mut solver = Solver::new();
    let measures = solver
        .measure_straightened(&Cutout::new(grid.into(), None).unwrap(), Axis::Row, ALL)
        .unwrap();
    assert!((measures.shortest().unwrap() / shortest - 1.0).abs() < 1e-4);
    let spread = measures.tortuosity().unwrap().std() * 400.0;
    assert!((spread / (500.0 / 12f64.sqrt()) - 1.0).abs() < 0.01, "{spread}");
    assert!(work_so_far(&solver) < 200 * size.cells());
}

#[test]
fn cells_outside_an_outline_become_rock() {
    let size = Size::new(3, 70, 90);
    let is_inside = |cell: Position| cell.row().pow(2) + cell.column().pow(2) < 3000;
    let cost = |cell: Position| if cell.row() == 9 { f64::NAN } else { cell.level() as f64 };
    let expected =
        Grid::from_costs(size, |cell| if is_inside(cell) { cost(cell) } else { f64::NAN }).unwrap();
    for levels in [1, 3] {
        let mut grid = Grid::from_costs(size, cost).unwrap();
        assert!(
            grid.keep_within(&Grid::from_fn(Size::new(2, 70, 90), is_inside).unwrap()).is_err()
        );
        grid.keep_within(&Grid::from_fn(Size::new(levels, 70, 90), is_inside).unwrap()).unwrap();
        assert!(grid == expected);
    }
}
