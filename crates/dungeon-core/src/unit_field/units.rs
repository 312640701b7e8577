//! The lengths of the moves as small whole numbers.

use crate::question::Setting;

/// No move is off by more than this share of its length, and so no route is.
const MOST_ERROR: f64 = 2e-7;

/// Rounding must not shut out a cell that is right on the cut-off.
const CUT_OFF_SLACK: f64 = 1.0 + 1.2 * MOST_ERROR;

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
        let of_shortest = (1..=most)
            .filter(|&units| fits(longest, units))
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
