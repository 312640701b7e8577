//! Jump points, against the naive searches.

use dungeon_core::testing::{
    Dice, Methods, OwnedCells, assert_lengths_exact, each_round, is_near, naive_lengths, solver_of,
};
use dungeon_core::{Grid, Position, Region, Size, Solver};

/// A plane on any two axes, with boxes of rock that leave wide spaces, or of a generated family.
fn plane(dice: &mut Dice) -> Grid {
    let sides = [1..20, 1..20, 60..70, 120..135, 240..330];
    let mut shape = [(); 3].map(|()| dice.pick(&sides));
    shape[dice.0.usize(..3)] = 1..2;
    if shape.iter().all(|side| side.start == 1) {
        shape[0] = 2..20;
        shape[dice.0.usize(1..3)] = 1..2;
    }
    if dice.0.bool() {
        let most_rock = dice.pick(&[2, 12, 50]);
        return dice.dungeon(&[shape], most_rock).into_grid();
    }
    let size = Size::from(shape.map(|side| dice.0.usize(side)));
    let mut grid = Grid::from_fn(size, |_| true).unwrap();
    for _ in 0..dice.0.usize(..40) {
        let corner = dice.cell(size);
        let other =
            <[usize; 3]>::from(corner).map(|at| at.saturating_sub(dice.pick(&[0, 0, 2, 30, 200])));
        for cell in Region::new(corner, other.into()).positions() {
            grid.set_open(cell, false);
        }
    }
    grid
}

fn open_cell(dice: &mut Dice, grid: &mut Grid) -> Position {
    let cell = dice.cell(grid.size());
    grid.set_open(cell, true);
    cell
}

#[test]
fn jump_points_alone_and_in_the_race_are_exact_after_each_edit() {
    let mut solvers = [solver_of(Methods::Jumps), Solver::new()];
    for mut dice in each_round(600) {
        let mut grid = plane(&mut dice);
        let moves = dice.moves();
        for solver in &mut solvers {
            let ends = [(); 2].map(|()| OwnedCells::List(vec![open_cell(&mut dice, &mut grid)]));
            assert_lengths_exact(solver, &grid, ends.each_ref(), moves);
        }
    }
}

#[test]
fn aisles_that_are_longer_than_one_scan_are_exact() {
    let mut solvers = [solver_of(Methods::Jumps), Solver::new()];
    for mut dice in each_round(20) {
        let mut sides = [1, dice.0.usize(3..24), dice.0.usize(1100..2600)];
        dice.0.shuffle(&mut sides);
        let size = Size::from(sides);
        let mut grid = Grid::from_fn(size, |_| true).unwrap();
        for _ in 0..dice.0.usize(..12) {
            let corner = dice.cell(size);
            let other = <[usize; 3]>::from(corner)
                .map(|at| at.saturating_sub(if at > 24 { dice.pick(&[0, 1500]) } else { 0 }));
            for cell in Region::new(corner, other.into()).positions() {
                grid.set_open(cell, false);
            }
        }
        let moves = dice.moves();
        for solver in &mut solvers {
            let ends = [(); 2].map(|()| OwnedCells::List(vec![open_cell(&mut dice, &mut grid)]));
            assert_lengths_exact(solver, &grid, ends.each_ref(), moves);
        }
    }
}

#[test]
fn earlier_queries_change_no_answer_and_no_route() {
    let mut solvers = [solver_of(Methods::Jumps), Solver::new()];
    for mut dice in each_round(600) {
        let mut grid = plane(&mut dice);
        let moves = dice.moves();
        let start = open_cell(&mut dice, &mut grid);
        let exits = [(); 30].map(|()| open_cell(&mut dice, &mut grid));
        let lengths = naive_lengths(&grid, &[start], moves);
        let [_, rows, columns] = grid.size().into();
        for exit in exits {
            let expected = lengths[(exit.level() * rows + exit.row()) * columns + exit.column()];
            for (from, to) in [(start, exit), (exit, start)] {
                let routes = solvers
                    .each_mut()
                    .map(|solver| solver.length_route(&grid, from, to, moves).unwrap());
                for route in &routes {
                    let got = route.as_ref().map(|route| route.length(moves));
                    assert!(is_near(got, expected), "{got:?} for {expected}");
                }
                assert_eq!(routes[1], Solver::new().length_route(&grid, from, to, moves).unwrap());
            }
        }
    }
}
