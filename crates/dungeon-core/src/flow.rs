//! The first move from each cell to the goal, from a finished search that began there.

use crate::bits::words_as::WordsAs;
use crate::context::Context;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::links::for_reached_pieces;
use crate::threads::JOB_WEIGHT;
use crate::tree::{LINKED, MOST_LINKS, Tree, TreeUse, UNSURE};
use crate::{Error, Flow, Size};

/// Stands in a move for a while, where the neighbours alone do not show it.
const TO_BE_FOUND: i8 = i8::MIN;

/// On a grid of this size, as a [`Flow`] stores them.
pub(crate) struct FirstMoves(pub Size);

impl TreeUse for FirstMoves {
    type Output = WordsAs<i8>;

    fn apply(&self, tree: &mut impl Tree, context: &mut Context) -> Result<WordsAs<i8>, Error> {
        match Flow::axes_of(self.0) {
            2 => moves_along::<2>(tree, self.0, context),
            _ => moves_along::<3>(tree, self.0, context),
        }
    }
}

fn moves_along<const AXES: usize>(
    tree: &mut impl Tree,
    size: Size,
    context: &mut Context,
) -> Result<WordsAs<i8>, Error> {
    let change_of = |step: Step| -> [i8; AXES] {
        std::array::from_fn(|axis| step.change()[3 - AXES + axis] as i8)
    };
    let mut changes: [_; STEP_SLOTS] = std::array::from_fn(|nth| change_of(Step::nth(nth)));
    changes[UNSURE as usize % STEP_SLOTS] = [TO_BE_FOUND; AXES];
    let mut memory = WordsAs::<i8>::zeroed(size.cells().saturating_mul(AXES as u64))?;
    let (moves, _) = memory.as_chunks_mut::<AXES>();
    let shared = &*tree;
    let are_unsure = for_reached_pieces((shared, size), moves, context, |first, moves| {
        // An unreached cell keeps this, and so has no move.
        let mut links = [LINKED | Step::NONE.ordinal() as u32; MOST_LINKS];
        let links = &mut links[..moves.len()];
        shared.note_links(size, first, links);
        for (change, &link) in moves.iter_mut().zip(&*links) {
            *change = changes[link as usize % STEP_SLOTS];
        }
        links.contains(&UNSURE)
    })?;
    let job = JOB_WEIGHT as usize;
    let shares = (0..).step_by(job).zip(moves.chunks_mut(job)).zip(are_unsure);
    for ((first, moves), _) in shares.filter(|&(_, is_unsure)| is_unsure) {
        for (ordinal, change) in (first..).zip(moves).filter(|(_, change)| change[0] == TO_BE_FOUND)
        {
            let cell = size.position(ordinal);
            *change = change_of(tree.search_back(cell, &mut context.watcher)?);
        }
    }
    Ok(memory)
}
