//! Which row is next, and signs in how the rows lie that a header has its numbers swapped.

use crate::{FaultKind, Position, Size};

#[derive(Default)]
pub(super) struct RowCursor {
    levels: usize,
    rows: usize,
    columns: usize,
    level: usize,
    row: usize,
    rows_read: usize,
    /// The lines of the first row and of the last one read.
    first_line: u64,
    last_line: u64,
    /// The first line with more than one row.
    shared_line: Option<u64>,
    /// The rows that are not the first on their line, and the number of the last of them.
    later_rows: usize,
    last_later_row: usize,
    /// Blank lines divide the rows into groups. This many rows came before the present one.
    rows_grouped: usize,
    /// The heights of the shortest and the tallest group, and of the first that splits a level.
    shortest: usize,
    tallest: usize,
    splitting: Option<usize>,
}

impl RowCursor {
    #[inline(always)]
    pub fn new(size: Size) -> Self {
        let [levels, rows, columns] = size.0;
        Self { levels, rows, columns, shortest: usize::MAX, ..Self::default() }
    }

    /// For reading on from row number `nth`, counted through all levels.
    pub fn from_row(size: Size, nth: usize) -> Self {
        Self { level: nth / size.rows(), row: nth % size.rows(), rows_read: nth, ..Self::new(size) }
    }

    /// The first cell of the row to read next.
    #[inline(always)]
    pub fn next_row(&self) -> Position {
        Position::new(self.level, self.row, 0)
    }

    #[inline(always)]
    pub fn rows_read(&self) -> usize {
        self.rows_read
    }

    #[inline(always)]
    pub fn is_complete(&self) -> bool {
        self.level == self.levels
    }

    /// Notes that the next row is on `line`. Rows on consecutive lines need not say so.
    #[inline(always)]
    pub fn begin_row(&mut self, line: u64) {
        if self.rows_read == 0 {
            self.first_line = line;
        } else if line > self.last_line + 1 {
            self.end_group();
        } else if line == self.last_line {
            self.shared_line.get_or_insert(line);
            self.later_rows += usize::from(self.last_later_row != self.rows_read);
            self.last_later_row = self.rows_read;
        }
    }

    /// Passes `count` rows of one level, the last of them on `line`.
    #[inline(always)]
    pub fn end_rows(&mut self, count: usize, line: u64) {
        self.last_line = line;
        self.row += count;
        self.rows_read += count;
        if self.row == self.rows {
            self.level += 1;
            self.row = 0;
        }
    }

    /// The line on which the last row ended.
    pub fn last_line(&self) -> u64 {
        self.last_line
    }

    #[inline(always)]
    fn end_group(&mut self) {
        let height = self.rows_read - self.rows_grouped;
        // The fast path hands a row back that it cannot read, and it is then begun again.
        if height == 0 {
            return;
        }
        self.rows_grouped = self.rows_read;
        self.shortest = self.shortest.min(height);
        self.tallest = self.tallest.max(height);
        if self.row != 0 {
            self.splitting.get_or_insert(height);
        }
    }

    #[inline(always)]
    pub fn finding(&mut self) -> Option<FaultKind> {
        let Self { levels, rows, columns, .. } = *self;
        if let Some(line) = self.shared_line
            && self.first_line != self.last_line
        {
            // With one column, that is only a level on each line.
            if columns > 1 && self.rows_read - self.later_rows == levels * columns {
                let meant = Size::new(levels, columns, rows);
                return Some(FaultKind::SwappedSides { sides: "R and C", meant });
            }
            return Some(FaultKind::RowsShareLine { line, columns });
        }
        if self.rows_grouped == 0 {
            return None;
        }
        self.end_group();
        // Uneven groups of whole levels only mean that some blank lines are missing.
        let even = (self.shortest == self.tallest).then_some(self.tallest);
        let found = self.splitting.or(even)?;
        if self.tallest == 1 || found == rows {
            return None;
        }
        Some(match even == Some(levels) {
            true => FaultKind::SwappedSides {
                sides: "L and R",
                meant: Size::new(rows, levels, columns),
            },
            false => FaultKind::LevelHeight { expected: rows, found },
        })
    }
}
