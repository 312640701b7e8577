//! Cheap roads that wind through all of a grid, where the queue and the tiles share the search.

use std::num::NonZero;

use dungeon_core::testing::{
    Dice, assert_lengths_exact, each_round, instruction_sets, solver_with, with_short_turns,
    work_so_far,
};
use dungeon_core::{
    Connectivity, Family, Generator, Grid, Metric, Moves, Position, Question, Size, Solver,
};

const ALL: Moves = Moves::new().with_connectivity(Connectivity::Corners);

/// A dungeon whose walls can be crossed, and its ends.
fn roads(
    (family, size, seed): (Family, Size, u64),
    mut cost: impl FnMut(bool) -> f64,
) -> (Grid, [Position; 2]) {
    let dungeon = Generator::new(seed).dungeon(family, size, None).unwrap();
    let grid = Grid::from_costs(size, |cell| cost(dungeon.grid().is_open(cell))).unwrap();
    (grid, [dungeon.start(), dungeon.exit()])
}

fn any_roads(dice: &mut Dice) -> (Grid, [Position; 2]) {
    let family = dice.pick(&[Family::Maze, Family::Snake]);
    let size = dice.pick(&[[19, 21, 23], [1, 71, 91], [3, 45, 45], [201, 5, 7]]).into();
    let wall = dice.pick(&[40.0, 1e3, 1e6, 1e20]);
    let noise = dice.pick(&[0.0, 1.0]);
    let road = dice.pick(&[1.0, 1.0, 0.0]);
    let kind = (family, size, dice.0.u64(..));
    roads(kind, |is_road| (1.0 + noise * dice.0.f64()) * if is_road { road } else { wall })
}

#[test]
fn every_rule_and_kind_of_end_is_exact() {
    let mut solvers = [Solver::new(), with_short_turns(Solver::new(), 2)];
    for mut dice in each_round(300) {
        let (grid, cells) = any_roads(&mut dice);
        let ends = cells.map(|cell| dice.end(cell, grid.size()));
        let moves = dice.moves();
        assert_lengths_exact(&mut solvers[dice.0.usize(..2)], &grid, ends.each_ref(), moves);
    }
}

#[test]
fn a_route_is_the_same_with_any_instructions_and_threads() {
    for mut dice in each_round(100) {
        let (grid, [from, to]) = any_roads(&mut dice);
        let question = Question::between(from, to, true).by(Metric::Cost(dice.moves()));
        let answers = Vec::from_iter((1..).zip(instruction_sets()).map(|(threads, set)| {
            let answer =
                with_short_turns(solver_with(set), threads).answer(&grid, &question).unwrap();
            (answer.cost(), answer.into_route())
        }));
        assert!(answers.iter().all(|answer| *answer == answers[0]));
    }
}

#[test]
fn the_ground_is_not_filled_anew_for_each_bend() {
    // The queue alone would count 86 for a cell, and the tiles alone much more.
    const MOST_WORK: u64 = 60;
    let size = Size::new(65, 65, 65);
    let (grid, [from, to]) =
        roads((Family::Maze, size, 1), |is_road| if is_road { 1.0 } else { 1e9 });
    let mut solvers = [Solver::new(), Solver::new()];
    solvers.iter_mut().for_each(|solver| solver.set_threads(NonZero::new(1)));
    solvers[0].answer(&grid, &Question::between(from, to, false).by(Metric::Cost(ALL))).unwrap();
    solvers[1].answer(&grid, &Question::field(from, f64::INFINITY).by(Metric::Cost(ALL))).unwrap();
    let work = solvers.map(|solver| work_so_far(&solver) / size.cells());
    assert!(work.iter().all(|&work| work < MOST_WORK), "{work:?}");
}
