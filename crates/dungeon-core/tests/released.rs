//! The released API, item by item. Most of it is checked by compiling. Add to this file at each
//! release, and never change or remove what it has.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{self, Cursor, Read, Seek, Write};
use std::iter::FusedIterator;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use dungeon_core::{
    Case, DEFAULT_MAX_CELLS, Dungeon, End, Error, Family, Fault, FaultKind, Field, Generator, Grid,
    GridBuilder, Location, Markers, OpenValues, ParseError, Position, Positions, Queries, Query,
    Reader, Region, Route, Selection, Size, Solver, Volume, VolumeReader, check,
};

type Bytes = &'static [u8];
type Outcome<T> = Result<T, Error>;

macro_rules! implements {
    ($([$($type:ty),*]: [$($bounds:tt)*];)*) => {$(
        const _: () = {
            const fn holds<T: $($bounds)*>() {}
            $(holds::<$type>();)*
        };
    )*};
}

implements! {
    [Position, Location]: [Ord + Display];
    [Position, Size, Region, Selection, Location, End, Markers, Family]: [Copy + Eq + Hash];
    [Query]: [Copy + Eq];
    [Grid, Dungeon, Case, Route, Fault, FaultKind, ParseError]: [Clone + Eq];
    [OpenValues, Volume]: [Clone + PartialEq];
    [Generator, VolumeReader, Positions<'static>]: [Clone];
    [Size, Region, Selection, End, Dungeon]: [Display];
    [Solver, VolumeReader]: [Default];
    [Error, Fault, FaultKind, ParseError]: [std::error::Error + Send + Sync + 'static];
    [Error]: [From<io::Error> + From<Fault>];
    [Selection, OpenValues]: [FromStr<Err = ParseError>];
    [Position, Size]: [From<[usize; 3]> + Into<[usize; 3]>];
    [Region]: [From<Position>];
    [Positions<'static>]: [ExactSizeIterator<Item = Position> + FusedIterator];
    [&'static Route]: [IntoIterator<Item = Position, IntoIter = Positions<'static>>];
    [Reader<Bytes>]: [FusedIterator<Item = Outcome<Dungeon>>];
    [Queries<Bytes>]: [Iterator<Item = Outcome<Query>>];
    [Reader<Bytes>, Queries<Bytes>]: [Debug + Send + Sync + Unpin];
    [
        Case, Dungeon, End, Family, Fault, FaultKind, Field, Generator, Grid, GridBuilder, Location,
        Markers, OpenValues, ParseError, Position, Positions<'static>, Query, Region, Route,
        Selection, Size, Solver, Volume
    ]: [Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe];
}

macro_rules! signatures {
    ($($item:expr => $type:ty;)*) => {$(const _: $type = $item;)*};
}

signatures! {
    Position::new => fn(usize, usize, usize) -> Position;
    [Position::level, Position::row, Position::column] => [fn(Position) -> usize; 3];
    Size::new => fn(usize, usize, usize) -> Size;
    [Size::levels, Size::rows, Size::columns] => [fn(Size) -> usize; 3];
    Size::cells => fn(Size) -> u64;
    Size::contains => fn(Size, Position) -> bool;
    Region::new => fn(Position, Position) -> Region;
    [Region::first, Region::last] => [fn(Region) -> Position; 2];
    Region::contains => fn(Region, Position) -> bool;
    Selection::resolve => fn(Selection, Size) -> Outcome<Region>;

    Grid::size => fn(&Grid) -> Size;
    Grid::is_open => fn(&Grid, Position) -> bool;
    Grid::open_cells => fn(&Grid) -> u64;
    [GridBuilder::all_rock, GridBuilder::all_open] => [fn(Size) -> Outcome<GridBuilder>; 2];
    GridBuilder::set_open => fn(&mut GridBuilder, Position, bool);
    GridBuilder::is_open => fn(&GridBuilder, Position) -> bool;
    GridBuilder::build => fn(GridBuilder) -> Grid;
    Dungeon::new => fn(Grid, Position, Position) -> Outcome<Dungeon>;
    Dungeon::grid => fn(&Dungeon) -> &Grid;
    [Dungeon::start, Dungeon::exit] => [fn(&Dungeon) -> Position; 2];
    Dungeon::into_grid => fn(Dungeon) -> Grid;

    Solver::new => fn() -> Solver;
    Route::steps => fn(&Route) -> u64;
    [Route::start, Route::exit] => [fn(&Route) -> Position; 2];
    Route::positions => fn(&Route) -> Positions<'_>;
    Field::size => fn(&Field) -> Size;
    Field::get => fn(&Field, Position) -> Option<u64>;

    Reader::new => fn(Bytes) -> Reader<Bytes>;
    Reader::max_cells => fn(Reader<Bytes>, u64) -> Reader<Bytes>;
    Reader::interactive => fn(Reader<Bytes>, bool) -> Reader<Bytes>;
    Reader::next_case => fn(&mut Reader<Bytes>, Markers) -> Outcome<Option<Case>>;
    Reader::warnings => fn(&Reader<Bytes>) -> &[Fault];
    [Case::number, Case::line] => [fn(&Case) -> u64; 2];
    Case::grid => fn(&Case) -> &Grid;
    [Case::start, Case::exit] => [fn(&Case) -> Option<Position>; 2];
    Case::into_grid => fn(Case) -> Grid;
    Fault::kind => fn(&Fault) -> &FaultKind;
    Fault::location => fn(&Fault) -> Location;
    Fault::case => fn(&Fault) -> Option<u64>;
    Fault::excerpt => fn(&Fault) -> (&str, &str);
    [Location::line, Location::column] => [fn(Location) -> u64; 2];

    VolumeReader::new => fn() -> VolumeReader;
    VolumeReader::max_cells => fn(VolumeReader, u64) -> VolumeReader;
    VolumeReader::open_values => fn(VolumeReader, OpenValues) -> VolumeReader;
    Volume::grid => fn(&Volume) -> &Grid;
    Volume::is_flat => fn(&Volume) -> bool;
    Volume::into_grid => fn(Volume) -> Grid;
    [Queries::from_scen, Queries::from_3dscen] => [fn(Bytes, Size) -> Queries<Bytes>; 2];
    [Query::number, Query::line] => [fn(Query) -> u64; 2];
    [Query::start, Query::exit] => [fn(Query) -> Position; 2];

    Generator::new => fn(u64) -> Generator;
    Generator::dungeon => fn(&mut Generator, Family, Size, Option<u8>) -> Outcome<Dungeon>;
    Generator::size => fn(&mut Generator, usize) -> Size;
    Family::ALL => &[Family];
    Family::name => fn(Family) -> &'static str;
    Family::has_rock_share => fn(Family) -> bool;
}

// These can be called in a constant.
const _: () = {
    let (cell, size) = (Position::new(1, 2, 3), Size::new(1, 2, 3));
    assert!(cell.level() == size.levels() && cell.row() == size.rows());
    assert!(cell.column() == size.columns() && size.cells() == 6);
    assert!(Family::Caves.has_rock_share() && Family::Caves.name().len() == 5);
    assert!(DEFAULT_MAX_CELLS == 1 << 34);
};

/// Never called: each generic item, with no more than its released bounds.
#[allow(dead_code)]
mod generic {
    use super::*;

    const fn in_a_constant(region: Region, location: Location) -> ([Position; 2], [u64; 2]) {
        ([region.first(), region.last()], [location.line(), location.column()])
    }

    fn geometry(size: Size, region: Region) -> impl Iterator<Item = Position> + Send + 'static {
        size.positions().chain(region.positions())
    }

    fn grid(size: Size, is_open: impl FnMut(Position) -> bool) -> Outcome<Grid> {
        Grid::from_fn(size, is_open)
    }

    fn search<A: Into<Region>, B: Into<Region>>(grid: &Grid, from: fn() -> A, to: fn() -> B) {
        let _: Outcome<Option<u64>> = Solver::new().distance(grid, from(), to());
        let _: Outcome<Option<Route>> = Solver::new().route(grid, from(), to());
        let _: Outcome<Field> = Solver::new().distance_field(grid, from());
    }

    fn field(field: &Field, file: impl Write) -> impl ExactSizeIterator<Item = Option<u64>> + Send {
        let _: io::Result<()> = field.write_npy(file, true);
        field.iter()
    }

    fn read<R: Read, T: Read + Seek>(input: fn() -> R, tiff: T, report: impl FnMut(Fault)) {
        let reader = &VolumeReader::new();
        let _: Outcome<Volume> = reader.read_npy(input());
        let _: Outcome<Volume> = reader.read_tiff(tiff);
        let _: Outcome<Volume> = reader.read_map(input());
        let _: Outcome<Volume> = reader.read_3dmap(input());
        let _: Outcome<u64> = check(input(), 30usize, report);
        let _ = Reader::new(input()).next();
        let _ = Queries::from_scen(input(), Size::new(1, 1, 1)).next();
    }

    /// These two cannot gain a variant.
    fn exhaustive(end: End, markers: Markers) {
        let (End::Start | End::Exit) = end;
        let (Markers::Both | Markers::Start | Markers::Exit | Markers::Neither) = markers;
    }

    fn error(error: Error) {
        use Error::*;
        match error {
            Io(cause) => _ = cause as io::Error,
            Malformed(fault) => _ = fault as Fault,
            BadVolume { reason: text, .. } | OpenValuesNeeded { found: text, .. } => {
                _ = text as String;
            }
            TooManyCells { size, limit, .. } => _ = (size, limit) as (Size, u64),
            EmptySelection { selection, size, .. } => _ = (selection, size) as (String, Size),
            EmptyGrid { size, .. } => _ = size as Size,
            Outside { end, region, size, .. } => _ = (end, region, size) as (End, Region, Size),
            NoOpenCell { end, region, .. } => _ = (end, region) as (End, Region),
            _ => _ = [Error::OutOfMemory, Error::SameCell, Error::TooFar],
        }
    }

    fn fault(kind: FaultKind) {
        use FaultKind::*;
        let _ = [Binary, CaseCount, NegativeSide, ZeroSide, NumberTooLarge];
        let _ = [NoDungeon, Title, TextAfterEnd];
        match kind {
            Expected { what: text, .. } | Untidy { problem: text, .. } => _ = text as &'static str,
            TooManyCells { size, limit, .. } => _ = (size, limit) as (Size, u64),
            ShortRow { expected, found, .. }
            | CellsLeftOver { expected, found, .. }
            | TooFewRows { expected, found, .. }
            | EndsEarly { expected, found, .. }
            | LevelHeight { expected, found, .. } => _ = [expected, found] as [usize; 2],
            LongRow { expected, .. } | TooManyRows { expected, .. } => _ = [expected] as [usize; 1],
            UnknownCharacter { found, .. } => _ = char::is_ascii(&found),
            MissingEnd { end, .. } => _ = end as End,
            SecondEnd { end, first, .. } => _ = (end, first) as (End, Location),
            OutsideMap { cell, size, .. } => _ = (cell, size) as (Position, Size),
            OtherMap { expected, found, .. } => _ = [expected, found] as [Size; 2],
            RowsShareLine { line, columns, .. } => _ = (line, columns) as (u64, usize),
            SideTooLong { side, limit, .. } => _ = [side, limit] as [usize; 2],
            _ => {}
        }
    }
}

#[test]
fn families_keep_their_names() {
    use Family::*;
    let families = [Random, Open, Rubble, Sealed, Baffles, Caves, Maze, Snake, Tangle];
    let names = "random open rubble sealed baffles caves maze snake tangle";
    assert_eq!(families.map(Family::name).join(" "), names);
    assert!(families.iter().all(|family| Family::ALL.contains(family)));
}

#[test]
fn values_print_as_documented() {
    let (cell, size) = (Position::new(1, 2, 3), Size::new(1, 1, 2));
    assert_eq!(format!("{cell} {size}"), "(1,2,3) 1x1x2");
    let dungeon = Reader::new(Cursor::new("1 1 2 SE")).next().unwrap().unwrap();
    assert_eq!(dungeon.to_string(), "1 1 2\nSE\n\n");
}
