//! Dungeons aimed at particular mistakes, which random ones seldom expose.

use dungeon_core::{Dungeon, Error, Family, Generator, Grid, Position, Size};

use super::Feeding;
use crate::args::JUDGE_SIDE;
use crate::terminal::progress;

/// All dungeons up to this many cells are tried: some thousands, or if each needs a run, some hundreds.
pub fn tiny_cells(feeding: Feeding) -> usize {
    if feeding == Feeding::Batches { 6 } else { 4 }
}

/// Every dungeon of up to `most_cells` cells with no side above `max_side`, smallest first.
/// These catch mixed-up axes, missing moves and moves over an edge, with nothing left to shrink.
pub fn tiny(most_cells: usize, max_side: usize) -> impl Iterator<Item = Dungeon> {
    let sizes = (2..=most_cells).flat_map(move |cells| {
        let side = cells.min(max_side);
        let sizes = Size::new(side, side, side)
            .positions()
            .map(|last| Size::from(<[usize; 3]>::from(last).map(|at| at + 1)));
        sizes.filter(move |size| size.cells() == cells as u64)
    });
    sizes.flat_map(|size| {
        (0..1u32 << size.cells()).flat_map(move |rock| {
            let mut nth = 0..;
            let grid = Grid::from_fn(size, |_| nth.next().is_some_and(|nth| rock >> nth & 1 == 0))
                .expect("a tiny grid");
            let pairs = size
                .positions()
                .flat_map(move |start| size.positions().map(move |exit| (start, exit)));
            pairs.filter_map(move |(start, exit)| Dungeon::new(grid.clone(), start, exit).ok())
        })
    })
}

/// No rock, from the first corner to the last.
pub fn open(size: Size) -> Result<Dungeon, Error> {
    Dungeon::new(Grid::from_fn(size, |_| true)?, Position::new(0, 0, 0), last_cell(size))
}

fn last_cell(size: Size) -> Position {
    <[usize; 3]>::from(size).map(|side| side - 1).into()
}

pub fn swapped(dungeon: Dungeon) -> Result<Dungeon, Error> {
    let start = dungeon.exit();
    let exit = dungeon.start();
    Dungeon::new(dungeon.into_grid(), start, exit)
}

/// Dungeons with one purpose, which their name gives.
pub struct TestGroup {
    pub name: String,
    pub dungeons: Vec<Dungeon>,
}

impl TestGroup {
    pub fn new(name: &str, dungeons: Vec<Dungeon>) -> Self {
        Self { name: name.to_owned(), dungeons }
    }
}

/// The limits: of arrays, of "infinity", of queues and of recursion.
pub fn extremes(generator: &mut Generator, side: usize) -> Result<Vec<TestGroup>, Error> {
    let cube = Size::new(side, side, side);
    Ok(vec![
        TestGroup::new("full-length-axes", full_length_axes(generator, side)?),
        TestGroup::new("open-cube", vec![open(cube)?]),
        // The longest routes that we know how to make.
        TestGroup::new("long-snake", vec![generator.dungeon(Family::Snake, cube, None)?]),
        TestGroup::new("long-tangle", vec![long_tangle(generator, cube)?]),
        TestGroup::new("walled-in-exit", vec![walled_in_exit(cube)?]),
        TestGroup::new("wide-front", wide_fronts(side.min(JUDGE_SIDE))?),
        TestGroup::new("small-after-large", small_after_large(generator, side)?),
        TestGroup::new("walls", walls(side)?),
        TestGroup::new("leaks", leaks(side)?),
    ])
}

/// Full length on each choice of axes, both ways, and then the same with a wall across.
fn full_length_axes(generator: &mut Generator, side: usize) -> Result<Vec<Dungeon>, Error> {
    let mut dungeons = Vec::new();
    for long in Size::new(2, 2, 2).positions().skip(1).take(6) {
        let size =
            Size::from(<[usize; 3]>::from(long).map(|long| if long == 1 { side } else { 2 }));
        dungeons.extend([
            open(size)?,
            swapped(open(size)?)?,
            generator.dungeon(Family::Sealed, size, Some(0))?,
        ]);
    }
    Ok(dungeons)
}

/// At the judge's size, two in five tangles pass 10,000 steps, a favourite "infinity".
fn long_tangle(generator: &mut Generator, cube: Size) -> Result<Dungeon, Error> {
    const INFINITY: u64 = 10_000;
    const MOST_TRIES: u64 = 30;
    let mut tries_left = if cube.cells() < 2 * INFINITY { 1 } else { MOST_TRIES };
    loop {
        let tangle = generator.dungeon(Family::Tangle, cube, None)?;
        let steps = progress::solver().distance(tangle.grid(), tangle.start(), tangle.exit())?;
        tries_left -= 1;
        if steps > Some(INFINITY) || tries_left == 0 {
            return Ok(tangle);
        }
    }
}

/// A search visits everything; from the centre, its queue is longest.
pub fn walled_in_exit(cube: Size) -> Result<Dungeon, Error> {
    let last = cube.levels() - 1;
    let from_corner = |cell: Position| 3 * last - cell.level() - cell.row() - cell.column();
    let centre = Position::new(last / 2, last / 2, last / 2);
    Dungeon::new(Grid::from_fn(cube, |cell| from_corner(cell) != 1)?, centre, last_cell(cube))
}

/// Corridors lead from the centre to the middle of each eighth of an open cube, so that a search
/// spreads in all eight at once. At the judge's size, its queue then holds over 2,048 cells.
/// A ring that is too short loses some of them, so the exits are in several far places.
fn wide_fronts(side: usize) -> Result<Vec<Dungeon>, Error> {
    const LEAST_SIDE: usize = 16;
    if side < LEAST_SIDE {
        return Ok(Vec::new());
    }
    let centre = side / 2;
    let reach = side / 4;
    let last = side - 1;
    let from_centre = |cell: Position| <[usize; 3]>::from(cell).map(|at| at.abs_diff(centre));
    let to_corridor = |cell: Position| {
        let [level, row, column] = from_centre(cell);
        let beyond = |at: usize| at.saturating_sub(reach);
        let trunk = beyond(level) + row + column;
        let branch = level.abs_diff(reach) + beyond(row) + column;
        trunk.min(branch).min(level.abs_diff(reach) + row.abs_diff(reach) + beyond(column))
    };
    let is_mouth = |cell| from_centre(cell) == [reach, reach, reach + 1];
    let grid = Grid::from_fn(Size::new(side, side, side), |cell| {
        to_corridor(cell) != 1 || is_mouth(cell)
    })?;
    let corners =
        Size::new(2, 2, 2).positions().map(|corner| <[usize; 3]>::from(corner).map(|at| at * last));
    let exits = corners.chain([[centre, 0, centre], [centre, last, centre]]);
    exits.map(|exit| Dungeon::new(grid.clone(), [centre; 3].into(), exit.into())).collect()
}

/// Shows what was not cleared in between, and open cells left over just outside a small dungeon.
fn small_after_large(generator: &mut Generator, side: usize) -> Result<Vec<Dungeon>, Error> {
    let cube = Size::new(side, side, side);
    let small = side.min(3);
    let sealed = generator.dungeon(Family::Sealed, Size::new(small, small, small), Some(0))?;
    Ok([vec![open(cube)?, sealed], walls(small)?, vec![swapped(open(cube)?)?]].concat())
}

/// A wall on each axis: a move that wraps round, or an index that overflows, gets by.
fn walls(side: usize) -> Result<Vec<Dungeon>, Error> {
    let cube = Size::new(side, side, side);
    let wall = |axis: usize| {
        let is_open = |cell| side < 3 || <[usize; 3]>::from(cell)[axis] != side / 2;
        Dungeon::new(Grid::from_fn(cube, is_open)?, last_cell(cube), Position::new(0, 0, 0))
    };
    (0..3).map(wall).collect()
}

/// Two spaces that touch only in reading order: over the end of a level, or of a row.
fn leaks(side: usize) -> Result<Vec<Dungeon>, Error> {
    let mut dungeons = Vec::new();
    for side in [side.min(4), side] {
        let size = Size::new(2, side, side);
        for (seam, reach) in [(side * side, side), (side, side / 2)] {
            let cells: Vec<Position> =
                size.positions().skip(seam - reach).take(2 * reach).collect();
            let grid = Grid::from_fn(size, |cell| cells.binary_search(&cell).is_ok())?;
            let dungeon = Dungeon::new(grid, cells[0], cells[cells.len() - 1])?;
            dungeons.extend([dungeon.clone(), swapped(dungeon)?]);
        }
    }
    Ok(dungeons)
}
