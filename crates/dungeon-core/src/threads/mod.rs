//! Jobs on every core, with their messages passed on in the order of the jobs.
//!
//! Threads take turns to draw the next job from one iterator, so at most one job a thread exists.
//! The calling thread is one of them, and until there is enough work no other is started.

mod allowance;
mod order;
mod partner;

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread::{self, Scope};

pub use allowance::Threads;
use order::Order;
pub use order::Outlet;
pub use partner::Partner;

use crate::bits::OutOfMemory;
use crate::bits::vectors::{InstructionSet, dispatch};
use crate::bits::words_as::WordsAs;

/// A job of about this weight, in cells, outweighs the cost of handing it to another thread.
pub const JOB_WEIGHT: u64 = 1 << 20;

impl Threads {
    /// Runs the jobs, each of which comes with its weight, until they end or `consume` breaks off.
    pub fn run<M: Send>(
        &self,
        jobs: impl Iterator<Item = (u64, impl FnOnce(&Outlet<M>))> + Send,
        consume: impl FnMut(M) -> ControlFlow<()> + Send,
    ) {
        self.run_at_most(usize::MAX, jobs, consume);
    }

    /// The same, with at most `at_once` jobs at a time. The other threads are left for their searches.
    pub fn run_at_most<M: Send>(
        &self,
        at_once: usize,
        jobs: impl Iterator<Item = (u64, impl FnOnce(&Outlet<M>))> + Send,
        mut consume: impl FnMut(M) -> ControlFlow<()> + Send,
    ) {
        let jobs = &mut jobs.fuse();
        let supply = Mutex::new(Supply { jobs, drawn: 0, weight: 0, workers: 1 });
        let pool = Pool { supply, order: Order::new(&mut consume), threads: self, at_once };
        thread::scope(|scope| pool.work(scope));
    }

    /// Runs all the jobs, and says whether each returned true.
    pub fn all(&self, jobs: impl Iterator<Item = (u64, impl FnOnce() -> bool)> + Send) -> bool {
        let jobs =
            jobs.map(|(weight, job)| (weight, |outlet: &Outlet<bool>| _ = outlet.send(job(), 0)));
        let mut all = true;
        self.run(jobs, |is_true| {
            all &= is_true;
            ControlFlow::Continue(())
        });
        all
    }

    /// Replaces each of `cells` by what `change` makes of it, which takes a few instructions.
    pub fn change_each(&self, cells: &mut [u32], change: impl Fn(u32) -> u32 + Copy + Send) {
        self.share_out(cells, move |cells| {
            dispatch!(InstructionSet::new(), _ => {
                for cell in cells {
                    *cell = change(*cell);
                }
            });
        });
    }

    /// So many cells of one value.
    pub(crate) fn filled(&self, count: u64, value: u32) -> Result<WordsAs<u32>, OutOfMemory> {
        if let Some(cells) = WordsAs::small(count, value)? {
            return Ok(cells);
        }
        let (mut cells, is_fresh) = WordsAs::recycled(count)?;
        if !(is_fresh && value == 0) {
            self.change_each(&mut cells, move |_| value);
        }
        Ok(cells)
    }

    /// Gives all of `cells` to `work`: in shares side by side, if they are many.
    fn share_out(&self, cells: &mut [u32], work: impl Fn(&mut [u32]) + Copy + Send) {
        if cells.len() as u64 <= 2 * JOB_WEIGHT {
            return work(cells);
        }
        let shares = cells.chunks_mut(JOB_WEIGHT as usize);
        let jobs = shares.map(move |cells| (JOB_WEIGHT, move |_: &Outlet<()>| work(cells)));
        self.run(jobs, ControlFlow::Continue);
    }
}

struct Pool<'a, J, M> {
    supply: Mutex<Supply<'a, J>>,
    order: Order<'a, M>,
    threads: &'a Threads,
    at_once: usize,
}

struct Supply<'a, J> {
    jobs: &'a mut (dyn Iterator<Item = (u64, J)> + Send),
    drawn: u64,
    /// Of all jobs so far.
    weight: u64,
    workers: usize,
}

impl<J: FnOnce(&Outlet<M>), M: Send> Pool<'_, J, M> {
    /// The earliest unfinished job always has a thread, so waiting for a turn cannot deadlock.
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        loop {
            let mut supply = self.supply.lock().expect("no panic while drawing a job");
            if self.order.is_stopped() {
                return;
            }
            let Some((weight, job)) = supply.jobs.next() else { return };
            let outlet = self.order.outlet(supply.drawn);
            supply.drawn += 1;
            supply.weight = supply.weight.saturating_add(weight);
            if supply.weight >= JOB_WEIGHT
                && supply.workers < self.at_once
                && self.threads.try_spawn(scope, || self.work(scope))
            {
                supply.workers += 1;
            }
            drop(supply);
            job(&outlet);
        }
    }
}
