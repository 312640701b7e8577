//! Costs for each cell, against the naive Dijkstra.

use std::io::Cursor;
use std::ops::ControlFlow;

use dungeon_core::testing::{
    Dice, assert_lengths_exact, damage, each_round, instruction_sets, is_near, naive_lengths,
    refusal, solver_with, with_short_turns, work_so_far,
};
use dungeon_core::{
    AnyField, Connectivity, Error, Grid, Metric, Moves, Position, Question, QuestionError, Raw,
    Region, Size, Solver, VolumeReader,
};

const ALL: Moves = Moves::new().with_connectivity(Connectivity::Corners);

/// Within one tile, and with whole and part tiles on each axis.
fn weighted(dice: &mut Dice) -> (Grid, [Position; 2]) {
    let shapes = [
        [1..9, 1..9, 2..12],
        [1..2, 2..100, 30..100],
        [31..70, 1..2, 31..70],
        [31..70, 31..70, 1..2],
        [2..5, 15..40, 15..40],
        [15..35, 15..20, 15..35],
        [30..50, 2..20, 2..5],
    ];
    let most_rock = dice.pick(&[1, 30, 80]);
    let dungeon = dice.dungeon(&shapes, most_rock);
    (dice.weigh(dungeon.grid()), [dungeon.start(), dungeon.exit()])
}

#[test]
fn every_rule_and_kind_of_end_is_exact_on_reused_solvers() {
    let mut solvers = [Solver::new(), with_short_turns(Solver::new(), 3)];
    for mut dice in each_round(500) {
        let (grid, ends) = weighted(&mut dice);
        let moves = dice.moves();
        let ends = ends.map(|cell| dice.end(cell, grid.size()));
        for solver in &mut solvers {
            assert_lengths_exact(solver, &grid, ends.each_ref(), moves);
        }
    }
}

#[test]
fn every_instruction_set_and_number_of_threads_gives_the_same_route_and_field() {
    for mut dice in each_round(80) {
        let (grid, [from, to]) = weighted(&mut dice);
        let metric = Metric::Cost(dice.moves());
        let answers = |set, threads| {
            let mut solver = with_short_turns(solver_with(set), threads);
            let field = solver.answer(&grid, &Question::field(from, f64::INFINITY).by(metric));
            let Ok(AnyField::Lengths(field)) = field else { panic!("{field:?}") };
            let answer =
                solver.answer(&grid, &Question::between(from, to, true).by(metric)).unwrap();
            (answer.cost(), answer.into_route(), field.into_values().to_vec())
        };
        let expected = answers(instruction_sets()[0], 1);
        for (threads, set) in (1..).zip(instruction_sets()) {
            assert!(answers(set, threads + 1) == expected, "{set:?}");
        }
    }
}

#[test]
fn no_kind_of_costs_takes_much_work_for_a_cell() {
    // A plain queue counts up to 140 for a cell, and may have to take over from the tiles.
    const MOST_WORK: u64 = 600;
    for mut dice in each_round(120) {
        let size = dice.pick(&[Size::new(48, 48, 48), Size::new(1, 330, 330)]);
        let grid = dice.weigh(&Grid::from_fn(size, |_| true).unwrap());
        let mut solver = Solver::new();
        let moves = dice.pick(&[Moves::new(), ALL]);
        let question = Question::field(Position::new(0, 0, 0), f64::INFINITY);
        solver.answer(&grid, &question.by(Metric::Cost(moves))).unwrap();
        let work = work_so_far(&solver) / size.cells();
        assert!(work < MOST_WORK, "{work} for each cell of {size}");
    }
}

#[test]
fn a_field_with_head_starts_is_the_least_of_those_of_its_starts() {
    let mut solvers = [Solver::new(), with_short_turns(Solver::new(), 3)];
    for mut dice in each_round(100) {
        let (grid, ends) = weighted(&mut dice);
        let moves = dice.moves();
        let cells = [ends[0], ends[1], ends[0], dice.cell(grid.size()), dice.cell(grid.size())];
        let fields = cells.map(|cell| naive_lengths(&grid, &[cell], moves));
        let scale = fields[0].iter().copied().filter(|cost| cost.is_finite()).fold(0.0, f64::max);
        let values =
            cells.map(|_| dice.pick(&[0.0, 0.01 * scale, 0.3 * scale, 2.0 * scale, f64::INFINITY]));
        let question = Question::field(&cells, f64::INFINITY).by(Metric::Cost(moves));
        for solver in &mut solvers {
            let field = solver.answer(&grid, &question.with_head_starts(&values)).unwrap();
            for (nth, cell) in grid.size().positions().enumerate() {
                let totals = fields.iter().zip(values).map(|(field, value)| field[nth] + value);
                assert!(is_near(field.get(cell), totals.fold(f64::INFINITY, f64::min)), "{cell}");
            }
            for wrong in [&values[1..], &[-1.0; 5], &[f64::NAN; 5]] {
                assert!(solver.answer(&grid, &question.with_head_starts(wrong)).is_err());
            }
        }
    }
}

#[test]
fn a_long_cheap_route_after_a_dear_cell_does_not_drift() {
    const MOVES: usize = 2_000_000;
    let line =
        Grid::from_costs(
            Size::new(1, 1, MOVES + 1),
            |cell| if cell.column() == 0 { 1e3 } else { 1e-6 },
        );
    let cost =
        Solver::new().cost(&line.unwrap(), Position::new(0, 0, 0), Position::new(0, 0, MOVES), ALL);
    assert!((cost.unwrap().unwrap() / 502.0 - 1.0).abs() < 1e-8);
}

#[test]
fn a_route_across_a_plain_of_cost_0_makes_no_needless_move() {
    let size = Size::new(1, 200, 200);
    let cell = |row, column| Position::new(0, row, column);
    let question = Question::between(cell(0, 0), cell(150, 0), true).by(Metric::Cost(Moves::new()));
    // The way round the wall leads away from the start.
    for (wall, steps) in [(0, 150), (199, 150 + 2 * 199)] {
        let is_wall = |cell: Position| cell.row() == 100 && cell.column() < wall;
        let grid = Grid::from_costs(size, |cell| if is_wall(cell) { f64::NAN } else { 0.0 });
        let answer = Solver::new().answer(&grid.unwrap(), &question).unwrap();
        assert_eq!((answer.cost(), answer.route().unwrap().steps()), (Some(0.0), steps));
    }
}

#[test]
fn a_short_route_costs_what_it_comes_near_and_a_long_search_can_be_cancelled() {
    for cost in [0.0, 1.0] {
        let mut grid = Grid::from_costs(Size::new(100, 100, 100), |_| cost).unwrap();
        // Before these dear levels, every cell is worth a look.
        grid.set_cost(Region::new(Position::new(50, 0, 0), Position::new(51, 99, 99)), 1e3)
            .unwrap();
        let mut solver = Solver::new();
        solver.on_progress(|_| ControlFlow::Break(()));
        let cell = |at: usize| Position::new(at, at, at);
        let mut between = |to| solver.cost(&grid, cell(40), cell(to), ALL);
        assert!((between(42).unwrap().unwrap() - cost * 12f64.sqrt()).abs() < 1e-7);
        assert!(matches!(between(99), Err(Error::Cancelled)));
        assert_eq!(between(40).unwrap(), Some(0.0));
    }
}

#[test]
fn a_changed_cost_counts_in_the_next_search_and_a_wrong_one_changes_nothing() {
    let mut grid = Grid::from_costs(Size::new(1, 1, 3), |_| 1.0).unwrap();
    let [from, middle, to] = [0, 1, 2].map(|at| Position::new(0, 0, at));
    let mut solver = Solver::new();
    for (cost, total) in [(9.0, Some(10.0)), (f64::NAN, None), (0.0, Some(1.0))] {
        grid.set_cost(middle, cost).unwrap();
        for wrong in [-1.0, 1e300] {
            assert_eq!(refusal(grid.set_cost(middle, wrong)), QuestionError::BadCost);
        }
        assert_eq!(solver.cost(&grid, from, to, ALL).unwrap(), total);
    }
    let plain = Grid::from_fn(grid.size(), |_| true).unwrap();
    assert!(refusal(solver.cost(&plain, from, to, ALL)).to_string().contains("no costs"));
}

#[test]
fn values_become_costs_in_either_order_and_a_negative_one_is_named() {
    let reader = VolumeReader::new().weighted(true);
    let raw = Raw::new(&[2, 3], ">i2".parse().unwrap()).unwrap();
    let bytes = [5i16, 0, 7, -3, 2, 300].map(i16::to_be_bytes);
    for (raw, cell, costs) in [
        (raw, "(1,0)", [5, 0, 7, -1, 2, 300]),
        (raw.in_fortran_order(), "(1,1)", [5, 7, 2, 0, -1, 300]),
    ] {
        let error = damage(reader.read_raw(bytes.as_flattened(), raw));
        assert_eq!(error.to_string(), format!("cell {cell} has the negative cost -3"));
        let grid = reader
            .clone()
            .open_values("0..".parse().unwrap())
            .read_raw(bytes.as_flattened(), raw)
            .unwrap()
            .into_grid();
        assert!(
            grid.size()
                .positions()
                .map(|cell| grid.cost(cell).map_or(-1, |cost| cost as i32))
                .eq(costs)
        );
    }
    let grid =
        reader.read_samples(Size::new(1, 1, 4), &[f64::NAN, f64::NEG_INFINITY, -0.0, 0.5]).unwrap();
    assert!(grid.size().positions().map(|cell| grid.cost(cell)).eq([
        None,
        None,
        Some(0.0),
        Some(0.5)
    ]));
}

#[test]
fn sparse_and_dense_stretches_of_values_become_the_same_costs_in_either_order() {
    for mut dice in each_round(40) {
        let sides = [dice.0.usize(1..50), dice.0.usize(1..50), dice.0.usize(1..90)];
        let size = Size::from(sides);
        // Stretches of one value, with scattered open cells, or with few that are rock.
        let shares = [(); 4].map(|()| dice.pick(&[0.0, 0.01, 0.9, 1.0]));
        let value = |nth: u64| match dice.0.f64() < shares[(4 * nth / size.cells()) as usize] {
            true => dice.pick(&[2.0, 0.0, nth as f32]),
            false => f32::INFINITY,
        };
        let values = Vec::from_iter((0..size.cells()).map(value));
        let bytes = Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
        let raw = Raw::new(&sides, "<f4".parse().unwrap()).unwrap();
        let [levels, rows, columns] = sides;
        for (raw, strides) in [
            (raw, [rows * columns, columns, 1]),
            (raw.in_fortran_order(), [1, levels, levels * rows]),
        ] {
            let volume = VolumeReader::new().weighted(true).read_raw(&bytes[..], raw).unwrap();
            let nth =
                |cell: [usize; 3]| (0..3).map(|axis| cell[axis] * strides[axis]).sum::<usize>();
            let expected = Grid::from_costs(size, |cell| values[nth(cell.into())].into());
            assert!(*volume.grid() == expected.unwrap(), "{size}");
        }
    }
}

/// Their costs stay in a list until something needs them in place. So each use gets a fresh grid.
#[test]
fn few_open_cells_of_a_large_array_serve_every_use() {
    let sides = [150, 140, 130];
    let size = Size::from(sides);
    let turned = Size::new(130, 140, 150).positions();
    let turned = turned.map(|cell| Position::new(cell.column(), cell.row(), cell.level()));
    let raw = Raw::new(&sides, "<f4".parse().unwrap()).unwrap();
    let orders =
        [(raw, Vec::from_iter(size.positions())), (raw.in_fortran_order(), turned.collect())];
    let [from, to] = [Position::new(0, 0, 0), Position::new(129, 129, 129)];
    // A rod among specks, which the second time are too many for the list.
    for specks_apart in [997, 37] {
        let cost = |cell: Position| {
            let [level, row, column] = cell.into();
            let mixed = 7 * level + 11 * row + 13 * column;
            let is_open =
                level.abs_diff(row) + row.abs_diff(column) < 3 || mixed % specks_apart == 0;
            if is_open { 1.0 + (mixed % 9) as f32 } else { f32::INFINITY }
        };
        let expected = Grid::from_costs(size, |cell| cost(cell).into()).unwrap();
        let costs = naive_lengths(&expected, &[from], ALL);
        let straight = Question::between(from, to, true).by(Metric::Cost(ALL)).straightened();
        let mut solver = Solver::new();
        for (raw, cells) in &orders {
            let bytes = Vec::from_iter(cells.iter().flat_map(|&cell| cost(cell).to_le_bytes()));
            let reader = VolumeReader::new().weighted(true);
            let read = || reader.read_raw(&bytes[..], *raw).unwrap().into_grid();
            let grid = read();
            assert!(
                grid == expected
                    && grid.to_packed(false).unwrap() == expected.to_packed(false).unwrap()
            );
            assert!(size.positions().all(|cell| grid.cost(cell) == expected.cost(cell)));
            let field = solver.cost_field(&grid, from, ALL).unwrap();
            assert!(
                field.iter().zip(&costs).all(|(own, &naive)| is_near(own.map(f64::from), naive))
            );
            let [own, other] =
                [&read(), &expected].map(|grid| solver.answer(grid, &straight).unwrap());
            assert!(
                own.cost().is_some() && own.cost() == other.cost() && own.route() == other.route()
            );
            assert!(read().clone() == expected);
            let mut edited = read();
            edited.set_cost(to, 0.5).unwrap();
            assert_eq!([edited.cost(from), edited.cost(to)], [expected.cost(from), Some(0.5)]);
        }
    }
}

#[test]
fn nodata_is_rock_and_a_field_keeps_its_place_on_the_map() {
    let read =
        |bytes: &[u8]| VolumeReader::new().weighted(true).read_tiff(Cursor::new(bytes)).unwrap();
    let volume = read(include_bytes!("volumes/special-geo.tif"));
    let grid = volume.grid();
    let from = Position::new(0, 0, 0);
    assert_eq!(
        (grid.cost(from), grid.open_cells(), volume.spacing().unwrap()),
        (Some(2.0), 5, Some([30.000001, 30.000001, 30.0]))
    );
    let question = Question::field(from, f64::INFINITY).by(Metric::Cost(ALL));
    let (Ok(AnyField::Lengths(field)), mut file) =
        (Solver::new().answer(grid, &question), Vec::new())
    else {
        panic!()
    };
    field.write_tiff_at(&mut file, true, volume.georeference(), None).unwrap();
    assert_eq!(read(&file).georeference(), volume.georeference());
    assert_ne!(volume.georeference(), &Default::default());
    let oblong = read(include_bytes!("volumes/special-geo-oblong.tif"));
    let [_, height, width] = oblong.spacing().unwrap().unwrap();
    assert_ne!(height, width);
}

#[test]
fn a_grid_with_costs_counts_steps_only_when_told_to() {
    // The straight way has fewer steps, and the way round costs less.
    let dear = Position::new(0, 0, 1);
    let grid = Grid::from_costs(Size::new(1, 2, 3), |cell| if cell == dear { 9.0 } else { 1.0 });
    let grid = grid.unwrap();
    let [from, to] = [0, 2].map(|column| Position::new(0, 0, column));
    let mut solver = Solver::new();
    let route = solver.cost_route(&grid, from, to, Moves::new()).unwrap().unwrap();
    assert_eq!(route.steps(), 4);
    assert_eq!(solver.cost_field(&grid, from, Moves::new()).unwrap().get(to), Some(4.0));

    let no_metric = dungeon_core::QuestionError::NoMetric;
    assert_eq!(refusal(solver.distance(&grid, from, to)), no_metric);
    assert_eq!(refusal(solver.route(&grid, from, to)), no_metric);
    assert_eq!(refusal(solver.distance_field(&grid, from)), no_metric);
    assert_eq!(refusal(solver.answer(&grid, &Question::nearest(&[from]))), no_metric);
    let pair = Question::between(from, to, false);
    let mut answers = Vec::new();
    dungeon_core::Batch::new(None).answer(
        &grid,
        0..9,
        |_| pair,
        |some| {
            answers.extend(some.into_iter().map(|(_, answer)| refusal(answer)));
            std::ops::ControlFlow::Continue(())
        },
    );
    assert_eq!(answers, vec![no_metric; 9]);
    assert_eq!(solver.answer(&grid, &pair.by(Metric::Steps)).unwrap().steps(), Some(2));
}
