//! A grid with a start and an exit.

use std::fmt;

use crate::error::QuestionError;
use crate::{Cells, End, Error, Grid, Position};

/// A [`Grid`] with a start and an exit, which are two different open cells.
///
/// It prints as contest text: the header, then each level followed by a blank line. A whole
/// input is any number of these, and then the line `0 0 0`.
///
/// ```
/// use dungeon_core::{Dungeon, Grid, Position, Size};
///
/// let grid = Grid::from_fn(Size::new(1, 2, 3), |cell| cell != Position::new(0, 0, 1))?;
/// let dungeon = Dungeon::new(grid, Position::new(0, 0, 0), Position::new(0, 0, 2))?;
/// assert_eq!(dungeon.to_string(), "1 2 3\nS#E\n...\n\n");
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dungeon {
    grid: Grid,
    start: Position,
    exit: Position,
}

impl Dungeon {
    /// Puts a start and an exit in `grid`.
    ///
    /// # Errors
    /// An end is rock or outside the grid, or both are the same cell.
    pub fn new(grid: Grid, start: Position, exit: Position) -> Result<Self, Error> {
        Cells::from(start).check(&grid, End::Start)?;
        Cells::from(exit).check(&grid, End::Exit)?;
        if start == exit {
            return Err(QuestionError::SameCell.into());
        }
        Ok(Self { grid, start, exit })
    }

    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cell marked `S`.
    pub fn start(&self) -> Position {
        self.start
    }

    /// The cell marked `E`.
    pub fn exit(&self) -> Position {
        self.exit
    }

    /// The cells, without the ends.
    pub fn into_grid(self) -> Grid {
        self.grid
    }
}

impl fmt::Display for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PIECE: usize = 256;
        let size = self.grid.size();
        let mut piece = [0; PIECE];
        writeln!(f, "{} {} {}", size.levels(), size.rows(), size.columns())?;
        for level in 0..size.levels() {
            for row in 0..size.rows() {
                for first in (0..size.columns()).step_by(PIECE) {
                    let text = &mut piece[..PIECE.min(size.columns() - first)];
                    for (column, cell) in (first..).zip(text.iter_mut()) {
                        let is_open = self.grid.is_open(Position::new(level, row, column));
                        *cell = b"#."[usize::from(is_open)];
                    }
                    for (end, marker) in [(self.start, b'S'), (self.exit, b'E')] {
                        if (end.level(), end.row()) == (level, row)
                            && let Some(cell) = text.get_mut(end.column().wrapping_sub(first))
                        {
                            *cell = marker;
                        }
                    }
                    f.write_str(str::from_utf8(text).expect("cells are ASCII"))?;
                }
                f.write_str("\n")?;
            }
            f.write_str("\n")?;
        }
        Ok(())
    }
}
