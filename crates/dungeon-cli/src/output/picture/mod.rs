//! Drawings of a grid and its route.

mod canvas;
pub mod png;
mod projection;
mod shading;
pub mod svg;
pub mod terminal;

use std::collections::HashMap;

use canvas::Colour;
use dungeon_core::{Answer, AnyField, Cells, Grid, Position, Size};

/// What a drawing of every level shows in one cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glyph {
    Rock,
    Open,
    /// Reached from a trapped start.
    Reached,
    Start,
    Exit,
    /// On the route, which leaves by this move.
    Route(Move),
}

/// What a move adds to the level, the row and the column: each -1, 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Move([i8; 3]);

impl Move {
    const RIGHT: Self = Self([0, 0, 1]);

    fn between(from: Position, to: Position) -> Self {
        let [from, to]: [[usize; 3]; 2] = [from.into(), to.into()];
        Self([0, 1, 2].map(|axis| to[axis].cmp(&from[axis]) as i8))
    }

    fn level_change(self) -> i8 {
        self.0[0]
    }
}

/// A solved grid, cell by cell.
pub struct Scene {
    size: Size,
    steps: Option<u64>,
    /// In reading order.
    marks: Vec<Glyph>,
    /// On a grid with costs, in the same order: a colour for each cell.
    shades: Vec<Colour>,
    /// The route's first move, which the start's own mark hides.
    first_move: Option<Move>,
}

impl Scene {
    /// `reach` is the field of a trapped start.
    pub fn new(grid: &Grid, ends: [Cells; 2], answer: &Answer, reach: Option<&AnyField>) -> Self {
        let route = answer.route();
        let [from, to]: [Cells; 2] = match route {
            Some(route) => [route.start().into(), route.exit().into()],
            None => ends,
        };
        let legs = route.iter().flat_map(|route| route.cells().zip(route.cells().skip(1)));
        let moves: HashMap<Position, Move> =
            legs.map(|(from, to)| (from, Move::between(from, to))).collect();
        let mark = |cell| match moves.get(&cell) {
            _ if !grid.is_open(cell) => Glyph::Rock,
            _ if from.contains(cell) => Glyph::Start,
            _ if to.contains(cell) => Glyph::Exit,
            Some(&onward) => Glyph::Route(onward),
            None if reach.is_some_and(|reach| reach.reaches(cell)) => Glyph::Reached,
            None => Glyph::Open,
        };
        Self {
            size: grid.size(),
            steps: answer.steps(),
            marks: grid.size().positions().map(mark).collect(),
            shades: shading::of_cells(grid),
            first_move: route.and_then(|route| moves.get(&route.start())).copied(),
        }
    }

    fn row(&self, level: usize, row: usize) -> &[Glyph] {
        &self.marks[(level * self.size.rows() + row) * self.size.columns()..][..self.size.columns()]
    }

    /// `level 2`, and if the route leaves that level straight from `S`, where to.
    fn label(&self, level: usize) -> String {
        let holds_start =
            || (0..self.size.rows()).any(|row| self.row(level, row).contains(&Glyph::Start));
        match self.first_move.map(Move::level_change) {
            Some(1) if holds_start() => format!("level {level} (S+)"),
            Some(-1) if holds_start() => format!("level {level} (S-)"),
            _ => format!("level {level}"),
        }
    }

    /// The marks that need explaining, each with its meaning.
    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        let mut legend =
            vec![(Glyph::Start, "start"), (Glyph::Exit, "exit"), (Glyph::Rock, "rock")];
        match self.steps {
            None => legend.push((Glyph::Reached, "reached from the start")),
            Some(_) => legend.push((Glyph::Route(Move::RIGHT), "route")),
        }
        for (change, meaning) in [(1, "to the next level"), (-1, "to the previous level")] {
            let mut marks = self.marks.iter().copied().chain(self.first_move.map(Glyph::Route));
            if marks.any(|mark| matches!(mark, Glyph::Route(way) if way.level_change() == change)) {
                legend.push((Glyph::Route(Move([change, 0, 0])), meaning));
            }
        }
        legend
    }
}
