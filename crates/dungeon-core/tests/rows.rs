//! A cell size for each row, against the naive Dijkstra.

use std::num::NonZero;
use std::ops::ControlFlow;

use dungeon_core::testing::{
    Dice, assert_lengths_exact, assert_route_exact, each_round, instruction_sets, is_near,
    naive_lengths, refusal, solver_with, with_short_turns,
};
use dungeon_core::{
    AnyField, Batch, Grid, Metric, Moves, Position, Question, RowSpacing, Size, Solver,
};

/// With or without costs. The last two shapes are stored turned.
fn flat(dice: &mut Dice) -> (Grid, [Position; 2]) {
    let shapes = [
        [1..2, 1..12, 2..12],
        [1..2, 30..100, 30..100],
        [1..2, 60..140, 2..40],
        [1..2, 1100..1200, 1..2],
        [1..2, 900..950, 37..40],
    ];
    let most_rock = dice.pick(&[1, 30, 60]);
    let dungeon = dice.dungeon(&shapes, most_rock);
    let ends = [dungeon.start(), dungeon.exit()];
    (if dice.0.bool() { dice.weigh(dungeon.grid()) } else { dungeon.into_grid() }, ends)
}

#[test]
fn routes_and_fields_are_exact() {
    let mut solvers = [Solver::new(), with_short_turns(Solver::new(), 3)];
    for mut dice in each_round(400) {
        let (grid, ends) = flat(&mut dice);
        let rule = dice.moves_by_row(grid.size().rows());
        let ends = ends.map(|cell| dice.end(cell, grid.size()));
        for solver in &mut solvers {
            assert_lengths_exact(solver, &grid, ends.each_ref(), &rule);
        }
    }
}

#[test]
fn every_instruction_set_and_number_of_threads_gives_the_same_route_and_field() {
    for mut dice in each_round(100) {
        let (grid, [from, to]) = flat(&mut dice);
        let rule = dice.moves_by_row(grid.size().rows());
        let answers = |mut solver: Solver| {
            let field =
                solver.answer(&grid, &rule.ask(&grid, Question::field(from, f64::INFINITY)));
            let Ok(AnyField::Lengths(field)) = field else { panic!("{field:?}") };
            let answer = solver.answer(&grid, &rule.ask(&grid, Question::between(from, to, true)));
            let answer = answer.unwrap();
            assert!(if grid.is_weighted() { answer.length() } else { answer.cost() }.is_none());
            (answer.cost().or(answer.length()), answer.into_route(), field.into_values().to_vec())
        };
        // Short turns may end in another method, and so in another of two equal routes.
        let expected = [Solver::new(), with_short_turns(Solver::new(), 1)].map(answers);
        assert!(expected[0].2 == expected[1].2);
        for (threads, set) in (1..).zip(instruction_sets()) {
            let mut usual = solver_with(set);
            usual.set_threads(NonZero::new(threads));
            let solvers = [usual, with_short_turns(solver_with(set), threads)];
            assert!(solvers.map(answers) == expected, "{set:?}");
        }
    }
}

#[test]
fn batches_and_nearest_are_exact() {
    let batch = Batch::new(NonZero::new(3));
    for mut dice in each_round(200) {
        let (grid, roots) = flat(&mut dice);
        let size = grid.size();
        let rules = [(); 2].map(|()| dice.moves_by_row(size.rows()));
        let lengths = |root: usize, rule: usize| {
            let all = naive_lengths(&grid, &roots[root..=root], &rules[rule]);
            move |cell: Position| all[cell.row() * size.columns() + cell.column()]
        };

        // Pairs with another spacing must not share a search.
        let expected = [lengths(0, 0), lengths(0, 1)];
        let tips = (0..30).map(|nth| (nth % 2, dice.cell(size)));
        let tips: Vec<_> = tips.filter(|&(_, tip)| grid.is_open(tip)).collect();
        let question = |&&(rule, tip): &&(usize, Position)| {
            rules[rule].ask(&grid, Question::between(tip, roots[0], true))
        };
        let mut answers = Vec::new();
        batch.answer(&grid, tips.iter(), question, |some| {
            answers.extend(some);
            ControlFlow::Continue(())
        });
        assert_eq!(answers.len(), tips.len());
        for (&(rule, tip), answer) in answers {
            let ends = [tip.into(), roots[0].into()];
            assert_route_exact(&grid, &answer.unwrap(), ends, &rules[rule], expected[rule](tip));
        }

        let from_roots = [lengths(0, 0), lengths(1, 0)];
        let answer = Solver::new().answer(&grid, &rules[0].ask(&grid, Question::nearest(&roots)));
        let nearest = answer.unwrap();
        for cell in size.positions() {
            let least = from_roots[0](cell).min(from_roots[1](cell));
            assert!(is_near(nearest.index(cell).map(|root| from_roots[root](cell)), least));
        }
    }
}

#[test]
fn a_row_on_a_pole_is_crossed_for_next_to_nothing_but_not_through_rock() {
    let grid = Grid::from_fn(Size::new(1, 2, 5000), |cell| cell != [0, 0, 2000].into()).unwrap();
    let rows = RowSpacing::new([[10.0, 0.0], [10.0, 64.0]]).unwrap();
    let question = Question::field(Position::new(0, 0, 0), f64::INFINITY);
    let question = question.by(Metric::Length(Moves::new())).with_row_spacing(Some(&rows));
    let Ok(AnyField::Lengths(field)) = Solver::new().answer(&grid, &question) else { panic!() };
    assert!(field.get(Position::new(0, 0, 1999)).unwrap() < 1e-12);
    assert_eq!(field.get(Position::new(0, 0, 4999)), Some(10.0 + 2.0 * 64.0 + 10.0));
}

#[test]
fn sizes_that_have_no_meaning_are_refused() {
    for wrong in [[0.0, 1.0], [1.0, -1e-9], [f64::NAN, 1.0], [1.0, f64::INFINITY]] {
        assert!(refusal(RowSpacing::new([[1.0; 2], wrong])).to_string().contains("row 1"));
    }
    assert!(refusal(RowSpacing::new([[1e-60, 1e60]])).to_string().contains("1e100"));

    let rows = RowSpacing::new([[1.0; 2]; 3]).unwrap();
    let length = Metric::Length(Moves::new());
    for (size, metric, words) in [
        (Size::new(1, 3, 3), Metric::Steps, "not for steps"),
        (Size::new(2, 3, 3), length, "2D grid"),
        (Size::new(1, 4, 3), length, "3 rows, but the grid has 4"),
    ] {
        let grid = Grid::from_fn(size, |_| true).unwrap();
        let question = Question::field(Position::new(0, 0, 0), 1.0).by(metric);
        let answer = Solver::new().answer(&grid, &question.with_row_spacing(Some(&rows)));
        assert!(refusal(answer).to_string().contains(words));
    }
}
