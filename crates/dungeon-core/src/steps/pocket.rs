//! A try at showing that the start is shut in a small room.
//!
//! That takes no distances, so the room is filled depth-first, whole runs of a word at a time.
//! If the fill ends without the exit, the query is trapped. Giving up proves nothing, and in open
//! space it comes after a few words, because the fill runs straight out of its window.

use super::lanes::{fill_down_by_jumps, fill_up};
use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_grow};
use crate::{Grid, Position};

/// The window round the start, in levels, rows and words. For a room that does not fit, the other
/// methods are much faster than a queue.
const WINDOW: [usize; 3] = [64, 64, 4];
const SLOT_STRIDES: [usize; 3] = [WINDOW[1] * WINDOW[2], WINDOW[2], 1];

/// The grid's rows must be aligned to words.
#[derive(Default)]
pub(super) struct Pocket {
    /// The window. Zero but for the words that are `used`.
    reached: Vec<u64>,
    used: Vec<usize>,
    /// Reached, but not yet followed into their neighbours.
    waiting: Vec<WordFill>,
    /// If `reached` is a whole room: the edition of its grid, and the stored cell in the middle.
    room: Option<(u64, Position)>,
}

/// Cells of one word.
#[derive(Clone, Copy)]
struct WordFill {
    cells: u64,
    /// In the grid.
    word: usize,
    /// In the window.
    slot: usize,
}

impl Pocket {
    #[inline(always)]
    pub fn is_shut_in(&mut self, grid: &Grid, ends: [Position; 2]) -> Result<bool, OutOfMemory> {
        let layout = grid.layout();
        let open = grid.words();
        // Whoever is shut in tends to ask again.
        if let Some((edition, middle)) = self.room
            && edition == grid.edition()
            && self.holds(middle, layout.stored(ends[0]))
                != self.holds(middle, layout.stored(ends[1]))
        {
            return Ok(true);
        }
        self.forget();
        let [start, exit] = ends.map(|end| layout.index(end));
        let strides = [layout.level_stride / 64, layout.row_stride / 64, 1];
        self.begin()?;
        let slot = (0..3).map(|axis| WINDOW[axis] / 2 * SLOT_STRIDES[axis]).sum();
        self.enter(
            WordFill { cells: 1 << (start % 64), word: start / 64, slot },
            open[start / 64],
        )?;
        while let Some(WordFill { cells, word, slot }) = self.waiting.pop() {
            if word == exit / 64 && cells >> (exit % 64) & 1 != 0 {
                return Ok(false);
            }
            // Along the row comes last, and so is followed first: it leaves the window soonest.
            let ways = [[cells; 2], [cells; 2], [cells << 63, cells >> 63]];
            for (axis, [down, up]) in ways.into_iter().enumerate() {
                for (sign, cells) in [(-1, down), (1, up)] {
                    let word = word.wrapping_add_signed(sign * strides[axis] as isize);
                    let open = open.get(word).copied().unwrap_or(0);
                    if cells & open == 0 {
                        continue;
                    }
                    let place = slot / SLOT_STRIDES[axis] % WINDOW[axis];
                    if place.wrapping_add_signed(sign) >= WINDOW[axis] {
                        return Ok(false);
                    }
                    let slot = slot.wrapping_add_signed(sign * SLOT_STRIDES[axis] as isize);
                    self.enter(WordFill { cells, word, slot }, open)?;
                }
            }
        }
        self.room = Some((grid.edition(), layout.stored(ends[0])));
        Ok(true)
    }

    pub fn forget(&mut self) {
        self.room = None;
    }

    fn holds(&self, middle: Position, cell: Position) -> bool {
        let in_words = |cell: Position| [cell.level(), cell.row(), cell.column() / 64];
        let mut slot = 0;
        for axis in 0..3 {
            let place =
                (in_words(cell)[axis] + WINDOW[axis] / 2).wrapping_sub(in_words(middle)[axis]);
            if place >= WINDOW[axis] {
                return false;
            }
            slot += place * SLOT_STRIDES[axis];
        }
        self.reached[slot] >> (cell.column() % 64) & 1 != 0
    }

    fn begin(&mut self) -> Result<(), OutOfMemory> {
        try_grow(&mut self.reached, WINDOW.into_iter().product(), 0)?;
        for slot in self.used.drain(..) {
            self.reached[slot] = 0;
        }
        self.waiting.clear();
        Ok(())
    }

    /// Reaches the runs of `open` that hold one of the `seeds`, unless they were reached before.
    #[inline(always)]
    fn enter(&mut self, seeds: WordFill, open: u64) -> Result<(), OutOfMemory> {
        let slot = seeds.slot;
        let fresh = seeds.cells & open & !self.reached[slot];
        if fresh == 0 {
            return Ok(());
        }
        let cells = fill_up::<(), _>(fresh, open) | fill_down_by_jumps::<(), _>(fresh, open);
        self.used.try_push(slot)?;
        self.reached[slot] |= cells;
        self.waiting.try_push(WordFill { cells, ..seeds })
    }
}
