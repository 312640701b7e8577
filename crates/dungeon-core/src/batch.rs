//! Many questions at once, on every core.

use std::collections::VecDeque;
use std::iter;
use std::mem::take;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use crate::bits::lists::try_collect;
use crate::bits::{OutOfMemory, check_room};
use crate::budget::{HeldRoutes, RoomWatch, Serves, searches_at_once};
use crate::group::Groups;
use crate::question::Request;
use crate::solver::Kind;
use crate::threads::{JOB_WEIGHT, Outlet, Threads};
use crate::{Answer, Error, Grid, Progress, Question, Solver};

/// A question tends to explore about one in this many cells of its grid.
const EXPLORED_SHARE: u64 = 1024;

/// However small the grid, some questions are slow, and must not all fall to one thread. So a job
/// takes at most this many, and at most one part in `GROWTH` of those before it.
const MOST_QUESTIONS_A_JOB: u64 = 256;
const GROWTH: u64 = 16;

/// Routes are handed on once they hold this much memory.
const MOST_ROUTE_BYTES: usize = 64 << 10;

/// Shared ends are looked for in a window of at most this many questions. If its routes take too
/// much memory, it is tried again at one part in `SHRINKING` of its size.
const MOST_GROUPED: usize = 1 << 17;
const SHRINKING: usize = 4;

/// So many questions are taken on without asking whether there is room.
const FEW_WAITING: usize = 256;

/// What the groups of a window have found.
#[derive(Default)]
struct Known {
    /// By the number of a question: its answer, if its group has one. It may end early.
    answers: Vec<Option<Answer>>,
    is_cancelled: bool,
}

/// Threads with their solvers, which keep their memory from one call to the next.
///
/// ```
/// use std::ops::ControlFlow;
/// use dungeon_core::{Batch, Grid, Position, Question, Size};
///
/// let grid = Grid::from_fn(Size::new(1, 1, 500), |_| true)?;
/// let to = |&column: &usize| Question::between(Position::new(0, 0, 0), Position::new(0, 0, column), false);
/// let mut steps = Vec::new();
/// Batch::new(None).answer(&grid, 0..500, to, |answers| {
///     steps.extend(answers.into_iter().map(|(_, answer)| answer.unwrap().steps()));
///     ControlFlow::Continue(())
/// });
/// assert!(steps.into_iter().eq((0..500).map(Some)));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
pub struct Batch {
    threads: Threads,
    report: Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>,
    /// Boxed, since a solver is large and is moved for each job.
    #[allow(clippy::vec_box)]
    idle: Mutex<Vec<Box<Solver>>>,
}

impl Batch {
    /// Uses at most `threads` for its jobs and their searches together; by default, one for each core.
    pub fn new(threads: Option<NonZero<usize>>) -> Self {
        Self {
            threads: Threads::new(threads),
            report: Arc::new(|_| ControlFlow::Continue(())),
            idle: Mutex::default(),
        }
    }

    /// The most threads that it uses.
    pub fn threads(&self) -> usize {
        self.threads.most()
    }

    /// As [`Solver::on_progress`], for each of its solvers.
    pub fn on_progress(
        &mut self,
        report: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) {
        self.report = Arc::new(report);
    }

    /// Lends one of its solvers, on this thread.
    pub fn with_solver<T>(&self, work: impl FnOnce(&mut Solver) -> T) -> T {
        let mut solver = self.lend();
        let result = work(&mut solver);
        self.idle.lock().expect("no panic while lending").push(solver);
        result
    }

    fn lend(&self) -> Box<Solver> {
        let idle = self.idle.lock().expect("no panic while lending").pop();
        let mut solver = idle.unwrap_or_default();
        let report = Arc::clone(&self.report);
        solver.on_progress(move |progress| report(progress));
        solver.context.threads = self.threads.clone();
        solver
    }

    /// Runs any jobs. Each comes with its weight, which is about the cells that it works on.
    /// `consume` gets their messages in the order of the jobs, until it breaks off.
    #[doc(hidden)]
    pub fn run<M: Send>(
        &self,
        jobs: impl Iterator<Item = (u64, impl FnOnce(&mut Solver, &Outlet<M>))> + Send,
        consume: impl FnMut(M) -> ControlFlow<()> + Send,
    ) {
        self.run_at_most(usize::MAX, jobs, consume);
    }

    fn run_at_most<M: Send>(
        &self,
        at_once: usize,
        jobs: impl Iterator<Item = (u64, impl FnOnce(&mut Solver, &Outlet<M>))> + Send,
        consume: impl FnMut(M) -> ControlFlow<()> + Send,
    ) {
        let jobs = jobs.map(|(weight, job)| {
            (weight, |outlet: &Outlet<M>| self.with_solver(|solver| job(solver, outlet)))
        });
        self.threads.run_at_most(at_once, jobs, consume);
    }

    /// Answers the `question` of each item. `consume` gets the items with their answers, in order
    /// and some at a time, until it breaks off.
    ///
    /// Pairs of cells that share an end get one search, where that is cheaper. So a route may be
    /// another of the equally short ones than the pair alone would get. The threads make no difference.
    ///
    /// Its searches together take at most 24 bytes for each cell, or 100 MB on a small grid. So on a
    /// large one only two by cost run at once, and the other threads help them.
    pub fn answer<'a, T: Send, A: Kind>(
        &self,
        grid: &Grid,
        items: impl Iterator<Item = T> + Send,
        question: impl Fn(&T) -> Question<'a, A> + Sync,
        mut consume: impl FnMut(Vec<(T, Result<A, Error>)>) -> ControlFlow<()> + Send,
    ) {
        let mut items = items.fuse();
        let mut waiting = VecDeque::new();
        let mut window = MOST_GROUPED;
        let mut flow = ControlFlow::Continue(());
        while flow.is_continue()
            && let count @ 1.. = draw(&mut items, &mut waiting, window)
        {
            let questions = waiting.range(..count).map(|item| question(item).request);
            let held = HeldRoutes::new(grid);
            let Ok(known) = self.answer_groups(grid, questions, &held) else {
                window = count.div_ceil(SHRINKING);
                continue;
            };
            if held.are_few() {
                window = MOST_GROUPED.min(2 * window);
            }
            let at_once = (waiting.range(..count).enumerate())
                .filter(|&(number, _)| known.answers.get(number).is_none_or(Option::is_none))
                .map(|(_, item)| searches_at_once(grid, &question(item).request, Serves::One));
            let at_once = at_once.min();
            let find = |solver: &mut Solver, item: &T| match known.is_cancelled {
                true => Err(Error::Cancelled),
                false => solver.answer(grid, &question(item)),
            };
            let answers = known.answers.into_iter().chain(iter::repeat_with(|| None));
            let items = waiting.drain(..count).zip(answers);
            flow = match at_once {
                Some(at_once) => self.answer_rest(grid, at_once, items, &find, &mut consume),
                None => hand_on(items, &mut consume),
            };
        }
    }

    /// Fails if memory or the budget is too small for so many questions, but never for one.
    fn answer_groups<'a>(
        &self,
        grid: &Grid,
        questions: impl ExactSizeIterator<Item = Request<'a>> + Clone,
        held: &HeldRoutes,
    ) -> Result<Known, OutOfMemory> {
        let count = questions.len();
        if count == 1 {
            return Ok(Known::default());
        }
        let Some(groups) = Groups::new(grid, questions)? else { return Ok(Known::default()) };
        let mut known =
            Known { answers: try_collect((0..count).map(|_| None))?, is_cancelled: false };
        check_room(0)?;
        let open_cells = grid.open_cells_roughly();
        let jobs = groups.iter().map(|group| {
            (JOB_WEIGHT.min(grid.size().cells()), move |solver: &mut Solver, outlet: &Outlet<_>| {
                let answers = group.answer(solver, grid, open_cells, held);
                let _ = outlet.send((group, answers), group.members.len() * size_of::<Answer>());
            })
        });
        let mut fits = true;
        let at_once = searches_at_once(grid, &groups.request, Serves::Group);
        self.run_at_most(at_once, jobs, |(group, answers)| {
            match answers {
                Ok(answers) => {
                    for (member, answer) in group.members.iter().zip(answers) {
                        known.answers[member.number as usize] = answer;
                    }
                }
                Err(Error::Cancelled) => {
                    known.is_cancelled = true;
                    return ControlFlow::Break(());
                }
                Err(Error::OutOfMemory) => {
                    fits = false;
                    return ControlFlow::Break(());
                }
                // One by one, each pair gets its own error, or an answer after all.
                Err(_) => {}
            }
            ControlFlow::Continue(())
        });
        if fits { Ok(known) } else { Err(OutOfMemory) }
    }

    fn answer_rest<T: Send, A: Kind>(
        &self,
        grid: &Grid,
        at_once: usize,
        mut items: impl Iterator<Item = (T, Option<Answer>)> + Send,
        find: &(impl Fn(&mut Solver, &T) -> Result<A, Error> + Sync),
        mut consume: impl FnMut(Vec<(T, Result<A, Error>)>) -> ControlFlow<()> + Send,
    ) -> ControlFlow<()> {
        let most = MOST_QUESTIONS_A_JOB.min(JOB_WEIGHT * EXPLORED_SHARE / grid.size().cells());
        let room = &RoomWatch::default();
        let mut drawn = 0;
        let shares = iter::from_fn(|| {
            let count = (drawn / GROWTH).min(most).max(1);
            drawn += count;
            let share: Vec<_> = items.by_ref().take(count as usize).collect();
            (!share.is_empty()).then_some(share)
        });
        let job = |share: Vec<(T, Option<Answer>)>| {
            let weight =
                if share.iter().all(|(_, known)| known.is_some()) { 0 } else { JOB_WEIGHT };
            (weight, |solver: &mut Solver, outlet: &Outlet<Vec<_>>| {
                let mut answers = Vec::with_capacity(share.len());
                let mut bytes = 0;
                let mut share = share.into_iter();
                while let Some((item, known)) = share.next() {
                    let answer = match known.and_then(A::from_pair) {
                        Some(answer) => Ok(answer),
                        None => find(solver, &item).and_then(|answer| {
                            room.check_after(&answer)?;
                            Ok(answer)
                        }),
                    };
                    bytes += size_of::<A>() + answer.as_ref().map_or(0, A::held_bytes);
                    // An error may well end the batch, so it does not wait for the others.
                    let is_due = answer.is_err() || bytes > MOST_ROUTE_BYTES || share.len() == 0;
                    answers.push((item, answer));
                    if is_due && outlet.send(take(&mut answers), take(&mut bytes)).is_break() {
                        return;
                    }
                }
            })
        };
        let mut flow = ControlFlow::Continue(());
        self.run_at_most(at_once, shares.map(job), |answers| {
            flow = consume(answers);
            flow
        });
        flow
    }
}

/// For a window in which every item has its answer.
fn hand_on<T, A: Kind>(
    items: impl Iterator<Item = (T, Option<Answer>)>,
    mut consume: impl FnMut(Vec<(T, Result<A, Error>)>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut answers = items
        .map(|(item, answer)| (item, Ok(answer.and_then(A::from_pair).expect("a pair's answer"))));
    loop {
        let share: Vec<_> = answers.by_ref().take(MOST_QUESTIONS_A_JOB as usize).collect();
        if share.is_empty() {
            return ControlFlow::Continue(());
        }
        consume(share)?;
    }
}

/// Adds items to those `waiting`, and says how many of them fill the window. That is fewer than
/// `window` at the end or without memory, and 0 only at the end.
fn draw<T>(items: &mut impl Iterator<Item = T>, waiting: &mut VecDeque<T>, window: usize) -> usize {
    while waiting.len() < window
        && (waiting.len() < waiting.capacity().max(FEW_WAITING) || grows(waiting))
        && let Some(item) = items.next()
    {
        waiting.push_back(item);
    }
    window.min(waiting.len())
}

/// Doubles the capacity, if that leaves room for the searches.
fn grows<T>(waiting: &mut VecDeque<T>) -> bool {
    check_room(2 * waiting.len() * size_of::<T>()).is_ok() && waiting.try_reserve(1).is_ok()
}
