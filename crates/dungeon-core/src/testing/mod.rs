//! Oracles and properties shared by the tests and the fuzz targets. Not public API.

mod batches;
mod cases;
mod lengths;
mod routes;

use std::collections::VecDeque;
use std::io::{self, Read, Seek, Write};
use std::num::NonZero;

pub use batches::{answer_all, assert_batches_exact, assert_nearest_exact};
pub use cases::{Dice, each_round, rounds};
pub use lengths::{
    NaiveRule, OwnedCells, assert_lengths_exact, assert_route_exact, is_near, naive_lengths,
};
pub use routes::{assert_cut_off_exact, assert_routes_exact, assert_straight_exact, naive_line};

use crate::bits::vectors::InstructionSet;
use crate::geometry::Axes;
pub use crate::prices::WALK_CELL;
pub use crate::strategy::Strategy;
pub use crate::switches::Methods;
use crate::{
    Case, Dungeon, Fault, Grid, Markers, Moves, Parts, Position, Question, Reader, Region, Size,
    Solver, check,
};

/// What was wrong with a question.
pub fn refusal<T: std::fmt::Debug>(result: Result<T, crate::Error>) -> crate::QuestionError {
    let Err(crate::Error::BadQuestion(error)) = result else { panic!("{result:?}") };
    error
}

/// Portable code first, then every instruction set that this processor has.
pub fn instruction_sets() -> Vec<InstructionSet> {
    let best = InstructionSet::new();
    let mut sets = vec![InstructionSet::fallback(), InstructionSet::baseline()];
    #[cfg(target_arch = "x86_64")]
    sets.extend(
        [best.as_sse4_2().map(InstructionSet::Sse4_2), best.as_avx2().map(InstructionSet::Avx2)]
            .into_iter()
            .flatten(),
    );
    sets.push(best);
    sets.dedup_by_key(|set| std::mem::discriminant(set));
    sets
}

pub fn solver_with(instruction_set: InstructionSet) -> Solver {
    let mut solver = Solver::new();
    solver.context.instruction_set = instruction_set;
    solver
}

/// A solver that goes straight to the race, and has only `methods` run. With the wave alone, it
/// also finds lengths as it would on a vast grid.
pub fn solver_of(methods: Methods) -> Solver {
    let mut solver = Solver::new();
    solver.context.switches.methods = methods;
    solver
}

/// A search by cost then changes its method every few cells, any field is found by tiles, and tiles
/// and the fill use their threads at once.
pub fn with_short_turns(mut solver: Solver, threads: usize) -> Solver {
    solver.context.switches.has_short_turns = true;
    solver.set_threads(NonZero::new(threads));
    solver
}

/// Each race then waits for the fill to end.
pub fn with_fill_first(mut solver: Solver) -> Solver {
    solver.context.switches.methods = Methods::Fill;
    solver.set_threads(NonZero::new(2));
    solver
}

/// What answered the last question.
pub fn strategy_of(solver: &Solver) -> Strategy {
    solver.context.strategy.expect("a query was answered")
}

/// The work of a query on `solver` with one thread, in the units of `prices.rs`, and its answer.
pub fn work_of(solver: &mut Solver, grid: &Grid, from: Region, to: Region) -> (u64, Option<u64>) {
    solver.set_threads(NonZero::new(1));
    let steps = solver.distance(grid, from, to).expect("valid ends");
    let raced = !matches!(
        strategy_of(solver),
        Strategy::Flood
            | Strategy::DepthFirst
            | Strategy::ByteQueue
            | Strategy::Dilation
            | Strategy::Pocket
    );
    (if raced { solver.steps.work() } else { 0 }, steps)
}

/// The textbook search from every open cell of `from`: distances in reading order.
/// It shares nothing with the solver but `Grid::is_open`.
pub fn naive_distances(grid: &Grid, from: Region) -> Vec<Option<u64>> {
    let [levels, rows, columns]: [usize; 3] = grid.size().into();
    let slot = |[level, row, column]: [usize; 3]| (level * rows + row) * columns + column;
    let mut distances = vec![None; levels * rows * columns];
    let mut queue: VecDeque<([usize; 3], u64)> =
        from.positions().map(|cell| (cell.into(), 0)).collect();
    while let Some((cell, distance)) = queue.pop_front() {
        if !grid.is_open(cell.into()) || distances[slot(cell)].is_some() {
            continue;
        }
        distances[slot(cell)] = Some(distance);
        for axis in 0..3 {
            for change in [-1, 1] {
                let mut next = cell;
                next[axis] = next[axis].wrapping_add_signed(change);
                queue.push_back((next, distance + 1));
            }
        }
    }
    distances
}

pub fn naive_distance(grid: &Grid, from: Region, to: Region) -> Option<u64> {
    let cells = grid.size().positions().zip(naive_distances(grid, from));
    cells.filter(|&(cell, _)| to.contains(cell)).filter_map(|(_, distance)| distance).min()
}

/// Asserts that the solver finds `expected`, and a legal route of that length.
/// Returns what found the distance.
pub fn assert_solves(
    solver: &mut Solver,
    grid: &Grid,
    from: Region,
    to: Region,
    expected: Option<u64>,
) -> Strategy {
    let distance = solver.distance(grid, from, to).expect("valid ends");
    let strategy = strategy_of(solver);
    assert_eq!(distance, expected, "{strategy:?} from {from} to {to} in {}", grid.size());

    let answer = solver.answer(grid, &Question::between(from, to, true)).expect("valid ends");
    assert_eq!(answer.steps(), expected, "{strategy:?} route");
    let steps = expected.map_or(f64::INFINITY, |steps| steps as f64);
    assert_route_exact(grid, &answer, [from.into(), to.into()], Moves::new(), steps);
    strategy
}

/// Every other order of the axes.
pub const AXES: [[usize; 3]; 5] = [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// Asserts the naive answer, also with the ends swapped and with the axes in the order `axes`.
pub fn assert_exact(
    solver: &mut Solver,
    grid: &Grid,
    from: Region,
    to: Region,
    axes: [usize; 3],
) -> [Strategy; 3] {
    let expected = naive_distance(grid, from, to);
    let axes = Axes::new(axes);
    let [turned_from, turned_to] = [from, to]
        .map(|end| Region::new(axes.apply(end.first().0).into(), axes.apply(end.last().0).into()));
    let turned = Grid::from_fn(Size(axes.apply(grid.size().0)), |cell| {
        grid.is_open(axes.undo(cell.0).into())
    });
    [
        assert_solves(solver, grid, from, to, expected),
        assert_solves(solver, grid, to, from, expected),
        assert_solves(solver, &turned.expect("a small grid"), turned_from, turned_to, expected),
    ]
}

/// Hands out `bytes` in pieces of the given sizes, over and over. A size of 0 is an interruption.
pub struct Chunked<'a> {
    bytes: &'a [u8],
    sizes: std::iter::Cycle<std::vec::IntoIter<usize>>,
}

impl<'a> Chunked<'a> {
    pub fn new(bytes: &'a [u8], sizes: &[usize]) -> Self {
        Self { bytes, sizes: [sizes, &[1]].concat().into_iter().cycle() }
    }
}

impl Read for Chunked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.sizes.next() {
            Some(size @ 1..) => (&mut self.bytes).take(size as u64).read(buffer),
            _ => Err(io::ErrorKind::Interrupted.into()),
        }
    }
}

/// A header can ask for no more memory than a fuzzer may take.
const MOST_CELLS: u64 = 1 << 26;

/// Everything that a reader makes of a text.
#[derive(Debug, Default, PartialEq)]
pub struct Parsed {
    pub cases: Vec<Case>,
    pub warnings: Vec<Fault>,
    pub error: Option<Fault>,
}

impl Parsed {
    pub fn new(input: impl Read, instruction_set: InstructionSet) -> Self {
        let mut reader = Reader::new(input).max_cells(MOST_CELLS);
        reader.settings.instruction_set = instruction_set;
        let mut reading = Self::default();
        reading.add(&mut reader);
        reading
    }

    fn add(&mut self, reader: &mut Reader<impl Read>) {
        loop {
            // Some dungeons are first tried from the buffer, which must change nothing.
            if self.cases.len() % 3 == 2 {
                self.cases.extend(reader.next_buffered_case(Markers::Both));
            }
            // Others overwrite the one before.
            let next = match self.cases.last().cloned() {
                Some(mut case) if self.cases.len() % 4 != 3 => {
                    reader.next_case_into(&mut case, Markers::Both).map(|read| read.then_some(case))
                }
                _ => reader.next_case(Markers::Both),
            };
            self.warnings.extend_from_slice(reader.warnings());
            match next {
                Ok(Some(case)) => self.cases.push(case),
                Ok(None) => return,
                Err(crate::Error::Malformed(fault)) => return self.error = Some(fault),
                Err(error) => panic!("{error}"),
            }
        }
    }

    pub fn dungeons(&self) -> Vec<Dungeon> {
        let dungeon =
            |case: &Case| Dungeon::new(case.grid().clone(), case.start()?, case.exit()?).ok();
        self.cases.iter().map(|case| dungeon(case).expect("two open ends")).collect()
    }
}

pub struct PartCounts {
    pub parts: usize,
    pub on_threads: usize,
}

/// Asserts that a file of `bytes`, read in parts of about `part_bytes`, is `whole`.
pub fn assert_parts_agree(bytes: &[u8], part_bytes: u64, whole: &Parsed) -> PartCounts {
    let mut file = tempfile::tempfile().expect("a temporary file");
    file.write_all(bytes).expect("room for the text");
    let [_, counts] = [None, Some(3)].map(|threads| {
        (&file).rewind().expect("a plain file");
        let mut parts = Parts::new(&file).expect("a plain file").max_cells(MOST_CELLS);
        parts.part_bytes = part_bytes;
        let mut reading = Parsed::default();
        let mut counts = PartCounts { parts: 0, on_threads: 0 };
        for part in parts {
            counts.parts += 1;
            if let Some(case) =
                threads.and_then(|threads| part.read_on_threads(threads, Markers::Both))
            {
                reading.cases.push(case);
                counts.on_threads += 1;
                continue;
            }
            let mut reader = part.reader();
            reading.add(&mut reader);
            if reader.has_ended() {
                break;
            }
        }
        assert_eq!(&reading, whole, "in parts of {part_bytes} on {threads:?} threads");
        counts
    });
    counts
}

pub fn contest_text(dungeons: &[Dungeon]) -> String {
    dungeons.iter().map(Dungeon::to_string).chain(["0 0 0\n".to_owned()]).collect()
}

/// Asserts what must hold of any bytes at all, and returns their reading.
pub fn assert_reads_consistently(bytes: &[u8], chunk_sizes: &[usize]) -> Parsed {
    let reading = Parsed::new(bytes, InstructionSet::new());
    for set in instruction_sets() {
        assert_eq!(Parsed::new(bytes, set), reading, "with {set:?}");
    }
    // A byte at a time, no row is ever whole in the buffer: the fast path against the general rule.
    for sizes in [chunk_sizes, &[]] {
        assert_eq!(
            Parsed::new(Chunked::new(bytes, sizes), InstructionSet::new()),
            reading,
            "in {sizes:?}"
        );
    }
    for part_bytes in [1, 100] {
        assert_parts_agree(bytes, part_bytes, &reading);
    }

    let dungeons = reading.dungeons();
    let printed = contest_text(&dungeons);
    let again = Parsed::new(printed.as_bytes(), InstructionSet::new());
    assert_eq!((again.dungeons(), again.warnings, again.error), (dungeons, vec![], None));

    let is_valid = |bytes: &[u8]| {
        let mut valid = true;
        check(bytes, 1 << 8, |_| valid = false).expect("no I/O");
        valid
    };
    let fits =
        reading.cases.iter().all(|case| case.grid().size().0.iter().all(|&side| side <= 1 << 8));
    assert_eq!(is_valid(printed.as_bytes()), fits);
    assert_eq!(is_valid(bytes), fits && bytes == printed.as_bytes(), "only printed text is valid");
    reading
}

pub fn opening(values: &str) -> crate::VolumeReader {
    crate::VolumeReader::new().open_values(values.parse().expect("open values"))
}

/// The cells of the volumes in the tests.
pub fn is_open(cell: Position) -> bool {
    (7 * cell.level() + 3 * cell.row() + cell.column() * cell.column()) % 5 >= 2
}

/// What was wrong with a volume.
pub fn damage<T: std::fmt::Debug>(result: Result<T, crate::Error>) -> crate::VolumeError {
    let Err(crate::Error::BadVolume(error)) = result else { panic!("{result:?}") };
    error
}

/// The work that `solver` has counted since it was made.
pub fn work_so_far(solver: &Solver) -> u64 {
    solver.context.watcher.work()
}
