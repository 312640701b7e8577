//! Pairs of cells that share an end, answered by one search where that is cheaper.
//!
//! A search between two cells aims at its exit, and may look at very few cells. One from the shared
//! end looks at all up to the furthest exit. So the pairs are answered one by one for as long as that
//! keeps within the estimate for the shared search.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::effort::CELL_COST;
use crate::question::Wanted;
use crate::{Answer, Error, Grid, Metric, Position, Question, Solver};

/// The work of a cell in a shared search by length. By steps it is `CELL_COST`.
const LENGTH_COST: u64 = 10;

/// The shared search clears memory, at this many cells for a unit of work, and in pages of so many.
const CELLS_CLEARED: u64 = 5;
const PAGE_CELLS: u64 = 1 << 19;

/// The first pairs, which are the furthest apart, may take this many more pairs' shares.
const SPARE_SHARES: u64 = 4;

/// A shared search that passes this many times its estimate is stopped, and the estimate raised as much.
const GROWTH: u64 = 4;

pub struct Group<'a> {
    /// That of the first member.
    question: Question<'a>,
    root: Position,
    pub members: Vec<Member>,
}

pub struct Member {
    /// Which question it is.
    pub number: usize,
    other_end: Position,
    ends_at_root: bool,
}

/// Each pair goes with that of its ends which has more pairs. They come in the order of their first members.
pub fn groups<'a>(grid: &Grid, questions: impl Iterator<Item = Question<'a>>) -> Vec<Group<'a>> {
    let (mut pairs, mut counts) = (Vec::new(), HashMap::<usize, u32>::new());
    let mut kind: Option<Question> = None;
    for (number, question) in questions.enumerate() {
        if let [Some(start), Some(exit)] = question.ends.map(|end| end.single_cell())
            && matches!(question.wanted, Wanted::Distance | Wanted::Route)
            && grid.is_open(start)
            && grid.is_open(exit)
            && let first = kind.get_or_insert(question)
            && (first.wanted, first.metric) == (question.wanted, question.metric)
            && first.rows.map(std::ptr::from_ref) == question.rows.map(std::ptr::from_ref)
        {
            pairs.push((number, [start, exit]));
            for end in [start, exit] {
                *counts.entry(grid.size().ordinal(end)).or_default() += 1;
            }
        }
    }
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (number, ends) in pairs {
        let [of_start, of_exit] = ends.map(|end| counts[&grid.size().ordinal(end)]);
        let ends_at_root = of_exit > of_start;
        let (root, other_end) = (ends[usize::from(ends_at_root)], ends[usize::from(!ends_at_root)]);
        if let (Some(question), 2..) = (kind, of_start.max(of_exit)) {
            let place = *places.entry(root).or_insert_with(|| {
                groups.push(Group { question, root, members: Vec::new() });
                groups.len() - 1
            });
            groups[place].members.push(Member { number, other_end, ends_at_root });
        }
    }
    groups.retain(|group| group.members.len() > 1);
    for group in &mut groups {
        group.members.sort_by_key(|member| Reverse(member.other_end.manhattan(group.root)));
    }
    groups
}

impl Group<'_> {
    /// For each member in turn. The course does not depend on what `solver` did before.
    pub fn answer(
        &self,
        solver: &mut Solver,
        grid: &Grid,
        open_cells: u64,
    ) -> Result<Vec<Answer>, Error> {
        let (count, mut answers) = (self.members.len() as u64, Vec::new());
        let (mut estimate, whole) = self.estimate(grid, open_cells);
        solver.steps.forget_rooms();
        let mut spent = 0;
        while let Some(member) = self.members.get(answers.len()) {
            let shares = (answers.len() as u64 + 1 + SPARE_SHARES).min(count);
            let (allowed, before) =
                ((estimate / count * shares).saturating_sub(spent), solver.context.watcher.work());
            let mut ends = [self.root.into(), member.other_end.into()];
            if member.ends_at_root {
                ends.reverse();
            }
            let alone = within(solver, allowed, |solver| {
                solver.answer(grid, &Question { ends, ..self.question })
            })?;
            spent += solver.context.watcher.work() - before;
            if let Some(answer) = alone {
                answers.push(answer);
                continue;
            }
            let rest = &self.members[answers.len()..];
            let exits: Vec<Position> = rest.iter().map(|member| member.other_end).collect();
            estimate = estimate.saturating_mul(GROWTH);
            let allowed = if estimate >= whole { u64::MAX } else { estimate };
            let shared = within(solver, allowed, |solver| {
                solver.answer_each(grid, (self.root, &exits), &self.question)
            })?;
            let turned = |(answer, member): (Answer, &Member)| {
                if member.ends_at_root { answer.reversed() } else { answer }
            };
            answers.extend(shared.into_iter().flatten().zip(rest).map(turned));
        }
        Ok(answers)
    }

    /// The work of the shared search if no rock is in its way, and if it reaches every open cell.
    fn estimate(&self, grid: &Grid, open_cells: u64) -> (u64, u64) {
        let each = match (self.question.metric, self.question.rows) {
            (Metric::Steps, None) => CELL_COST,
            (Metric::Length(_), None) => LENGTH_COST,
            // A search for one pair does not aim, and is just the beginning of the shared one.
            (Metric::Cost(_), _) | (_, Some(_)) => return (0, 0),
        };
        let (size, reach) = (grid.size(), self.members[0].other_end.manhattan(self.root));
        let [levels, rows, columns] = size.0.map(|side| (side as u64).min(reach + 1));
        let cleared = size.cells().min(levels * (rows * size.columns() as u64).max(PAGE_CELLS));
        let near = open_cells.min(levels * rows * columns);
        (near * each + cleared / CELLS_CLEARED, open_cells * each + size.cells() / CELLS_CLEARED)
    }
}

/// `None` if it takes more than `work`.
fn within<T>(
    solver: &mut Solver,
    work: u64,
    search: impl FnOnce(&mut Solver) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    if work == 0 {
        return Ok(None);
    }
    solver.context.watcher.set_limit(work);
    let result = search(solver);
    match (result, solver.context.watcher.end_limit()) {
        (Err(Error::Cancelled), true) => Ok(None),
        (result, _) => result.map(Some),
    }
}
