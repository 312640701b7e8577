//! What a batch may take: searches at once, routes that wait, and work for a number.

use std::collections::HashSet;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

use dungeon_core::testing::{Dice, answer_all, is_near, naive_lengths, work_so_far};
use dungeon_core::{
    Answer, Batch, Connectivity, Error, Family, Generator, Grid, Metric, Moves, Position, Question,
    Size, Solver,
};

const ALL: Moves = Moves::new().with_connectivity(Connectivity::Corners);

/// As in `question/progress.rs`.
const WORK_A_REPORT: u64 = 1 << 21;

/// With the number of its reports, which measures its work.
fn counting_batch(threads: usize) -> (Batch, Arc<AtomicU64>) {
    let mut batch = Batch::new(NonZero::new(threads));
    let reports = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&reports);
    batch.on_progress(move |_| {
        counter.fetch_add(1, Relaxed);
        ControlFlow::Continue(())
    });
    (batch, reports)
}

fn open_cell(grid: &Grid, dice: &mut Dice) -> Position {
    std::iter::repeat_with(|| dice.cell(grid.size())).find(|&cell| grid.is_open(cell)).unwrap()
}

#[test]
fn on_a_large_grid_few_long_searches_run_at_once_however_many_threads_there_are() {
    let size = Size::new(1, 2100, 2100);
    // One cheap cell spoils the aim, and so makes each search long.
    let grid =
        Grid::from_costs(size, |cell| if cell.row() + cell.column() == 0 { 1e-3 } else { 1.0 })
            .unwrap();
    let cell = |at: usize| Position::new(0, at, at);
    let by_cost = |nth| Question::between(cell(nth), cell(1000 + nth), false).by(Metric::Cost(ALL));
    let field = |nth| Question::field(cell(nth), f64::INFINITY).by(Metric::Steps);
    let pairs =
        |batch: &Batch| drop(answer_all(batch, &grid, &Vec::from_iter((0..8).map(by_cost))));
    let fields =
        |batch: &Batch| drop(answer_all(batch, &grid, &Vec::from_iter((0..12).map(field))));
    for (ask, most) in [(&pairs as &dyn Fn(&Batch), 2), (&fields, 4)] {
        // Only the thread that leads a search reports on it.
        let leaders = Arc::new(Mutex::new(HashSet::new()));
        let seen = Arc::clone(&leaders);
        let mut batch = Batch::new(NonZero::new(16));
        batch.on_progress(move |_| {
            seen.lock().unwrap().insert(thread::current().id());
            ControlFlow::Continue(())
        });
        ask(&batch);
        let count = leaders.lock().unwrap().len();
        assert!((1..=most).contains(&count), "{count} for {most}");
    }
}

#[test]
fn numbers_for_many_ends_take_about_the_work_of_a_field_and_agree_with_single_pairs() {
    let maze = Generator::new(1).dungeon(Family::Maze, Size::new(1, 301, 301), None).unwrap();
    let cost = |cell| if maze.grid().is_open(cell) { 1.5 } else { f64::NAN };
    let grid = &Grid::from_costs(maze.grid().size(), cost).unwrap();
    let mut dice = Dice::new(1);
    let ends: Vec<_> = (0..3000).map(|_| open_cell(grid, &mut dice)).collect();
    let even = Moves::new().with_spacing([0.3; 3]).unwrap();
    for metric in [Metric::Cost(ALL), Metric::Length(ALL), Metric::Length(even)] {
        let mut solver = Solver::new();
        solver.answer(grid, &Question::field(maze.start(), f64::INFINITY).by(metric)).unwrap();
        let pair = |&end: &Position| Question::between(maze.start(), end, false).by(metric);
        let questions: Vec<_> = ends.iter().map(pair).collect();
        let (batch, reports) = counting_batch(1);
        let answers = answer_all(&batch, grid, &questions);
        let most_reports = 1 + 3 * work_so_far(&solver) / WORK_A_REPORT;
        assert!(reports.load(Relaxed) <= most_reports, "{reports:?} for {metric:?}");
        for (question, answer) in questions.iter().zip(answers).step_by(100) {
            let alone = solver.answer(grid, question).unwrap();
            let figure = |answer: &Answer| answer.length().or(answer.cost()).unwrap();
            assert!((figure(&answer) - figure(&alone)).abs() <= 1e-14 * figure(&alone));
        }
    }
}

#[test]
fn routes_that_would_pile_up_are_handed_on_before_all_are_traced() {
    const LENGTH: usize = 100_000;
    const PAIRS: usize = 800;
    // One corridor, with a bend so that no pair is answered at a glance.
    let size = Size::new(1, 3, LENGTH);
    let grid = Grid::from_fn(size, |cell| cell.row() != 1 || cell.column() == LENGTH - 1).unwrap();
    let question =
        |&nth: &usize| Question::between(Position::new(0, 0, 0), Position::new(0, 2, nth), true);
    let (batch, reports) = counting_batch(1);
    let mut answered = 0;
    let mut before_first = None;
    batch.answer(&grid, 0..PAIRS, question, |answers| {
        before_first.get_or_insert(reports.load(Relaxed));
        for (nth, answer) in answers {
            assert_eq!((nth, answer.unwrap().steps()), (answered, Some((2 * LENGTH - nth) as u64)));
            answered += 1;
        }
        ControlFlow::Continue(())
    });
    assert_eq!(answered, PAIRS);
    assert!(4 * before_first.unwrap() < 3 * reports.load(Relaxed));
}

#[test]
fn a_field_of_lengths_from_many_scattered_starts_is_exact() {
    // The second has a side of 1 in the middle, and the third is stored turned.
    let sizes = [Size::new(80, 80, 80), Size::new(1100, 1, 1100), Size::new(200, 200, 16)];
    for (seed, size) in (0..).zip(sizes) {
        let mut dice = Dice::new(seed);
        let grid = Grid::from_fn(size, |_| dice.0.u8(..10) > 0).unwrap();
        let starts: Vec<_> = size.positions().filter(|_| dice.0.u8(..10) < 3).collect();
        let moves = ALL.with_spacing([1.0, 1.3, 0.7]).unwrap();
        let field = Solver::new().length_field(&grid, &starts, moves).unwrap();
        let expected = naive_lengths(&grid, &starts, moves);
        assert!(
            field.iter().zip(expected).all(|(got, expected)| is_near(got.map(f64::from), expected))
        );
        assert_eq!(field.spacing(), moves.spacing());
    }
}

#[test]
fn the_way_off_a_plain_of_cost_0_is_sought_only_for_a_route_and_can_be_cancelled() {
    // The wall makes the route lead away from its start first.
    let size = Size::new(1, 700, 700);
    let is_wall = |cell: Position| cell.row() == 350 && cell.column() < 699;
    let grid = Grid::from_costs(size, |cell| if is_wall(cell) { f64::NAN } else { 0.0 }).unwrap();
    let question = |wants_route| {
        Question::between(Position::new(0, 349, 0), Position::new(0, 351, 0), wants_route)
            .by(Metric::Cost(ALL))
    };
    let one_thread = || {
        let mut solver = Solver::new();
        solver.set_threads(NonZero::new(1));
        solver
    };
    let mut solver = one_thread();
    assert_eq!(solver.answer(&grid, &question(false)).unwrap().cost(), Some(0.0));

    // It breaks off at the first report after the search itself has ended.
    let mut reports_left = work_so_far(&solver) / WORK_A_REPORT + 1;
    let mut solver = one_thread();
    solver.on_progress(move |_| {
        reports_left -= 1;
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(solver.answer(&grid, &question(true)), Err(Error::Cancelled)));
}
