//! Routes through a field in units.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::UnitField;
use crate::bits::vectors::{InstructionSet, dispatch, prefetch};
use crate::bits::words::union;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::tree::{LINKED, Tree, note_links_one_by_one};
use crate::{Corners, Position, Size};

const LANES: usize = 16;

/// So many rows take about as long as a load from memory.
const ROWS_AHEAD: usize = 3;

pub struct UnitTree<'a> {
    instruction_set: InstructionSet,
    size: Size,
    cells: &'a [u32],
    /// Those that there are. The ones along a row come first, since they are nearest in memory.
    steps: Vec<Step>,
    /// By step: what it adds to an ordinal, wrapping; and its length.
    ways: [(usize, u32); STEP_SLOTS],
    /// By step, the offsets of the other cells that must be open. Each is then nearer, and so is reached.
    besides: [Vec<usize>; STEP_SLOTS],
}

impl<'a> UnitTree<'a> {
    pub fn new(field: &'a UnitField, instruction_set: InstructionSet) -> Self {
        let units = &field.units;
        let size = field.field.size;
        let way = |step: Step| (size.offset(step), units.by_axes[step.axes()]);
        let ways = std::array::from_fn(|nth| way(Step::nth(nth)));
        let mut steps = Vec::from_iter(units.setting.steps());
        steps.sort_by_key(|step| (step.axes().count_ones(), step.axes().reverse_bits()));
        let mut besides = [const { Vec::new() }; STEP_SLOTS];
        if units.setting.moves.corners() == Corners::Avoid {
            for &step in &steps {
                let is_part = |part: &&Step| {
                    **part != step
                        && (0..3)
                            .all(|axis| [0, step.change()[axis]].contains(&part.change()[axis]))
                };
                besides[step.ordinal()]
                    .extend(steps.iter().filter(is_part).map(|&part| size.offset(part)));
            }
        }
        Self { instruction_set, size, cells: &field.field.cells, steps, ways, besides }
    }

    #[inline(always)]
    fn leads_back(&self, cell: Position, ordinal: usize, step: Step) -> bool {
        let (offset, length) = self.ways[step.ordinal() % STEP_SLOTS];
        let own = self.cells[ordinal];
        own > length
            && self.cells.get(ordinal.wrapping_add(offset)) == Some(&(own - length))
            && self.size.contains(cell.moved(step))
            && self.besides[step.ordinal() % STEP_SLOTS]
                .iter()
                .all(|&offset| self.cells[ordinal.wrapping_add(offset)] != 0)
    }

    /// The links of the cells from `ordinal` on. They lie in one row, and not at its ends. Of `steps`, those
    /// that have served come first afterwards, since the next cells mostly have the same.
    #[inline(always)]
    fn note_vector<S: Simd>(&self, simd: S, ordinal: usize, steps: &mut [Step], links: &mut [u32]) {
        let cells_at = |offset: usize| {
            u32x16::from_slice(simd, &self.cells[ordinal.wrapping_add(offset)..][..LANES])
        };
        let own = cells_at(0);
        let link_of = |step: Step| u32x16::splat(simd, LINKED | step.ordinal() as u32);
        let mut noted = own.simd_eq(1).select(link_of(Step::NONE), u32x16::from_slice(simd, links));
        let mut wanting = own.simd_ne(0) & own.simd_ne(1);
        let mut served = 0;
        for nth in 0..steps.len() {
            if !wanting.any_true() {
                break;
            }
            let step = steps[nth];
            let (offset, length) = self.ways[step.ordinal() % STEP_SLOTS];
            let before = cells_at(offset);
            let mut fits = wanting & (before + length).simd_eq(own) & before.simd_ne(0);
            for &offset in &self.besides[step.ordinal() % STEP_SLOTS] {
                fits &= cells_at(offset).simd_ne(0);
            }
            noted = fits.select(link_of(step), noted);
            wanting &= !fits;
            let serves = fits.any_true();
            steps.swap(nth, select_unpredictable(serves, served, nth));
            served += usize::from(serves);
        }
        noted.store_slice(links);
    }
}

impl Tree for UnitTree<'_> {
    #[inline(always)]
    fn is_reached(&self, ordinal: usize) -> bool {
        self.cells[ordinal] != 0
    }

    fn may_reach_any(&self, ordinals: Range<usize>) -> bool {
        union(&self.cells[ordinals]) != 0
    }

    #[inline(always)]
    fn back(&self, cell: Position, ordinal: usize, likely: Step) -> Option<Step> {
        if self.cells[ordinal] == 1 {
            return Some(Step::NONE);
        }
        if likely != Step::NONE && self.leads_back(cell, ordinal, likely) {
            return Some(likely);
        }
        self.steps.iter().copied().find(|&step| self.leads_back(cell, ordinal, step))
    }

    fn note_links(&self, size: Size, first: Position, links: &mut [u32]) {
        let inner =
            usize::from(first.column() == 0)..links.len().min(size.columns() - 1 - first.column());
        if inner.len() < LANES {
            return note_links_one_by_one(self, size, first, links);
        }
        let cell = |nth: usize| Position::new(first.level(), first.row(), first.column() + nth);
        for edge in [0..inner.start, inner.end..links.len()] {
            note_links_one_by_one(self, size, cell(edge.start), &mut links[edge]);
        }
        let mut steps = [Step::NONE; STEP_SLOTS];
        let mut count = 0;
        for &step in self.steps.iter().filter(|&&step| size.contains(cell(inner.start).moved(step)))
        {
            steps[count] = step;
            count += 1;
        }
        // The next level is the one not yet in the cache, and gaps in it defeat the processor's own guess.
        let ahead = size.strides()[0] + ROWS_AHEAD * size.columns();
        dispatch!(self.instruction_set, simd => {
            for nth in inner.clone().step_by(LANES) {
                // The last vector overlaps the one before it.
                let nth = nth.min(inner.end - LANES);
                let links = &mut links[nth..][..LANES];
                let ordinal = size.ordinal(first) + nth;
                prefetch(simd, self.cells, ordinal + ahead);
                self.note_vector(simd, ordinal, &mut steps[..count], links);
            }
        });
    }
}
