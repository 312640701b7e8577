//! Breadth-first search in order of detours, a word of cells at a time.
//!
//! Every move goes toward the exit or away from it, so a route with k moves away is
//! `manhattan + 2k` steps long. Layer k holds the cells that k moves away can reach, and fewer
//! cannot. Moves toward the exit are free.
//!
//! One layer is one sweep over the words, from the outside in, and each word takes in whatever
//! its six neighbours have reached. Those further from the exit were swept already and pass on
//! cells of this layer: a free move. Those nearer are still as the last layer left them: one
//! move away. So the order alone counts the detours, and the reached set is all the state.
//!
//! ```text
//!   S 0 0 0 # 2 2      each cell shows its layer
//!   0 # # 0 # 1 1
//!   0 # 1 0 0 0 E      those marked 1 need one move away from E
//! ```

mod agenda;
mod front;
mod schedule;
mod tile;
mod touched;

use agenda::AgendaSpace;
use fearless_simd::{dispatch, u64x4};
use front::{Front, Outcome};
use touched::Touched;

use super::route::Route;
use super::{Answer, Strategy};
use crate::error::OutOfMemory;
use crate::vectors::InstructionSet;
use crate::words::{Words, bit};
use crate::{Grid, Position};

/// Narrower rows would leave most of a vector idle.
const MIN_VECTOR_COLUMNS: usize = 129;

#[derive(Default)]
pub(super) struct Sweep {
    /// Zero but for what is `touched`. That is left for the next search to clear, if one comes.
    reached: Words,
    agenda: AgendaSpace,
    touched: Touched,
}

impl Sweep {
    /// Rows must be aligned to words. With `labels`, which are all zero before and after, the
    /// answer has a route. `None` if a walk would be faster.
    ///
    /// Both directions need the same number of layers, so a short probe from each end shows
    /// which is the cheaper; and an end that is walled in settles the matter at once.
    pub fn search(
        &mut self,
        instruction_set: InstructionSet,
        grid: &Grid,
        [from, to]: [Position; 2],
        mut labels: Option<&mut [u64]>,
    ) -> Result<Option<(Answer, Strategy)>, OutOfMemory> {
        let probe_budget = 16 * from.manhattan(to) + 256;
        let mut probed = [0; 2];
        for attempt in 0..3 {
            let (from_exit, budget) = match attempt {
                0 | 1 => (attempt == 1, probe_budget),
                // Other things being equal, filling toward higher columns is faster.
                _ => ((probed[1], from.column()) > (probed[0], to.column()), u64::MAX),
            };
            let ends = if from_exit { [to, from] } else { [from, to] };
            let result = self.run(instruction_set, grid, ends, budget, labels.as_deref_mut())?;
            let strategy = match result.0 {
                Outcome::Reached { in_convoy: true, .. } => Strategy::Convoy,
                _ if attempt < 2 => Strategy::Probe { from_exit },
                _ => Strategy::Sweep { from_exit },
            };
            let answer = match result {
                (Outcome::OverBudget { layers }, _) => {
                    probed[usize::from(from_exit)] = layers;
                    continue;
                }
                (Outcome::Corridors, _) => break,
                (Outcome::Trapped, _) => Answer::Trapped,
                (_, Some(route)) => Answer::Route(if from_exit { route } else { route.reversed() }),
                (Outcome::Reached { layer, .. }, None) => {
                    Answer::Distance(from.manhattan(to) + 2 * layer)
                }
            };
            return Ok(Some((answer, strategy)));
        }
        Ok(None)
    }

    /// The route runs backward, from the second end to the first.
    fn run(
        &mut self,
        instruction_set: InstructionSet,
        grid: &Grid,
        ends: [Position; 2],
        budget: u64,
        mut labels: Option<&mut [u64]>,
    ) -> Result<(Outcome, Option<Route>), OutOfMemory> {
        let layout = grid.layout();
        self.touched.zero(&mut self.reached);
        self.touched.begin(layout)?;
        let reached = self.reached.at_least(layout.words)?;
        let (agenda, touched, odd) = (&mut self.agenda, &mut self.touched, labels.as_deref_mut());
        let outcome = if layout.size.columns() >= MIN_VECTOR_COLUMNS {
            dispatch!(instruction_set, simd => Ok::<_, OutOfMemory>(Front::<_, u64x4<_>>::new(simd, grid, ends, reached, agenda, touched)?.run(budget, odd)))
        } else {
            dispatch!(instruction_set, simd => Ok(Front::<_, u64>::new(simd, grid, ends, reached, agenda, touched)?.run(budget, odd)))
        }?;
        let route = match (&outcome, &labels) {
            (Outcome::Reached { layer, .. }, Some(labels)) => {
                let distance = ends[0].manhattan(ends[1]) + 2 * layer;
                Some(trace(grid, reached, labels, ends[1], distance))
            }
            _ => None,
        };
        labels.into_iter().for_each(|labels| self.touched.zero(labels));
        Ok((outcome, route.transpose()?))
    }
}

fn trace(
    grid: &Grid,
    reached: &[u64],
    odd: &[u64],
    exit: Position,
    distance: u64,
) -> Result<Route, OutOfMemory> {
    Route::trace(grid.layout(), exit, distance, |position, index, step, neighbour, _| {
        // Neighbours are at most a layer apart. One further from the exit came here for free
        // if it is in the same layer; a nearer one, by a move away if it is not.
        let (at, exit) = (position.0[step.axis()], exit.0[step.axis()]);
        let further = if step.sign() > 0 { at >= exit } else { at <= exit };
        bit(reached, neighbour) & ((bit(odd, neighbour) == bit(odd, index)) == further)
    })
}
