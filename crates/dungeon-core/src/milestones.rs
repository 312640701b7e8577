//! The lengths of many routes from one start, without the routes.
//!
//! The search's own lengths are rounded, so a route's is added up from its steps. Routes share most
//! of their way. So the length is noted every few cells, and the next route is followed back only to
//! such a milestone.

use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::ordinal_map::OrdinalMap;
use crate::bits::words::{bit, set_bit};
use crate::bits::words_as::WordsAs;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::question::{Setting, Watcher};
use crate::tree::{Recipient, Tree, route_to};
use crate::{Answer, Error, Grid, Position, Size};

/// Milestones then take about a byte a cell at most. With many exits they lie closer: about one for each.
const MOST_STEPS_APART: u64 = 32;

/// The shortest move has this many units. Then every move is a whole number of them, and no sum drifts.
const UNITS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

struct Milestones {
    size: Size,
    shortest: f64,
    /// A power of two.
    steps_apart: usize,
    /// By step: what it adds to an ordinal, wrapping; and its length in units.
    offsets: [usize; STEP_SLOTS],
    lengths: [u128; STEP_SLOTS],
    /// A bit for each cell that is one.
    marks: WordsAs<u64>,
    noted: OrdinalMap<u128>,
    trail: Vec<Step>,
}

/// Gives `recipient` a route or else a length for each of `exits`.
pub fn answer_by_length(
    tree: &mut impl Tree,
    (grid, setting): (&Grid, Setting),
    exits: &[Position],
    wants_route: bool,
    watcher: &mut Watcher,
    recipient: &mut Recipient,
) -> Result<(), Error> {
    if wants_route {
        return exits
            .iter()
            .try_for_each(|&exit| recipient(route_to(tree, grid, exit, watcher)?, watcher));
    }
    let mut milestones = Milestones::new(grid.size(), setting, exits.len())?;
    exits.iter().try_for_each(|&exit| {
        let length = milestones.length_to(tree, exit)?;
        recipient(length.map_or(Answer::Trapped, |length| Answer::Length(length, None)), watcher)
    })
}

impl Milestones {
    fn new(size: Size, setting: Setting, exits: usize) -> Result<Self, OutOfMemory> {
        let shortest = setting.shortest();
        let mut offsets = [0; STEP_SLOTS];
        let mut lengths = [0; STEP_SLOTS];
        for step in setting.steps() {
            offsets[step.ordinal()] = size.offset(step);
            lengths[step.ordinal()] = (setting.moves.length_of(step, shortest) * UNITS) as u128;
        }
        let marks = WordsAs::sparse(size.cells().div_ceil(64))?;
        let noted = OrdinalMap::default();
        let steps_apart =
            1 << (size.cells() / exits.max(1) as u64).clamp(1, MOST_STEPS_APART).ilog2();
        Ok(Self { size, shortest, steps_apart, offsets, lengths, marks, noted, trail: Vec::new() })
    }

    /// `None` if `exit` was not reached.
    fn length_to(&mut self, tree: &impl Tree, exit: Position) -> Result<Option<f64>, OutOfMemory> {
        let marks = &mut *self.marks;
        let mut cell = exit;
        let mut ordinal = self.size.ordinal(exit);
        if !tree.is_reached(ordinal) {
            return Ok(None);
        }
        while !bit(marks, ordinal)
            && let Some(step) = tree.back(cell, ordinal, Step::NONE)
            && step != Step::NONE
        {
            self.trail.try_push(step)?;
            cell = cell.moved(step);
            ordinal = ordinal.wrapping_add(self.offsets[step.ordinal()]);
        }
        let mut length = self.noted.get(&ordinal).copied().unwrap_or(0);
        for (count, step) in (1..).zip(self.trail.drain(..).rev()) {
            ordinal = ordinal.wrapping_sub(self.offsets[step.ordinal()]);
            length += self.lengths[step.ordinal()];
            if count & (self.steps_apart - 1) == 0 {
                self.noted.try_reserve(1)?;
                self.noted.insert(ordinal, length);
                set_bit(marks, ordinal);
            }
        }
        Ok(Some(length as f64 / UNITS * self.shortest))
    }
}
