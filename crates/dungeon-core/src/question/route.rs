//! A shortest route, and how one is traced back through a finished search.

use super::moves::hypotenuse;
use crate::bits::OutOfMemory;
use crate::geometry::line::cells_after;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::{Moves, Position};

/// A shortest route, at a byte a step; or the corners of a [straightened](crate::Question::straightened) one.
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
pub struct Route(Box<Course>);

/// It is boxed, so that the many answers of a batch are small.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Course {
    start: Position,
    exit: Position,
    legs: Legs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Legs {
    Steps(Vec<Step>),
    /// With both ends.
    Corners(Vec<Position>),
}

impl Route {
    /// The number of moves or of straight lines, which is one less than the number of positions.
    pub fn steps(&self) -> u64 {
        match &self.0.legs {
            Legs::Steps(steps) => steps.len() as u64,
            Legs::Corners(corners) => corners.len() as u64 - 1,
        }
    }

    /// The sum of the lengths of its moves, with the spacing of `moves`.
    pub fn length(&self, moves: Moves) -> f64 {
        if let Legs::Corners(corners) = &self.0.legs {
            let line = |[from, to]: &[Position; 2]| {
                (0..3)
                    .map(|axis| from.0[axis].abs_diff(to.0[axis]) as f64 * moves.spacing()[axis])
                    .fold(0.0, hypotenuse)
            };
            return corners.array_windows().map(line).fold(0.0, |sum, length| sum + length);
        }
        // Counting first keeps a long route from drifting. A step and its reverse count as one.
        let mut counts = [0u64; STEP_SLOTS / 2];
        for run in self.grid_steps().chunk_by(PartialEq::eq) {
            counts[run[0].ordinal() / 2] += run.len() as u64;
        }
        let used = counts.into_iter().enumerate().filter(|&(_, count)| count > 0);
        used.fold(0.0, |sum, (nth, count)| {
            sum + count as f64 * moves.length_of(Step::nth(2 * nth), 1.0)
        })
    }

    /// The first position.
    pub fn start(&self) -> Position {
        self.0.start
    }

    /// The last position.
    pub fn exit(&self) -> Position {
        self.0.exit
    }

    /// Every position in order, both ends included.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> + Clone {
        let steps = self.grid_steps();
        let corners = if let Legs::Corners(corners) = &self.0.legs { &corners[..] } else { &[] };
        let mut next = self.0.start;
        (0..self.steps() as usize + 1).map(move |nth| {
            let after = match steps.get(nth) {
                Some(&step) => next.moved(step),
                None => corners.get(nth + 1).copied().unwrap_or(next),
            };
            std::mem::replace(&mut next, after)
        })
    }

    /// Every cell that it enters, in order. Unless it is straightened, these are its positions.
    pub fn cells(&self) -> impl Iterator<Item = Position> {
        let legs = self.positions().zip(self.positions().skip(1));
        std::iter::once(self.0.start).chain(legs.flat_map(|(from, to)| cells_after(from, to)))
    }

    pub(crate) fn new(start: Position, exit: Position, steps: Vec<Step>) -> Self {
        Self(Box::new(Course { start, exit, legs: Legs::Steps(steps) }))
    }

    /// There is at least one corner.
    pub(crate) fn through(corners: Vec<Position>) -> Self {
        let start = corners[0];
        let exit = corners[corners.len() - 1];
        Self(Box::new(Course { start, exit, legs: Legs::Corners(corners) }))
    }

    /// A straightened route has none.
    pub(crate) fn grid_steps(&self) -> &[Step] {
        if let Legs::Steps(steps) = &self.0.legs { steps } else { &[] }
    }

    pub(crate) fn bytes(&self) -> usize {
        match &self.0.legs {
            Legs::Steps(steps) => steps.len(),
            Legs::Corners(corners) => size_of_val(&corners[..]),
        }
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
        Ok(Self::new(start, cell, steps))
    }

    pub(crate) fn reversed(mut self) -> Self {
        match &mut self.0.legs {
            Legs::Steps(steps) => {
                steps.reverse();
                steps.iter_mut().for_each(|step| *step = step.reversed());
            }
            Legs::Corners(corners) => corners.reverse(),
        }
        let Course { start, exit, .. } = &mut *self.0;
        std::mem::swap(start, exit);
        self
    }

    /// `rest` begins where this ends. Neither is straightened.
    pub(crate) fn joined(mut self, rest: Self) -> Result<Self, OutOfMemory> {
        if let Legs::Steps(steps) = &mut self.0.legs {
            steps.try_reserve_exact(rest.grid_steps().len())?;
            steps.extend(rest.grid_steps());
        }
        self.0.exit = rest.exit();
        Ok(self)
    }
}
