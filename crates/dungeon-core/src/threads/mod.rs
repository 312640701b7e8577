//! Jobs on every core, with their messages passed on in the order of the jobs.
//!
//! Threads take turns to draw the next job from one iterator, so at most one job a thread exists.
//! The calling thread is one of them, and until there is enough work no other is started.

mod order;

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{LazyLock, Mutex};
use std::thread::{self, Scope};

use order::Order;
pub use order::Outlet;

/// A job of about this weight, in cells, outweighs the cost of handing it to another thread.
pub const JOB_WEIGHT: u64 = 1 << 20;

/// By default, one for each core.
pub fn count(threads: Option<NonZero<usize>>) -> usize {
    // Asking reads several files, which a small input should not have to wait for.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    threads.map_or_else(|| *CORES, usize::from)
}

/// Runs the jobs, each of which comes with its weight, until they end or `consume` breaks off.
pub fn run<M: Send>(
    threads: Option<NonZero<usize>>,
    jobs: impl Iterator<Item = (u64, impl FnOnce(&Outlet<M>))> + Send,
    mut consume: impl FnMut(M) -> ControlFlow<()> + Send,
) {
    let supply = Supply { jobs: &mut jobs.fuse(), drawn: 0, weight: 0, threads: 1 };
    let pool = Pool { supply: Mutex::new(supply), order: Order::new(&mut consume), threads };
    thread::scope(|scope| pool.work(scope));
}

struct Pool<'a, J, M> {
    supply: Mutex<Supply<'a, J>>,
    order: Order<'a, M>,
    threads: Option<NonZero<usize>>,
}

struct Supply<'a, J> {
    jobs: &'a mut (dyn Iterator<Item = (u64, J)> + Send),
    drawn: u64,
    /// Of all jobs so far.
    weight: u64,
    threads: usize,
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
            if supply.weight >= JOB_WEIGHT && supply.threads < count(self.threads) {
                supply.threads += 1;
                // A thread that cannot be had only means more work for the others.
                let _ = thread::Builder::new().spawn_scoped(scope, || self.work(scope));
            }
            drop(supply);
            job(&outlet);
        }
    }
}
