//! The cheapest route through a cell that both sides have reached.

use super::bricking::{BRICK_CELLS, Bricking};
use super::labels::Labels;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::geometry::step::Step;
use crate::{Position, Route};

/// Labels come in pairs: those from the starts, and those from the exits.
pub struct Meeting {
    bricking: Bricking,
    /// The bricks that both sides have, and how many of each side's have been looked at for that.
    shared: Vec<usize>,
    compared: [usize; 2],
    /// Where [`Self::next_shared_bricks`] stopped.
    given: usize,
    /// Infinite until they meet.
    pub total: f64,
    address: usize,
}

impl Meeting {
    pub fn new(bricking: Bricking) -> Self {
        Self {
            bricking,
            shared: Vec::new(),
            compared: [0; 2],
            given: 0,
            total: f64::INFINITY,
            address: 0,
        }
    }

    pub fn shared_bricks(&self) -> u64 {
        self.shared.len() as u64
    }

    /// The numbers of up to `most` of them. Each call goes on where the last one stopped.
    pub fn next_shared_bricks(&mut self, most: usize) -> &[usize] {
        let first = if self.given == self.shared.len() { 0 } else { self.given };
        self.given = self.shared.len().min(first + most);
        &self.shared[first..self.given]
    }

    pub fn update(&mut self, labels: [&Labels; 2]) -> Result<(), OutOfMemory> {
        for (side, other) in [(0, 1), (1, 0)] {
            let made = labels[side].made();
            for &number in &made[std::mem::replace(&mut self.compared[side], made.len())..] {
                if labels[other].has_among_first(self.compared[other], number) {
                    self.shared.try_push(number)?;
                }
            }
        }
        for &number in &self.shared {
            if labels[0].least_of_brick(number) + labels[1].least_of_brick(number) >= self.total {
                continue;
            }
            let [from_start, to_exit] = labels.map(|labels| labels.totals_of_brick(number));
            for (nth, total) in
                from_start.iter().zip(to_exit).map(|(one, other)| one + other).enumerate()
            {
                if total < self.total {
                    self.total = total;
                    self.address = number * BRICK_CELLS + nth;
                }
            }
        }
        Ok(())
    }

    pub fn route(&self, [forward, backward]: [&Labels; 2]) -> Result<Option<Route>, OutOfMemory> {
        if self.total == f64::INFINITY {
            return Ok(None);
        }
        // On a plain of cost 0 the halves may cross. They do not from the first cell that is as good.
        let is_as_good = |&cell: &Position| {
            let address = self.bricking.address(cell);
            forward.total(address) + backward.total(address) <= self.total
        };
        let cells = self.way_back(forward, self.bricking.cell(self.address)).map(|(cell, _)| cell);
        let middle = cells.filter(is_as_good).last().expect("the meeting itself");
        let first_half = self.route_to(forward, middle)?;
        first_half.joined(self.route_to(backward, middle)?.reversed()).map(Some)
    }

    fn route_to(&self, labels: &Labels, last: Position) -> Result<Route, OutOfMemory> {
        let mut steps = Vec::new();
        let mut first = last;
        for (cell, step) in self.way_back(labels, last) {
            first = cell;
            if step != Step::NONE {
                steps.try_push(step)?;
            }
        }
        steps.reverse();
        Ok(Route::new(first, last, steps))
    }

    /// The cells from `first` to an end, each with the step that arrived there.
    fn way_back(&self, labels: &Labels, first: Position) -> impl Iterator<Item = (Position, Step)> {
        let with_step = move |cell| (cell, labels.arrival(self.bricking.address(cell)));
        std::iter::successors(Some(with_step(first)), move |&(cell, step)| {
            (step != Step::NONE).then(|| with_step(cell.moved(step.reversed())))
        })
    }
}
