//! Simpler versions of one dungeon, boldest first.

use std::collections::HashSet;
use std::iter;
use std::ops::Range;

use dungeon_core::{Dungeon, Grid, Position, Size};

/// Rock is cleared in at most this many parts: a large dungeon is no clearer for a little less.
const MOST_ROCK_PARTS: usize = 32;

/// In dungeons up to this size, each end is tried in every earlier cell.
const FEW_CELLS: u64 = 36;

/// Halves of `0..length`, then quarters, and so on down to parts of `shortest`.
pub fn parts(length: usize, shortest: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = iter::successors(Some(length.div_ceil(2).max(1)), move |&width| {
        (width > shortest).then(|| width.div_ceil(2))
    });
    widths.flat_map(move |width| {
        (0..length).step_by(width).map(move |start| start..length.min(start + width))
    })
}

/// With fewer levels, rows or columns. An end in the part removed moves to its edge.
pub fn smaller(dungeon: &Dungeon) -> impl Iterator<Item = Dungeon> {
    let sides: [usize; 3] = dungeon.grid().size().into();
    let mut cuts: Vec<(usize, Range<usize>)> =
        (0..3).flat_map(|axis| parts(sides[axis], 1).map(move |cut| (axis, cut))).collect();
    cuts.sort_by_key(|(axis, cut)| sides[*axis] / cut.len());
    cuts.into_iter().filter_map(move |(axis, cut)| {
        let mut sides = sides;
        sides[axis] -= cut.len();
        let last = sides[axis].checked_sub(1)?;
        let along = |cell: Position, change: &dyn Fn(usize) -> usize| {
            let mut cell: [usize; 3] = cell.into();
            cell[axis] = change(cell[axis]);
            Position::from(cell)
        };
        let ends = [dungeon.start(), dungeon.exit()].map(|end| {
            along(end, &|at| {
                if at < cut.start { at } else { (at.max(cut.end) - cut.len()).min(last) }
            })
        });
        let original = |cell| along(cell, &|at| if at < cut.start { at } else { at + cut.len() });
        build(sides.into(), ends, |cell| dungeon.grid().is_open(original(cell)))
    })
}

/// With less rock.
pub fn clearer(dungeon: &Dungeon) -> impl Iterator<Item = Dungeon> {
    let grid = dungeon.grid();
    let rock: Vec<Position> = grid.size().positions().filter(|&cell| !grid.is_open(cell)).collect();
    let shortest = if rock.len() <= 4 * MOST_ROCK_PARTS { 1 } else { rock.len() / MOST_ROCK_PARTS };
    let all = (rock.len() > 1).then_some(0..rock.len());
    all.into_iter().chain(parts(rock.len(), shortest)).filter_map(move |part| {
        let cleared: HashSet<&Position> = rock[part].iter().collect();
        build(grid.size(), [dungeon.start(), dungeon.exit()], |cell| {
            grid.is_open(cell) || cleared.contains(&cell)
        })
    })
}

/// With an end earlier in reading order, which often frees a level, row or column for removal.
pub fn ends_moved(dungeon: &Dungeon) -> impl Iterator<Item = Dungeon> {
    let size = dungeon.grid().size();
    (0..2).flat_map(move |which| {
        let ends = [dungeon.start(), dungeon.exit()];
        let places: Vec<Position> = if size.cells() <= FEW_CELLS {
            size.positions().collect()
        } else {
            let toward_zero = |axis: usize, divisor: usize| {
                let mut cell: [usize; 3] = ends[which].into();
                cell[axis] -= cell[axis] / divisor;
                Position::from(cell)
            };
            (0..3).flat_map(|axis| [toward_zero(axis, 1), toward_zero(axis, 2)]).collect()
        };
        places.into_iter().filter(move |&place| place < ends[which]).filter_map(move |place| {
            let mut ends = ends;
            ends[which] = place;
            build(size, ends, |cell| dungeon.grid().is_open(cell))
        })
    })
}

/// `None` if the ends have met.
fn build(size: Size, ends: [Position; 2], is_open: impl Fn(Position) -> bool) -> Option<Dungeon> {
    let grid = Grid::from_fn(size, |cell| ends.contains(&cell) || is_open(cell)).ok()?;
    Dungeon::new(grid, ends[0], ends[1]).ok()
}
