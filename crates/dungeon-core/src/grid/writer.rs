//! How readers fill a grid. They hand over rows as bits, lowest column first.

use std::hint::cold_path;
use std::ops::Range;

use super::turn::turn;
use super::{Grid, Layout};
use crate::bits::OutOfMemory;
use crate::bits::words::{HUGE_PAGE_BYTES, VECTOR_WORDS, Words, bits_at, low_bits, set_bits};
use crate::geometry::Axes;
use crate::{Position, Size};

/// What a header alone may reserve: 32 MiB of address space, untouched until cells arrive.
const FIRST_RESERVATION_WORDS: usize = 4 << 20;

/// Each growth copies all cells so far, so there should be few.
const GROWTH_FACTOR: usize = 4;

/// A block that is used again may be this much too large, as by rounding up to a huge page.
/// More would add to the peak of the search that follows.
const MOST_UNUSED_WORDS: usize = HUGE_PAGE_BYTES / size_of::<u64>();

/// Rows that get a word each are at least 16 cells long, so no more lines of them fit 64 bytes.
pub(crate) const MOST_WORDS_A_BLOCK: usize = 3;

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
    #[inline(always)]
    pub fn new(size: Size) -> Result<Self, OutOfMemory> {
        Self::with_axes(size, Axes::READING_ORDER)
    }

    /// The same in the memory of `spare`, if that is about as large. Fresh pages cost far more than
    /// clearing these. Either way `spare` is emptied first, so two large grids are never held together.
    #[inline(always)]
    pub fn reusing(size: Size, spare: &mut Grid) -> Result<Self, OutOfMemory> {
        let mut grid = std::mem::replace(spare, Grid::one_rock());
        if grid.clear_to(size) {
            return Ok(Self { layout: grid.layout, words: grid.words, turned_from: None });
        }
        drop(grid);
        Self::new(size)
    }

    /// For cells that come in another order. Sizes and positions are as the cells come.
    #[inline(always)]
    pub fn with_axes(size: Size, axes: Axes) -> Result<Self, OutOfMemory> {
        let is_final = axes == Axes::READING_ORDER && Layout::stored_axes(size) == axes;
        let layout = if is_final {
            Layout::new(size)?
        } else {
            Layout::unguarded(size, axes == Axes::READING_ORDER)?
        };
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
            let run = |offset: usize| bits_at(bits, done + offset) & low_bits(length - offset);
            if index.is_multiple_of(64) {
                // No word then waits for the store to the one before, so this becomes vector code.
                let last = (length - 1) / 64;
                let words = &mut words[index / 64..][..=last];
                let shift = done % 64;
                for (word, pair) in words.iter_mut().zip(bits[done / 64..][..=last].windows(2)) {
                    *word |= pair[0] >> shift | pair[1] << 1 << (63 - shift);
                }
                words[last] |= run(64 * last);
            } else {
                for offset in (0..length).step_by(64) {
                    set_bits(words, index + offset, run(offset));
                }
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
        Ok(Rows { layout: &self.layout, words: &mut self.words, first_index: 0 })
    }

    /// All rows in at most `count` stretches that can be written side by side, each with its rows'
    /// numbers, counted through all levels.
    pub fn shares(&mut self, count: usize) -> Result<Vec<(Range<usize>, Rows<'_>)>, OutOfMemory> {
        self.room_for(self.layout.words * 64)?;
        let layout = &self.layout;
        let height = self.layout.size.rows();
        let total = layout.size.levels() * height;
        let index = |nth: usize| layout.index(Position::new(nth / height, nth % height, 0));
        // No two may share a word. Packed rows meet at the end of one after every 64.
        let length = total.div_ceil(count.max(1)).next_multiple_of(64);
        let mut shares = Vec::new();
        let mut words = &mut self.words[..];
        let mut end = total;
        for first in (0..total).step_by(length).rev().filter(|&first| index(first) % 64 == 0) {
            let (before, share) = words.split_at_mut(index(first) / 64);
            shares.push((first..end, Rows { layout, words: share, first_index: index(first) }));
            words = before;
            end = first;
        }
        Ok(shares)
    }

    #[inline(always)]
    pub fn finish(self) -> Result<Grid, OutOfMemory> {
        let Some(axes) = self.turned_from else { return Ok(Grid::new(self.layout, self.words)) };
        turn(&self.words, &self.layout, axes)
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

impl Grid {
    /// Makes this a grid of `size` that is all rock, if it is stored as it is written.
    #[inline(always)]
    pub(crate) fn rewrite(&mut self, size: Size) -> Option<Rows<'_>> {
        if !self.clear_to(size) {
            cold_path();
            let layout = Layout::as_written(size)?;
            *self = Self::new(layout, Words::zeroed(layout.words).ok()?);
        }
        Some(Rows { layout: &self.layout, words: &mut self.words, first_index: 0 })
    }

    /// The same in its own memory. False, with no change, if that is not about as large.
    #[inline(always)]
    fn clear_to(&mut self, size: Size) -> bool {
        if self.layout.size != size || self.layout.axes != Axes::READING_ORDER {
            let fits = |layout: &Layout| {
                (layout.words..=layout.words + MOST_UNUSED_WORDS).contains(&self.words.len())
            };
            let Some(layout) = Layout::as_written(size).filter(fits) else { return false };
            self.layout = layout;
        }
        let count = self.layout.words;
        // Asked first, since to drop even `None` is a call.
        if self.is_weighted() {
            cold_path();
            self.costs = None;
        }
        match self.words_mut() {
            Words::Inline(words) => *words = [0; VECTOR_WORDS],
            words => words[..count].fill(0),
        }
        true
    }
}

/// Rows of a grid that are still all rock, and have their memory.
pub(crate) struct Rows<'a> {
    layout: &'a Layout,
    words: &'a mut [u64],
    /// That of bit 0 of `words`.
    first_index: usize,
}

/// Writes rows of one level, one after another.
pub(crate) struct RowWriter<'a> {
    words: &'a mut [u64],
    index: usize,
    stride: usize,
    /// The bits of a short row.
    row_mask: u64,
}

impl Rows<'_> {
    #[inline(always)]
    pub fn size(&self) -> Size {
        self.layout.size
    }

    #[inline(always)]
    pub fn cursor(&mut self, first: Position) -> RowWriter<'_> {
        // Rows are never written in a turned layout, so no axes need be looked up.
        let &Layout { size, level_stride, row_stride, .. } = self.layout;
        let index = first.level() * level_stride + first.row() * row_stride - self.first_index;
        RowWriter {
            words: self.words,
            index,
            stride: row_stride,
            row_mask: low_bits(size.columns()),
        }
    }
}

impl RowWriter<'_> {
    /// Writes `count` rows, which lie `pitch` bits apart in `bits`, with 0 between.
    #[inline(always)]
    pub fn write_short(&mut self, bits: u64, count: usize, pitch: usize) {
        let row = |nth: usize| bits >> (nth * pitch) & self.row_mask;
        if self.stride == pitch {
            set_bits(self.words, self.index, bits);
        } else if self.stride == 64 {
            let words = &mut self.words[self.index / 64..][..count];
            for (nth, word) in (0..MOST_WORDS_A_BLOCK).zip(words) {
                *word = row(nth);
            }
        } else {
            let closed_up = (0..count).fold(0, |bits, nth| bits | row(nth) << (nth * self.stride));
            set_bits(self.words, self.index, closed_up);
        }
        self.index += count * self.stride;
    }

    /// If rows are long enough to get a word each, those of the next `count`.
    #[inline(always)]
    pub fn words_of_rows(&mut self, count: usize) -> Option<&mut [u64]> {
        (self.stride == 64).then(|| &mut self.words[self.index / 64..][..count])
    }

    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        self.index += count * self.stride;
    }

    /// The `words` of a row of over 32 cells, to be filled in. Bits past its end must be left 0.
    #[inline(always)]
    pub fn long_row(&mut self, words: usize) -> &mut [u64] {
        let first = self.index / 64;
        self.index += self.stride;
        &mut self.words[first..first + words]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_used_again_only_by_a_grid_of_about_its_size() {
        let large = Size::new(400, 400, 400);
        let mut spare = GridWriter::new(large).unwrap().finish().unwrap();
        let address = spare.words.as_ptr();
        let same = GridWriter::reusing(large, &mut spare).unwrap();
        assert_eq!(same.words.as_ptr(), address);
        let small =
            GridWriter::reusing(Size::new(30, 30, 30), &mut same.finish().unwrap()).unwrap();
        assert_eq!(small.words.len(), small.layout.words);
    }
}
