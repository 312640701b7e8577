//! Routes over costs: how they aim at the exit, and that this changes no answer.

use std::num::NonZero;

use dungeon_core::testing::{
    Dice, OwnedCells, Strategy, assert_lengths_exact, assert_route_exact, each_round,
    instruction_sets, naive_lengths, solver_with, strategy_of, work_so_far,
};
use dungeon_core::{
    Answer, Connectivity, Grid, LengthField, Metric, Moves, Position, Question, Region, RowSpacing,
    Size, Solver,
};

const ALL: Moves = Moves::new().with_connectivity(Connectivity::Corners);

/// The answer, and the work that it took on one thread.
fn ask(grid: &Grid, question: Question) -> (Answer, u64, Strategy) {
    let mut solver = Solver::new();
    solver.set_threads(NonZero::new(1));
    let answer = solver.answer(grid, &question).unwrap();
    (answer, work_so_far(&solver), strategy_of(&solver))
}

fn route(from: Position, to: Position, moves: Moves) -> Question<'static> {
    Question::between(from, to, true).by(Metric::Cost(moves))
}

/// Cheap ground with dear patches, and perhaps rock. Many routes tie, or nearly so.
fn patches(dice: &mut Dice, size: Size) -> Grid {
    let least = dice.pick(&[1.0, 0.1, 3e-5]);
    let rock = dice.pick(&[0, 0, 10]);
    let seed = dice.0.u64(..);
    let cost = |cell: Position| {
        let patch = cell.level() / 5 * 10_000 + cell.row() / 7 * 100 + cell.column() / 6;
        let is_dear = Dice::new(seed ^ patch as u64).0.u8(..4) == 0;
        if dice.0.u8(..100) < rock {
            f64::NAN
        } else if is_dear {
            5.0 * least
        } else {
            least
        }
    };
    Grid::from_costs(size, cost).unwrap()
}

#[test]
fn on_even_ground_the_work_is_that_of_the_route() {
    let stretched = |moves: Moves| moves.with_spacing([2.5, 0.7, 1.1]).unwrap();
    for size in [Size::new(1, 900, 900), Size::new(90, 90, 90)] {
        let grid = Grid::from_costs(size, |_| 0.1).unwrap();
        let to = Position::new(size.levels() / 3, size.rows() - 1, size.columns() / 2);
        for moves in [Moves::new(), ALL, stretched(Moves::new()), stretched(ALL)] {
            let (answer, work, _) = ask(&grid, route(Position::new(0, 0, 0), to, moves));
            assert!(work < 150 * answer.steps().unwrap(), "{work} in {size} with {moves:?}");
        }
    }
}

#[test]
fn an_end_in_dear_ground_costs_little_work_whichever_end_it_is() {
    for size in [Size::new(1, 900, 900), Size::new(120, 120, 120)] {
        let outside = Position::new(0, 0, 0);
        let inside = Position::from(<[usize; 3]>::from(size).map(|side| side * 9 / 10));
        let middle: [usize; 3] = inside.into();
        let is_dear = |cell: [usize; 3]| (0..3).all(|axis| cell[axis].abs_diff(middle[axis]) <= 2);
        let grid =
            Grid::from_costs(size, |cell| if is_dear(cell.into()) { 5.0 } else { 1.0 }).unwrap();
        let steps: usize = middle.iter().sum();
        for ends in [[outside, inside], [inside, outside]] {
            let (answer, work, strategy) = ask(&grid, route(ends[0], ends[1], Moves::new()));
            // Two moves within the dear ground, and one out of it.
            let expected = steps as f64 + 2.0 * 4.0 + 2.0;
            assert_route_exact(&grid, &answer, ends.map(Into::into), Moves::new(), expected);
            assert_eq!(strategy, Strategy::CostAStar);
            assert!(work < size.cells() / 3, "{work} in {size}");
        }
    }
}

#[test]
fn the_tiles_aim_too_also_with_a_size_for_each_row() {
    let size = Size::new(1, 1000, 1000);
    let grid = patches(&mut Dice::new(3), size);
    let rows = RowSpacing::new((0..size.rows()).map(|row| [1.0, 1.0 + row as f64 / 1e4])).unwrap();
    let from = Position::new(0, 500, 500);
    let to = Region::new(Position::new(0, 490, 995), Position::new(0, 510, 999));
    for rows in [None, Some(&rows)] {
        let question = Question::between(Region::new(from, Position::new(0, 502, 502)), to, false);
        let (_, aimed, strategy) =
            ask(&grid, question.by(Metric::Cost(ALL)).with_row_spacing(rows));
        assert_eq!(strategy, Strategy::CostTiles);
        assert!(aimed < size.cells() * 3 / 2, "{aimed}");
    }
}

#[test]
fn long_routes_among_ties_are_exact_and_the_same_on_any_threads_and_on_a_used_solver() {
    let mut used = Solver::new();
    let mut strategies = Vec::new();
    for mut dice in each_round(60) {
        let size = dice.pick(&[Size::new(1, 350, 350), Size::new(45, 45, 45)]);
        let mut grid = patches(&mut dice, size);
        let ends = [dice.cell(size), dice.cell(size)];
        grid.set_cells(&ends, true).unwrap();
        let moves = dice.moves();
        let question = route(ends[0], ends[1], moves);
        let (first, _, strategy) = ask(&grid, question);
        strategies.push(strategy);
        let expected = naive_lengths(&grid, &ends[..1], moves);
        let expected = size.positions().zip(expected).find(|&(cell, _)| cell == ends[1]).unwrap().1;
        assert_route_exact(&grid, &first, ends.map(Into::into), moves, expected);
        let mut other = solver_with(dice.pick(&instruction_sets()));
        other.set_threads(NonZero::new(5));
        for solver in [&mut used, &mut other] {
            let again = solver.answer(&grid, &question).unwrap();
            assert_eq!((again.cost(), again.route()), (first.cost(), first.route()));
        }
    }
    assert!(strategies.contains(&Strategy::CostTiles));
}

#[test]
fn a_walled_in_exit_costs_a_multiple_of_its_room() {
    let size = Size::new(1, 1200, 1200);
    for side in [1, 10, 60] {
        let mut grid = patches(&mut Dice::new(1), size);
        let room = |margin: usize| {
            let corner = |at: usize| Position::new(0, at, at);
            Region::new(corner(600 - margin), corner(599 + side + margin))
        };
        let [inside, outside] = [room(0).first(), room(8).first()];
        grid.set_cells(room(1), false).unwrap();
        grid.set_cells(&[room(0), outside.into()], true).unwrap();
        for (from, to) in [(inside, outside), (outside, inside)] {
            let (answer, work, _) = ask(&grid, route(from, to, ALL));
            assert!(matches!(answer, Answer::Trapped));
            assert!(work < 50_000 + 600 * (side * side) as u64, "{work} for a side of {side}");
        }
    }
}

#[test]
fn the_aim_follows_edits_of_the_least_cost() {
    let size = Size::new(1, 300, 300);
    let mut grid = Grid::from_costs(size, |_| 4.0).unwrap();
    let question = route(Position::new(0, 20, 0), Position::new(0, 20, 299), Moves::new());
    let (_, work_at_first, _) = ask(&grid, question);
    // A road that leads away from the exit at first.
    let road = Region::new(Position::new(0, 0, 0), Position::new(0, 0, 299));
    grid.set_cost(road, 1.0).unwrap();
    assert_eq!(ask(&grid, question).0.cost(), Some(299.0 + 2.0 * (19.0 * 4.0 + 2.5)));
    grid.set_cost(road, 4.0).unwrap();
    let (answer, work, _) = ask(&grid, question);
    assert_eq!((answer.cost(), work), (Some(4.0 * 299.0), work_at_first));
}

#[test]
fn a_small_grid_of_any_shape_has_an_exact_field_from_the_list() {
    let mut listed = 0;
    for mut dice in each_round(300) {
        let dungeon = dice.dungeon(&[[1..2, 1..60, 2..60], [1..16, 1..16, 2..16]], 50);
        let grid = dice.weigh(dungeon.grid());
        let ends = [dungeon.start(), dungeon.exit()].map(|end| dice.end(end, grid.size()));
        let moves = dice.moves();
        let mut solver = Solver::new();
        assert_lengths_exact(&mut solver, &grid, ends.each_ref(), moves);
        solver.cost_field(&grid, dungeon.start(), moves).unwrap();
        listed += usize::from(strategy_of(&solver) == Strategy::ThinObject);
    }
    assert!(listed > 5, "only {listed} fields came from the list");
}

/// The grid is large enough for the memory of a dropped field to be used again.
#[test]
fn the_field_of_a_thin_object_keeps_nothing_of_an_earlier_one() {
    let size = Size::new(60, 60, 61);
    let mut solver = Solver::new();
    let mut kept = Vec::new();
    let is_right = |row: usize, field: &LengthField| {
        let cost = |cell: Position| {
            (cell.level() == 0 && cell.row() == row).then_some(2.0 * cell.column() as f32)
        };
        field.iter().eq(size.positions().map(cost))
    };
    for row in 0..6 {
        let cost =
            |cell: Position| if cell.level() == 0 && cell.row() == row { 2.0 } else { f64::NAN };
        let grid = Grid::from_costs(size, cost).unwrap();
        let field = solver.cost_field(&grid, Position::new(0, row, 0), Moves::new()).unwrap();
        assert_eq!(strategy_of(&solver), Strategy::ThinObject);
        assert!(is_right(row, &field));
        kept.extend((row % 3 == 2).then_some((row, field)));
    }
    assert!(kept.iter().all(|(row, field)| is_right(*row, field)));
}

#[test]
fn a_thin_object_has_the_field_that_the_tiles_give() {
    for mut dice in each_round(100) {
        let size =
            dice.pick(&[[41, 41, 41], [1, 200, 200], [300, 30, 9], [50, 50, 60]].map(Size::from));
        let start = dice.cell(size);
        let mut cell: [usize; 3] = start.into();
        let mut grid = Grid::from_costs(size, |_| f64::NAN).unwrap();
        for _ in 0..800 {
            grid.set_cost(Position::from(cell), 10f64.powf(3.0 * dice.0.f64() - 1.0)).unwrap();
            let axis = dice.0.usize(..3);
            let last = <[usize; 3]>::from(size)[axis] - 1;
            cell[axis] = cell[axis].saturating_add_signed(dice.pick(&[-1, 1])).min(last);
        }
        let moves = dice.moves();
        let ends = [dice.end(start, size), OwnedCells::List(vec![start])];
        let mut solver = Solver::new();
        assert_lengths_exact(&mut solver, &grid, ends.each_ref(), moves);
        let field = solver.cost_field(&grid, start, moves).unwrap();
        assert_eq!(strategy_of(&solver), Strategy::ThinObject);
        let nearest = solver.answer(&grid, &Question::nearest(&[start]).by(Metric::Cost(moves)));
        let nearest = nearest.unwrap();
        assert!(
            size.positions()
                .all(|cell| nearest.field().get(cell) == field.get(cell).map(f64::from))
        );
        let values = Vec::from_iter(field.iter().map(|cost| cost.unwrap_or(f32::INFINITY)));
        let mut file = Vec::new();
        field.write_npy(&mut file, false).unwrap();
        assert!(file.ends_with(&Vec::from_iter(values.iter().flat_map(|cost| cost.to_le_bytes()))));
        assert!(*field.into_values() == values);
    }
}
