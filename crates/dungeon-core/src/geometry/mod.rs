//! Places and extents. The axes are always (level, row, column), counted from 0.

pub mod line;
pub mod packing;
pub mod step;

use std::{array, fmt};

use step::Step;

/// The place of one cell. It prints as `(level,row,column)`, or with `{:#}` as `(row,column)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub(crate) [usize; 3]);

impl Position {
    /// The cell at `level`, `row` and `column`, each counted from 0.
    pub const fn new(level: usize, row: usize, column: usize) -> Self {
        Self([level, row, column])
    }

    /// The level, from 0.
    pub const fn level(self) -> usize {
        self.0[0]
    }

    /// The row, from 0.
    pub const fn row(self) -> usize {
        self.0[1]
    }

    /// The column, from 0.
    pub const fn column(self) -> usize {
        self.0[2]
    }

    /// The steps to `other` if no rock were in the way.
    #[inline(always)]
    pub(crate) fn manhattan(self, other: Self) -> u64 {
        (0..3).map(|axis| self.0[axis].abs_diff(other.0[axis]) as u64).sum()
    }

    /// Of the straight line to `other`, or `u64::MAX` if it is more.
    pub(crate) fn squared_distance(self, other: Self) -> u64 {
        let square = |axis: usize| (self.0[axis].abs_diff(other.0[axis]) as u64).saturating_pow(2);
        (0..3).map(square).fold(0, u64::saturating_add)
    }

    /// Wraps round below 0, which gives a position outside every grid.
    #[inline]
    pub(crate) fn moved(self, step: Step) -> Self {
        let change = step.change();
        Self(array::from_fn(|axis| self.0[axis].wrapping_add_signed(change[axis])))
    }
}

impl From<[usize; 3]> for Position {
    fn from(axes: [usize; 3]) -> Self {
        Self(axes)
    }
}

impl From<Position> for [usize; 3] {
    fn from(position: Position) -> Self {
        position.0
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.alternate() {
            true => write!(f, "({},{})", self.row(), self.column()),
            false => write!(f, "({},{},{})", self.level(), self.row(), self.column()),
        }
    }
}

/// How many levels, rows and columns a grid has. It prints as `3x4x5`, or with `{:#}` as `4x5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size(pub(crate) [usize; 3]);

impl Size {
    /// Any three numbers make a size; a grid needs each to be at least 1.
    pub const fn new(levels: usize, rows: usize, columns: usize) -> Self {
        Self([levels, rows, columns])
    }

    /// The number of levels.
    pub const fn levels(self) -> usize {
        self.0[0]
    }

    /// The number of rows in a level.
    pub const fn rows(self) -> usize {
        self.0[1]
    }

    /// The number of cells in a row.
    pub const fn columns(self) -> usize {
        self.0[2]
    }

    /// The number of cells, or `u64::MAX` if there are more.
    pub const fn cells(self) -> u64 {
        (self.levels() as u64)
            .saturating_mul(self.rows() as u64)
            .saturating_mul(self.columns() as u64)
    }

    /// Whether a grid of this size has a cell at `position`.
    #[inline]
    pub fn contains(self, position: Position) -> bool {
        (0..3).all(|axis| position.0[axis] < self.0[axis])
    }

    /// Every position, in reading order: the column changes fastest.
    pub fn positions(self) -> impl Iterator<Item = Position> + use<> {
        positions_between([0; 3], self.0)
    }

    /// Every cell, of which there must be one.
    pub(crate) fn region(self) -> Region {
        Region { first: Position([0; 3]), last: Position(self.0.map(|side| side - 1)) }
    }

    /// The first cell of the row after that of `position`.
    #[inline]
    pub(crate) fn row_after(self, position: Position) -> Position {
        match position.row() + 1 {
            row if row < self.rows() => Position::new(position.level(), row, 0),
            _ => Position::new(position.level() + 1, 0, 0),
        }
    }

    /// The position `cells` further on in reading order.
    #[inline]
    pub(crate) fn advanced(self, position: Position, cells: usize) -> Position {
        let column = position.column() + cells;
        if column < self.columns() {
            return Position::new(position.level(), position.row(), column);
        }
        let row = position.row() + column / self.columns();
        let level = position.level() + row / self.rows();
        Position::new(level, row % self.rows(), column % self.columns())
    }

    /// What `step` adds to an ordinal, wrapping.
    pub(crate) fn offset(self, step: Step) -> usize {
        (0..3).map(|axis| step.change()[axis] * self.strides()[axis] as isize).sum::<isize>()
            as usize
    }

    /// What a step up each axis adds to an ordinal.
    pub(crate) fn strides(self) -> [usize; 3] {
        [self.rows() * self.columns(), self.columns(), 1]
    }

    /// Where `position` comes in [`Size::positions`].
    #[inline]
    pub(crate) fn ordinal(self, position: Position) -> usize {
        (position.level() * self.rows() + position.row()) * self.columns() + position.column()
    }

    /// The reverse of [`Size::ordinal`].
    #[inline]
    pub(crate) fn position(self, ordinal: usize) -> Position {
        self.advanced(Position([0; 3]), ordinal)
    }
}

impl From<[usize; 3]> for Size {
    fn from(axes: [usize; 3]) -> Self {
        Self(axes)
    }
}

impl From<Size> for [usize; 3] {
    fn from(size: Size) -> Self {
        size.0
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.alternate() {
            true => write!(f, "{}x{}", self.rows(), self.columns()),
            false => write!(f, "{}x{}x{}", self.levels(), self.rows(), self.columns()),
        }
    }
}

/// A box of cells, never empty. A [`Position`] converts into the region of that one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    first: Position,
    last: Position,
}

impl Region {
    /// The box with these two opposite corners, both included, in any order.
    pub fn new(corner: Position, opposite: Position) -> Self {
        Self {
            first: Position(array::from_fn(|axis| corner.0[axis].min(opposite.0[axis]))),
            last: Position(array::from_fn(|axis| corner.0[axis].max(opposite.0[axis]))),
        }
    }

    /// The corner with the lowest level, row and column.
    pub const fn first(self) -> Position {
        self.first
    }

    /// The corner with the highest level, row and column.
    pub const fn last(self) -> Position {
        self.last
    }

    /// Whether `position` is in the box.
    #[inline]
    pub fn contains(self, position: Position) -> bool {
        (0..3).all(|axis| (self.first.0[axis]..=self.last.0[axis]).contains(&position.0[axis]))
    }

    /// Every position, in reading order: the column changes fastest.
    pub fn positions(self) -> impl Iterator<Item = Position> + use<> {
        positions_between(self.first.0, self.last.0.map(|last| last.saturating_add(1)))
    }

    /// The least box that holds this one and `cell`.
    #[inline]
    pub(crate) fn with(self, cell: Position) -> Self {
        Self { first: Self::new(self.first, cell).first, last: Self::new(self.last, cell).last }
    }

    /// The cell, if the box is only one.
    #[inline]
    pub(crate) fn single_cell(self) -> Option<Position> {
        // Comparing them whole would load in one go what was just stored in three, which stalls.
        (self.first.manhattan(self.last) == 0).then_some(self.first)
    }
}

impl From<Position> for Region {
    #[inline]
    fn from(position: Position) -> Self {
        Self { first: position, last: position }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.single_cell() {
            Some(cell) => cell.fmt(f),
            None if f.alternate() => write!(f, "{:#} to {:#}", self.first, self.last),
            None => write!(f, "{} to {}", self.first, self.last),
        }
    }
}

/// Counts as an odometer does.
fn positions_between(first: [usize; 3], end: [usize; 3]) -> impl Iterator<Item = Position> {
    let has_cells = (0..3).all(|axis| first[axis] < end[axis]);
    let next = move |&Position([level, row, column]): &Position| {
        if column + 1 < end[2] {
            Some(Position([level, row, column + 1]))
        } else if row + 1 < end[1] {
            Some(Position([level, row + 1, first[2]]))
        } else {
            (level + 1 < end[0]).then_some(Position([level + 1, first[1], first[2]]))
        }
    };
    std::iter::successors(has_cells.then_some(Position(first)), next)
}

/// One of the two ends of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// Where the route begins: `S` in contest text.
    Start,
    /// Where the route ends: `E` in contest text.
    Exit,
}

impl End {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Start => Self::Exit,
            Self::Exit => Self::Start,
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Start => "start",
            Self::Exit => "exit",
        })
    }
}

/// An order of the three axes, the slowest-changing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axes([u8; 3]);

impl Axes {
    pub const READING_ORDER: Self = Self([0, 1, 2]);

    pub fn new(axes: [usize; 3]) -> Self {
        Self(axes.map(|axis| axis as u8))
    }

    /// From (level, row, column) to this order.
    #[inline(always)]
    pub fn apply(self, [level, row, column]: [usize; 3]) -> [usize; 3] {
        if self == Self::READING_ORDER {
            return [level, row, column];
        }
        // An index into the array would keep it out of registers, also for the case above.
        let pick = |axis: u8| match axis {
            0 => level,
            1 => row,
            _ => column,
        };
        [pick(self.0[0]), pick(self.0[1]), pick(self.0[2])]
    }

    /// The same for values by a bit for each axis.
    pub fn apply_to_sets<T: Copy>(self, values: [T; 8]) -> [T; 8] {
        array::from_fn(|set| {
            values[(0..3).fold(0, |own, nth| own | (set >> nth & 1) << self.0[nth])]
        })
    }

    /// From this order to (level, row, column).
    #[inline]
    pub fn undo(self, values: [usize; 3]) -> [usize; 3] {
        if self == Self::READING_ORDER {
            return values;
        }
        let mut original = [0; 3];
        for (axis, value) in self.0.into_iter().zip(values) {
            original[usize::from(axis)] = value;
        }
        original
    }
}
