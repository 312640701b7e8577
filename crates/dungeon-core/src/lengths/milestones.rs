//! The lengths of many routes from one start, without the routes.
//!
//! The search's own lengths are rounded, so a route's is added up from its steps. Routes share most
//! of their way. So the length is noted every few cells, and the next route is followed back only to
//! such a milestone.

use super::arrivals::Arrivals;
use crate::Position;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::ordinal_map::OrdinalMap;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::question::Setting;

/// Milestones then take about as much memory as the arrivals do.
const STEPS_APART: usize = 32;

/// Set in a cell's arrival if it is a milestone.
const IS_MILESTONE: u8 = 1 << 7;

/// The shortest move has this many units. Then every move is a whole number of them, and no sum drifts.
const UNITS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub struct Milestones {
    arrivals: Arrivals,
    shortest: f64,
    /// By step: what it adds to an ordinal, wrapping; and its length in units.
    offsets: [usize; STEP_SLOTS],
    lengths: [u128; STEP_SLOTS],
    noted: OrdinalMap<u128>,
    trail: Vec<Step>,
}

impl Milestones {
    pub fn new(arrivals: Arrivals, setting: Setting) -> Self {
        let shortest = setting.shortest();
        let mut offsets = [0; STEP_SLOTS];
        let mut lengths = [0; STEP_SLOTS];
        for step in setting.steps() {
            offsets[step.ordinal()] = arrivals.size.offset(step);
            lengths[step.ordinal()] = (setting.moves.length_of(step, shortest) * UNITS) as u128;
        }
        Self {
            arrivals,
            shortest,
            offsets,
            lengths,
            noted: OrdinalMap::default(),
            trail: Vec::new(),
        }
    }

    /// `None` if `exit` was not reached.
    pub fn length_to(&mut self, exit: Position) -> Result<Option<f64>, OutOfMemory> {
        let marks = &mut *self.arrivals.steps;
        let mut ordinal = self.arrivals.size.ordinal(exit);
        if marks[ordinal] == 0 {
            return Ok(None);
        }
        while marks[ordinal] & IS_MILESTONE == 0
            && let arrival = Step::nth(usize::from(marks[ordinal] - 1))
            && arrival != Step::NONE
        {
            self.trail.try_push(arrival)?;
            ordinal = ordinal.wrapping_sub(self.offsets[arrival.ordinal()]);
        }
        let mut length = self.noted.get(&ordinal).copied().unwrap_or(0);
        for (count, step) in (1..).zip(self.trail.drain(..).rev()) {
            ordinal = ordinal.wrapping_add(self.offsets[step.ordinal()]);
            length += self.lengths[step.ordinal()];
            if count % STEPS_APART == 0 {
                self.noted.try_reserve(1)?;
                self.noted.insert(ordinal, length);
                marks[ordinal] |= IS_MILESTONE;
            }
        }
        Ok(Some(length as f64 / UNITS * self.shortest))
    }
}
