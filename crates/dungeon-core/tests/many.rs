//! Many answers from one search, bulk edits, packed grids and outlines.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dungeon_core::testing::{
    Dice, NaiveRule, answer_all, assert_batches_exact, assert_nearest_exact, damage, each_round,
};
use dungeon_core::{
    Axis, Batch, Connectivity, Cutout, Family, Generator, Grid, Metric, Moves, Position, Question,
    Region, Size, Solver, VolumeReader,
};

/// With each kind of rule in turn, and some open cells.
fn case(dice: &mut Dice, count: usize) -> (Grid, Option<NaiveRule>, Vec<Position>) {
    let shapes = [
        [1..9, 1..9, 2..12],
        [1..2, 30..90, 30..90],
        [9..25, 9..25, 9..40],
        [100..120, 85..90, 4..5],
    ];
    let grid = dice.dungeon(&shapes, 60).into_grid();
    let cells: Vec<Position> = (0..count).map(|_| dice.cell(grid.size())).collect();
    let (grid, rule) = dice.any_rule(grid, &cells);
    (grid, rule, cells)
}

fn answers(batch: &Batch, grid: &Grid, pairs: &[[Position; 2]], metric: Metric) {
    let question = |&[from, to]: &[Position; 2]| Question::between(from, to, true).by(metric);
    answer_all(batch, grid, &Vec::from_iter(pairs.iter().map(question)));
}

#[test]
fn pairs_that_share_an_end_are_exact_and_the_same_on_any_threads() {
    let batches = [1, 3].map(|threads| Batch::new(NonZero::new(threads)));
    for mut dice in each_round(300) {
        let count = dice.pick(&[4, 60]);
        let (grid, rule, cells) = case(&mut dice, count);
        assert_batches_exact(&batches, &grid, [&cells[..2], &cells], rule.as_ref());
    }
}

#[test]
fn a_shared_end_takes_about_one_field_and_near_ends_take_little() {
    let maze = Generator::new(1).dungeon(Family::Maze, Size::new(101, 101, 101), None).unwrap();
    let cells = Arc::new(AtomicU64::new(0));
    let mut batch = Batch::new(None);
    let mut dice = Dice::new(1);
    let counter = Arc::clone(&cells);
    batch.on_progress(move |progress| {
        counter.fetch_add(progress.new_cells(), Relaxed);
        ControlFlow::Continue(())
    });
    let grid = maze.grid();
    let moves = Moves::new().with_connectivity(Connectivity::Edges);
    let tips = std::iter::repeat_with(|| dice.cell(grid.size())).filter(|&cell| grid.is_open(cell));
    answers(
        &batch,
        grid,
        &Vec::from_iter(tips.take(100).map(|tip| [maze.start(), tip])),
        Metric::Length(moves),
    );
    assert!((1..2 * grid.open_cells()).contains(&cells.swap(0, Relaxed)));

    let mut open = Grid::from_fn(Size::new(200, 200, 200), |_| true).unwrap();
    let [root, near, shut_in] = [100, 102, 105].map(|at| Position::new(at, at, at));
    open.set_cells(Region::new([104; 3].into(), [106; 3].into()), false).unwrap();
    open.set_open(shut_in, true);
    for metric in [Metric::Steps, Metric::Length(moves)] {
        answers(&batch, &open, &[[root, near], [root, shut_in]], metric);
    }
    assert!(cells.load(Relaxed) < 400_000);
}

#[test]
fn each_cell_is_given_a_start_that_is_nearest() {
    for mut dice in each_round(300) {
        let count = dice.0.usize(1..5);
        let (grid, rule, starts) = case(&mut dice, count);
        assert_nearest_exact(&mut Solver::new(), &grid, &starts, rule.as_ref());
    }
}

#[test]
fn a_bulk_edit_changes_just_its_cells_and_a_packed_grid_reads_back() {
    for mut dice in each_round(300) {
        let (mut grid, _, cells) = case(&mut dice, 1);
        let before = grid.clone();
        let end = dice.end(cells[0], grid.size());
        let opens = dice.0.bool();
        let edited: std::collections::HashSet<_> = end.positions().into_iter().collect();
        grid.set_cells(end.cells(), opens).unwrap();
        for cell in grid.size().positions() {
            let expected = if edited.contains(&cell) {
                opens.then_some(before.cost(cell).unwrap_or(1.0))
            } else {
                before.cost(cell)
            };
            assert_eq!(grid.cost(cell), expected);
        }
        let mut bytes = grid.to_packed(false).unwrap();
        let reader = VolumeReader::new();
        assert!(reader.read_packed(&bytes).unwrap().grid() == &grid);
        damage(reader.read_packed(&bytes[..dice.0.usize(..bytes.len())]));
        *dice.0.choice(&mut bytes).unwrap() ^= 1 << dice.0.u8(..8);
        damage(reader.read_packed(&bytes));
    }
}

/// Every later release must read these bytes.
#[test]
fn the_first_packed_format_keeps_opening() {
    let header = b"dungeon\x01\x03\x00\x01\x02";
    let numbers = [1u64, 2, 2, 0b1001].map(u64::to_le_bytes);
    let costs = [0.5f32, 7.0].map(f32::to_le_bytes);
    let bytes =
        [header, numbers.as_flattened(), costs.as_flattened(), &u32::to_le_bytes(0x10af2e7f)]
            .concat();
    let volume = VolumeReader::new().read_packed(&bytes).unwrap();
    let costs = volume.grid().size().positions().map(|cell| volume.grid().cost(cell));
    assert!(volume.is_flat() && costs.eq([Some(0.5), None, None, Some(7.0)]));
}

#[test]
fn cells_outside_an_outline_are_neither_open_nor_counted() {
    let outline = Grid::from_fn(Size::new(1, 6, 8), |cell| {
        (1..4).contains(&cell.row()) && cell.column() > cell.row()
    })
    .unwrap();
    let grid = Grid::from_fn(Size::new(3, 6, 8), |cell| cell.row() != 2).unwrap();
    let cutout = Cutout::new(grid.clone().into(), Some(&outline)).unwrap();
    let [along, across] = [Axis::Column, Axis::Row]
        .map(|axis| Solver::new().measure_cutout(&cutout, axis, Moves::new()).unwrap());
    assert_eq!(
        (along.porosity(), along.spanning_porosity(), along.shortest()),
        (10.0 / 15.0, 6.0 / 15.0, Some(5.0))
    );
    assert!(!across.percolates() && Cutout::new(outline.into(), Some(&grid)).is_err());
}

#[test]
fn a_cutout_has_the_open_cells_within_its_outline_however_each_is_stored() {
    let shapes = [
        [2..9, 1..9, 2..150],
        [300..310, 20..30, 6..9],
        [4..7, 300..310, 30..40],
        [2..4, 900..950, 37..40],
    ];
    for mut dice in each_round(200) {
        let grid = dice.dungeon(&shapes, 60).into_grid();
        let size = grid.size();
        let own = Size::new(dice.pick(&[1, size.levels()]), size.rows(), size.columns());
        let bounds = Region::new(dice.cell(own), dice.cell(own));
        let is_inside = |cell: Position| {
            bounds.contains(cell)
                && (dice.0.bool() || [bounds.first(), bounds.last()].contains(&cell))
        };
        let outline = Grid::from_fn(own, is_inside).unwrap();
        let cutout = Cutout::new(grid.clone().into(), Some(&outline)).unwrap();
        let first = bounds.first();
        for cell in cutout.grid().size().positions() {
            let level = first.level() + cell.level();
            let at = |level| {
                Position::new(level, first.row() + cell.row(), first.column() + cell.column())
            };
            let expected = grid.is_open(at(level)) && outline.is_open(at(level % own.levels()));
            assert_eq!(cutout.grid().is_open(cell), expected);
        }
    }
}
