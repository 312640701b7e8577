//! Many answers from one search, bulk edits, packed grids and outlines.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dungeon_core::testing::{Dice, assert_route_exact, damage, each_round, is_near, naive_lengths};
use dungeon_core::{
    Answer, Axis, Batch, Connectivity, Cutout, Family, Generator, Grid, Metric, Moves, Position,
    Question, Size, Solver, VolumeReader,
};

/// With each metric in turn, and some open cells.
fn case(dice: &mut Dice, count: usize) -> (Grid, Metric, Moves, Vec<Position>) {
    let shapes = [
        [1..9, 1..9, 2..12],
        [1..2, 30..90, 30..90],
        [9..25, 9..25, 9..40],
        [100..120, 85..90, 4..5],
    ];
    let mut grid = dice.dungeon(&shapes, 60).into_grid();
    let cells: Vec<Position> = (0..count).map(|_| dice.cell(grid.size())).collect();
    grid.set_cells(&cells, true).unwrap();
    match (dice.0.u8(..3), dice.moves()) {
        (0, _) => (grid, Metric::Steps, Moves::new(), cells),
        (1, moves) => (grid, Metric::Length(moves), moves, cells),
        (_, moves) => (dice.weigh(&grid), Metric::Cost(moves), moves, cells),
    }
}

fn at(grid: &Grid, values: &[f64], cell: Position) -> f64 {
    values[(cell.level() * grid.size().rows() + cell.row()) * grid.size().columns() + cell.column()]
}

fn answers(batch: &Batch, grid: &Grid, pairs: &[[Position; 2]], metric: Metric) -> Vec<Answer> {
    let (mut all, question) =
        (Vec::new(), |&&[from, to]: &&[Position; 2]| Question::between(from, to, true).by(metric));
    batch.answer(grid, pairs.iter(), question, |answers| {
        all.extend(answers.into_iter().map(|(_, answer)| answer.unwrap()));
        ControlFlow::Continue(())
    });
    all
}

#[test]
fn pairs_that_share_an_end_are_exact_and_the_same_on_any_threads() {
    let batches = [1, 3].map(|threads| Batch::new(NonZero::new(threads)));
    for mut dice in each_round(300) {
        let count = dice.pick(&[4, 60]);
        let (grid, metric, moves, cells) = case(&mut dice, count);
        let lengths = [0, 1].map(|root| naive_lengths(&grid, &cells[root..=root], moves));
        let pairs: Vec<_> =
            cells.iter().flat_map(|&cell| [[cells[0], cell], [cell, cells[1]]]).collect();
        let [one, other] = batches.each_ref().map(|batch| answers(batch, &grid, &pairs, metric));
        assert!(
            one.len() == pairs.len()
                && one.iter().map(Answer::route).eq(other.iter().map(Answer::route))
        );
        for (nth, (pair, answer)) in pairs.iter().zip(one).enumerate() {
            let expected = at(&grid, &lengths[nth % 2], cells[nth / 2]);
            assert_route_exact(&grid, &answer, pair.map(Into::into), moves, expected);
        }
    }
}

#[test]
fn a_shared_end_takes_about_one_field_and_near_ends_take_little() {
    let maze = Generator::new(1).dungeon(Family::Maze, Size::new(101, 101, 101), None).unwrap();
    let (cells, mut batch, mut dice) =
        (Arc::new(AtomicU64::new(0)), Batch::new(None), Dice::new(1));
    let counter = Arc::clone(&cells);
    batch.on_progress(move |progress| {
        counter.fetch_add(progress.new_cells(), Relaxed);
        ControlFlow::Continue(())
    });
    let (grid, moves) = (maze.grid(), Moves::new().with_connectivity(Connectivity::Edges));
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
    open.set_cells(dungeon_core::Region::new([104; 3].into(), [106; 3].into()), false).unwrap();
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
        let (grid, metric, moves, starts) = case(&mut dice, count);
        let lengths: Vec<_> =
            starts.chunks(1).map(|start| naive_lengths(&grid, start, moves)).collect();
        let Ok(Answer::Nearest(nearest)) =
            Solver::new().answer(&grid, &Question::nearest(&starts).by(metric))
        else {
            panic!()
        };
        for cell in grid.size().positions() {
            let least = lengths
                .iter()
                .map(|lengths| at(&grid, lengths, cell))
                .fold(f64::INFINITY, f64::min);
            assert!(
                is_near(nearest.index(cell).map(|index| at(&grid, &lengths[index], cell)), least),
                "{cell}"
            );
            let distance = match nearest.field() {
                Answer::Field(field) => field.get(cell).map(|steps| steps as f64),
                Answer::LengthField(field) => field.get(cell).map(f64::from),
                other => panic!("{other:?}"),
            };
            assert!(is_near(distance, least));
        }
    }
}

#[test]
fn a_bulk_edit_changes_just_its_cells_and_a_packed_grid_reads_back() {
    for mut dice in each_round(300) {
        let (mut grid, _, _, cells) = case(&mut dice, 1);
        let (before, end, opens) = (grid.clone(), dice.end(cells[0], grid.size()), dice.0.bool());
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
        let (mut bytes, reader) = (grid.to_packed(false).unwrap(), VolumeReader::new());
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
    let (numbers, costs) =
        ([1u64, 2, 2, 0b1001].map(u64::to_le_bytes), [0.5f32, 7.0].map(f32::to_le_bytes));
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
