//! The straight line between the centres of two cells.
//!
//! ```text
//! a 1 . .       From a to b it crosses a column's border at 1/6, 3/6 and 5/6 of its length, and
//! . . 2 b       a row's at 3/6. There it crosses both at once, and only touches two more cells.
//! ```

use std::hint::select_unpredictable;

use super::Position;

/// Where a line leaves one cell for the next. Places are whole numbers, so none is ever misjudged.
pub(crate) struct Crossings {
    /// By axis: the place of its next border, and from one to another.
    next: [u64; 3],
    periods: [u64; 3],
    /// The place of the line's end. It begins at 0.
    pub end: u64,
    /// By axis: -1 or 1.
    pub signs: [isize; 3],
}

impl Crossings {
    /// Both are cells of one grid.
    #[inline(always)]
    pub fn new(from: Position, to: Position) -> Self {
        let gap = |axis: usize| from.0[axis].abs_diff(to.0[axis]) as u64;
        let half = |axis: usize| gap((axis + 1) % 3).max(1) * gap((axis + 2) % 3).max(1);
        let first = |axis: usize| if gap(axis) == 0 { u64::MAX } else { half(axis) };
        let sign = |axis: usize| if to.0[axis] < from.0[axis] { -1 } else { 1 };
        Self {
            next: [first(0), first(1), first(2)],
            periods: [2 * half(0), 2 * half(1), 2 * half(2)],
            end: 2 * half(0) * gap(0).max(1),
            signs: [sign(0), sign(1), sign(2)],
        }
    }
}

impl Iterator for Crossings {
    /// The place, and for each axis whether a border across it is there.
    type Item = (u64, [bool; 3]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let place = self.next[0].min(self.next[1]).min(self.next[2]);
        let crosses = [self.next[0] == place, self.next[1] == place, self.next[2] == place];
        if place >= self.end {
            return None;
        }
        for (axis, crosses) in crosses.into_iter().enumerate() {
            self.next[axis] += select_unpredictable(crosses, self.periods[axis], 0);
        }
        Some((place, crosses))
    }
}

/// The borders between rows that a line in one level crosses. Columns count from its start, in its direction.
pub(crate) struct RowBorders {
    left: usize,
    /// The next is in this column, so many parts from where that begins.
    column: usize,
    parts: usize,
    parts_a_column: usize,
    /// From one to another.
    columns_apart: usize,
    parts_apart: usize,
}

impl RowBorders {
    /// For a line whose ends are so many rows and columns apart.
    #[inline(always)]
    pub fn new(rows: usize, columns: usize) -> Self {
        let divisor = rows.max(1);
        Self {
            left: rows,
            column: (columns + rows) / (2 * divisor),
            parts: (columns + rows) % (2 * divisor),
            parts_a_column: 2 * rows,
            columns_apart: columns / divisor,
            parts_apart: 2 * (columns % divisor),
        }
    }
}

impl Iterator for RowBorders {
    /// The column in which the line enters the next row, and whether it does so through a corner.
    type Item = (usize, bool);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let border = (self.column, self.parts == 0);
        self.parts += self.parts_apart;
        let carries = self.parts >= self.parts_a_column;
        self.parts -= select_unpredictable(carries, self.parts_a_column, 0);
        self.column += self.columns_apart + usize::from(carries);
        Some(border)
    }
}

/// The cells that the line enters after `from`.
pub(crate) fn cells_after(from: Position, to: Position) -> impl Iterator<Item = Position> {
    let crossings = Crossings::new(from, to);
    let signs = crossings.signs;
    crossings.scan(from, move |cell, (_, crosses)| {
        for axis in (0..3).filter(|&axis| crosses[axis]) {
            cell.0[axis] = cell.0[axis].wrapping_add_signed(signs[axis]);
        }
        Some(*cell)
    })
}
