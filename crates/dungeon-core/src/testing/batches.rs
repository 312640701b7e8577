//! What batches and `nearest` must share with the textbook Dijkstra.

use std::ops::ControlFlow;

use super::{NaiveRule, assert_route_exact, is_near, naive_lengths};
use crate::solver::Kind;
use crate::{Answer, Batch, Grid, Position, Question, Solver};

/// Steps are asked for where there is no rule.
pub(super) fn ask<'a, A>(
    rule: Option<&'a NaiveRule>,
    grid: &Grid,
    question: Question<'a, A>,
) -> Question<'a, A> {
    rule.map_or(question, |rule| rule.ask(grid, question))
}

pub(super) fn or_steps(rule: Option<&NaiveRule>) -> NaiveRule {
    rule.cloned().unwrap_or_else(|| crate::Moves::new().into())
}

/// The answers to the `questions`, in order.
pub fn answer_all<A: Kind>(batch: &Batch, grid: &Grid, questions: &[Question<A>]) -> Vec<A> {
    let mut all = Vec::new();
    batch.answer(
        grid,
        questions.iter(),
        |question| **question,
        |answers| {
            all.extend(answers.into_iter().map(|(_, answer)| answer.expect("a valid question")));
            ControlFlow::Continue(())
        },
    );
    assert_eq!(all.len(), questions.len());
    all
}

/// Pairs each of `roots` with each of `tips`, in turn as the start and as the exit. Asserts the naive
/// figures with and without routes, and that all the `batches` give the same routes.
pub fn assert_batches_exact(
    batches: &[Batch],
    grid: &Grid,
    [roots, tips]: [&[Position]; 2],
    rule: Option<&NaiveRule>,
) {
    let naive = &or_steps(rule);
    let lengths: Vec<_> = roots.chunks(1).map(|root| naive_lengths(grid, root, naive)).collect();
    let mut pairs = Vec::new();
    for &tip in tips {
        for (nth, &root) in roots.iter().enumerate() {
            let ends = if nth % 2 == 0 { [root, tip] } else { [tip, root] };
            pairs.push((ends, lengths[nth][grid.size().ordinal(tip)]));
        }
    }
    let answers = |batch: &Batch, wants_route: bool| {
        let between = |&([from, to], _): &([Position; 2], f64)| {
            ask(rule, grid, Question::between(from, to, wants_route))
        };
        answer_all(batch, grid, &Vec::from_iter(pairs.iter().map(between)))
    };
    let routes = answers(&batches[0], true);
    for (answer, &(ends, expected)) in routes.iter().zip(&pairs) {
        assert_route_exact(grid, answer, ends.map(Into::into), naive, expected);
    }
    for batch in &batches[1..] {
        assert!(
            answers(batch, true).iter().map(Answer::route).eq(routes.iter().map(Answer::route))
        );
    }
    for batch in batches {
        for (number, with_route) in answers(batch, false).iter().zip(&routes) {
            assert_same_figure(number, with_route);
        }
    }
}

/// Asserts that an answer has no route, and else is as one that has.
pub(super) fn assert_same_figure(number: &Answer, with_route: &Answer) {
    assert!(number.route().is_none());
    let figure = |answer: &Answer| {
        answer.length().or(answer.cost()).or(answer.steps().map(|steps| steps as f64))
    };
    assert!(is_near(figure(number), figure(with_route).unwrap_or(f64::INFINITY)));
}

/// Asserts that each cell is given a start that is nearest, and the distance to that.
pub fn assert_nearest_exact(
    solver: &mut Solver,
    grid: &Grid,
    starts: &[Position],
    rule: Option<&NaiveRule>,
) {
    let naive = &or_steps(rule);
    let lengths: Vec<_> = starts.chunks(1).map(|start| naive_lengths(grid, start, naive)).collect();
    let answer = solver.answer(grid, &ask(rule, grid, Question::nearest(starts)));
    let nearest = answer.expect("open starts");
    for (ordinal, cell) in grid.size().positions().enumerate() {
        let least = lengths.iter().map(|lengths| lengths[ordinal]).fold(f64::INFINITY, f64::min);
        assert!(is_near(nearest.index(cell).map(|index| lengths[index][ordinal]), least), "{cell}");
        assert!(is_near(nearest.field().get(cell), least), "{cell}");
    }
}
