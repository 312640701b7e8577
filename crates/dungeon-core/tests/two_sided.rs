//! Routes along thin roads and over webs of cost 0, which are searched from both ends.

use std::collections::HashMap;
use std::num::NonZero;

use dungeon_core::testing::{
    Dice, NaiveRule, OwnedCells, Strategy, assert_lengths_exact, assert_route_exact, each_round,
    instruction_sets, naive_lengths, solver_with, strategy_of, with_short_turns, work_so_far,
};
use dungeon_core::{Connectivity, Grid, Metric, Moves, Position, Question, Size, Solver};

const ALL: Moves = Moves::new().with_connectivity(Connectivity::Corners);

/// Scattered cheap cells, about as many as make them join up, and two ends among them.
fn web(dice: &mut Dice) -> (Grid, [Position; 2]) {
    let (size, share) = dice.pick(&[
        (Size::new(24, 24, 24), 0.12),
        (Size::new(18, 21, 19), 0.4),
        (Size::new(2, 70, 61), 0.25),
        (Size::new(400, 5, 3), 0.3),
        (Size::new(70, 80, 1), 0.6),
        (Size::new(1, 90, 90), 0.6),
    ]);
    let cheap = dice.pick(&[[0.0, 0.0], [0.0, 0.0], [1.0, 1.0], [2e-38, 7e-3]]);
    let dear = dice.pick(&[[1.0, 1.0], [0.3, 70.0], [1e3, f64::NAN], [500.0, 3e38]]);
    let cost = |_| if dice.0.f64() < share { dice.pick(&cheap) } else { dice.pick(&dear) };
    let mut grid = Grid::from_costs(size, cost).unwrap();
    let ends = [dice.cell(size), dice.cell(size)];
    grid.set_cost(&ends, dice.pick(&[cheap[0], dear[0]])).unwrap();
    (grid, ends)
}

fn naive_cost(grid: &Grid, from: Position, to: Position, rule: impl Into<NaiveRule>) -> f64 {
    let nth = grid.size().positions().position(|cell| cell == to).unwrap();
    naive_lengths(grid, &[from], rule)[nth]
}

/// Asserts that the route is exact, and that the search from both ends found it.
fn work_from_both_ends(grid: &Grid, from: Position, to: Position) -> u64 {
    let mut solver = Solver::new();
    let question = Question::between(from, to, true).by(Metric::Cost(ALL));
    let answer = solver.answer(grid, &question).unwrap();
    let expected = naive_cost(grid, from, to, ALL);
    assert_route_exact(grid, &answer, [from.into(), to.into()], ALL, expected);
    assert_eq!(strategy_of(&solver), Strategy::CostTwoSided);
    work_so_far(&solver)
}

fn rule_for(dice: &mut Dice, size: Size) -> NaiveRule {
    match dice.0.u8(..4) {
        0 if size.levels() == 1 => dice.moves_by_row(size.rows()),
        0 | 1 => dice.moves().into(),
        _ => ALL.into(),
    }
}

#[test]
fn a_route_is_exact_and_the_same_with_any_instructions_and_threads() {
    let mut endings = HashMap::new();
    for mut dice in each_round(150) {
        let (grid, [from, to]) = web(&mut dice);
        let rule = rule_for(&mut dice, grid.size());
        let expected = naive_cost(&grid, from, to, &rule);
        let has_short_turns = dice.0.bool();
        let question = rule.ask(&grid, Question::between(from, to, true));
        let mut routes = Vec::new();
        for (threads, set) in (1..).zip(instruction_sets()) {
            let mut solver = solver_with(set);
            solver.set_threads(NonZero::new(threads));
            if has_short_turns {
                solver = with_short_turns(solver, threads);
            }
            let answer = solver.answer(&grid, &question).unwrap();
            assert_route_exact(&grid, &answer, [from.into(), to.into()], &rule, expected);
            *endings.entry((has_short_turns, strategy_of(&solver))).or_insert(0) += 1;
            routes.push((answer.cost(), answer.into_route()));
        }
        assert!(routes.iter().all(|route| *route == routes[0]));
        let mut passed = Vec::from_iter(routes[0].1.iter().flat_map(|route| route.positions()));
        passed.sort_unstable();
        assert!(passed.windows(2).all(|pair| pair[0] != pair[1]), "a cell comes twice");
    }
    for has_short_turns in [false, true] {
        for strategy in [Strategy::CostTwoSided, Strategy::CostTiles] {
            assert!(endings.contains_key(&(has_short_turns, strategy)), "{endings:?}");
        }
    }
}

#[test]
fn a_cut_off_keeps_a_route_that_is_right_on_it_and_no_dearer_one() {
    for mut dice in each_round(100) {
        let (grid, [from, to]) = web(&mut dice);
        let cost = naive_cost(&grid, from, to, ALL);
        let solver = &mut with_short_turns(Solver::new(), 2);
        for cut_off in [cost, cost * 0.999, cost / 2.0, 0.0] {
            let question = Question::between(from, to, true).by(Metric::Cost(ALL)).within(cut_off);
            let expected = if cost <= cut_off { cost } else { f64::INFINITY };
            let answer = solver.answer(&grid, &question).unwrap();
            assert_route_exact(&grid, &answer, [from.into(), to.into()], ALL, expected);
        }
    }
}

#[test]
fn every_kind_of_end_is_exact_on_reused_solvers() {
    let mut solvers = [Solver::new(), with_short_turns(Solver::new(), 2)];
    for mut dice in each_round(100) {
        let (mut grid, cells) = web(&mut dice);
        let size = grid.size();
        // A field is of `f32`, which holds neither extreme.
        let cost = |cell| {
            grid.cost(cell)
                .map_or(f32::NAN, |cost| if cost < 1e-6 { 0.0 } else { cost.min(1e6) })
                .into()
        };
        grid = Grid::from_costs(size, cost).unwrap();
        let ends: [OwnedCells; 2] = cells.map(|cell| dice.end(cell, size));
        let rule = rule_for(&mut dice, size);
        assert_lengths_exact(&mut solvers[dice.0.usize(..2)], &grid, ends.each_ref(), rule);
    }
}

fn streets() -> Grid {
    let size = Size::new(1, 800, 800);
    let is_street =
        |cell: Position| cell.row().is_multiple_of(40) || cell.column().is_multiple_of(40);
    Grid::from_costs(size, |cell| if is_street(cell) { 1.0 } else { 1e3 }).unwrap()
}

#[test]
fn an_exit_off_the_road_does_not_make_it_search_every_street() {
    let grid = streets();
    let [from, to] = [Position::new(0, 400, 403), Position::new(0, 457, 450)];
    let work = work_from_both_ends(&grid, from, to);
    assert!(work < grid.size().cells() / 2, "{work}");
}

#[test]
fn streets_are_noticed_however_many_cells_a_star_has_reached() {
    let grid = streets();
    let mut solver = Solver::new();
    // Each length of the way gives A* another amount of work.
    for column in 450..510 {
        let before = work_so_far(&solver);
        let [from, to] = [Position::new(0, 403, 413), Position::new(0, 483, column)];
        solver.answer(&grid, &Question::between(from, to, false).by(Metric::Cost(ALL))).unwrap();
        let work = work_so_far(&solver) - before;
        assert!(work < grid.size().cells() / 2, "{column}: {work}");
    }
}

#[test]
fn a_winding_road_takes_work_for_its_own_cells_and_not_for_the_ground() {
    let size = Size::new(64, 64, 64);
    // A coil, whose turns are too far apart for a short cut to pay.
    let on_coil = |nth: usize| {
        let angle = nth as f64 / 60.0;
        let [row, column] = [angle.sin(), angle.cos()].map(|part| (32.0 + 28.0 * part) as usize);
        Position::new(nth / 120, row, column)
    };
    let road = Vec::from_iter((0..64 * 120).map(on_coil));
    let mut grid = Grid::from_costs(size, |_| 1e4).unwrap();
    grid.set_cost(&road[..], 1.0).unwrap();
    let [from, to] = [road[0], road[road.len() - 1]];
    let work = work_from_both_ends(&grid, from, to);
    assert!(work < 100 * road.len() as u64, "{work}");
}

const SIDE: usize = 64;

/// From corner to corner of a cube in which this share of the cells cost 0, and the others from 1 to `dearest`.
fn work_across_web(seed: u64, share: f64, dearest: f64) -> u64 {
    let mut dice = Dice::new(seed);
    let cost = |_| if dice.0.f64() < share { 0.0 } else { 1.0 + dice.0.f64() * (dearest - 1.0) };
    let grid = Grid::from_costs(Size::new(SIDE, SIDE, SIDE), cost).unwrap();
    work_from_both_ends(&grid, Position::new(0, 0, 0), Position::new(SIDE - 1, SIDE - 1, SIDE - 1))
}

#[test]
fn sides_that_meet_on_a_web_do_not_flood_the_rest_of_it() {
    for seed in 0..5 {
        let work = work_across_web(seed, 0.13, 2.0);
        assert!(work < SIDE.pow(3) as u64, "{seed}: {work}");
    }
}

#[test]
fn a_web_that_passes_one_cell_from_the_other_side_is_not_flooded() {
    // The exit lies on a line between two lattices. Each has a stub that ends one cell from the line.
    let size = Size::new(SIDE, SIDE, SIDE);
    let is_free = |cell: Position| match [cell.level(), cell.row(), cell.column()] {
        [32, row, _] => row == 32,
        [29 | 30, row, column] => (row, column) == (32, 60),
        [34 | 35, row, column] => (row, column) == (32, 0),
        [31 | 33, ..] => false,
        all => all.iter().filter(|&&at| at % 4 == 0).count() >= 2,
    };
    let grid = Grid::from_costs(size, |cell| if is_free(cell) { 0.0 } else { 1.0 }).unwrap();
    let work = work_from_both_ends(&grid, Position::new(29, 32, 60), Position::new(32, 32, 0));
    assert!(work < 2 * size.cells(), "{work}");
}

#[test]
fn a_long_way_to_a_web_is_not_left_to_the_tiles() {
    const FAR_FROM_A_WEB: u64 = 23;
    let work = work_across_web(FAR_FROM_A_WEB, 0.1, 1.0);
    assert!(work > 10 * SIDE.pow(3) as u64, "the way is no longer long: {work}");
}

#[test]
fn a_move_between_the_sides_that_both_have_put_off_is_not_lost() {
    let size = Size::new(20, 20, 20);
    let mut solvers = [Solver::new(), with_short_turns(Solver::new(), 1)];
    for mut dice in each_round(12) {
        // Webs so small that a route must leave them often.
        let cost = |_| if dice.0.f64() < 0.085 { 0.0 } else { 1.0 + dice.0.f64() / 8.0 };
        let grid = Grid::from_costs(size, cost).unwrap();
        let from = dice.cell(size);
        let costs = naive_lengths(&grid, &[from], ALL);
        for (to, &cost) in size.positions().zip(&costs).step_by(29) {
            let cut_off = dice.pick(&[cost, f64::INFINITY]);
            let question = Question::between(from, to, true).by(Metric::Cost(ALL)).within(cut_off);
            let answer = solvers[dice.0.usize(..2)].answer(&grid, &question).unwrap();
            assert_route_exact(&grid, &answer, [from.into(), to.into()], ALL, cost);
        }
    }
}
