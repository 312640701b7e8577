//! A wave's layers, a cell at a time. In corridors a brick holds one useful cell, and this is the
//! faster way.

use fearless_simd::Simd;

use super::queued::Queued;
use super::shape::{BrickShape, WAYS};
use super::terrain::{Terrain, WATCHED};
use super::way_cache::{CELLS, PAGES, WayCache};
use super::{Meeting, SideTurn};
use crate::bits::OutOfMemory;
use crate::bits::lists::try_grow;
use crate::bits::vectors::prefetch;
use crate::bits::words::{bit, cells_in, take_bit};
use crate::grid::BRICK_CELLS;
use crate::prices;

/// The queue grows by at least this, so that few cells have to look for room.
const SPARE_ROOM: usize = 1024;

/// A maze seldom goes this far without a turn.
const STRAIGHT_STRETCH: usize = 12;

/// In place of a cell that was reached already when its turn came.
const NO_CELL: usize = 0;

#[derive(Default)]
pub struct CellQueue {
    /// Finished up to `head`, waiting up to `tail`, and room after that.
    cells: Vec<Queued>,
    head: usize,
    tail: usize,
    /// Whether the last turn ended in a straight corridor.
    runs_straight: bool,
}

impl SideTurn<'_> {
    /// Takes whole layers until `work` is done or the front is empty.
    #[inline(always)]
    pub(super) fn walk<S: Simd>(
        &mut self,
        simd: S,
        queue: &mut CellQueue,
        cache: &mut WayCache,
        work: u64,
    ) -> Result<Option<Meeting>, OutOfMemory> {
        let shape = BrickShape::new(simd, &self.terrain.layout);
        self.begin_walk(queue, cache)?;
        let mut goal = (work / prices::WALK_CELL).max(1) as usize;
        let mut meeting = None;
        while queue.head < queue.tail {
            if queue.head >= goal {
                // The layer that was begun must be finished.
                let last = queue.cells[queue.head - 1].layer();
                let waiting = &queue.cells[queue.head..queue.tail];
                goal = queue.head + waiting.partition_point(|cell| cell.layer() == last);
                if goal == queue.head {
                    break;
                }
            }
            let index = queue.cells[queue.head].index();
            let brick = index / BRICK_CELLS;
            if cache.owners[brick % PAGES] != brick {
                self.side.effort.work += self.terrain.surround(brick)? + prices::WALK_BRICK;
                cache.unpack(shape, self.terrain.unreached, brick);
                prefetch_round(shape, &self.terrain, brick);
            }
            let is_watched = self.terrain.statuses[brick] & WATCHED != 0;
            cache.plain_owners[brick % PAGES] = if is_watched { 0 } else { brick };
            if is_watched && bit(self.other.cells_of(brick), index % BRICK_CELLS) {
                meeting = Some(Meeting { index });
                break;
            }
            queue.make_room(2 * WAYS)?;
            let unreached = self.terrain.unreached.as_flattened_mut();
            match queue.runs_straight {
                true => queue.advance::<true>(cache, unreached, goal),
                false => queue.advance::<false>(cache, unreached, goal),
            }
        }
        self.end_walk(queue, meeting.is_some())?;
        Ok(meeting)
    }

    #[inline(always)]
    fn begin_walk(&self, queue: &mut CellQueue, cache: &mut WayCache) -> Result<(), OutOfMemory> {
        match self.other.bricks() {
            watched if watched.len() > PAGES => cache.plain_owners.fill(0),
            watched => watched.iter().for_each(|brick| cache.plain_owners[brick % PAGES] = 0),
        }
        queue.head = 0;
        queue.tail = 0;
        for (brick, cells) in self.side.front.entries() {
            queue.make_room(BRICK_CELLS)?;
            for bit in cells_in(cells) {
                let index = brick * BRICK_CELLS + bit;
                queue.cells[queue.tail] = Queued::new(index, 0, !0);
                queue.tail += 1;
            }
        }
        Ok(())
    }

    /// Records the whole layers, and makes what is waiting the front.
    #[inline(always)]
    fn end_walk(&mut self, queue: &mut CellQueue, has_met: bool) -> Result<(), OutOfMemory> {
        let (finished, waiting) = queue.cells[..queue.tail].split_at(queue.head);
        let layers =
            if has_met { waiting[0].layer() } else { finished[queue.head - 1].layer() + 1 };
        let stretch = finished.last_chunk::<STRAIGHT_STRETCH>();
        queue.runs_straight =
            stretch.is_some_and(|cells| cells.iter().all(|cell| cell.ahead() == cells[0].ahead()));
        let first = self.side.distance;
        let reached =
            finished.iter().filter(|cell| cell.index() != NO_CELL && cell.layer() < layers);
        let reached = reached.map(|cell| (cell.index(), first + u64::from(cell.layer())));
        self.record.cells(&self.terrain.layout, reached);
        self.side.distance += u64::from(layers);
        self.side.effort.work += finished.len() as u64 * prices::WALK_CELL;
        self.side.front.clear();
        for cell in waiting {
            if bit(self.terrain.unreached.as_flattened(), cell.index()) {
                self.side.front.add(cell.index(), 1)?;
            }
        }
        Ok(())
    }
}

/// Asks for what unpacking any neighbour of `brick` will need. In a large maze, waiting for memory
/// would otherwise take twice as long as walking.
#[inline(always)]
fn prefetch_round<S: Simd>(shape: BrickShape<S>, terrain: &Terrain, brick: usize) {
    let ring = shape.neighbours(brick);
    for (nth, first) in ring.into_iter().enumerate() {
        for (other, second) in ring.into_iter().enumerate().skip(nth) {
            if other != nth ^ 1 {
                prefetch(shape.simd, terrain.unreached, (first + second).wrapping_sub(brick));
            }
        }
    }
}

impl CellQueue {
    #[inline(always)]
    fn make_room(&mut self, cells: usize) -> Result<(), OutOfMemory> {
        if self.cells.len() < self.tail + cells {
            try_grow(&mut self.cells, self.tail + cells + SPARE_ROOM, Queued::default())?;
        }
        Ok(())
    }

    /// Takes one cell, which must be in the cache, and then more up to number `goal`, for as long
    /// as their bricks are plain and there is room.
    #[inline(always)]
    fn advance<const STRAIGHT: bool>(
        &mut self,
        cache: &mut WayCache,
        unreached: &mut [u64],
        goal: usize,
    ) {
        let queue = &mut self.cells[..];
        let mut head = self.head;
        let mut tail = self.tail;
        let goal = goal.min(head + (queue.len() - tail - 1) / WAYS);
        let pages = &bytemuck::cast_slice::<_, u8>(cache.pages.lines_mut())[..CELLS];
        let is_plain =
            |index: usize| cache.plain_owners[index / BRICK_CELLS % PAGES] == index / BRICK_CELLS;
        let ways_at = |index: usize| u32::from(pages[index % CELLS]);
        'cells: loop {
            let mut cell = queue[head];
            head += 1;
            if take_bit(unreached, cell.index()) {
                let mut ways = ways_at(cell.index()) & cell.ahead();
                if head == tail {
                    // A lone cell in a corridor goes on without a round trip through the queue.
                    let log = &mut queue[..=goal];
                    while ways.is_power_of_two() {
                        let way = ways.trailing_zeros() as usize;
                        let straight_on = ways;
                        let brick_move = cache.moves[way];
                        let mut index = cell.index();
                        let change = cache.changes[index % 64][way];
                        loop {
                            if STRAIGHT {
                                index = brick_move.next(index);
                                cell = Queued::new(index, cell.layer() + 1, change.ahead());
                            } else {
                                cell = cell.moved(change);
                                index = cell.index();
                            }
                            log[head] = cell;
                            if head == goal || !is_plain(index) || !take_bit(unreached, index) {
                                tail = head + 1;
                                break 'cells;
                            }
                            head += 1;
                            ways = ways_at(index) & change.ahead();
                            // Where this branch is predictable, no step waits for its `ways`.
                            if !STRAIGHT || ways != straight_on {
                                break;
                            }
                        }
                    }
                    tail = head;
                }
                // A dead end cannot be predicted, so it takes no branch of its own.
                let changes = &cache.changes[cell.index() % 64];
                loop {
                    let way = (ways | 1 << 7).trailing_zeros() as usize;
                    queue[tail] = cell.moved(changes[way]);
                    tail += usize::from(ways != 0);
                    ways &= ways.wrapping_sub(1);
                    if ways == 0 {
                        break;
                    }
                }
            } else {
                queue[head - 1] = Queued::new(NO_CELL, cell.layer(), cell.ahead());
            }
            if head == tail || head >= goal || !is_plain(queue[head].index()) {
                break;
            }
        }
        self.head = head;
        self.tail = tail;
    }
}
