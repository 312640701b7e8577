//! The lengths of the moves as small whole numbers.

use crate::bits::vectors::{InstructionSet, dispatch};
use crate::question::Setting;

/// No move is off by more than this share of its length, and so no route is.
const MOST_ERROR: f64 = 2e-7;

/// Rounding must not shut out a cell that is right on the cut-off.
const CUT_OFF_SLACK: f64 = 1.0 + 1.2 * MOST_ERROR;

/// With no early end among these, their test becomes vector code.
const TRIED_AT_ONCE: u32 = 64;

#[derive(Clone, Copy)]
pub struct Units {
    pub setting: Setting,
    /// By a bit for each axis that a move goes along; 0 if there is no such move.
    pub by_axes: [u32; 8],
    of_shortest: u32,
}

/// Floats of 2⁵² have no fraction. On x86-64, `round` would be a call.
fn rounded(number: f64) -> f64 {
    const WHOLE: f64 = (1u64 << 52) as f64;
    number + WHOLE - WHOLE
}

impl Units {
    /// The coarsest that are fine enough, such as 2378 and 3363 for 1 and √2. `None` if the shortest
    /// move would need more than `most`. It takes under a nanosecond for each that it has.
    pub fn new(setting: Setting, most: u32) -> Option<Self> {
        let shortest = setting.shortest();
        let mut lengths = [0.0; 8];
        for step in setting.steps() {
            lengths[step.axes()] = setting.moves.length_of(step, shortest);
        }
        let fits = |length: f64, units: u32| {
            let exact = length * f64::from(units);
            (rounded(exact) - exact).abs() <= exact * MOST_ERROR
        };
        // The longest move is a diagonal, if there is one, and so it is the one that fails.
        let longest = lengths.into_iter().fold(0.0, f64::max);
        let may_fit = |&first: &u32| {
            let tried = first..first + TRIED_AT_ONCE;
            dispatch!(InstructionSet::new(), _ => {
                tried.fold(false, |any, units| any | fits(longest, units))
            })
        };
        let of_shortest = (1..=most)
            .step_by(TRIED_AT_ONCE as usize)
            .filter(may_fit)
            .flat_map(|first| first..=most.min(first + TRIED_AT_ONCE - 1))
            .find(|&units| lengths.iter().all(|&length| fits(length, units)))?;
        let by_axes = lengths.map(|length| rounded(length * f64::from(of_shortest)) as u32);
        Some(Self { setting, by_axes, of_shortest })
    }

    /// The length of one.
    pub fn length(&self) -> f64 {
        self.setting.shortest() / f64::from(self.of_shortest)
    }

    pub fn of_longest(&self) -> u32 {
        self.by_axes.into_iter().fold(0, u32::max)
    }

    /// So many are within this length.
    pub fn within(&self, length: f64) -> f64 {
        (length / self.setting.shortest() * f64::from(self.of_shortest) * CUT_OFF_SLACK).floor()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Connectivity, Grid, Moves, Size};

    #[test]
    fn the_coarsest_units_are_found_just_if_they_are_allowed() {
        let grid = Grid::from_fn(Size::new(2, 2, 2), |_| true).unwrap();
        for spacing in [[1.0; 3], [2.0, 1.0, 1.0], [40.0, 4.0, 4.0]] {
            let moves = Moves::new().with_connectivity(Connectivity::Edges);
            let setting = Setting::new(&grid, moves.with_spacing(spacing).unwrap()).unwrap();
            let is_fine = |&units: &u32| {
                setting.steps().all(|step| {
                    let exact =
                        setting.moves.length_of(step, setting.shortest()) * f64::from(units);
                    (exact.round() - exact).abs() <= exact * MOST_ERROR
                })
            };
            let coarsest = (1..=u32::MAX).find(is_fine).unwrap();
            let found = |most| Units::new(setting, most).map(|units| units.of_shortest);
            assert_eq!(found(coarsest - 1), None, "{spacing:?}");
            assert_eq!([found(coarsest), found(2 * coarsest)], [Some(coarsest); 2], "{spacing:?}");
        }
    }
}
