//! A copy of a grid from which runs of open cells along the stored rows are taken, each once.

use super::{Grid, Layout};
use crate::bits::OutOfMemory;
use crate::bits::words::{Words, bits_at, low_bits};
use crate::{Error, Position, Region};

/// Cells side by side. A moved one may be partly or wholly outside the grid, where all is rock.
#[derive(Clone, Copy)]
pub(crate) struct CellRun {
    first: isize,
    end: isize,
}

/// To a neighbouring row, and how far past a run's ends it touches there.
#[derive(Clone, Copy)]
pub(crate) struct Beside {
    offset: isize,
    reach: isize,
}

pub(crate) struct Runs {
    layout: Layout,
    words: Words,
}

impl CellRun {
    #[inline(always)]
    pub fn cells(self) -> u64 {
        (self.end - self.first) as u64
    }

    #[inline(always)]
    pub fn moved(self, Beside { offset, reach }: Beside) -> Self {
        Self { first: self.first + offset - reach, end: self.end + offset + reach }
    }
}

impl Runs {
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        let mut words = Words::zeroed(grid.layout.words)?;
        words[..grid.layout.words].copy_from_slice(grid.words());
        Ok(Self { layout: grid.layout, words })
    }

    /// For moves along up to `most_axes` at once.
    pub fn rows_beside(&self, most_axes: isize) -> Vec<Beside> {
        let levels = if self.layout.stored_size().levels() > 1 { -1..=1 } else { 0..=0 };
        let changes = levels.flat_map(|level| (-1..=1).map(move |row| (level, row)));
        let beside = changes.filter_map(|(level, row): (isize, isize)| {
            let axes = level.abs() + row.abs();
            let offset =
                level * self.layout.level_stride as isize + row * self.layout.row_stride as isize;
            (1..=most_axes)
                .contains(&axes)
                .then_some(Beside { offset, reach: (axes < most_axes).into() })
        });
        beside.collect()
    }

    #[inline(always)]
    pub fn cell(&self, position: Position) -> CellRun {
        let first = self.layout.index(position) as isize;
        CellRun { first, end: first + 1 }
    }

    /// `face` is a whole face of the grid, and `run` is in the grid.
    pub fn meets(&self, run: CellRun, face: Region) -> bool {
        let Layout { level_stride, row_stride, axes, .. } = self.layout;
        [run.first as usize, run.end as usize - 1].into_iter().any(|index| {
            let level = index / level_stride;
            let in_level = index % level_stride;
            face.contains(Position(axes.undo([
                level,
                in_level / row_stride,
                in_level % row_stride,
            ])))
        })
    }

    /// Takes each run that is left and shares a cell with `span`.
    #[inline(always)]
    pub fn take_touching(
        &mut self,
        span: CellRun,
        mut taken: impl FnMut(CellRun) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        let words = &mut self.words[..self.layout.words];
        let mut at = span.first.max(0) as usize;
        let end = (span.end.max(0) as usize).min(words.len() * 64);
        while at < end {
            match bits_at(words, at) & low_bits(end - at) {
                0 => at += 64,
                open => {
                    let run = take(words, at + open.trailing_zeros() as usize);
                    taken(run)?;
                    at = run.end as usize;
                }
            }
        }
        Ok(())
    }
}

/// Clears the run that holds `index`. A guard bit ends each row, and a word of rock the grid.
#[inline(always)]
fn take(words: &mut [u64], index: usize) -> CellRun {
    let mut first = index;
    loop {
        let below = (words[first / 64] << (63 - first % 64)).leading_ones() as usize;
        first = first + 1 - below;
        if !first.is_multiple_of(64) || first == 0 || words[first / 64 - 1] >> 63 == 0 {
            break;
        }
        first -= 1;
    }
    let mut end = first;
    loop {
        let count = (words[end / 64] >> (end % 64)).trailing_ones() as usize;
        words[end / 64] &= !(low_bits(count) << (end % 64));
        end += count;
        if count == 0 || !end.is_multiple_of(64) {
            return CellRun { first: first as isize, end: end as isize };
        }
    }
}
