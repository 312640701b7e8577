//! Many questions at once, on every core.

use std::iter;
use std::mem::take;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::group::{Group, groups};
pub use crate::threads::{JOB_WEIGHT, Outlet};
use crate::{Answer, Error, Grid, Progress, Question, Route, Solver, threads};

/// A question tends to explore about one in this many cells of its grid.
const EXPLORED_SHARE: u64 = 1024;

/// However small the grid, some questions are slow, and must not all fall to one thread. So a job
/// takes at most this many, and at most one part in `GROWTH` of those before it.
const MOST_QUESTIONS_A_JOB: u64 = 256;
const GROWTH: u64 = 16;

/// Routes are handed on once they hold this much memory.
const MOST_ROUTE_BYTES: usize = 64 << 10;

/// Shared ends are looked for among this many questions at a time. Their answers wait for their
/// turn, so once they hold this much memory, the other pairs are answered one by one.
const MOST_GROUPED: usize = 1 << 17;
const MOST_HELD_BYTES: usize = 256 << 20;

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
    threads: Option<NonZero<usize>>,
    report: Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>,
    /// Boxed, since a solver is large and is moved for each job.
    #[allow(clippy::vec_box)]
    idle: Mutex<Vec<Box<Solver>>>,
    lent: AtomicUsize,
}

impl Batch {
    /// Uses at most `threads`; by default, one for each core.
    pub fn new(threads: Option<NonZero<usize>>) -> Self {
        Self {
            threads,
            report: Arc::new(|_| ControlFlow::Continue(())),
            idle: Mutex::default(),
            lent: 0.into(),
        }
    }

    /// The most threads that it uses.
    pub fn threads(&self) -> usize {
        threads::count(self.threads)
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
        self.lent.fetch_sub(1, Relaxed);
        self.idle.lock().expect("no panic while lending").push(solver);
        result
    }

    fn lend(&self) -> Box<Solver> {
        let idle = self.idle.lock().expect("no panic while lending").pop();
        let (mut solver, report) = (idle.unwrap_or_default(), Arc::clone(&self.report));
        solver.on_progress(move |progress| report(progress));
        // A search by cost gets all the threads if it begins alone.
        let others = self.lent.fetch_add(1, Relaxed);
        solver.set_threads(if others == 0 { self.threads } else { NonZero::new(1) });
        solver
    }

    /// Runs any jobs. Each comes with its weight, which is about the cells that it works on.
    /// `consume` gets their messages in the order of the jobs, until it breaks off.
    pub fn run<M: Send>(
        &self,
        jobs: impl Iterator<Item = (u64, impl FnOnce(&mut Solver, &Outlet<M>))> + Send,
        consume: impl FnMut(M) -> ControlFlow<()> + Send,
    ) {
        let jobs = jobs.map(|(weight, job)| {
            (weight, |outlet: &Outlet<M>| self.with_solver(|solver| job(solver, outlet)))
        });
        threads::run(self.threads, jobs, consume);
    }

    /// Answers the `question` of each item. `consume` gets the items with their answers, in order
    /// and some at a time, until it breaks off.
    ///
    /// Pairs of cells that share an end get one search, where that is cheaper. So a route may be
    /// another of the equally short ones than the pair alone would get. The threads make no difference.
    pub fn answer<'a, T: Send>(
        &self,
        grid: &Grid,
        mut items: impl Iterator<Item = T> + Send,
        question: impl Fn(&T) -> Question<'a> + Sync,
        mut consume: impl FnMut(Vec<(T, Result<Answer, Error>)>) -> ControlFlow<()> + Send,
    ) {
        let mut flow = ControlFlow::Continue(());
        while flow.is_continue() {
            let window: Vec<T> = items.by_ref().take(MOST_GROUPED).collect();
            let is_last = window.len() < MOST_GROUPED;
            let known =
                self.answer_groups(grid, &groups(grid, window.iter().map(&question)), window.len());
            self.answer_rest(grid, window.into_iter().zip(known), &question, |answers| {
                flow = consume(answers);
                flow
            });
            if is_last {
                return;
            }
        }
    }

    /// For each of `count` questions, its answer if its group has one.
    fn answer_groups(
        &self,
        grid: &Grid,
        groups: &[Group],
        count: usize,
    ) -> Vec<Option<Result<Answer, Error>>> {
        let mut known = Vec::from_iter(iter::repeat_with(|| None).take(count));
        let open_cells = if groups.is_empty() { 0 } else { grid.open_cells_roughly() };
        let jobs = groups.iter().map(|group| {
            (JOB_WEIGHT.min(grid.size().cells()), move |solver: &mut Solver, outlet: &Outlet<_>| {
                let answers = group.answer(solver, grid, open_cells);
                let bytes = answers.iter().flatten().map(bytes_of).sum();
                let _ = outlet.send((group, answers, bytes), bytes);
            })
        });
        let mut held = 0;
        self.run(jobs, |(group, answers, bytes)| {
            match answers {
                Ok(answers) => {
                    for (member, answer) in group.members.iter().zip(answers) {
                        known[member.number] = Some(Ok(answer));
                    }
                }
                Err(Error::Cancelled) => {
                    known
                        .iter_mut()
                        .for_each(|answer| _ = answer.get_or_insert(Err(Error::Cancelled)));
                    return ControlFlow::Break(());
                }
                // One by one, each pair gets its own error, or an answer after all.
                Err(_) => {}
            }
            held += bytes;
            if held < MOST_HELD_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        known
    }

    fn answer_rest<'a, T: Send>(
        &self,
        grid: &Grid,
        mut items: impl Iterator<Item = (T, Option<Result<Answer, Error>>)> + Send,
        question: &(impl Fn(&T) -> Question<'a> + Sync),
        consume: impl FnMut(Vec<(T, Result<Answer, Error>)>) -> ControlFlow<()> + Send,
    ) {
        let most = MOST_QUESTIONS_A_JOB.min(JOB_WEIGHT * EXPLORED_SHARE / grid.size().cells());
        let mut drawn = 0;
        let shares = iter::from_fn(|| {
            let count = (drawn / GROWTH).min(most).max(1);
            drawn += count;
            let share: Vec<_> = items.by_ref().take(count as usize).collect();
            (!share.is_empty()).then_some(share)
        });
        let job = |share: Vec<(T, Option<_>)>| {
            let weight =
                if share.iter().all(|(_, known)| known.is_some()) { 0 } else { JOB_WEIGHT };
            (weight, |solver: &mut Solver, outlet: &Outlet<Vec<_>>| {
                let (mut answers, mut bytes, mut share) = (Vec::new(), 0, share.into_iter());
                while let Some((item, known)) = share.next() {
                    let answer = known.unwrap_or_else(|| solver.answer(grid, &question(&item)));
                    bytes += answer.as_ref().map_or(0, bytes_of);
                    // An error may well end the batch, so it does not wait for the others.
                    let is_due = answer.is_err() || bytes > MOST_ROUTE_BYTES || share.len() == 0;
                    answers.push((item, answer));
                    if is_due && outlet.send(take(&mut answers), take(&mut bytes)).is_break() {
                        return;
                    }
                }
            })
        };
        self.run(shares.map(job), consume);
    }
}

fn bytes_of(answer: &Answer) -> usize {
    size_of::<Answer>() + answer.route().map_or(0, Route::steps) as usize
}
