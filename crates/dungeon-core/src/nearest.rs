//! Which start is nearest to each cell, from a finished search.
//!
//! First each cell notes its step back, on every core and in the order of memory. Then each follows
//! the steps until they meet a labelled cell, which is mostly the next.

use crate::bits::lists::TryPush;
use crate::bits::words::{ones, union};
use crate::context::Context;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::grid::Set;
use crate::links::for_reached_pieces;
use crate::tree::{LINKED, Tree, TreeUse, UNSURE};
use crate::{Cells, Error, Field, Grid, Position, QuestionError, Size};

/// Cells are passed over in pieces of this many where none is unlabelled.
const PIECE: usize = 16;

/// For each reached cell, the number of the start that its route leads back to.
pub struct NearestStarts<'a>(pub &'a Grid, pub &'a Cells<'a>);

impl TreeUse for NearestStarts<'_> {
    type Output = Field;

    fn apply(&self, tree: &mut impl Tree, context: &mut Context) -> Result<Field, Error> {
        let Self(grid, starts) = self;
        let size = grid.size();
        let mut field = Field::unreached(size)?;
        let labels = &mut *field.cells;
        let shared = &*tree;
        for_reached_pieces((shared, size), labels, context, |first, links| {
            shared.note_links(size, first, links);
            false
        })?;
        label_starts(grid, starts, labels)?;
        follow_steps(tree, size, labels, context)?;
        Ok(field)
    }
}

/// A label is the start's number plus 1. Of a cell that comes twice, the first counts.
fn label_starts(grid: &Grid, starts: &Cells, labels: &mut [u32]) -> Result<(), Error> {
    let size = grid.size();
    let mut label = |cell: Position, number: u64| {
        let label = &mut labels[size.ordinal(cell)];
        if *label & LINKED != 0 {
            *label = u32::try_from(number + 1)
                .ok()
                .filter(|&label| label < LINKED)
                .ok_or(QuestionError::OutOfRange)?;
        }
        Ok(())
    };
    let Set::Mask(mask) = starts.0 else {
        let mut regions = (0..).zip(starts.regions());
        return regions.try_for_each(|(number, region)| {
            let is_box = !matches!(starts.0, Set::Strided(..));
            let mut cells = region.positions().filter(|&cell| is_box || starts.contains(cell));
            cells.try_for_each(|cell| label(cell, number))
        });
    };
    let mut numbers = 0..;
    for word in Size::new(size.levels(), size.rows(), size.columns().div_ceil(64)).positions() {
        let cell = |nth: usize| Position::new(word.level(), word.row(), 64 * word.column() + nth);
        let cells = mask.run_along(2, cell(0), 64.min(size.columns() - cell(0).column()));
        ones(cells).zip(&mut numbers).try_for_each(|(nth, number)| label(cell(nth), number))?;
    }
    Ok(())
}

fn follow_steps(
    tree: &mut impl Tree,
    size: Size,
    labels: &mut [u32],
    context: &mut Context,
) -> Result<(), Error> {
    let offsets: [usize; STEP_SLOTS] = std::array::from_fn(|nth| size.offset(Step::nth(nth)));
    let mut trail = Vec::new();
    for first in (0..labels.len()).step_by(PIECE) {
        let piece = first..labels.len().min(first + PIECE);
        if union(&labels[piece.clone()]) & LINKED == 0 {
            continue;
        }
        for mut ordinal in piece {
            let link = labels[ordinal];
            if link & LINKED != 0
                && let label = labels[ordinal.wrapping_add(offsets[link as usize % STEP_SLOTS])]
                && label & LINKED == 0
            {
                labels[ordinal] = label;
                continue;
            }
            while labels[ordinal] & LINKED != 0 {
                let step = match labels[ordinal] {
                    UNSURE => {
                        let cell = size.position(ordinal);
                        tree.search_back(cell, &mut context.watcher)?
                    }
                    link => Step::nth(link as usize),
                };
                trail.try_push(ordinal)?;
                ordinal = ordinal.wrapping_add(offsets[step.ordinal()]);
            }
            let label = labels[ordinal];
            while let Some(passed) = trail.pop() {
                labels[passed] = label;
            }
        }
        context.watcher.add(PIECE as u64, 0)?;
    }
    Ok(())
}
