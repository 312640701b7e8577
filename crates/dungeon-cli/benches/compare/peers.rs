//! The searches that `dungeon` is compared with, on a grid of one byte a cell.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use anyhow::{Context, Result};
use dungeon_core::{Grid, Position, Region};
use pathfinding::prelude::{astar, bfs};

const ROCK: u8 = b'#';

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Peer {
    /// A queue search as a strong contestant would tune it.
    Queue,
    /// From the `pathfinding` crate.
    Bfs,
    /// From the `pathfinding` crate, with the Manhattan distance.
    Astar,
}

/// Has a border of rock, so that moves need no tests for edges.
#[derive(Clone, Default)]
pub struct ByteGrid {
    cells: Vec<u8>,
    level_stride: u32,
    row_stride: u32,
    /// The cells that the last queue search reached, and then room for all others.
    queue: Vec<u32>,
    reached: usize,
}

impl ByteGrid {
    pub fn from_grid(grid: &Grid) -> Self {
        let mut bytes = Self::default();
        bytes.reset(grid.size().into());
        for cell in grid.size().positions().filter(|&cell| grid.is_open(cell)) {
            let index = bytes.index(cell);
            bytes.cells[index as usize] = b'.';
        }
        bytes
    }

    fn reset(&mut self, [levels, rows, columns]: [usize; 3]) {
        self.row_stride = columns as u32 + 1;
        self.level_stride = self.row_stride * (rows as u32 + 1);
        self.cells.clear();
        self.cells.resize(self.level_stride as usize * (levels + 2), ROCK);
    }

    pub fn index(&self, cell: Position) -> u32 {
        (cell.level() as u32 + 1) * self.level_stride
            + cell.row() as u32 * self.row_stride
            + cell.column() as u32
    }

    fn neighbours(&self, at: u32) -> [u32; 6] {
        [
            at + 1,
            at - 1,
            at + self.row_stride,
            at - self.row_stride,
            at + self.level_stride,
            at - self.level_stride,
        ]
    }

    fn open_neighbours(&self, at: u32) -> impl Iterator<Item = u32> {
        self.neighbours(at).into_iter().filter(|&next| self.cells[next as usize] != ROCK)
    }

    pub fn astar(&self, start: u32, exit: u32) -> Option<u32> {
        let axes = |at: u32| {
            [at / self.level_stride, at % self.level_stride / self.row_stride, at % self.row_stride]
        };
        let goal = axes(exit);
        let manhattan =
            |&at: &u32| axes(at).into_iter().zip(goal).map(|(a, b)| a.abs_diff(b)).sum::<u32>();
        let successors = |&at: &u32| self.open_neighbours(at).map(|next| (next, 1));
        astar(&start, successors, manhattan, |&at| at == exit).map(|(_, steps)| steps)
    }

    /// The first distance at which `is_done`, given the grid and the cells at that distance.
    /// It turns visited cells to rock, and pushes without a branch.
    fn flood(
        &mut self,
        starts: &[u32],
        mut is_done: impl FnMut(&[u8], &[u32], u32) -> bool,
    ) -> Option<u32> {
        if self.queue.len() < self.cells.len() {
            self.queue = vec![0; self.cells.len()];
        }
        self.queue[..starts.len()].copy_from_slice(starts);
        for &start in starts {
            self.cells[start as usize] = ROCK;
        }
        let mut layer = 0..starts.len();
        let mut steps = 0;
        while !layer.is_empty() && !is_done(&self.cells, &self.queue[layer.clone()], steps) {
            let mut tail = layer.end;
            for head in layer.clone() {
                for next in self.neighbours(self.queue[head]) {
                    self.queue[tail] = next;
                    let before = std::mem::replace(&mut self.cells[next as usize], ROCK);
                    tail += usize::from(before != ROCK);
                }
            }
            layer = layer.end..tail;
            steps += 1;
        }
        self.reached = layer.end;
        (!layer.is_empty()).then_some(steps)
    }

    /// Opens again what the last queue search reached.
    pub fn restore(&mut self) {
        for &cell in &self.queue[..std::mem::take(&mut self.reached)] {
            self.cells[cell as usize] = b'.';
        }
    }

    pub fn open_cells(&self, region: Region) -> Vec<u32> {
        let cells = region.positions().map(|cell| self.index(cell));
        cells.filter(|&cell| self.cells[cell as usize] != ROCK).collect()
    }

    pub fn queue_between(&mut self, start: u32, exit: u32) -> Option<u32> {
        self.flood(&[start], |cells, _, _| cells[exit as usize] == ROCK)
    }

    pub fn queue_to_last_level(&mut self, starts: &[u32]) -> Option<u32> {
        let first = self.cells.len() as u32 - 2 * self.level_stride;
        self.flood(starts, |_, layer, _| layer.iter().any(|&cell| cell >= first))
    }

    /// Each distance plus 1, or 0, by [`ByteGrid::index`].
    pub fn queue_field(&mut self, starts: &[u32]) -> Vec<u32> {
        let mut field = vec![0; self.cells.len()];
        self.flood(starts, |_, layer, steps| {
            for &cell in layer {
                field[cell as usize] = steps + 1;
            }
            false
        });
        field
    }

    /// Reads a dungeon exactly as `dungeon gen` writes it. Returns its start and exit.
    fn read(
        &mut self,
        input: &mut BufReader<impl Read>,
        line: &mut String,
    ) -> Result<Option<[u32; 2]>> {
        line.clear();
        input.read_line(line)?;
        let mut sides = line.split_ascii_whitespace().map(|side| side.parse().unwrap_or(0));
        let size @ [levels, rows, columns] = [(); 3].map(|()| sides.next().unwrap_or(0));
        if levels == 0 {
            return Ok(None);
        }
        self.reset(size);
        for level in 0..levels {
            for row in 0..rows {
                let first = self.index(Position::new(level, row, 0)) as usize;
                input.read_exact(&mut self.cells[first..=first + columns])?;
                self.cells[first + columns] = ROCK;
            }
            input.read_exact(&mut [0])?;
        }
        let find =
            |marker| memchr::memchr(marker, &self.cells).map(|at| at as u32).context("no marker");
        Ok(Some([find(b'S')?, find(b'E')?]))
    }
}

impl Peer {
    pub fn answer_standard_input(self) -> Result<()> {
        let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
        let mut output = BufWriter::new(io::stdout().lock());
        let mut grid = ByteGrid::default();
        let mut line = String::new();
        while let Some([start, exit]) = grid.read(&mut input, &mut line)? {
            let steps = match self {
                Self::Queue => grid.queue_between(start, exit),
                Self::Bfs => bfs(&start, |&at| grid.open_neighbours(at), |&at| at == exit)
                    .map(|route| route.len() as u32 - 1),
                Self::Astar => grid.astar(start, exit),
            };
            match steps {
                Some(steps) => writeln!(output, "Escaped in {steps} minute(s).")?,
                None => writeln!(output, "Trapped!")?,
            }
        }
        Ok(output.flush()?)
    }
}

/// The length between two cells of a flat grid with diagonals, by the `pathfinding` crate's A*.
pub fn octile_astar(grid: &Grid, [start, exit]: [Position; 2]) -> Option<f64> {
    const STRAIGHT: usize = 1 << 24;
    const DIAGONAL: usize = (std::f64::consts::SQRT_2 * STRAIGHT as f64) as usize;
    let octile = |one: Position, other: Position| {
        let rows = one.row().abs_diff(other.row());
        let columns = one.column().abs_diff(other.column());
        rows.min(columns) * DIAGONAL + rows.abs_diff(columns) * STRAIGHT
    };
    let neighbours = |&cell: &Position| {
        let near = move |nth: usize| {
            let [row, column] =
                [cell.row() + nth / 3, cell.column() + nth % 3].map(|at| at.wrapping_sub(1));
            Position::new(0, row, column)
        };
        let open = (0..9).map(near).filter(move |&next| next != cell && grid.is_open(next));
        open.map(move |next| (next, octile(cell, next)))
    };
    let found = pathfinding::prelude::astar(
        &start,
        neighbours,
        |&cell| octile(cell, exit),
        |&cell| cell == exit,
    );
    found.map(|(_, length)| length as f64 / STRAIGHT as f64)
}
