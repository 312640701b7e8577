//! Dungeons aimed at particular mistakes, which random ones seldom expose.

use dungeon_core::{Dungeon, Error, Family, Generator, Grid, Position, Size};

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

fn swapped(dungeon: Dungeon) -> Result<Dungeon, Error> {
    let (start, exit) = (dungeon.exit(), dungeon.start());
    Dungeon::new(dungeon.into_grid(), start, exit)
}

/// The limits: of arrays, of "infinity", of queues and of recursion.
pub fn extremes(generator: &mut Generator, side: usize) -> Result<Vec<Dungeon>, Error> {
    let (cube, last) = (Size::new(side, side, side), side - 1);
    let mut dungeons = Vec::new();
    // Full length on each choice of axes, both ways, and then the same with a wall across.
    for long in Size::new(2, 2, 2).positions().skip(1).take(6) {
        let size =
            Size::from(<[usize; 3]>::from(long).map(|long| if long == 1 { side } else { 2 }));
        dungeons.extend([
            open(size)?,
            swapped(open(size)?)?,
            generator.dungeon(Family::Sealed, size, Some(0))?,
        ]);
    }
    dungeons.push(open(cube)?);
    // The longest routes that we know how to make.
    dungeons.push(generator.dungeon(Family::Snake, cube, None)?);
    dungeons.push(generator.dungeon(Family::Tangle, cube, None)?);
    // A walled-in exit makes a search visit everything; from the centre, its queue is longest.
    let from_corner = |cell: Position| 3 * last - cell.level() - cell.row() - cell.column();
    let centre = Position::new(last / 2, last / 2, last / 2);
    dungeons.push(Dungeon::new(
        Grid::from_fn(cube, |cell| from_corner(cell) != 1)?,
        centre,
        last_cell(cube),
    )?);
    // Something small after something large shows what was not cleared in between.
    dungeons.push(generator.dungeon(
        Family::Sealed,
        Size::new(side.min(3), side.min(3), side.min(3)),
        Some(0),
    )?);
    dungeons.push(swapped(open(cube)?)?);
    // A full-size wall on each axis: a move that wraps round, or an index that overflows, gets by.
    for axis in 0..3 {
        let wall =
            Grid::from_fn(cube, |cell| side < 3 || <[usize; 3]>::from(cell)[axis] != side / 2)?;
        dungeons.push(Dungeon::new(wall, last_cell(cube), Position::new(0, 0, 0))?);
    }
    Ok(dungeons)
}
