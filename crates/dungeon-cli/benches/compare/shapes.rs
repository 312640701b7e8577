//! Awkward shapes and other questions: the library against the queue, in memory and on one thread.

use std::num::NonZero;
use std::time::Instant;

use anyhow::{Result, ensure};
use dungeon_core::{Connectivity, Family, Generator, Grid, Moves, Position, Region, Size, Solver};

use crate::best;
use crate::peers::{ByteGrid, octile_astar};

#[derive(Clone, Copy)]
enum Landscape {
    /// A perfect maze whose corridors are this wide.
    Maze(usize),
    /// A family, with this percentage of rock.
    Rock(Family, u8),
    /// Scattered rock round a sealed room of this side.
    Room(usize),
    /// A flat house of rooms of this side, with a door in most walls.
    House(usize),
}

#[derive(Clone, Copy)]
enum Asked {
    /// From the first open cell to the last.
    Corners,
    /// From the first level to the last.
    Faces,
    /// From the first level to every cell.
    Field,
    /// From one cell to every cell.
    Spread,
    /// This many pairs of cells; with a room, from inside it to outside.
    Pairs(usize),
    /// The same on a flat grid with diagonals, where the peer is plain A*.
    Lengths(usize),
}

const CUBE: Size = Size::new(301, 301, 301);
const SMALL_MAP: Size = Size::new(1, 512, 512);

const SHAPES: [(&str, Size, Landscape, Asked); 22] = [
    ("wide-maze", Size::new(1, 5201, 5201), Landscape::Maze(8), Asked::Corners),
    ("halls", CUBE, Landscape::Maze(8), Asked::Corners),
    ("tall-maze", Size::new(1, 209_001, 129), Landscape::Maze(1), Asked::Corners),
    ("rod-maze", Size::new(1_000_001, 5, 5), Landscape::Maze(1), Asked::Corners),
    ("slab", Size::new(1341, 1341, 15), Landscape::Rock(Family::Sealed, 5), Asked::Corners),
    ("cave-faces", CUBE, Landscape::Rock(Family::Caves, 70), Asked::Faces),
    ("rubble-faces", CUBE, Landscape::Rock(Family::Random, 60), Asked::Faces),
    ("maze-faces", CUBE, Landscape::Maze(1), Asked::Faces),
    ("cave-field", CUBE, Landscape::Rock(Family::Caves, 70), Asked::Field),
    ("maze-field", CUBE, Landscape::Maze(1), Asked::Field),
    ("flat-field", Size::new(1, 3001, 3001), Landscape::Rock(Family::Caves, 30), Asked::Spread),
    ("flat-maze-field", Size::new(1, 2001, 2001), Landscape::Maze(4), Asked::Spread),
    ("cave-queries", CUBE, Landscape::Rock(Family::Caves, 70), Asked::Pairs(20)),
    ("hall-queries", SMALL_MAP, Landscape::Maze(32), Asked::Pairs(500)),
    ("corridor-queries", SMALL_MAP, Landscape::Maze(2), Asked::Pairs(500)),
    ("house-queries", SMALL_MAP, Landscape::House(16), Asked::Pairs(500)),
    ("house-lengths", SMALL_MAP, Landscape::House(16), Asked::Lengths(200)),
    ("hall-lengths", SMALL_MAP, Landscape::Maze(32), Asked::Lengths(50)),
    ("rubble-lengths", SMALL_MAP, Landscape::Rock(Family::Random, 25), Asked::Lengths(200)),
    ("room-queries", Size::new(1, 1501, 1501), Landscape::Room(100), Asked::Pairs(3000)),
    ("closet-queries", Size::new(1, 1501, 1501), Landscape::Room(30), Asked::Pairs(3000)),
    ("vault-queries", Size::new(129, 129, 129), Landscape::Room(8), Asked::Pairs(3000)),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    SHAPES.into_iter().map(|(name, ..)| name)
}

pub fn compare(is_wanted: &dyn Fn(&str) -> bool, seed: u64, runs: usize) -> Result<()> {
    println!("\n| Shape | Size | Queue or A* | Library |\n|---|---|--:|--:|");
    for (name, size, terrain, question) in SHAPES.into_iter().filter(|(name, ..)| is_wanted(name)) {
        let grid = terrain.build(size, seed)?;
        let bytes = ByteGrid::from_grid(&grid);
        let pairs = question.pairs(&grid, terrain, seed);
        let rounds = (0..runs).map(|_| question.time(&grid, bytes.clone(), &pairs));
        let rounds: Vec<[f64; 2]> = rounds.collect::<Result<_>>()?;
        let [queue, ours] = [0, 1].map(|nth| best(rounds.iter().map(|round| round[nth] * 1e3)));
        println!("| {name} | {size} | {queue:.0} | {ours:.1} ({:.1}×) |", queue / ours);
    }
    Ok(())
}

impl Landscape {
    fn build(self, size: Size, seed: u64) -> Result<Grid> {
        let mut generator = Generator::new(seed);
        let mut made = |family, size, rock| generator.dungeon(family, size, rock);
        Ok(match self {
            Self::Rock(family, rock) => made(family, size, Some(rock))?.into_grid(),
            Self::Maze(width) => {
                let narrow =
                    |at: usize| at / (width + 1) * 2 + usize::from(at % (width + 1) == width);
                let sides = <[usize; 3]>::from(size).map(|side| narrow(side - 1) + 1);
                let maze = made(Family::Maze, sides.into(), None)?.into_grid();
                Grid::from_fn(size, |cell| {
                    maze.is_open(<[usize; 3]>::from(cell).map(narrow).into())
                })?
            }
            Self::House(side) => Grid::from_fn(size, |cell| {
                let [row, column] = [cell.row(), cell.column()];
                let mut dice =
                    fastrand::Rng::with_seed(seed ^ ((row / side) << 16 | (column / side)) as u64);
                // A door that falls outside its wall leaves the wall shut.
                let doors = [(); 2].map(|()| dice.usize(1..side + side / 4));
                match [row % side, column % side] {
                    [0, along] => along == doors[0],
                    [along, 0] => along == doors[1],
                    _ => true,
                }
            })?,
            Self::Room(side) => {
                let outside = made(Family::Random, size, Some(30))?.into_grid();
                Grid::from_fn(size, |cell| match cell.level().max(cell.row()).max(cell.column()) {
                    far if far > side => outside.is_open(cell),
                    far => far < side,
                })?
            }
        })
    }
}

impl Asked {
    fn pairs(self, grid: &Grid, terrain: Landscape, seed: u64) -> Vec<[Position; 2]> {
        let sides: [usize; 3] = grid.size().into();
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut open_cell = |range: std::ops::Range<usize>| loop {
            let pick = |side: usize| dice.usize(range.start.min(side - 1)..range.end.min(side));
            let cell = sides.map(pick).into();
            if grid.is_open(cell) {
                return cell;
            }
        };
        let ranges = match terrain {
            Landscape::Room(side) => [0..side, side + 1..2 * side],
            _ => [0..usize::MAX, 0..usize::MAX],
        };
        match self {
            Self::Pairs(count) | Self::Lengths(count) => {
                (0..count).map(|_| ranges.clone().map(&mut open_cell)).collect()
            }
            Self::Corners | Self::Spread => {
                let open = || grid.size().positions().filter(|&cell| grid.is_open(cell));
                open().next().zip(open().last()).map(Into::into).into_iter().collect()
            }
            Self::Faces | Self::Field => Vec::new(),
        }
    }

    /// The seconds of the queue, and ours. Both begin without working memory.
    fn time(self, grid: &Grid, mut bytes: ByteGrid, pairs: &[[Position; 2]]) -> Result<[f64; 2]> {
        let [levels, rows, columns] = grid.size().into();
        let level = |at| Region::new([at, 0, 0].into(), [at, rows - 1, columns - 1].into());
        let first = match self {
            Self::Spread => Region::new(pairs[0][0], pairs[0][0]),
            _ => level(0),
        };
        let starts = bytes.open_cells(first);
        let mut solver = Solver::new();
        solver.set_threads(NonZero::new(1));
        let (seconds, agree) = match self {
            Self::Faces => {
                let (theirs, expected) = timed(|| bytes.queue_to_last_level(&starts));
                let (ours, steps) = timed(|| solver.distance(grid, level(0), level(levels - 1)));
                ([theirs, ours], steps? == expected.map(u64::from))
            }
            Self::Field | Self::Spread => {
                let (theirs, expected) = timed(|| bytes.queue_field(&starts));
                let (ours, field) = timed(|| solver.distance_field(grid, first));
                let at = |cell| u64::from(expected[bytes.index(cell) as usize]).checked_sub(1);
                ([theirs, ours], field?.iter().eq(grid.size().positions().map(at)))
            }
            Self::Lengths(_) => {
                let plain = |&ends: &[Position; 2]| octile_astar(grid, ends);
                let (theirs, expected) = timed(|| pairs.iter().map(plain).collect::<Vec<_>>());
                let moves = Moves::new().with_connectivity(Connectivity::Edges);
                let search =
                    |&[start, exit]: &[Position; 2]| solver.length(grid, start, exit, moves);
                let (ours, lengths) =
                    timed(|| pairs.iter().map(search).collect::<Result<Vec<_>, _>>());
                let differs = |(ours, theirs): (&Option<f64>, Option<f64>)| {
                    (ours.unwrap_or(-1.0) - theirs.unwrap_or(-1.0)).abs() > 1e-3
                };
                ([theirs, ours], !lengths?.iter().zip(expected).any(differs))
            }
            Self::Corners | Self::Pairs(_) => {
                let queue = |&[start, exit]: &[Position; 2]| {
                    bytes.restore();
                    bytes.queue_between(bytes.index(start), bytes.index(exit)).map(u64::from)
                };
                let (theirs, expected) = timed(|| pairs.iter().map(queue).collect::<Vec<_>>());
                let search = |&[start, exit]: &[Position; 2]| solver.distance(grid, start, exit);
                let (ours, steps) =
                    timed(|| pairs.iter().map(search).collect::<Result<Vec<_>, _>>());
                ([theirs, ours], steps? == expected)
            }
        };
        ensure!(agree, "the answers differ");
        Ok(seconds)
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed().as_secs_f64(), result)
}
