//! The step back of every cell of a finished search, noted on every core and in the order of memory.

use std::ops::ControlFlow;

use crate::context::Context;
use crate::threads::{JOB_WEIGHT, Outlet};
use crate::tree::{MOST_LINKS, Tree};
use crate::{Error, Position, Size};

/// Each thread has this many jobs between two reports of progress.
const JOBS_A_REPORT: usize = 16;

/// `output` has an item for each cell. `note` is given those of a piece of a row in which some cell
/// may be reached, with its first cell. Returns for each `JOB_WEIGHT` cells whether it ever said true.
pub fn for_reached_pieces<T: Send>(
    (tree, size): (&impl Tree, Size),
    output: &mut [T],
    context: &mut Context,
    note: impl Fn(Position, &mut [T]) -> bool + Sync,
) -> Result<Vec<bool>, Error> {
    let job = JOB_WEIGHT as usize;
    let note = &note;
    let mut flags = Vec::new();
    let mut shares = (0..).step_by(job).zip(output.chunks_mut(job));
    while flags.len() * job < size.cells() as usize {
        let some = shares.by_ref().take(JOBS_A_REPORT.saturating_mul(context.threads.available()));
        let jobs = some.map(|(first, items)| {
            (items.len() as u64, move |outlet: &Outlet<bool>| {
                _ = outlet.send(in_pieces((tree, size), first, items, note), 0);
            })
        });
        let before = flags.len();
        context.threads.run(jobs, |flag| {
            flags.push(flag);
            ControlFlow::Continue(())
        });
        context.watcher.add(size.cells().min(((flags.len() - before) * job) as u64), 0)?;
    }
    Ok(flags)
}

/// `items` are those of the cells from the ordinal `first` on.
fn in_pieces<T>(
    (tree, size): (&impl Tree, Size),
    first: usize,
    mut items: &mut [T],
    note: impl Fn(Position, &mut [T]) -> bool,
) -> bool {
    let mut cell = size.position(first);
    let mut flag = false;
    while let count @ 1.. = MOST_LINKS.min(size.columns() - cell.column()).min(items.len()) {
        let piece = items.split_off_mut(..count).expect("so many are left");
        let ordinal = size.ordinal(cell);
        if tree.may_reach_any(ordinal..ordinal + count) {
            flag |= note(cell, piece);
        }
        cell = size.advanced(cell, count);
    }
    flag
}
