//! Any grid of costs, rule and ends. Costs, routes and fields agree with the naive Dijkstra, by each
//! method, with any instruction set and on several threads. A flat grid may have a size for each row,
//! and then may also be without costs.
#![no_main]

use arbitrary::Arbitrary;
use dungeon_core::Grid;
use dungeon_core::testing::{
    Dice, assert_lengths_exact, instruction_sets, solver_with, with_short_turns,
};

/// The seed gives the large structure, and the edits give the fuzzer a hold on single cells.
#[derive(Arbitrary, Debug)]
struct CostCase {
    seed: u32,
    threads: u8,
    is_thin: bool,
    /// A seed for the cell, and a power of ten for its cost.
    edits: Vec<(u16, i8)>,
}

libfuzzer_sys::fuzz_target!(|input: CostCase| {
    let mut dice = Dice::new(input.seed.into());
    let dungeon = dice.dungeon(
        &[
            [1..2, 1..40, 2..40],
            [1..4, 1..20, 2..20],
            [15..19, 1..4, 2..20],
        ],
        60,
    );
    let mut grid = dice.weigh(dungeon.grid());
    // Now and then only a thin object is left.
    if input.is_thin {
        let size = grid.size();
        let rock = Grid::from_fn(size, |cell| {
            !cell.row().is_multiple_of(30) || cell.level() > 0
        });
        grid.set_cells(&rock.unwrap(), false).unwrap();
    }
    for (place, power) in input.edits {
        let cell = Dice::new(place.into()).cell(grid.size());
        let cost = match power {
            ..-60 => 0.0,
            91.. => f64::INFINITY,
            _ => 10f64.powf(f64::from(power) / 10.0),
        };
        grid.set_cost(cell, cost).unwrap();
    }
    let ends = [dungeon.start(), dungeon.exit()].map(|cell| {
        grid.set_open(cell, true);
        dice.end(cell, grid.size())
    });
    let solver = solver_with(dice.pick(&instruction_sets()));
    let mut solver = with_short_turns(solver, usize::from(input.threads % 3) + 1);
    let size = grid.size();
    if size.levels() > 1 || dice.0.bool() {
        return assert_lengths_exact(&mut solver, &grid, ends.each_ref(), dice.moves());
    }
    if dice.0.bool() {
        grid = Grid::from_fn(size, |cell| grid.is_open(cell)).unwrap();
    }
    let rule = dice.moves_by_row(size.rows());
    assert_lengths_exact(&mut solver, &grid, ends.each_ref(), rule);
});
