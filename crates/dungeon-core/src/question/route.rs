//! A shortest route, and how one is traced back through a finished search.

use crate::bits::OutOfMemory;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::{Moves, Position};

/// A shortest route, at a byte a step.
///
/// The same query gives the same route on every machine. Which of several equally short
/// routes that is may change between releases.
///
/// ```
/// use dungeon_core::{Grid, Position, Size, Solver};
///
/// let grid = Grid::from_fn(Size::new(2, 1, 2), |cell| cell != Position::new(1, 0, 0))?;
/// let route = Solver::new().route(&grid, Position::new(0, 0, 0), Position::new(1, 0, 1))?;
/// let route = route.expect("the way is open");
/// assert_eq!(route.steps(), 2);
/// let cells: Vec<String> = route.positions().map(|cell| cell.to_string()).collect();
/// assert_eq!(cells, ["(0,0,0)", "(0,0,1)", "(1,0,1)"]);
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    start: Position,
    exit: Position,
    steps: Vec<Step>,
}

impl Route {
    /// The number of moves, which is one less than the number of positions.
    pub fn steps(&self) -> u64 {
        self.steps.len() as u64
    }

    /// The sum of the lengths of its moves, with the spacing of `moves`.
    pub fn length(&self, moves: Moves) -> f64 {
        // Counting first keeps a long route from drifting. A step and its reverse count as one.
        let mut counts = [0u64; STEP_SLOTS / 2];
        for run in self.steps.chunk_by(PartialEq::eq) {
            counts[run[0].ordinal() / 2] += run.len() as u64;
        }
        let used = counts.into_iter().enumerate().filter(|&(_, count)| count > 0);
        used.fold(0.0, |sum, (nth, count)| {
            sum + count as f64 * moves.length_of(Step::nth(2 * nth), 1.0)
        })
    }

    /// The first position.
    pub fn start(&self) -> Position {
        self.start
    }

    /// The last position.
    pub fn exit(&self) -> Position {
        self.exit
    }

    /// Every position in order, both ends included.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> + Clone {
        let mut next = self.start;
        (0..self.steps.len() + 1).map(move |nth| {
            let step = self.steps.get(nth).copied().unwrap_or(Step::NONE);
            let after = next.moved(step);
            std::mem::replace(&mut next, after)
        })
    }

    pub(crate) fn new(start: Position, exit: Position, steps: Vec<Step>) -> Self {
        Self { start, exit, steps }
    }

    /// Walks `length` steps from `start`, where a search ended, to where that search began.
    /// `leads_back(cell, step, steps_left)` says whether the neighbour, which may be outside the
    /// grid, was reached in exactly `steps_left` steps.
    #[inline(always)]
    pub(crate) fn trace(
        start: Position,
        length: u64,
        leads_back: impl Fn(Position, Step, u64) -> bool,
    ) -> Result<Self, OutOfMemory> {
        let mut steps = Vec::new();
        steps.try_reserve_exact(length as usize)?;
        let mut cell = start;
        let mut step = Step::ALL[0];
        for steps_left in (0..length).rev() {
            let fits = |step| leads_back(cell, step, steps_left);
            // Straight on is the likeliest, and gives a route with few turns.
            if !fits(step) {
                let choices =
                    Step::ALL.iter().rfold(0, |set, &step| set * 2 + u32::from(fits(step)));
                step = Step::ALL[choices.trailing_zeros() as usize];
            }
            cell = cell.moved(step);
            steps.push(step);
        }
        Ok(Self { start, exit: cell, steps })
    }

    pub(crate) fn reversed(mut self) -> Self {
        self.steps.reverse();
        for step in &mut self.steps {
            *step = step.reversed();
        }
        Self { start: self.exit, exit: self.start, steps: self.steps }
    }

    /// `rest` begins where this ends.
    pub(crate) fn joined(mut self, rest: Self) -> Result<Self, OutOfMemory> {
        self.steps.try_reserve_exact(rest.steps.len())?;
        self.steps.extend(rest.steps);
        Ok(Self { exit: rest.exit, ..self })
    }
}
