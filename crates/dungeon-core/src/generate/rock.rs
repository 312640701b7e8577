//! Families made by scattering rock. Each returns its start and exit.

use super::{Generator, Site};
use crate::bits::OutOfMemory;
use crate::{Dungeon, Error, Position, Region, Size, Solver};

fn scatter(site: &mut Site, rock_percent: usize) {
    site.size.positions().for_each(|cell| {
        let is_open = site.generator.below(100) >= rock_percent;
        site.set_open(cell, is_open);
    });
}

fn fill(site: &mut Site, corner: Position, opposite: Position, open: bool) {
    Region::new(corner, opposite).positions().for_each(|cell| site.set_open(cell, open));
}

fn wall(site: &mut Site, axis: usize, at: usize) {
    let [mut first, mut last] = site.corners();
    first.0[axis] = at;
    last.0[axis] = at;
    fill(site, first, last, false);
}

/// The last of the longest axes.
fn longest_axis(size: Size) -> usize {
    (0..3).max_by_key(|&axis| size.0[axis]).expect("three axes")
}

fn two_cells(generator: &mut Generator, size: Size) -> [Position; 2] {
    loop {
        let ends = [generator.position(size), generator.position(size)];
        if ends[0] != ends[1] {
            return ends;
        }
    }
}

pub(super) fn random(site: &mut Site, rock_percent: usize) -> [Position; 2] {
    scatter(site, rock_percent);
    two_cells(site.generator, site.size)
}

pub(super) fn rubble(site: &mut Site, rock_percent: usize) -> [Position; 2] {
    scatter(site, rock_percent);
    // A clearing all but surely touches the large connected space, if there is one.
    let [first, last] = site.corners();
    let reach = site.size.0.map(|side| (side / 8).min(15));
    fill(site, first, Position(reach), true);
    fill(site, last, Position([0, 1, 2].map(|axis| last.0[axis] - reach[axis])), true);
    [first, last]
}

pub(super) fn sealed(site: &mut Site, rock_percent: usize) -> [Position; 2] {
    let ends = rubble(site, rock_percent);
    let axis = longest_axis(site.size);
    wall(site, axis, site.size.0[axis] / 2);
    ends
}

pub(super) fn baffles(site: &mut Site, rock_percent: usize) -> [Position; 2] {
    let ends = rubble(site, rock_percent);
    let axis = longest_axis(site.size);
    let length = site.size.0[axis];
    // In fewer than 8 cells the walls would touch each other.
    for nth in (1..=3).filter(|&nth| length >= 8 || (length >= 3 && nth == 2)) {
        let at = (length * nth / 4).min(length - 2);
        wall(site, axis, at);
        let mut hole =
            Position(site.size.0.map(|side| if nth == 2 { side / 8 } else { side - 1 - side / 8 }));
        for along in at - 1..=at + 1 {
            hole.0[axis] = along;
            site.set_open(hole, true);
        }
    }
    ends
}

/// Random heights on a coarse lattice, blended smoothly between its knots.
struct Noise {
    grain: usize,
    lattice: Size,
    heights: Vec<u8>,
}

impl Noise {
    fn new(generator: &mut Generator, size: Size) -> Result<Self, OutOfMemory> {
        let grain = (size.0[longest_axis(size)] / 8).clamp(2, 12);
        let lattice = Size(size.0.map(|side| side / grain + 2));
        let mut heights = Vec::new();
        heights.try_reserve_exact(lattice.cells() as usize)?;
        heights.extend((0..lattice.cells()).map(|_| generator.below(256) as u8));
        Ok(Self { grain, lattice, heights })
    }

    /// Whole numbers only, so that every platform agrees.
    fn height(&self, cell: Position) -> usize {
        let knot = cell.0.map(|at| at / self.grain);
        let past = cell.0.map(|at| at % self.grain);
        let pull = |corner: usize| {
            let side = [corner & 1, corner >> 1 & 1, corner >> 2];
            let weight =
                |axis: usize| if side[axis] == 1 { past[axis] } else { self.grain - past[axis] };
            let knot = Position::new(knot[0] + side[0], knot[1] + side[1], knot[2] + side[2]);
            usize::from(self.heights[self.lattice.ordinal(knot)])
                * weight(0)
                * weight(1)
                * weight(2)
        };
        (0..8).map(pull).sum()
    }
}

pub(super) fn caves(site: Site, rock_percent: usize) -> Result<Dungeon, Error> {
    const SAMPLES: usize = 1000;
    const TRIES: usize = 8;
    let Site { generator, mut builder, size, .. } = site;
    let noise = Noise::new(generator, size)?;
    let mut samples: Vec<usize> =
        (0..SAMPLES).map(|_| noise.height(generator.position(size))).collect();
    samples.sort_unstable();
    let rock_from =
        samples.get(SAMPLES - SAMPLES * rock_percent / 100).copied().unwrap_or(usize::MAX);
    size.positions().for_each(|cell| builder.set_open(cell, noise.height(cell) < rock_from));

    // Open pairs to choose from; the first is made open if need be.
    let mut pairs: Vec<[Position; 2]> = (0..SAMPLES)
        .map(|_| two_cells(generator, size))
        .filter(|ends| ends.iter().all(|&end| builder.is_open(end)))
        .take(TRIES)
        .collect();
    if pairs.is_empty() {
        pairs.push(two_cells(generator, size));
        pairs[0].iter().for_each(|&end| builder.set_open(end, true));
    }
    let grid = builder.build();
    let mut solver = Solver::new();
    let mut ends = pairs[0];
    for pair in pairs {
        if solver.distance(&grid, pair[0], pair[1])?.is_some() {
            ends = pair;
            break;
        }
    }
    Dungeon::new(grid, ends[0], ends[1])
}
