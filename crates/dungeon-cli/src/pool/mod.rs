//! Jobs on every core, with their messages passed on in the order of the jobs.
//!
//! Threads take turns to draw the next job from one iterator, so at most one job a thread exists.
//! The calling thread is one of them, and until there is enough work no other is started.

mod budget;
mod order;

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{LazyLock, Mutex};
use std::thread::{self, Scope};

pub use budget::{Budget, Ticket};
use order::Order;
pub use order::{Message, Turn};

/// A job of about this weight, in cells, outweighs the cost of handing it to another thread.
pub const JOB_WEIGHT: u64 = 1 << 20;

pub trait Job: Send {
    /// What a thread keeps from one job to the next.
    type Tools: Default;
    type Message: Message;

    /// About the number of cells that it works on.
    fn weight(&self) -> u64;

    fn run(self, tools: &mut Self::Tools, turn: &mut Turn<Self::Message>);
}

/// The most threads to use; by default one for each core.
#[derive(Clone, Copy)]
pub struct Threads(pub Option<NonZero<usize>>);

impl Threads {
    pub fn count(self) -> usize {
        // Asking reads several files, which a small input should not have to wait for.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        self.0.map_or_else(|| *CORES, usize::from)
    }
}

/// Runs the jobs, until they end or `consume` breaks off.
pub fn run<J: Job>(
    threads: Threads,
    jobs: impl Iterator<Item = J> + Send,
    mut consume: impl FnMut(J::Message) -> ControlFlow<()> + Send,
) {
    let supply = Supply { jobs: &mut jobs.fuse(), drawn: 0, weight: 0, threads: 1 };
    let pool = Pool { supply: Mutex::new(supply), order: Order::new(&mut consume), threads };
    thread::scope(|scope| pool.work(scope));
}

struct Pool<'a, J: Job> {
    supply: Mutex<Supply<'a, J>>,
    order: Order<'a, J::Message>,
    threads: Threads,
}

struct Supply<'a, J> {
    jobs: &'a mut (dyn Iterator<Item = J> + Send),
    drawn: u64,
    /// Of all jobs so far.
    weight: u64,
    threads: usize,
}

impl<J: Job> Pool<'_, J> {
    /// The earliest unfinished job always has a thread, so waiting for a turn cannot deadlock.
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let mut tools = J::Tools::default();
        loop {
            let mut supply = self.supply.lock().expect("no panic while drawing a job");
            if self.order.is_stopped() {
                return;
            }
            let Some(job) = supply.jobs.next() else { return };
            let mut turn = self.order.turn(supply.drawn);
            supply.drawn += 1;
            supply.weight = supply.weight.saturating_add(job.weight());
            if supply.weight >= JOB_WEIGHT && supply.threads < self.threads.count() {
                supply.threads += 1;
                // A thread that cannot be had only means more work for the others.
                let _ = thread::Builder::new().spawn_scoped(scope, || self.work(scope));
            }
            drop(supply);
            job.run(&mut tools, &mut turn);
        }
    }
}
