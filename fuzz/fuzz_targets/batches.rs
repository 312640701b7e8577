//! Any grid and rule, with pairs that share their ends. Batches and `nearest` agree with the naive
//! Dijkstra, with and without routes, and the threads change no route.
#![no_main]

use std::cell::RefCell;
use std::num::NonZero;

use arbitrary::Arbitrary;
use dungeon_core::testing::{Dice, assert_batches_exact, assert_nearest_exact, with_short_turns};
use dungeon_core::{Batch, Position, Solver};

/// The seeds give the large structure, and the lists give the fuzzer a hold on single cells.
#[derive(Arbitrary, Debug)]
struct BatchCase {
    /// For the grid and the rule.
    seeds: [u16; 2],
    /// A seed for each cell. Cells may come twice.
    roots: (u16, Option<u16>, Option<u16>),
    tips: Vec<u16>,
    rock: Vec<u16>,
}

/// More would only slow the fuzzer down.
const MOST_TIPS: usize = 40;

thread_local! {
    /// They are kept, so that what one case leaves in a solver meets the next.
    static BATCHES: [Batch; 2] = [1, 3].map(|threads| Batch::new(NonZero::new(threads)));
    static SOLVER: RefCell<Solver> = RefCell::new(with_short_turns(Solver::new(), 2));
}

libfuzzer_sys::fuzz_target!(|input: BatchCase| {
    let [mut layout, mut dice] = input.seeds.map(|seed| Dice::new(seed.into()));
    let shapes = [[1..2, 1..40, 2..70], [1..6, 1..12, 2..20]];
    let mut grid = layout.dungeon(&shapes, 60).into_grid();
    let size = grid.size();
    let cell = |seed: u16| Dice::new(seed.into()).cell(size);
    for &seed in &input.rock {
        grid.set_open(cell(seed), false);
    }
    let (first, second, third) = input.roots;
    let roots: Vec<Position> = [Some(first), second, third]
        .into_iter()
        .flatten()
        .map(cell)
        .collect();
    let tips: Vec<Position> = input.tips.into_iter().take(MOST_TIPS).map(cell).collect();
    let (grid, rule) = dice.any_rule(grid, &[&roots[..], &tips].concat());
    BATCHES.with(|batches| assert_batches_exact(batches, &grid, [&roots, &tips], rule.as_ref()));
    SOLVER.with_borrow_mut(|solver| assert_nearest_exact(solver, &grid, &roots, rule.as_ref()));
});
