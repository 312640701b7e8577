//! Any grid, metric and rule. Straightened routes, flows, the nearest patch and cut-offs agree with
//! naive geometry and the naive Dijkstra.
#![no_main]

use arbitrary::Arbitrary;
use dungeon_core::testing::{
    Dice, assert_routes_exact, instruction_sets, solver_with, with_short_turns,
};

/// The seeds give the large structure, and the list gives the fuzzer a hold on single cells.
#[derive(Arbitrary, Debug)]
struct RouteCase {
    /// For the grid, and for the rule and the ends.
    seeds: [u16; 2],
    has_short_turns: bool,
    /// A seed for the cell, and whether it is open.
    edits: Vec<(u16, bool)>,
}

libfuzzer_sys::fuzz_target!(|input: RouteCase| {
    let [mut layout, mut dice] = input.seeds.map(|seed| Dice::new(seed.into()));
    let shapes = [[1..2, 1..25, 2..50], [1..6, 1..9, 2..22]];
    let mut grid = layout.dungeon(&shapes, 60).into_grid();
    let size = grid.size();
    for (place, open) in input.edits {
        grid.set_open(Dice::new(place.into()).cell(size), open);
    }
    let cells = [dice.cell(size), dice.cell(size)];
    let (grid, rule) = dice.any_rule(grid, &cells);
    let ends = cells.map(|cell| dice.end(cell, size));
    let patches = cells.map(|cell| dice.around(cell, size));
    let mut solver = solver_with(dice.pick(&instruction_sets()));
    if input.has_short_turns {
        solver = with_short_turns(solver, 2);
    }
    assert_routes_exact(&mut solver, &grid, ends.each_ref(), &patches, rule.as_ref());
});
