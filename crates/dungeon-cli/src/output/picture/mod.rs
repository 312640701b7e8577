//! Drawings of a grid and its route.

pub mod png;
pub mod svg;
pub mod terminal;

use std::collections::HashMap;

use dungeon_core::{Grid, Position, Size};

use crate::search::Explanation;

/// What a drawing of every level shows in one cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Rock,
    Open,
    /// Reached from a trapped start.
    Reached,
    Start,
    Exit,
    /// On the route, which leaves by this move.
    Route(Move),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Left,
    Right,
    Up,
    Down,
    NextLevel,
    PreviousLevel,
}

impl Move {
    fn between(from: Position, to: Position) -> Self {
        // Neighbours differ on one axis only, so their order is that axis's.
        match (to.level() != from.level(), to.row() != from.row(), to > from) {
            (true, _, true) => Self::NextLevel,
            (true, _, false) => Self::PreviousLevel,
            (_, true, true) => Self::Down,
            (_, true, false) => Self::Up,
            (_, _, true) => Self::Right,
            (_, _, false) => Self::Left,
        }
    }

    fn changes_level(self) -> bool {
        matches!(self, Self::NextLevel | Self::PreviousLevel)
    }
}

/// A solved grid, cell by cell.
pub struct Scene {
    size: Size,
    steps: Option<u64>,
    /// In reading order.
    marks: Vec<Mark>,
    /// The route's first move, which the start's own mark hides.
    first_move: Option<Move>,
}

impl Scene {
    pub fn new(grid: &Grid, Explanation { question, answer, reach }: &Explanation) -> Self {
        let route = answer.route();
        let [from, to] = match route {
            Some(route) => [route.start().into(), route.exit().into()],
            None => [question.from, question.to],
        };
        let legs = route.iter().flat_map(|route| route.positions().zip(route.positions().skip(1)));
        let moves: HashMap<Position, Move> =
            legs.map(|(from, to)| (from, Move::between(from, to))).collect();
        let mark = |cell| match moves.get(&cell) {
            _ if !grid.is_open(cell) => Mark::Rock,
            _ if from.contains(cell) => Mark::Start,
            _ if to.contains(cell) => Mark::Exit,
            Some(&onward) => Mark::Route(onward),
            None if reach.as_ref().is_some_and(|reach| reach.get(cell).is_some()) => Mark::Reached,
            None => Mark::Open,
        };
        Self {
            size: grid.size(),
            steps: answer.steps(),
            marks: grid.size().positions().map(mark).collect(),
            first_move: moves.get(&from.first()).copied(),
        }
    }

    fn row(&self, level: usize, row: usize) -> &[Mark] {
        &self.marks[(level * self.size.rows() + row) * self.size.columns()..][..self.size.columns()]
    }

    /// `level 2`, and if the route leaves that level straight from `S`, where to.
    fn label(&self, level: usize) -> String {
        let holds_start =
            || (0..self.size.rows()).any(|row| self.row(level, row).contains(&Mark::Start));
        match self.first_move {
            Some(Move::NextLevel) if holds_start() => format!("level {level} (S+)"),
            Some(Move::PreviousLevel) if holds_start() => format!("level {level} (S-)"),
            _ => format!("level {level}"),
        }
    }

    /// The marks that need explaining, each with its meaning.
    fn legend(&self) -> Vec<(Mark, &'static str)> {
        let mut legend = vec![(Mark::Start, "start"), (Mark::Exit, "exit"), (Mark::Rock, "rock")];
        match self.steps {
            None => legend.push((Mark::Reached, "reached from the start")),
            Some(_) => legend.push((Mark::Route(Move::Right), "route")),
        }
        for (way, meaning) in
            [(Move::NextLevel, "to the next level"), (Move::PreviousLevel, "to the previous level")]
        {
            if self.first_move == Some(way) || self.marks.contains(&Mark::Route(way)) {
                legend.push((Mark::Route(way), meaning));
            }
        }
        legend
    }
}
