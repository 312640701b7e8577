//! How readers fill a grid. They hand over rows as bits, lowest column first.

use super::turn::turn;
use super::{Grid, Layout};
use crate::error::OutOfMemory;
use crate::geometry::Axes;
use crate::words::{VECTOR_WORDS, Words, bits_at, low_bits, set_bits};
use crate::{Position, Size};

/// What a header alone may reserve: 32 MiB of address space, untouched until cells arrive.
const FIRST_RESERVATION_WORDS: usize = 4 << 20;

/// Each growth copies all cells so far, so there should be few.
const GROWTH_FACTOR: usize = 4;

/// A grid that is all rock at first. A header cannot be trusted, so memory is taken as cells
/// arrive, and the last cell must have been written before `finish`.
pub(crate) struct GridWriter {
    layout: Layout,
    words: Words,
    /// Which of the grid's axes the written levels, rows and columns are.
    /// `None` if they are stored as they are written.
    turned_from: Option<Axes>,
}

impl GridWriter {
    /// `size` must have cells.
    #[inline]
    pub fn new(size: Size) -> Result<Self, OutOfMemory> {
        Self::with_axes(size, Axes::READING_ORDER)
    }

    /// For cells that come in another order. Sizes and positions are as the cells come.
    #[inline]
    pub fn with_axes(size: Size, axes: Axes) -> Result<Self, OutOfMemory> {
        let is_final = axes == Axes::READING_ORDER && Layout::stored_axes(size) == axes;
        let layout = if is_final { Layout::new(size)? } else { Layout::unguarded(size)? };
        let words = Words::zeroed(layout.words.min(FIRST_RESERVATION_WORDS))?;
        Ok(Self { layout, words, turned_from: (!is_final).then_some(axes) })
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.layout.size
    }

    /// Opens the cells of one row whose bits are set, bit 0 being `first`.
    #[inline]
    pub fn open_run(&mut self, first: Position, bits: u64) -> Result<(), OutOfMemory> {
        let index = self.layout.index(first);
        set_bits(self.room_for(index + 63)?, index, bits);
        Ok(())
    }

    /// Opens those of `count` cells whose bits are set. They run on from `first` in reading order.
    pub fn open_cells(
        &mut self,
        mut first: Position,
        bits: &[u64],
        count: usize,
    ) -> Result<(), OutOfMemory> {
        let size = self.layout.size;
        let has_gaps = self.layout.row_stride != size.columns();
        let mut done = 0;
        while done < count {
            let left = count - done;
            let length = if has_gaps { left.min(size.columns() - first.column()) } else { left };
            let index = self.layout.index(first);
            let words = self.room_for(index + length)?;
            for offset in (0..length).step_by(64) {
                let run = bits_at(bits, done + offset) & low_bits(length - offset);
                set_bits(words, index + offset, run);
            }
            done += length;
            first = size.row_after(first);
        }
        Ok(())
    }

    /// Direct access to `count` whole rows from `first` on, or as many as there are.
    #[inline(always)]
    pub fn rows(&mut self, first: Position, count: usize) -> Result<Rows<'_>, OutOfMemory> {
        if self.words.len() < self.layout.words {
            let height = self.layout.size.rows();
            let past = first.row() + count + 1;
            let level = (first.level() + past / height).min(self.layout.size.levels());
            self.room_for(self.layout.index(Position::new(level, past % height, 0)))?;
        }
        Ok(Rows { layout: self.layout, words: &mut self.words })
    }

    #[inline(always)]
    pub fn finish(self) -> Result<Grid, OutOfMemory> {
        let Some(axes) = self.turned_from else { return Ok(Grid::new(self.layout, self.words)) };
        let size = Size(axes.undo(self.layout.size.0));
        turn(&self.words, axes.undo(self.layout.strides()), size)
    }

    /// The words, with room for any cell up to `index`.
    #[inline]
    fn room_for(&mut self, index: usize) -> Result<&mut [u64], OutOfMemory> {
        let needed = self.layout.words.min(index / 64 + 1 + VECTOR_WORDS);
        if self.words.len() < needed {
            self.grow(needed)?;
        }
        Ok(&mut self.words)
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> Result<(), OutOfMemory> {
        let wanted = needed.saturating_mul(GROWTH_FACTOR);
        let mut larger = Words::zeroed(self.layout.words.min(wanted))?;
        larger[..self.words.len()].copy_from_slice(&self.words);
        self.words = larger;
        Ok(())
    }
}

/// Rows of a grid that are still all rock, and have their memory.
pub(crate) struct Rows<'a> {
    layout: Layout,
    words: &'a mut [u64],
}

impl Rows<'_> {
    #[inline(always)]
    pub fn size(&self) -> Size {
        self.layout.size
    }

    /// Writes `count` rows of one level, which lie `pitch` bits apart in `bits`, with 0 between.
    #[inline(always)]
    pub fn write_short(&mut self, first: Position, bits: u64, count: usize, pitch: usize) {
        let (index, stride) = (self.layout.index(first), self.layout.row_stride);
        let row = |nth: usize| bits >> (nth * pitch) & low_bits(self.layout.size.columns());
        if stride == pitch {
            set_bits(self.words, index, bits);
        } else if stride == 64 {
            // Aligned rows are at least 16 cells long, so at most three share a word of `bits`.
            for nth in (0..3).filter(|&nth| nth < count) {
                self.words[index / 64 + nth] = row(nth);
            }
        } else {
            let closed_up = (0..count).fold(0, |bits, nth| bits | row(nth) << (nth * stride));
            set_bits(self.words, index, closed_up);
        }
    }

    /// The bits of a row of over 32 cells, to be filled in. Those past its end must be left 0.
    #[inline(always)]
    pub fn long_row(&mut self, first: Position) -> &mut [u64] {
        let first_word = self.layout.index(first) / 64;
        &mut self.words[first_word..][..self.layout.size.columns().div_ceil(64)]
    }
}
