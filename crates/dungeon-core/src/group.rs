//! Pairs of cells that share an end, answered by one search where that is cheaper.
//!
//! A search between two cells aims at its exit, and may look at very few cells. One from the shared
//! end looks at all up to the furthest exit. So the pairs are answered one by one for as long as that
//! keeps within the estimate for the shared search.

use std::cmp::Reverse;

use crate::bits::OutOfMemory;
use crate::bits::lists::{TryPush, try_collect};
use crate::bits::ordinal_map::OrdinalMap;
use crate::budget::HeldRoutes;
use crate::question::Request;
use crate::{Answer, Error, Grid, Metric, Position, Solver, prices};

/// The shared search clears memory, at this many cells for a unit of work, and in pages of so many.
const CELLS_CLEARED: u64 = 5;
const PAGE_CELLS: u64 = 1 << 19;

/// The first pairs, which are the furthest apart, may take this many more pairs' shares.
const SPARE_SHARES: u64 = 4;

/// A shared search that passes this many times its estimate is stopped, and the estimate raised as much.
const GROWTH: u64 = 4;

/// All groups of some questions, in two lists however many they are.
pub struct Groups<'a> {
    /// The first pair, whose kind all the members have.
    pub request: Request<'a>,
    roots: Vec<Position>,
    /// By group, and in each the furthest first.
    members: Vec<Member>,
}

#[derive(Clone, Copy)]
pub struct Group<'a> {
    request: &'a Request<'a>,
    root: Position,
    pub members: &'a [Member],
}

pub struct Member {
    group: usize,
    /// Which question it is.
    pub number: usize,
    other_end: Position,
    /// The steps between its ends, if no rock were in the way.
    reach: u64,
    ends_at_root: bool,
}

impl<'a> Groups<'a> {
    /// Each pair goes with that of its ends which has more pairs. `None` if no end is shared.
    pub fn new(
        grid: &Grid,
        requests: impl Iterator<Item = Request<'a>> + Clone,
    ) -> Result<Option<Self>, OutOfMemory> {
        let first_pair = requests.clone().find(|request| open_pair(grid, request).is_some());
        let Some(request) = first_pair else { return Ok(None) };
        let size = grid.size();
        let mut pairs = Vec::new();
        let mut counts = OrdinalMap::<u32>::default();
        for (number, other) in requests.enumerate() {
            let ends = open_pair(grid, &other).filter(|_| is_same_kind(&request, &other));
            let Some([start, exit]) = ends else { continue };
            let reach = start.manhattan(exit);
            let ends = [size.ordinal(start), size.ordinal(exit)];
            counts.try_reserve(ends.len())?;
            for end in ends {
                *counts.entry(end).or_default() += 1;
            }
            pairs.try_push((number, ends, reach))?;
        }
        let mut groups = Self { request, roots: Vec::new(), members: Vec::new() };
        let mut by_root = OrdinalMap::default();
        for (number, [start, exit], reach) in pairs {
            let of_start = counts[&start];
            let of_exit = counts[&exit];
            if of_start.max(of_exit) < 2 {
                continue;
            }
            let ends_at_root = of_exit > of_start;
            let [root, other_end] = if ends_at_root { [exit, start] } else { [start, exit] };
            by_root.try_reserve(1)?;
            let group = *by_root.entry(root).or_insert(groups.roots.len());
            if group == groups.roots.len() {
                groups.roots.try_push(size.position(root))?;
            }
            let other_end = size.position(other_end);
            groups.members.try_push(Member { group, number, other_end, reach, ends_at_root })?;
        }
        // The stable sort allocates, and would end the process if it were refused.
        let order = |member: &Member| (member.group, Reverse(member.reach), member.number);
        groups.members.sort_unstable_by_key(order);
        let has_group = groups.iter().next().is_some();
        Ok(has_group.then_some(groups))
    }

    /// In the order of their first members.
    pub fn iter(&self) -> impl Iterator<Item = Group<'_>> {
        let all = self.members.chunk_by(|one, other| one.group == other.group);
        all.filter(|members| members.len() > 1).map(|members| Group {
            request: &self.request,
            root: self.roots[members[0].group],
            members,
        })
    }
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
    /// For each member in turn. The course does not depend on what `solver` did before.
    pub fn answer(
        &self,
        solver: &mut Solver,
        grid: &Grid,
        open_cells: u64,
        held: &HeldRoutes,
    ) -> Result<Vec<Answer>, Error> {
        let count = self.members.len() as u64;
        let mut answers = Vec::new();
        answers.try_reserve_exact(self.members.len()).map_err(OutOfMemory::from)?;
        let (mut estimate, whole) = self.estimate(grid, open_cells);
        solver.steps.forget_rooms();
        let mut spent = 0;
        while let Some(member) = self.members.get(answers.len()) {
            let shares = (answers.len() as u64 + 1 + SPARE_SHARES).min(count);
            let allowed = (estimate / count * shares).saturating_sub(spent);
            let before = solver.context.watcher.work();
            let alone = within(solver, allowed, |solver| solver.between(grid, &self.pair(member)))?;
            spent += solver.context.watcher.work() - before;
            if let Some(answer) = alone {
                held.add(&answer)?;
                answers.push(answer);
                continue;
            }
            estimate = estimate.saturating_mul(GROWTH);
            let allowed = if estimate >= whole { u64::MAX } else { estimate };
            within(solver, allowed, |solver| self.answer_rest(solver, grid, held, &mut answers))?;
        }
        Ok(answers)
    }

    fn pair(&self, member: &Member) -> Request<'_> {
        let mut ends = [self.root.into(), member.other_end.into()];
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
        answers: &mut Vec<Answer>,
    ) -> Result<(), Error> {
        let rest = &self.members[answers.len()..];
        let exits = try_collect(rest.iter().map(|member| member.other_end))?;
        solver.answer_each(grid, (self.root, &exits), self.request, &mut |answer, _| {
            held.add(&answer)?;
            let ends_at_root = self.members[answers.len()].ends_at_root;
            answers.push(if ends_at_root { answer.reversed() } else { answer });
            Ok(())
        })
    }

    /// The work of the shared search if no rock is in its way, and if it reaches every open cell.
    fn estimate(&self, grid: &Grid, open_cells: u64) -> (u64, u64) {
        let each = match (self.request.metric, self.request.rows) {
            (Metric::Steps, None) => prices::WALK_CELL,
            (Metric::Length(_), None) => prices::BUCKET_CELL,
            (Metric::Cost(_), _) | (_, Some(_)) => prices::TILE_CELL,
        };
        let size = grid.size();
        let reach = self.members[0].reach;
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
