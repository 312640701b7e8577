//! Any grid, rule and ends, on one reused solver. Lengths, routes and fields agree with the naive
//! Dijkstra.
#![no_main]

use std::cell::RefCell;

use arbitrary::Arbitrary;
use dungeon_core::testing::{Methods, OwnedCells, assert_lengths_exact, solver_of};
use dungeon_core::{
    Connectivity, Corners, Family, Generator, Moves, Position, Region, Size, Solver,
};

/// Taken modulo the sides.
type Coordinates = [u8; 3];

#[derive(Arbitrary, Debug)]
struct LengthCase {
    sides: [u8; 3],
    is_flat: bool,
    rock_percent: u8,
    seed: u8,
    neighbours: u8,
    avoids_corners: bool,
    /// For each axis, some digits and a power of two.
    spacing: Option<[(u8, i8); 3]>,
    forms: [u8; 2],
    ends: [(Coordinates, Option<(Coordinates, Coordinates)>); 2],
    edits: Vec<(Coordinates, bool)>,
}

thread_local! {
    /// In a race, another method may win before the jump points show a fault.
    static SOLVERS: RefCell<[Solver; 2]> = RefCell::new([Solver::new(), solver_of(Methods::Jumps)]);
}

libfuzzer_sys::fuzz_target!(|input: LengthCase| {
    let longest = if input.is_flat {
        [1, 40, 90]
    } else {
        [6, 10, 70]
    };
    let sides = [0, 1, 2].map(|axis| usize::from(input.sides[axis] % longest[axis]) + 1);
    let (size, rock) = (Size::from(sides), Some(input.rock_percent % 90));
    let Ok(dungeon) = Generator::new(input.seed.into()).dungeon(Family::Random, size, rock) else {
        return;
    };
    let mut grid = dungeon.into_grid();
    let cell =
        |at: Coordinates| Position::from([0, 1, 2].map(|axis| usize::from(at[axis]) % sides[axis]));
    for &(at, open) in &input.edits {
        grid.set_open(cell(at), open);
    }
    let ends = [0, 1].map(|nth| {
        let (own, more) = input.ends[nth];
        grid.set_open(cell(own), true);
        let more = more.map(|(corner, other)| Region::new(cell(corner), cell(other)));
        OwnedCells::new(
            more.into_iter().chain([cell(own).into()]).collect(),
            size,
            input.forms[nth],
        )
    });

    // Cubing makes most powers small, and the divisor keeps the ratios within the limit.
    let size_of = |(digits, power): (u8, i8)| {
        (1.0 + f64::from(digits) / 100.0) * 2f64.powi(i32::from(power).pow(3) / 349_000)
    };
    let neighbours = [
        Connectivity::Faces,
        Connectivity::Edges,
        Connectivity::Corners,
    ];
    let moves = Moves::new()
        .with_connectivity(neighbours[usize::from(input.neighbours) % neighbours.len()])
        .with_corners(if input.avoids_corners {
            Corners::Avoid
        } else {
            Corners::Cut
        })
        .with_spacing(
            input
                .spacing
                .map_or([1.0; 3], |spacing| spacing.map(size_of)),
        )
        .unwrap();
    SOLVERS.with_borrow_mut(|solvers| {
        for solver in solvers.iter_mut().take(if input.is_flat { 2 } else { 1 }) {
            assert_lengths_exact(solver, &grid, ends.each_ref(), moves);
        }
    });
});
