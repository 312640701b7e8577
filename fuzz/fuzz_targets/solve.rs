//! Any dungeon, on a reused solver for each instruction set. Distances, routes and fields agree with
//! the naive search, also with the ends swapped, the axes permuted, or boxes for ends.
#![no_main]

use std::cell::RefCell;
use std::collections::HashSet;

use arbitrary::Arbitrary;
use dungeon_core::testing::{
    AXES, Strategy, assert_exact, instruction_sets, naive_distances, solver_with, with_fill_first,
    with_short_turns,
};
use dungeon_core::{Family, Generator, Position, Region, Size, Solver};

/// Enough for three vectors by two bands of rows.
const MOST_CELLS: usize = 50_000;

/// Taken modulo the sides.
type WideCoordinates = [u16; 3];

/// A generated dungeon gives the large structure that bytes alone would seldom find, and the
/// edits give the fuzzer a hold on single cells.
#[derive(Arbitrary, Debug)]
struct StepCase {
    sides: [u8; 3],
    /// Adds whole words to each row.
    widen: u8,
    /// Mostly halves the most cells a few times, since small grids run far faster.
    shrink: u8,
    family: u8,
    rock_percent: u8,
    seed: u16,
    axes: u8,
    /// Other ends, each as two corners; the second one only for a box.
    ends: Option<[(WideCoordinates, Option<WideCoordinates>); 2]>,
    edits: Vec<(WideCoordinates, bool)>,
}

/// As they are, and with the fill, which otherwise needs a far larger grid.
fn solvers() -> Vec<Solver> {
    let sets = instruction_sets();
    let plain = || sets.iter().copied().map(solver_with);
    let beside = with_short_turns(Solver::new(), 2);
    plain()
        .chain(plain().map(with_fill_first))
        .chain([beside])
        .collect()
}

thread_local! {
    static SOLVERS: RefCell<Vec<Solver>> = RefCell::new(solvers());
    static SEEN: RefCell<HashSet<Strategy>> = RefCell::default();
}

libfuzzer_sys::fuzz_target!(|input: StepCase| {
    let [levels, rows, columns] = input.sides.map(|side| usize::from(side) % 140 + 1);
    let columns = columns + 64 * usize::from(input.widen % 16).saturating_sub(8);
    let most_cells = (MOST_CELLS >> (input.shrink % 10)).max(columns);
    let rows = (rows - 1) % (most_cells / columns) + 1;
    let size = Size::new(
        (levels - 1) % (most_cells / rows / columns) + 1,
        rows,
        columns,
    );
    let family = Family::ALL[usize::from(input.family) % Family::ALL.len()];
    let made =
        Generator::new(input.seed.into()).dungeon(family, size, Some(input.rock_percent % 80));
    let Ok(dungeon) = made else { return };

    let sides: [usize; 3] = size.into();
    let cell = |at: WideCoordinates| {
        Position::from([0, 1, 2].map(|axis| usize::from(at[axis]) % sides[axis]))
    };
    let [from, to] = match input.ends {
        Some(ends) => {
            ends.map(|(corner, other)| Region::new(cell(corner), cell(other.unwrap_or(corner))))
        }
        None => [dungeon.start().into(), dungeon.exit().into()],
    };
    let mut grid = dungeon.into_grid();
    for &(at, open) in &input.edits {
        grid.set_open(cell(at), open);
    }
    grid.set_open(from.first(), true);
    grid.set_open(to.last(), true);

    SOLVERS.with_borrow_mut(|solvers| {
        let nth = usize::from(input.seed) % solvers.len();
        let solver = &mut solvers[nth];
        let axes = AXES[usize::from(input.axes) % AXES.len()];
        for strategy in assert_exact(solver, &grid, from, to, axes) {
            if SEEN.with_borrow_mut(|seen| seen.insert(strategy)) {
                eprintln!("reached {strategy:?}");
            }
        }
        if input.ends.is_some() {
            let field = solver.distance_field(&grid, from).unwrap();
            assert!(field.iter().eq(naive_distances(&grid, from)));
        }
    });
});
