//! Many questions at once, on every core.

use std::iter;
use std::mem::take;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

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
}

impl Batch {
    /// Uses at most `threads`; by default, one for each core.
    pub fn new(threads: Option<NonZero<usize>>) -> Self {
        Self { threads, report: Arc::new(|_| ControlFlow::Continue(())), idle: Mutex::default() }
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
        let idle = || self.idle.lock().expect("no panic while lending");
        let (mut solver, report) = (idle().pop().unwrap_or_default(), Arc::clone(&self.report));
        solver.on_progress(move |progress| report(progress));
        let result = work(&mut solver);
        idle().push(solver);
        result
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
    pub fn answer<'a, T: Send>(
        &self,
        grid: &Grid,
        mut items: impl Iterator<Item = T> + Send,
        question: impl Fn(&T) -> Question<'a> + Sync,
        consume: impl FnMut(Vec<(T, Result<Answer, Error>)>) -> ControlFlow<()> + Send,
    ) {
        let most = MOST_QUESTIONS_A_JOB.min(JOB_WEIGHT * EXPLORED_SHARE / grid.size().cells());
        let mut drawn = 0;
        let shares = iter::from_fn(|| {
            let count = (drawn / GROWTH).min(most).max(1);
            drawn += count;
            let share: Vec<T> = items.by_ref().take(count as usize).collect();
            (!share.is_empty()).then_some(share)
        });
        let job = |share: Vec<T>| {
            |solver: &mut Solver, outlet: &Outlet<Vec<_>>| {
                let (mut answers, mut bytes, mut share) = (Vec::new(), 0, share.into_iter());
                while let Some(item) = share.next() {
                    let answer = solver.answer(grid, &question(&item));
                    let route = answer.as_ref().ok().and_then(Answer::route);
                    bytes += size_of::<Answer>() + route.map_or(0, Route::steps) as usize;
                    // An error may well end the batch, so it does not wait for the others.
                    let is_due = answer.is_err() || bytes > MOST_ROUTE_BYTES || share.len() == 0;
                    answers.push((item, answer));
                    if is_due && outlet.send(take(&mut answers), take(&mut bytes)).is_break() {
                        return;
                    }
                }
            }
        };
        self.run(shares.map(|share| (JOB_WEIGHT, job(share))), consume);
    }
}
