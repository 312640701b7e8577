//! Dijkstra's method from both ends, for a grid in which many cells cost 0.
//!
//! There the estimate says nothing, and such cells form webs that bring nearly the whole grid within the
//! cost of the route. But two searches soon meet on a web, if neither goes far beside it. So a cell
//! makes its free moves at once, and its other moves only when the search is half way along the cheapest.
//! No route is lost: a move that both sides have put off ends past the sum of their keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::costs::radix_heap::{Entry, RadixHeap};
use crate::costs::tariff::{Tariff, offer};
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words::WordsAs;
use crate::geometry::packing::Packing;
use crate::geometry::step::Step;
use crate::question::Watcher;
use crate::{Cells, Error, Position, Route};

/// Webs spread far if a cell has about this many neighbours that cost 0. With fewer, it is not tried.
const FREE_NEIGHBOURS: u64 = 2;

/// It gives up when it has reached one in this many cells for each neighbour that a cell has. By then it
/// has taken about a quarter of the time of the tiles, and no more memory.
const REACHED_SHARE: u64 = 200;
const LEAST_REACHED: u64 = 256;

/// When it has reached this many cells, it will touch most pages of its memory.
const DENSE_REACHED: usize = 4096;

/// Sums that differ only by rounding must not keep it going.
const TIE: f64 = 1.0 + 1e-12;

/// An entry's step says which of its cell's moves are due.
const FREE_MOVES: Step = Step::NONE;
const OTHER_MOVES: Step = Step::ALL[0];

pub struct TwoSided<'a> {
    tariff: &'a Tariff<'a>,
    packing: Packing,
    /// Half the length of the shortest move.
    least_half: f64,
    /// For each cell, the place of its label; 0 if neither side has reached it.
    places: WordsAs<u32>,
    labels: Vec<Label>,
    /// From the starts, and from the exits.
    sides: [Side; 2],
    /// The cheapest route so far, and a cell on it that both sides have reached.
    best: f64,
    meeting: Option<Position>,
}

/// By side.
#[derive(Clone, Copy)]
struct Label {
    totals: [f64; 2],
    arrivals: [Step; 2],
}

const UNREACHED: Label = Label { totals: [f64::INFINITY; 2], arrivals: [Step::NONE; 2] };

struct Side {
    heap: RadixHeap,
    /// Cells that a free move has led to, and so come before the heap. The nearest to `target` is first.
    web: BinaryHeap<Reverse<(u64, u64)>>,
    /// A cell of the other end.
    target: Position,
    /// That of the cell that was taken last.
    key: f64,
    taken: u64,
}

impl Side {
    fn lowest_key(&mut self) -> Result<f64, OutOfMemory> {
        if self.web.is_empty() {
            self.key = self.heap.lowest()?.map_or(f64::INFINITY, f64::from_bits);
        }
        Ok(self.key)
    }
}

impl<'a> TwoSided<'a> {
    pub fn suits(tariff: &Tariff) -> bool {
        !tariff.costs.is_empty()
            && tariff.grid.free_cells() * tariff.neighbours()
                > FREE_NEIGHBOURS * tariff.size().cells()
    }

    /// `None` if it gives up.
    pub fn search(
        tariff: &'a Tariff,
        ends: &[Cells; 2],
        cut_off: f64,
        watcher: &mut Watcher,
    ) -> Result<Option<Self>, Error> {
        let most = tariff.size().cells() / REACHED_SHARE * tariff.neighbours();
        let most = most.clamp(LEAST_REACHED, u64::from(u32::MAX / 4)) as usize;
        let mut search = Self::new(tariff, ends)?;
        for (side, end) in ends.iter().enumerate() {
            for (nth, cell) in end.open_positions(tariff.grid).enumerate() {
                if nth == most {
                    return Ok(None);
                }
                search.reach(side, cell, 0.0, Step::NONE)?;
            }
        }
        for most in [most.min(DENSE_REACHED), most] {
            while search.labels.len() < most {
                let [one, other] = &mut search.sides;
                let least = one.lowest_key()? + other.lowest_key()?;
                if least >= search.best / TIE || least > cut_off {
                    return Ok(Some(search));
                }
                let side = usize::from(other.taken < one.taken);
                search.take(side)?;
                watcher.add(tariff.most_work_of_a_cell(), 1)?;
            }
            search.places.expect_dense_use();
        }
        Ok(None)
    }

    fn new(tariff: &'a Tariff, ends: &[Cells; 2]) -> Result<Self, OutOfMemory> {
        let side = |other: &Cells| Side {
            heap: RadixHeap::default(),
            web: BinaryHeap::new(),
            target: other.open_positions(tariff.grid).next().expect("an open end"),
            key: 0.0,
            taken: 0,
        };
        Ok(Self {
            tariff,
            packing: Packing::new(tariff.size()),
            least_half: tariff.least_half(),
            places: WordsAs::sparse(tariff.size().cells())?,
            labels: vec![UNREACHED],
            sides: [side(&ends[1]), side(&ends[0])],
            best: f64::INFINITY,
            meeting: None,
        })
    }

    #[inline(always)]
    fn label(&self, ordinal: usize) -> &Label {
        &self.labels[self.places[ordinal] as usize]
    }

    /// Of a cheapest route; infinite if there is none. Past the cut-off, it may be of any route.
    pub fn total(&self) -> f64 {
        self.best
    }

    pub fn route(&self) -> Result<Option<Route>, OutOfMemory> {
        let Some(meeting) = self.meeting else { return Ok(None) };
        let mut steps = Vec::new();
        let start = self.trace(0, meeting, |step| steps.try_push(step))?;
        steps.reverse();
        let exit = self.trace(1, meeting, |step| steps.try_push(step.reversed()))?;
        Ok(Some(Route::new(start, exit, steps)))
    }

    /// Gives `each` the steps that arrived, from `cell` back to an end. Returns that end.
    fn trace(
        &self,
        side: usize,
        mut cell: Position,
        mut each: impl FnMut(Step) -> Result<(), OutOfMemory>,
    ) -> Result<Position, OutOfMemory> {
        loop {
            let step = self.label(self.tariff.size().ordinal(cell)).arrivals[side];
            if step == Step::NONE {
                return Ok(cell);
            }
            each(step)?;
            cell = cell.moved(step.reversed());
        }
    }

    /// Makes the moves that are due next.
    fn take(&mut self, side: usize) -> Result<(), OutOfMemory> {
        let tariff = self.tariff;
        let Side { heap, web, key, .. } = &mut self.sides[side];
        let key = *key;
        let packed = web.pop().map_or_else(|| heap.pop(false).cell, |Reverse((_, cell))| cell);
        let (cell, due) = self.packing.unpack(packed);
        let ordinal = tariff.size().ordinal(cell);
        let total = self.label(ordinal).totals[side];
        let cost = tariff.cost_as::<true>(ordinal);
        let (first_key, first_due) = self.first_moves(total, cost);
        if due == first_due && first_key < key {
            return Ok(());
        }
        self.sides[side].taken += 1;
        let mut cheapest_other = f64::INFINITY;
        for way in tariff.ways_from(cell) {
            let next = ordinal.wrapping_add(way.offset);
            let offered = offer(total, way.half, cost, tariff.cost_as::<true>(next));
            if offered > total && due == FREE_MOVES {
                cheapest_other = if offered < cheapest_other { offered } else { cheapest_other };
            } else if offered < self.label(next).totals[side] {
                self.reach(side, cell.moved(way.step), offered, way.step)?;
            }
        }
        if cheapest_other == f64::INFINITY {
            return Ok(());
        }
        let key = total.midpoint(cheapest_other).to_bits();
        self.sides[side].heap.push(Entry { key, cell: self.packing.pack(cell, OTHER_MOVES) })
    }

    /// When a cell is first due, and for which moves. Only one that costs 0 has free ones.
    #[inline(always)]
    fn first_moves(&self, total: f64, cost: f64) -> (f64, Step) {
        (total + self.least_half * cost / 2.0, if cost == 0.0 { FREE_MOVES } else { OTHER_MOVES })
    }

    /// Gives `cell` a lower total.
    fn reach(
        &mut self,
        side: usize,
        cell: Position,
        total: f64,
        step: Step,
    ) -> Result<(), OutOfMemory> {
        let ordinal = self.tariff.size().ordinal(cell);
        let place = &mut self.places[ordinal];
        if *place == 0 {
            *place = self.labels.len() as u32;
            self.labels.try_push(UNREACHED)?;
        }
        let label = &mut self.labels[*place as usize];
        label.totals[side] = total;
        label.arrivals[side] = step;
        if total + label.totals[1 - side] < self.best {
            self.best = total + label.totals[1 - side];
            self.meeting = Some(cell);
        }
        let (first_key, due) = self.first_moves(total, self.tariff.cost_as::<true>(ordinal));
        let packed = self.packing.pack(cell, due);
        let Side { heap, web, target, key, .. } = &mut self.sides[side];
        if first_key == *key {
            web.try_push(Reverse((cell.squared_distance(*target), packed)))
        } else {
            heap.push(Entry { key: first_key.to_bits(), cell: packed })
        }
    }
}
