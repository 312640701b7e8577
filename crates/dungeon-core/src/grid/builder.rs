//! Making a grid in code.

use super::{Grid, Layout};
use crate::bits::words::{Words, low_bits, set_bits};
use crate::error::does_not_fit;
use crate::{Error, Position, Size};

/// Builds a [`Grid`] cell by cell, in any order.
///
/// ```
/// use dungeon_core::{GridBuilder, Position, Size};
///
/// let mut builder = GridBuilder::all_open(Size::new(1, 2, 2))?;
/// builder.set_open(Position::new(0, 1, 1), false);
/// assert_eq!(builder.build().open_cells(), 3);
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Debug)]
pub struct GridBuilder(Grid);

impl GridBuilder {
    /// Begins with every cell rock.
    ///
    /// # Errors
    /// A side is 0, or memory is refused.
    pub fn all_rock(size: Size) -> Result<Self, Error> {
        if size.cells() == 0 {
            return Err(does_not_fit(format!("a grid of size {size} has no cells")));
        }
        let layout = Layout::new(size)?;
        Ok(Self(Grid::new(layout, Words::zeroed(layout.words)?)))
    }

    /// Begins with every cell open.
    ///
    /// # Errors
    /// A side is 0, or memory is refused.
    pub fn all_open(size: Size) -> Result<Self, Error> {
        let mut builder = Self::all_rock(size)?;
        let layout = builder.0.layout;
        let [levels, rows, columns] = layout.stored_size().0;
        for row in Size::new(levels, rows, 1).positions() {
            let first = row.level() * layout.level_stride + row.row() * layout.row_stride;
            for column in (0..columns).step_by(64) {
                set_bits(&mut builder.0.words, first + column, low_bits(columns - column));
            }
        }
        Ok(builder)
    }

    /// Makes one cell open or rock.
    ///
    /// # Panics
    /// If `position` is outside the grid.
    #[inline]
    pub fn set_open(&mut self, position: Position, open: bool) {
        self.0.set_open(position, open);
    }

    /// Whether the cell is open so far. Everything outside the grid is rock.
    #[inline]
    pub fn is_open(&self, position: Position) -> bool {
        self.0.is_open(position)
    }

    /// The finished grid.
    #[inline]
    pub fn build(self) -> Grid {
        self.0
    }
}

impl Grid {
    /// Asks `is_open` about every cell, in reading order.
    ///
    /// # Errors
    /// A side is 0, or memory is refused.
    pub fn from_fn(size: Size, mut is_open: impl FnMut(Position) -> bool) -> Result<Self, Error> {
        let mut builder = GridBuilder::all_rock(size)?;
        for row in Size::new(size.levels(), size.rows(), 1).positions() {
            for column in 0..size.columns() {
                let cell = Position::new(row.level(), row.row(), column);
                let index = builder.0.layout.index(cell);
                builder.0.words[index / 64] |= u64::from(is_open(cell)) << (index % 64);
            }
        }
        Ok(builder.build())
    }

    /// Asks for the cells a run at a time, with the arguments of [`Grid::run_along`].
    pub(crate) fn from_runs(
        size: Size,
        run_along: impl Fn(usize, Position, usize) -> u64,
    ) -> Result<Self, Error> {
        let mut grid = GridBuilder::all_rock(size)?.build();
        let layout = grid.layout;
        for (first, inside) in layout.runs(size.region()) {
            let run = run_along(layout.run_axis(), first, inside.count_ones() as usize);
            set_bits(&mut grid.words, layout.index(first), run & inside);
        }
        Ok(grid)
    }
}
