//! A wave's layers, a cell at a time. In corridors a brick holds one useful cell, and this is the
//! faster way.

use std::hint::select_unpredictable;

use super::super::effort::CELL_COST;
use super::terrain::PLAIN;
use super::{Meeting, Stint};
use crate::error::OutOfMemory;
use crate::grid::{BRICK_CELLS, BRICK_ROWS, BrickLayout};
use crate::words::ones;

/// The most cells that one can lead to.
const WAYS: usize = 6;

/// The queue grows by at least this, so that few cells have to look for room.
const SPARE_ROOM: usize = 1024;

/// In place of a cell that was queued twice.
const NO_CELL: usize = 0;

#[derive(Clone, Copy, Default)]
struct Queued {
    index: usize,
    distance: u64,
}

/// The neighbours of a cell that are in its own row, by its place in a word.
#[derive(Clone, Copy, Default)]
struct Ways {
    in_word: u64,
    /// What leads to the one in another pillar, and in another slab. Where there is none, 0: the
    /// cell itself, which is reached by then.
    over_edge: [isize; 2],
}

#[derive(Default)]
pub struct Walk {
    /// Finished up to `head`, waiting up to `tail`, and room after that.
    queue: Vec<Queued>,
    head: usize,
    tail: usize,
    ways: Option<(BrickLayout, Box<[Ways; 64]>)>,
}

impl Stint<'_> {
    /// Takes whole layers until `work` is done or the front is empty.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        walk: &mut Walk,
        work: u64,
    ) -> Result<Option<Meeting>, OutOfMemory> {
        walk.begin(&self.terrain.layout);
        for (brick, cells) in self.side.front.entries() {
            walk.make_room(BRICK_CELLS)?;
            let rows =
                (0..BRICK_ROWS).fold(0, |rows, row| rows | u64::from(cells[row] != 0) << row);
            for row in ones(rows) {
                for bit in ones(cells[row]) {
                    let index = brick * BRICK_CELLS + row * 64 + bit;
                    walk.queue[walk.tail] = Queued { index, distance: self.side.distance };
                    walk.tail += 1;
                }
            }
        }

        let mut goal = (work / CELL_COST).max(1) as usize;
        let mut meeting = None;
        while walk.head < walk.tail {
            if walk.head >= goal {
                // The layer that was begun must be finished.
                let last = walk.queue[walk.head - 1].distance;
                let waiting = &walk.queue[walk.head..walk.tail];
                goal = walk.head + waiting.partition_point(|cell| cell.distance == last);
                if goal == walk.head {
                    break;
                }
            }
            let Queued { index, distance } = walk.queue[walk.head];
            let brick = index / BRICK_CELLS;
            self.side.effort.work += self.terrain.surround(brick)?;
            let mut cells = [0; BRICK_ROWS];
            cells[index / 64 % BRICK_ROWS] = 1 << (index % 64);
            if self.other.meets(&self.terrain, brick, &cells).is_some() {
                self.side.distance = distance;
                meeting = Some(Meeting { index });
                break;
            }
            walk.make_room(WAYS * 2)?;
            walk.advance(self.terrain.unreached.as_flattened_mut(), self.terrain.statuses, goal);
        }
        self.side.effort.work += walk.head as u64 * CELL_COST;

        if meeting.is_none() {
            self.side.distance = walk.queue[walk.head - 1].distance + 1;
            self.side.front.clear();
            for cell in &walk.queue[walk.head..walk.tail] {
                self.side.front.add(cell.index, 1, self.slots)?;
            }
        }
        let finished = walk.queue[..walk.head].iter();
        let in_whole_layers =
            finished.filter(|cell| cell.index != NO_CELL && cell.distance < self.side.distance);
        self.record
            .cells(&self.terrain.layout, in_whole_layers.map(|cell| (cell.index, cell.distance)));
        Ok(meeting)
    }
}

impl Walk {
    fn begin(&mut self, layout: &BrickLayout) {
        self.head = 0;
        self.tail = 0;
        if self.ways.as_ref().is_none_or(|(known, _)| known != layout) {
            self.ways =
                Some((*layout, Box::new(std::array::from_fn(|bit| Ways::new(layout, bit)))));
        }
    }

    #[inline(always)]
    fn make_room(&mut self, cells: usize) -> Result<(), OutOfMemory> {
        if self.queue.len() < self.tail + cells {
            let more = cells + SPARE_ROOM;
            self.queue.try_reserve(more)?;
            self.queue.resize(self.queue.len() + more, Queued::default());
        }
        Ok(())
    }

    /// Takes one cell from the queue, and then more up to number `goal`, for as long as their
    /// bricks are plain and there is room.
    #[inline(always)]
    fn advance(&mut self, unreached: &mut [u64], statuses: &[u8], goal: usize) {
        let Some((_, ways)) = &self.ways else { return };
        let (queue, mut head, mut tail) = (&mut self.queue[..], self.head, self.tail);
        let goal = goal.min(head + (queue.len() - tail - 1) / WAYS);
        let Queued { mut index, mut distance } = queue[head];
        loop {
            head += 1;
            let (word, bit) = (index / 64, index % 64);
            let Ways { in_word, over_edge } = ways[bit];
            let [above, own, below] = &mut unreached[word - 1..word + 2] else { unreachable!() };
            // Read before the queue is added to, so that a lone cell need not go through memory.
            let waiting = queue[head];
            let was_alone = head == tail;
            let mut onward = index;
            if *own >> bit & 1 == 0 {
                std::hint::cold_path();
                queue[head - 1].index = NO_CELL;
            } else {
                *own ^= 1 << bit;
                let in_word = *own & in_word;
                let [pillar, slab] = over_edge.map(|offset| index.wrapping_add_signed(offset));
                let outside = [
                    (index - 64, *above >> bit & 1),
                    (index + 64, *below >> bit & 1),
                    (pillar, unreached[pillar / 64] >> (pillar % 64) & 1),
                    (slab, unreached[slab / 64] >> (slab % 64) & 1),
                ];
                onward = word * 64 + in_word.trailing_zeros() as usize;
                let mut count = u64::from(in_word.count_ones());
                for (neighbour, is_unreached) in outside {
                    onward = select_unpredictable(is_unreached != 0, neighbour, onward);
                    count += is_unreached;
                }
                if count <= 1 {
                    queue[tail] = Queued { index: onward, distance: distance + 1 };
                    tail += count as usize;
                } else {
                    let first = tail;
                    for (index, is_unreached) in outside {
                        queue[tail] = Queued { index, distance: distance + 1 };
                        tail += is_unreached as usize;
                    }
                    for bit in ones(in_word) {
                        queue[tail] = Queued { index: word * 64 + bit, distance: distance + 1 };
                        tail += 1;
                    }
                    onward = queue[first].index;
                }
            }
            index = select_unpredictable(was_alone, onward, waiting.index);
            distance = select_unpredictable(was_alone, distance + 1, waiting.distance);
            if head == tail || head >= goal || statuses[index / BRICK_CELLS] != PLAIN {
                break;
            }
        }
        self.head = head;
        self.tail = tail;
    }
}

impl Ways {
    fn new(layout: &BrickLayout, bit: usize) -> Self {
        let mut ways = Self::default();
        let (width, height) = (layout.width(), layout.height());
        let axes = [
            (bit % width, width, 1, layout.pillar_stride),
            (bit / width, height, width, layout.slab_stride),
        ];
        for ((place, length, bits, bricks), over_edge) in axes.into_iter().zip(&mut ways.over_edge)
        {
            let crossing = (bricks * BRICK_CELLS) as isize - ((length - 1) * bits) as isize;
            if place > 0 {
                ways.in_word |= 1 << (bit - bits);
            } else if bricks > 0 {
                *over_edge = -crossing;
            }
            if place + 1 < length {
                ways.in_word |= 1 << (bit + bits);
            } else if bricks > 0 {
                *over_edge = crossing;
            }
        }
        ways
    }
}
