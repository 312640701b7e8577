//! Which start is nearest to each cell, from a finished search.
//!
//! First each cell notes its step back, on every core and in the order of memory. Then each follows
//! the steps until they meet a labelled cell, which is mostly the next.

use std::ops::ControlFlow;

use crate::bits::lists::TryPush;
use crate::context::Context;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::threads::{JOB_WEIGHT, Outlet};
use crate::tree::Tree;
use crate::{Cells, Error, Field, Grid, Position, Size};

/// A cell with this bit has no label yet, but a step in its low bits.
const UNLABELLED: u32 = 1 << 31;

/// Each thread has this many jobs between two reports of progress.
const JOBS_A_REPORT: usize = 16;

/// Cells are passed over in pieces of this many where none is unlabelled.
const PIECE: usize = 16;

/// For each reached cell, the number of the start that its route leads back to.
pub fn nearest_starts(
    tree: &mut impl Tree,
    grid: &Grid,
    starts: &Cells,
    context: &mut Context,
) -> Result<Field, Error> {
    let size = grid.size();
    let job = JOB_WEIGHT as usize;
    let mut field = Field::unreached(size)?;
    let labels = &mut *field.cells;
    let slab = (job * JOBS_A_REPORT).saturating_mul(context.threads.available());
    for (first, labels) in (0..).step_by(slab).zip(labels.chunks_mut(slab)) {
        let tree = &*tree;
        let jobs = (first..).step_by(job).zip(labels.chunks_mut(job)).map(|(first, labels)| {
            (labels.len() as u64, move |_: &Outlet<()>| note_steps(tree, size, first, labels))
        });
        context.threads.run(jobs, ControlFlow::Continue);
        context.watcher.add(labels.len() as u64, 0)?;
    }
    for (label, start) in (1..).zip(starts.regions().map(|start| start.first())) {
        if labels[size.ordinal(start)] & UNLABELLED != 0 {
            labels[size.ordinal(start)] = label;
        }
    }
    follow_steps(tree, size, labels, context)?;
    Ok(field)
}

/// `labels` are those of the cells from the ordinal `first` on.
fn note_steps(tree: &impl Tree, size: Size, first: usize, mut labels: &mut [u32]) {
    let mut cell = size.advanced(Position([0; 3]), first);
    let mut step = Step::NONE;
    while let Some(row) = labels.split_off_mut(..labels.len().min(size.columns() - cell.column()))
        && !row.is_empty()
    {
        let ordinal = size.ordinal(cell);
        for (nth, label) in row.iter_mut().enumerate() {
            if tree.is_reached(ordinal + nth) {
                let cell = Position::new(cell.level(), cell.row(), cell.column() + nth);
                step = tree.back(cell, ordinal + nth, step).unwrap_or(Step::NONE);
                *label = UNLABELLED | step.ordinal() as u32;
            }
        }
        cell = size.advanced(cell, row.len());
    }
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
        if labels[piece.clone()].iter().fold(0, |any, label| any | label) & UNLABELLED == 0 {
            continue;
        }
        for mut ordinal in piece {
            while labels[ordinal] & UNLABELLED != 0 {
                let step = match Step::nth(labels[ordinal] as usize) {
                    Step::NONE => {
                        let cell = size.advanced(Position([0; 3]), ordinal);
                        tree.search_back(cell, &mut context.watcher)?
                    }
                    step => step,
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
