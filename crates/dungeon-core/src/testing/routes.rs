//! What straightened routes, flows and cut-offs must share with naive geometry and the textbook Dijkstra.

use super::batches::{ask, or_steps};
use super::lengths::move_length;
use super::{NaiveRule, OwnedCells, assert_route_exact, is_near, naive_lengths};
use crate::{Answer, AnyField, Corners, Grid, Moves, Position, Question, Region, Solver};

/// By clipping the line to every cell of its box. `None` if rock is in its way.
pub fn naive_line(grid: &Grid, [from, to]: [Position; 2], moves: Moves) -> Option<f64> {
    let gap = |axis: usize| to.0[axis] as f64 - from.0[axis] as f64;
    let length = (0..3).map(|axis| (gap(axis) * moves.spacing()[axis]).powi(2)).sum::<f64>().sqrt();
    let mut sum = 0.0;
    for cell in Region::new(from, to).positions() {
        let mut enters = 0f64;
        let mut leaves = 1f64;
        for axis in (0..3).filter(|&axis| gap(axis) != 0.0) {
            let [one, other] = [-0.5, 0.5]
                .map(|side| (cell.0[axis] as f64 + side - from.0[axis] as f64) / gap(axis));
            enters = enters.max(one.min(other));
            leaves = leaves.min(one.max(other));
        }
        if enters < leaves || enters == leaves && moves.corners() == Corners::Avoid {
            sum += f64::from(grid.cost(cell)?) * (leaves - enters) * length;
        }
    }
    Some(sum)
}

/// Asserts that the corners are cells of the route on the grid, and that their lines are clear, cost what
/// is said, and cost no more than that route. Also that a cut-off is held against their figure.
pub fn assert_straight_exact(
    solver: &mut Solver,
    grid: &Grid,
    ends: [&OwnedCells; 2],
    rule: Option<&NaiveRule>,
) {
    let naive = or_steps(rule);
    let [from, to] = ends.map(OwnedCells::cells);
    let question = |wants_route| ask(rule, grid, Question::between(from, to, wants_route));
    let straight = solver.answer(grid, &question(true).straightened());
    if naive.rows.is_some() {
        return assert!(straight.is_err());
    }
    let straight = straight.expect("valid ends");
    let on_the_grid = solver.answer(grid, &question(true)).expect("valid ends");
    let (Some(corners), Some(route)) = (straight.route(), on_the_grid.route()) else {
        return assert!(matches!((straight, on_the_grid), (Answer::Trapped, Answer::Trapped)));
    };
    let mut cells = route.positions();
    assert!(corners.positions().all(|corner| cells.any(|cell| cell == corner)));
    assert_eq!([corners.start(), corners.exit()], [route.start(), route.exit()]);
    assert!(corners.cells().all(|cell| grid.is_open(cell)));
    let lines = corners.positions().zip(corners.positions().skip(1));
    let sum = lines
        .map(|(from, to)| naive_line(grid, [from, to], naive.moves).expect("a clear line"))
        .sum();
    let figure = straight.length().or(straight.cost()).expect("a length or a cost");
    assert!(is_near(Some(figure), sum), "{figure} for {sum}");
    assert!(straight.distance() <= on_the_grid.distance());
    assert!(grid.is_weighted() || is_near(Some(corners.length(naive.moves)), sum));

    let mut within = |cut_off| {
        solver.answer(grid, &question(false).straightened().within(cut_off)).expect("valid ends")
    };
    assert!(figure == 0.0 || within(figure * 0.999).distance().is_none());
    assert_eq!(within(on_the_grid.distance().expect("a route")).distance(), Some(figure));
    assert_eq!(within(figure).distance(), Some(figure));
}

/// Asserts that a pair has its route up to the cut-off, and none past it.
pub fn assert_cut_off_exact(
    solver: &mut Solver,
    grid: &Grid,
    ends: [&OwnedCells; 2],
    rule: Option<&NaiveRule>,
) {
    let naive = &or_steps(rule);
    let lengths = naive_lengths(grid, &ends[0].positions(), naive);
    let exits = ends[1].positions().into_iter().map(|cell| lengths[grid.size().ordinal(cell)]);
    let least = exits.fold(f64::INFINITY, f64::min);
    let [from, to] = ends.map(OwnedCells::cells);
    for cut_off in [least, least * 0.9999, least / 3.0, least * 1.5, 7.5, 0.0] {
        let question = ask(rule, grid, Question::between(from, to, true)).within(cut_off);
        let answer = solver.answer(grid, &question).expect("valid ends");
        if least <= cut_off || !is_near(Some(cut_off), least) {
            assert_route_exact(
                grid,
                &answer,
                [from, to],
                naive,
                if least <= cut_off { least } else { f64::INFINITY },
            );
        }
    }
}

/// Asserts the naive field up to `cut_off`. Returns it, with infinity where the solver's has no distance.
fn assert_field_within(
    grid: &Grid,
    field: &AnyField,
    mut lengths: Vec<f64>,
    cut_off: f64,
) -> Vec<f64> {
    for (cell, length) in grid.size().positions().zip(&mut lengths) {
        if *length > cut_off && !(field.reaches(cell) && is_near(Some(cut_off), *length)) {
            *length = f64::INFINITY;
        }
        assert!(is_near(field.get(cell), *length), "{cell}");
    }
    lengths
}

/// Asserts that each move is legal and begins a best route, and that the moves always lead to the goal.
pub fn assert_flow_exact(
    solver: &mut Solver,
    grid: &Grid,
    goal: &OwnedCells,
    rule: Option<&NaiveRule>,
    cut_off: f64,
) {
    let naive = &or_steps(rule);
    let size = grid.size();
    let flow = solver.answer(grid, &ask(rule, grid, Question::flow(goal.cells())).within(cut_off));
    let flow = flow.expect("an open goal");
    let lengths = assert_field_within(
        grid,
        flow.field(),
        naive_lengths(grid, &goal.positions(), naive),
        cut_off,
    );
    let mut arrives = vec![false; lengths.len()];
    for cell in goal.positions() {
        arrives[size.ordinal(cell)] = true;
        assert_eq!(flow.next(cell), None);
    }
    for (first, &length) in size.positions().zip(&lengths) {
        if length.is_infinite() {
            assert_eq!(flow.next(first), None);
            continue;
        }
        let mut cell = first;
        let mut passed = Vec::new();
        while !arrives[size.ordinal(cell)] {
            let next = flow.next(cell).expect("a move");
            let onward = move_length(grid, cell, next, naive).expect("a legal move")
                + lengths[size.ordinal(next)];
            assert!(is_near(Some(onward), lengths[size.ordinal(cell)]), "{cell}");
            passed.push(cell);
            assert!(passed.len() < lengths.len(), "the moves from {first} go round in a circle");
            cell = next;
        }
        passed.into_iter().for_each(|cell| arrives[size.ordinal(cell)] = true);
    }
}

/// Asserts that each cell within `cut_off` is given a nearest one of the `patches`, both as a list of
/// boxes and by a cell of their mask.
pub fn assert_patches_exact(
    solver: &mut Solver,
    grid: &Grid,
    patches: &[Region],
    rule: Option<&NaiveRule>,
    cut_off: f64,
) {
    let naive = &or_steps(rule);
    let size = grid.size();
    let from = |patch: &Region| naive_lengths(grid, &Vec::from_iter(patch.positions()), naive);
    let lengths = Vec::from_iter(patches.iter().map(from));
    let least =
        |ordinal| lengths.iter().map(|lengths| lengths[ordinal]).fold(f64::INFINITY, f64::min);
    let mask = Grid::from_fn(size, |cell| patches.iter().any(|patch| patch.contains(cell)))
        .expect("a small grid");
    let patch_of = |cell| patches.iter().position(|patch| patch.contains(cell));
    let by_cell = Vec::from_iter(size.positions().filter_map(patch_of));
    let by_box = Vec::from_iter(0..patches.len());
    for (question, numbers) in
        [(Question::nearest(patches), by_box), (Question::nearest(&mask), by_cell)]
    {
        let nearest =
            solver.answer(grid, &ask(rule, grid, question).within(cut_off)).expect("an open patch");
        let all = Vec::from_iter((0..size.cells() as usize).map(least));
        for (cell, least) in
            size.positions().zip(assert_field_within(grid, nearest.field(), all, cut_off))
        {
            let patch = nearest.index(cell).map(|index| numbers[index]);
            assert!(
                is_near(patch.map(|patch| lengths[patch][size.ordinal(cell)]), least),
                "{cell}"
            );
            assert!(!(grid.is_open(cell) && mask.is_open(cell)) || patch == patch_of(cell));
        }
    }
}

/// All of the above.
pub fn assert_routes_exact(
    solver: &mut Solver,
    grid: &Grid,
    ends: [&OwnedCells; 2],
    patches: &[Region],
    rule: Option<&NaiveRule>,
) {
    assert_straight_exact(solver, grid, ends, rule);
    assert_cut_off_exact(solver, grid, ends, rule);
    let mut lengths = naive_lengths(grid, &ends[0].positions(), or_steps(rule));
    lengths.retain(|length| length.is_finite());
    for cut_off in [f64::INFINITY, lengths[lengths.len() / 2]] {
        assert_flow_exact(solver, grid, ends[0], rule, cut_off);
        assert_patches_exact(solver, grid, patches, rule, cut_off);
    }
}
