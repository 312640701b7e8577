//! The inner loop of a walk.

use std::hint::select_unpredictable;

use super::queue::{Queue, TURN};
use crate::grid::Layout;
use crate::words::clear_bit;

/// The distance of the cells being taken from the queue, and how many of them are left.
pub(super) struct Layer {
    pub distance: u64,
    pub left: usize,
}

/// Walks until the queue is empty or full, or `stop` says true of the cell returned.
/// `ALIGNED` says that the layout's rows are.
#[inline(always)]
pub(super) fn advance<const ALIGNED: bool>(
    layout: Layout,
    unreached: &mut [u64],
    queue: &mut Queue,
    layer: &mut Layer,
    stop: &mut impl FnMut(usize, u64) -> bool,
) -> Option<usize> {
    let mut offsets = [0; 8];
    offsets[..6].copy_from_slice(&layout.offsets());
    let first_offset = |ways: u64| offsets[ways.trailing_zeros() as usize % 8];
    let (cells, mut head, mut tail) = (&mut queue.cells[..queue.limit], queue.head, queue.tail);
    let (mut distance, mut layer_end) = (layer.distance, head + layer.left);
    let stopped = 'walk: loop {
        if head == tail || tail + TURN > cells.len() {
            break None;
        }
        // No loop over layers: in a maze its end would be mispredicted every few cells.
        distance += u64::from(head == layer_end);
        layer_end = select_unpredictable(head == layer_end, tail, layer_end);
        let mut at = cells[head];
        head += 1;
        if stop(at, distance) {
            break Some(at);
        }
        let mut ways = ways_on::<ALIGNED>(unreached, layout, at);

        // A lone cell in a corridor goes on without a round trip through the queue. Along a
        // straight stretch the processor can guess the next cell, and need not wait for `ways`.
        while head == tail && ways.is_power_of_two() && tail + TURN <= cells.len() {
            let (straight_on, offset) = (ways, first_offset(ways));
            while ways == straight_on && tail + TURN <= cells.len() {
                at = at.wrapping_add(offset);
                ways = ways_on::<ALIGNED>(unreached, layout, at);
                clear_bit(unreached, at);
                cells[tail] = at;
                (tail, distance) = (tail + 1, distance + 1);
                (head, layer_end) = (tail, tail);
                if stop(at, distance) {
                    break 'walk Some(at);
                }
            }
        }

        while ways != 0 {
            let next = at.wrapping_add(first_offset(ways));
            ways &= ways - 1;
            clear_bit(unreached, next);
            cells[tail] = next;
            tail += 1;
        }
    };
    (queue.head, queue.tail) = (head, tail);
    *layer = Layer { distance, left: layer_end - head };
    stopped
}

/// A bit for each of `Step::ALL` that leads from `at` to an unreached cell.
#[inline(always)]
fn ways_on<const ALIGNED: bool>(unreached: &[u64], layout: Layout, at: usize) -> u64 {
    // Clamping to the final zero word needs no branch, which the outer levels would mispredict.
    let Some(zero_word) = unreached.len().checked_sub(1) else { return 0 };
    let (word, column) = (at / 64, at % 64);
    if ALIGNED && (1..63).contains(&column) {
        // All six neighbours are at the same place in their words, or beside it in this one.
        let (level, row) = (layout.level_stride / 64, layout.row_stride / 64);
        let across = |word: usize| unreached[word.min(zero_word)] >> column & 1;
        let along = unreached[word] >> (column - 1);
        return across(word.wrapping_sub(level))
            | across(word + level) << 1
            | across(word.wrapping_sub(row)) << 2
            | across(word + row) << 3
            | (along & 1) << 4
            | (along & 4) << 3;
    }
    let mut ways = 0;
    for (step, offset) in layout.offsets().into_iter().enumerate() {
        let next = at.wrapping_add(offset);
        ways |= (unreached[zero_word.min(next / 64)] >> (next % 64) & 1) << step;
    }
    ways
}
