//! Pairs of cells that share an end, answered by one search where that is cheaper.
//!
//! A search between two cells aims at its exit, and may look at very few cells. One from the shared
//! end looks at all up to the furthest exit. So the pairs are answered one by one for as long as that
//! keeps within the estimate for the shared search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bits::OutOfMemory;
use crate::bits::lists::try_collect;
use crate::bits::ordinal_map::OrdinalMap;
use crate::budget::HeldRoutes;
use crate::question::Request;
use crate::{Answer, Error, Grid, Metric, Position, Size, Solver, prices};

/// The shared search clears memory, at this many cells for a unit of work, and in pages of so many.
const CELLS_CLEARED: u64 = 5;
const PAGE_CELLS: u64 = 1 << 19;

/// The first pairs, which are the furthest apart, may take this many more pairs' shares.
const SPARE_SHARES: u64 = 4;

/// A shared search that passes this many times its estimate is stopped, and the estimate raised as much.
const GROWTH: u64 = 4;

/// Two pairs by steps take about as long as one shared search at worst, and need no distance for each
/// cell. Among many random pairs, some two share an end by chance.
const FEWEST_BY_STEPS: usize = 3;

/// All groups of some questions, in one list however many they are.
pub struct Groups<'a> {
    /// The first pair, whose kind all the members have.
    pub request: Request<'a>,
    size: Size,
    /// By group, and in each by number.
    members: Vec<Member>,
}

#[derive(Clone, Copy)]
pub struct Group<'a> {
    request: &'a Request<'a>,
    size: Size,
    pub members: &'a [Member],
}

/// It is small, since a window has very many.
pub struct Member {
    /// The ordinals of its ends.
    root: usize,
    other_end: usize,
    ends_at_root: bool,
    group: u32,
    /// Which question it is.
    pub number: u32,
    /// The steps between its ends, if no rock were in the way.
    reach: u32,
}

impl<'a> Groups<'a> {
    /// Each pair goes with that of its ends which has more pairs. `None` if there is no group.
    pub fn new(
        grid: &Grid,
        requests: impl ExactSizeIterator<Item = Request<'a>> + Clone,
    ) -> Result<Option<Self>, OutOfMemory> {
        let first_pair = requests.clone().find(|request| open_pair(grid, request).is_some());
        let Some(request) = first_pair else { return Ok(None) };
        let size = grid.size();
        let mut members = Vec::new();
        members.try_reserve_exact(requests.len())?;
        for (number, other) in (0..).zip(requests) {
            let ends = open_pair(grid, &other).filter(|_| is_same_kind(&request, &other));
            let Some([start, exit]) = ends else { continue };
            members.push(Member {
                root: size.ordinal(start),
                other_end: size.ordinal(exit),
                ends_at_root: false,
                group: 0,
                number,
                reach: start.manhattan(exit).try_into().unwrap_or(u32::MAX),
            });
        }
        choose_roots(&mut members)?;
        number_groups(&mut members)?;
        // The stable sort allocates, and would end the process if it were refused.
        members.sort_unstable_by_key(|member| (member.group, member.number));
        let groups = Self { request, size, members };
        let has_group = groups.iter().next().is_some();
        Ok(has_group.then_some(groups))
    }

    /// In the order of their first members.
    pub fn iter(&self) -> impl Iterator<Item = Group<'_>> {
        let all = self.members.chunk_by(|one, other| one.group == other.group);
        let fewest = if self.request.counts_steps() { FEWEST_BY_STEPS } else { 2 };
        all.filter(move |members| members.len() >= fewest).map(|members| Group {
            request: &self.request,
            size: self.size,
            members,
        })
    }
}

/// Makes the root of each pair the end that has more pairs, and drops the pairs that share no end.
fn choose_roots(members: &mut Vec<Member>) -> Result<(), OutOfMemory> {
    let mut counts = OrdinalMap::<u32>::default();
    for run in members.chunk_by(has_same_root) {
        counts.try_reserve(1)?;
        *counts.entry(run[0].root).or_default() += run.len() as u32;
    }
    // An exit has at most one pair for each start, unless pairs are repeated.
    if counts.values().all(|&count| count as usize > counts.len()) {
        return Ok(());
    }
    for member in &*members {
        counts.try_reserve(1)?;
        *counts.entry(member.other_end).or_default() += 1;
    }
    members.retain_mut(|member| {
        let of_start = counts[&member.root];
        let of_exit = counts[&member.other_end];
        if of_exit > of_start {
            member.ends_at_root = true;
            std::mem::swap(&mut member.root, &mut member.other_end);
        }
        of_start.max(of_exit) > 1
    });
    Ok(())
}

fn has_same_root(one: &Member, other: &Member) -> bool {
    one.root == other.root
}

/// In the order of their first members.
fn number_groups(members: &mut [Member]) -> Result<(), OutOfMemory> {
    let mut by_root = OrdinalMap::default();
    for run in members.chunk_by_mut(has_same_root) {
        by_root.try_reserve(1)?;
        let next = by_root.len() as u32;
        let group = *by_root.entry(run[0].root).or_insert(next);
        run.iter_mut().for_each(|member| member.group = group);
    }
    Ok(())
}

/// The start and the exit, if `request` is between two open cells.
#[inline(always)]
fn open_pair(grid: &Grid, request: &Request) -> Option<[Position; 2]> {
    let start = request.ends[0].single_cell()?;
    let exit = request.ends[1].single_cell()?;
    (request.is_pair() && grid.is_open(start) && grid.is_open(exit)).then_some([start, exit])
}

#[inline(always)]
fn is_same_kind(one: &Request, other: &Request) -> bool {
    one.wanted == other.wanted
        && one.metric == other.metric
        && one.cut_off == other.cut_off
        && one.straightens == other.straightens
        && one.names_metric == other.names_metric
        && one.rows.map(std::ptr::from_ref) == other.rows.map(std::ptr::from_ref)
}

impl Group<'_> {
    /// For each member. The course does not depend on what `solver` did before.
    pub fn answer(
        &self,
        solver: &mut Solver,
        grid: &Grid,
        open_cells: u64,
        held: &HeldRoutes,
    ) -> Result<Vec<Option<Answer>>, Error> {
        let count = self.members.len() as u64;
        let mut answers = try_collect(self.members.iter().map(|_| None))?;
        let by_reach = self.members.iter().enumerate();
        let by_reach = by_reach.map(|(nth, member)| (member.reach, Reverse(nth as u32)));
        let mut unanswered = BinaryHeap::from(try_collect(by_reach)?);
        let (reach, _) = *unanswered.peek().expect("a group has members");
        let (mut estimate, whole) = self.estimate(grid, reach.into(), open_cells);
        solver.steps.forget_rooms();
        let mut spent = 0;
        while let Some(&(_, Reverse(furthest))) = unanswered.peek() {
            let member = &self.members[furthest as usize];
            let shares = (count - unanswered.len() as u64 + 1 + SPARE_SHARES).min(count);
            let allowed = (estimate / count * shares).saturating_sub(spent);
            let before = solver.context.watcher.work();
            let alone = within(solver, allowed, |solver| solver.between(grid, &self.pair(member)))?;
            spent += solver.context.watcher.work() - before;
            if let Some(answer) = alone {
                held.add(&answer)?;
                answers[furthest as usize] = Some(answer);
                unanswered.pop();
                continue;
            }
            estimate = estimate.saturating_mul(GROWTH);
            let allowed = if estimate >= whole { u64::MAX } else { estimate };
            let rest = |solver: &mut Solver| self.answer_rest(solver, grid, held, &mut answers);
            if within(solver, allowed, rest)?.is_some() {
                break;
            }
            // It may have been stopped among its answers.
            unanswered.retain(|&(_, Reverse(nth))| answers[nth as usize].is_none());
        }
        Ok(answers)
    }

    fn pair(&self, member: &Member) -> Request<'_> {
        let mut ends = [member.root, member.other_end].map(|end| self.size.position(end).into());
        if member.ends_at_root {
            ends.reverse();
        }
        Request { ends, ..*self.request }
    }

    /// Completes `answers` by one search from the shared end.
    fn answer_rest(
        &self,
        solver: &mut Solver,
        grid: &Grid,
        held: &HeldRoutes,
        answers: &mut [Option<Answer>],
    ) -> Result<(), Error> {
        let mut exits = Vec::new();
        exits.try_reserve_exact(answers.len()).map_err(OutOfMemory::from)?;
        let rest = self.members.iter().zip(&*answers).filter(|(_, answer)| answer.is_none());
        exits.extend(rest.map(|(member, _)| self.size.position(member.other_end)));
        let mut rest = self.members.iter().zip(answers).filter(|(_, answer)| answer.is_none());
        let root = self.size.position(self.members[0].root);
        solver.answer_each(grid, (root, &exits), self.request, &mut |answer, _| {
            held.add(&answer)?;
            let (member, place) = rest.next().expect("a member for each exit");
            *place = Some(if member.ends_at_root { answer.reversed() } else { answer });
            Ok(())
        })
    }

    /// The work of the shared search if no rock is in its way, and if it reaches every open cell.
    fn estimate(&self, grid: &Grid, reach: u64, open_cells: u64) -> (u64, u64) {
        let each = match (self.request.metric, self.request.rows) {
            (Metric::Steps, None) => prices::WALK_CELL,
            (Metric::Length(_), None) => prices::BUCKET_CELL,
            (Metric::Cost(_), _) | (_, Some(_)) => prices::TILE_CELL,
        };
        let size = grid.size();
        let [levels, rows, columns] = size.0.map(|side| (side as u64).min(reach + 1));
        let cleared = size.cells().min(levels * (rows * size.columns() as u64).max(PAGE_CELLS));
        let near = open_cells.min(levels * rows * columns);
        let whole = open_cells * each + size.cells() / CELLS_CLEARED;
        // The work of tiles depends on the threads, so they cannot be stopped by it.
        (near * each + cleared / CELLS_CLEARED, if self.request.needs_totals() { 0 } else { whole })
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
    if work == u64::MAX {
        return search(solver).map(Some);
    }
    solver.context.watcher.set_limit(work);
    let result = search(solver);
    match (result, solver.context.watcher.end_limit()) {
        (Err(Error::Cancelled), true) => Ok(None),
        (result, _) => result.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Moves, Question};

    #[test]
    fn two_pairs_are_a_group_unless_they_are_by_steps() {
        let grid = Grid::from_fn(Size::new(1, 1, 9), |_| true).unwrap();
        let has_group = |pairs: usize, metric| {
            let cell = |column| Position::new(0, 0, column);
            let pair = |nth| Question::between(cell(8), cell(nth), false).by(metric).request;
            Groups::new(&grid, (0..pairs).map(pair)).unwrap().is_some()
        };
        assert!(!has_group(2, Metric::Steps));
        assert!(has_group(3, Metric::Steps));
        assert!(has_group(2, Metric::Length(Moves::new())));
    }
}
