//! Seeded grids, rules and ends.

use std::num::NonZero;
use std::ops::Range;

use fastrand::Rng;

use super::{NaiveRule, OwnedCells};
use crate::{
    Connectivity, Corners, Dungeon, Family, Generator, Grid, Moves, Position, Region, Size,
};

/// How many of `all` seeded cases to run: a tenth, or with `DUNGEON_THOROUGH` set, as in CI, all.
pub fn rounds(all: usize) -> usize {
    if std::env::var_os("DUNGEON_THOROUGH").is_some() { all } else { all.div_ceil(10) }
}

/// Dice for each round. Its number is their seed, and is printed so that a failure shows it.
pub fn each_round(all: usize) -> impl Iterator<Item = Dice> {
    (0..rounds(all) as u64).inspect(|seed| println!("round {seed}")).map(Dice::new)
}

pub struct Dice(pub Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    /// With one of `shapes`, which has a range for each side.
    pub fn dungeon(&mut self, shapes: &[[Range<usize>; 3]], most_rock: u8) -> Dungeon {
        let size = Size(self.pick(shapes).map(|side| self.0.usize(side)));
        let family = if self.0.bool() { Family::Random } else { self.pick(Family::ALL) };
        let rock = Some(self.0.u8(..most_rock));
        Generator::new(self.0.u64(..)).dungeon(family, size, rock).expect("a small dungeon")
    }

    /// The same cells with costs: even, noisy, over a wide range, with plains of 0, or with cheap roads.
    pub fn weigh(&mut self, grid: &Grid) -> Grid {
        let kind = self.0.u8(..6);
        let cost = |cell: Position| match kind {
            _ if !grid.is_open(cell) => f64::INFINITY,
            0 => 1.0,
            1 => self.0.u8(1..).into(),
            2 => 10f64.powf(15.0 * self.0.f64() - 6.0),
            3 => self.pick(&[0.0, 0.0, 1.0, 1e9]),
            4 => (cell.0.iter().map(|at| at / 9).sum::<usize>() % 3) as f64,
            _ => {
                if cell.row() % 4 == 1 || self.0.u8(..20) == 0 {
                    1e-6
                } else {
                    1e3
                }
            }
        };
        Grid::from_costs(grid.size(), cost).expect("a small grid")
    }

    pub fn cell(&mut self, size: Size) -> Position {
        Position(size.0.map(|side| self.0.usize(..side)))
    }

    /// A box that holds `cell`.
    pub fn around(&mut self, cell: Position, size: Size) -> Region {
        let mut reach = || self.pick(&[0, 0, 0, 1, 3, 500]);
        let first = cell.0.map(|at| at.saturating_sub(reach()));
        let last = [0, 1, 2].map(|axis| (cell.0[axis] + reach()).min(size.0[axis] - 1));
        Region::new(first.into(), last.into())
    }

    /// `cell` alone, or with further boxes and in any form.
    pub fn end(&mut self, cell: Position, size: Size) -> OwnedCells {
        if self.0.u8(..8) == 0 {
            return self.strided(cell, size);
        }
        let mut boxes = vec![cell.into()];
        for _ in 0..self.pick(&[0, 0, 0, 1, 2, 3]) {
            let middle = self.cell(size);
            boxes.push(self.around(middle, size));
        }
        let form = if boxes.len() == 1 { 2 } else { self.0.u8(..) };
        OwnedCells::new(boxes, size, form)
    }

    /// A strided box that holds `cell`.
    fn strided(&mut self, cell: Position, size: Size) -> OwnedCells {
        let strides = [(); 3].map(|()| self.pick(&[1, 2, 3, 7, 63, 64, 70]));
        let around = self.around(cell, size);
        let first = [0, 1, 2].map(|axis| {
            let least = around.first().0[axis];
            least + (cell.0[axis] - least) % strides[axis]
        });
        let strides = strides.map(|stride| NonZero::new(stride).expect("a positive stride"));
        OwnedCells::Strided(Region::new(first.into(), around.last()), strides)
    }

    /// A grid that is open at `cells`, with a rule of any kind. `None` stands for steps.
    pub fn any_rule(&mut self, mut grid: Grid, cells: &[Position]) -> (Grid, Option<NaiveRule>) {
        grid.set_cells(cells, true).expect("cells of the grid");
        let rule = match grid.size().levels() == 1 && self.0.bool() {
            true => self.moves_by_row(grid.size().rows()),
            false => self.moves().into(),
        };
        match self.0.u8(..3) {
            0 => (grid, None),
            1 => (grid, Some(rule)),
            _ => (self.weigh(&grid), Some(rule)),
        }
    }

    /// Even, nearly even and uneven; and as uneven as may be.
    pub fn moves(&mut self) -> Moves {
        let kind = self.0.u8(..9);
        let spacing = [(); 3].map(|()| match kind {
            0 | 1 => 1.0,
            2 => self.pick(&[1.0, 1.000_01, 0.999_999_9, 1.02]),
            3 => self.pick(&[5e-7, 1e-6, 4e-5]),
            4 => self.pick(&[1.0, 3.0, 700.0, 1e4]),
            5 => self.pick(&[1e-12, 2e-12, 1e-8]),
            _ => 0.2 + 3.8 * self.0.f64(),
        });
        let neighbours = [Connectivity::Faces, Connectivity::Edges, Connectivity::Corners];
        let moves = Moves::new().with_connectivity(self.pick(&neighbours));
        let moves = moves.with_corners(self.pick(&[Corners::Cut, Corners::Avoid]));
        moves.with_spacing(spacing).expect("positive sizes")
    }

    /// With a size for each of `rows`: from pole to pole, a little uneven, or very uneven.
    pub fn moves_by_row(&mut self, rows: usize) -> NaiveRule {
        let kind = self.0.u8(..3);
        let size = |row: usize| match kind {
            0 => {
                let latitude = (row as f64 / (rows - 1).max(1) as f64 - 0.5) * std::f64::consts::PI;
                [1e5 + 1e3 * latitude.sin().powi(2), 1e5 * latitude.cos()]
            }
            1 => [(); 2].map(|()| 0.2 + 3.8 * self.0.f64()),
            _ => [(); 2].map(|()| 10f64.powf(12.0 * self.0.f64() - 9.0)),
        };
        let sizes = (0..rows).map(size).collect();
        NaiveRule::with_rows(self.moves(), sizes)
    }
}
