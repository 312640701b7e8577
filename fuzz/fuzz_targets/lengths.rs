//! Any grid, rule and ends, on one reused solver. Lengths, routes and fields agree with the naive
//! Dijkstra. So do fields by tiles, with any instruction set and on several threads.

#![no_main]

use std::cell::RefCell;

use arbitrary::Arbitrary;
use dungeon_core::Solver;
use dungeon_core::testing::{
    Dice, Methods, assert_lengths_exact, instruction_sets, solver_of, solver_with, with_short_turns,
};

/// The seeds give the large structure, and the edits give the fuzzer a hold on single cells.
#[derive(Arbitrary, Debug)]
struct LengthCase {
    /// For the grid, the ends and the rule.
    seeds: [u16; 3],
    is_flat: bool,
    /// For each axis, some digits and a power of two.
    spacing: Option<[(u8, i8); 3]>,
    /// A seed for the cell, and whether it is open.
    edits: Vec<(u16, bool)>,
}

thread_local! {
    /// In a race, another method may win before the jump points show a fault.
    static SOLVERS: RefCell<[Solver; 2]> = RefCell::new([Solver::new(), solver_of(Methods::Jumps)]);
}

libfuzzer_sys::fuzz_target!(|input: LengthCase| {
    let [mut layout, mut dice, mut rule] = input.seeds.map(|seed| Dice::new(seed.into()));
    let shapes = [
        [1..7, 1..11, 2..71],
        [15..19, 15..19, 2..4],
        [1..2, 1..41, 2..91],
    ];
    let shapes = if input.is_flat {
        &shapes[2..]
    } else {
        &shapes[..2]
    };
    let mut grid = layout.dungeon(shapes, 90).into_grid();
    for (place, open) in input.edits {
        grid.set_open(Dice::new(place.into()).cell(grid.size()), open);
    }
    let ends = [(); 2].map(|()| {
        let cell = dice.cell(grid.size());
        grid.set_open(cell, true);
        dice.end(cell, grid.size())
    });
    // Cubing makes most powers small, and the divisor keeps the ratios within the limit.
    let size_of = |(digits, power): (u8, i8)| {
        (1.0 + f64::from(digits) / 100.0) * 2f64.powi(i32::from(power).pow(3) / 349_000)
    };
    let mut moves = rule.moves();
    if let Some(spacing) = input.spacing {
        moves = moves.with_spacing(spacing.map(size_of)).unwrap();
    }
    let mut by_tiles = with_short_turns(
        solver_with(rule.pick(&instruction_sets())),
        rule.pick(&[1, 3]),
    );
    assert_lengths_exact(&mut by_tiles, &grid, ends.each_ref(), moves);
    SOLVERS.with_borrow_mut(|solvers| {
        for solver in solvers.iter_mut().take(if input.is_flat { 2 } else { 1 }) {
            assert_lengths_exact(solver, &grid, ends.each_ref(), moves);
        }
    });
});
