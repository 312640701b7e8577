//! The textbook Dijkstra, and what the solver must share with it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZero;

use super::batches::assert_same_figure;
use crate::{
    Answer, AnyField, Cells, Corners, Grid, Metric, Moves, Position, Question, Region, RowSpacing,
    Size, Solver,
};

const TOLERANCE: f64 = 1e-6;

/// An end in each of the forms that the solver takes.
#[derive(Debug)]
pub enum OwnedCells {
    Boxes(Vec<Region>),
    List(Vec<Position>),
    Mask(Grid),
    Strided(Region, [NonZero<usize>; 3]),
}

impl OwnedCells {
    /// The cells of `boxes`, in the form numbered `form`.
    pub fn new(boxes: Vec<Region>, size: Size, form: u8) -> Self {
        let contains = |cell| boxes.iter().any(|region| region.contains(cell));
        match form % 4 {
            0 => Self::List(boxes.iter().flat_map(|region| region.positions()).collect()),
            1 => Self::Mask(Grid::from_fn(size, contains).expect("a small grid")),
            _ => Self::Boxes(boxes),
        }
    }

    pub fn cells(&self) -> Cells<'_> {
        match self {
            Self::Boxes(boxes) => boxes.into(),
            Self::List(cells) => cells.into(),
            Self::Mask(mask) => mask.into(),
            Self::Strided(region, strides) => Cells::strided(region, strides),
        }
    }

    pub fn positions(&self) -> Vec<Position> {
        match self {
            Self::Boxes(boxes) => boxes.iter().flat_map(|region| region.positions()).collect(),
            Self::List(cells) => cells.clone(),
            Self::Strided(region, strides) => {
                let is_in_step = |cell: &Position| {
                    (0..3).all(|axis| (cell.0[axis] - region.first().0[axis]) % strides[axis] == 0)
                };
                region.positions().filter(is_in_step).collect()
            }
            Self::Mask(mask) => {
                mask.size().positions().filter(|&cell| mask.is_open(cell)).collect()
            }
        }
    }
}

/// Moves, and perhaps a height and a width for each row in place of their spacing.
#[derive(Clone, Debug)]
pub struct NaiveRule {
    pub moves: Moves,
    sizes: Vec<[f64; 2]>,
    pub rows: Option<RowSpacing>,
}

impl From<Moves> for NaiveRule {
    fn from(moves: Moves) -> Self {
        Self { moves, sizes: Vec::new(), rows: None }
    }
}

impl From<&Self> for NaiveRule {
    fn from(rule: &Self) -> Self {
        rule.clone()
    }
}

impl NaiveRule {
    pub fn with_rows(moves: Moves, sizes: Vec<[f64; 2]>) -> Self {
        let rows = RowSpacing::new(sizes.iter().copied()).expect("valid sizes");
        Self { moves, sizes, rows: Some(rows) }
    }

    /// `question` by this rule: a cost if the grid has any, and else a length.
    pub fn ask<'a, A>(&'a self, grid: &Grid, question: Question<'a, A>) -> Question<'a, A> {
        let metric = if grid.is_weighted() { Metric::Cost } else { Metric::Length };
        question.by(metric(self.moves)).with_row_spacing(self.rows.as_ref())
    }

    fn spacing(&self, from: Position, to: Position) -> [f64; 3] {
        if self.rows.is_none() {
            return self.moves.spacing();
        }
        let mean = |side: usize| (self.sizes[from.row()][side] + self.sizes[to.row()][side]) / 2.0;
        [1.0, mean(0), mean(1)]
    }
}

/// Or on a grid with costs, what it costs. `None` if the move is not allowed.
pub(super) fn move_length(
    grid: &Grid,
    from: Position,
    to: Position,
    rule: &NaiveRule,
) -> Option<f64> {
    let moves = rule.moves;
    let gaps = [0, 1, 2].map(|axis| from.0[axis].abs_diff(to.0[axis]));
    let most_axes =
        [6, 18, 26].iter().position(|&count| count == moves.connectivity().neighbours())?;
    let is_clear = || Region::new(from, to).positions().all(|cell| grid.is_open(cell));
    let is_allowed = grid.is_open(to)
        && gaps.iter().max() == Some(&1)
        && gaps.iter().sum::<usize>() <= most_axes + 1
        && (moves.corners() == Corners::Cut || is_clear());
    is_allowed.then(|| {
        let spacing = rule.spacing(from, to);
        (0..3).map(|axis| (gaps[axis] as f64 * spacing[axis]).powi(2)).sum::<f64>().sqrt()
            * [from, to]
                .map(|cell| f64::from(grid.cost(cell).unwrap_or(0.0)) / 2.0)
                .into_iter()
                .sum::<f64>()
    })
}

/// From every open cell of `starts`: lengths, or costs if the grid has any, in reading order, with infinity for unreached.
pub fn naive_lengths(grid: &Grid, starts: &[Position], rule: impl Into<NaiveRule>) -> Vec<f64> {
    let rule = &rule.into();
    let size = grid.size();
    let mut lengths = vec![f64::INFINITY; size.cells() as usize];
    // The bits of floats that are not negative are in their order.
    let mut heap = BinaryHeap::new();
    for &start in starts.iter().filter(|&&cell| grid.is_open(cell)) {
        lengths[size.ordinal(start)] = 0.0;
        heap.push(Reverse((0, start)));
    }
    while let Some(Reverse((bits, cell))) = heap.pop() {
        if f64::from_bits(bits) > lengths[size.ordinal(cell)] {
            continue;
        }
        let round = Region::new(
            Position(cell.0.map(|at| at.saturating_sub(1))),
            Position(cell.0.map(|at| at + 1)),
        );
        for next in round.positions() {
            let Some(more) = move_length(grid, cell, next, rule) else { continue };
            let length = f64::from_bits(bits) + more;
            if length < lengths[size.ordinal(next)] {
                lengths[size.ordinal(next)] = length;
                heap.push(Reverse((length.to_bits(), next)));
            }
        }
    }
    lengths
}

pub fn is_near(got: Option<f64>, expected: f64) -> bool {
    got.map_or(expected.is_infinite(), |got| {
        expected.is_finite() && (got - expected).abs() <= TOLERANCE * expected
    })
}

/// Asserts that `answer` is a legal route between the ends, and that it and its figure are `expected`.
pub fn assert_route_exact(
    grid: &Grid,
    answer: &Answer,
    [from, to]: [Cells; 2],
    rule: impl Into<NaiveRule>,
    expected: f64,
) {
    let rule = &rule.into();
    let moves = rule.moves;
    let figure = answer.length().or(answer.cost()).or(answer.steps().map(|steps| steps as f64));
    assert!(is_near(figure, expected), "{figure:?} for {expected} with {moves:?}");
    let Some(route) = answer.route() else { return assert!(expected.is_infinite()) };
    assert!(
        from.contains(route.start()) && to.contains(route.exit()) && grid.is_open(route.start())
    );
    assert_eq!(route.positions().next(), Some(route.start()));
    assert_eq!(route.positions().last(), Some(route.exit()));
    let legs = route.positions().zip(route.positions().skip(1));
    let sum = legs.map(|(from, to)| move_length(grid, from, to, rule).expect("a legal move"));
    assert!(is_near(Some(sum.sum()), expected));
}

/// Asserts the naive length or cost both ways, a legal route of it, and the field with and without a
/// limit. Without costs, also the same in steps, for which the naive lengths on six neighbours serve.
pub fn assert_lengths_exact(
    solver: &mut Solver,
    grid: &Grid,
    ends: [&OwnedCells; 2],
    rule: impl Into<NaiveRule>,
) {
    let rule = &rule.into();
    let moves = rule.moves;
    let [from, to] = ends.map(OwnedCells::cells);
    let nearest = |lengths: &[f64]| {
        let exits = ends[1].positions().into_iter();
        exits.map(|cell| lengths[grid.size().ordinal(cell)]).fold(f64::INFINITY, f64::min)
    };
    let lengths = naive_lengths(grid, &ends[0].positions(), rule);
    let expected = nearest(&lengths);
    for (from, to) in [(from, to), (to, from)] {
        let answer = solver.answer(grid, &rule.ask(grid, Question::between(from, to, true)));
        let answer = answer.expect("valid ends");
        assert_route_exact(grid, &answer, [from, to], rule, expected);
        let number = solver.answer(grid, &rule.ask(grid, Question::between(from, to, false)));
        assert_same_figure(&number.expect("valid ends"), &answer);
    }
    for limit in [f64::INFINITY, expected / 2.0] {
        let question = rule.ask(grid, Question::field(from, limit));
        let Ok(AnyField::Lengths(field)) = solver.answer(grid, &question) else { panic!() };
        for (got, &expected) in field.iter().zip(&lengths) {
            let is_right = match got {
                Some(got) => {
                    is_near(Some(got.into()), expected) && expected <= limit * (1.0 + TOLERANCE)
                }
                None => expected.is_infinite() || expected > limit,
            };
            assert!(is_right, "{got:?} for {expected} within {limit} with {moves:?}");
        }
    }
    if grid.is_weighted() || rule.rows.is_some() {
        return;
    }

    let steps = naive_lengths(grid, &ends[0].positions(), Moves::new());
    let within = |steps: f64, limit: u64| (steps <= limit as f64).then_some(steps as u64);
    let expected = within(nearest(&steps), u64::MAX);
    assert_eq!(solver.distance(grid, from, to).expect("valid ends"), expected);
    let answer = solver.answer(grid, &Question::between(from, to, true)).expect("valid ends");
    assert_route_exact(grid, &answer, [from, to], Moves::new(), nearest(&steps));
    let limit = expected.unwrap_or(20) / 2;
    let Ok(AnyField::Steps(field)) = solver.answer(grid, &Question::field(from, limit as f64))
    else {
        panic!()
    };
    assert!(field.iter().eq(steps.iter().map(|&steps| within(steps, limit))));
}
