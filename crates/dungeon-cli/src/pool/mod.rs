//! Jobs on every core, with their output in the order of submission.
//!
//! The submitting thread is one of the workers: it runs a job itself whenever the queue is full.
//! So memory stays bounded, and until there is enough work no thread is started at all.

mod order;

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread::{self, Scope};

use dungeon_core::Solver;
use order::Order;
pub use order::Turn;

use crate::output::sink::{Event, Sink};

/// A job of about this weight, in cells, outweighs the cost of handing it to another thread.
pub const JOB_WEIGHT: u64 = 1 << 20;

/// What may wait in the queue: about 5 MB of cells, and a few jobs for each thread.
const QUEUE_WEIGHT: u64 = 40 << 20;
const QUEUE_JOBS_PER_THREAD: usize = 4;

type Work<'a> = Box<dyn FnOnce(&mut Solver, &mut Turn) + Send + 'a>;

struct Job<'a> {
    ticket: u64,
    weight: u64,
    work: Work<'a>,
}

#[derive(Default)]
struct Queue<'a> {
    jobs: VecDeque<Job<'a>>,
    idle_threads: usize,
    closed: bool,
}

struct Shared<'a> {
    queue: Mutex<Queue<'a>>,
    job_added: Condvar,
    order: Order,
}

pub struct Pool<'scope, 'env, 'job> {
    scope: &'scope Scope<'scope, 'env>,
    shared: &'scope Shared<'job>,
    solver: Solver,
    /// Besides the submitting one. `None` for one a core, which is only looked up when needed.
    most_threads: Option<usize>,
    threads: usize,
    tickets: u64,
    total_weight: u64,
}

/// Lends `submit` a pool of `jobs` threads in all, and returns when all its output is in `sink`.
pub fn run<'job>(
    jobs: Option<usize>,
    sink: Sink,
    submit: impl FnOnce(&mut Pool<'_, '_, 'job>),
) -> Sink {
    let shared =
        Shared { queue: Mutex::default(), job_added: Condvar::new(), order: Order::new(sink) };
    thread::scope(|scope| {
        let (solver, most_threads) = (Solver::new(), jobs.map(|jobs| jobs - 1));
        let mut pool = Pool {
            scope,
            shared: &shared,
            solver,
            most_threads,
            threads: 0,
            tickets: 0,
            total_weight: 0,
        };
        submit(&mut pool);
    });
    shared.order.into_sink()
}

impl<'job: 'scope, 'scope> Pool<'scope, '_, 'job> {
    /// `weight` is about the number of cells that the job holds.
    pub fn submit(&mut self, weight: u64, work: impl FnOnce(&mut Solver, &mut Turn) + Send + 'job) {
        let job = Job { ticket: self.next_ticket(), weight, work: Box::new(work) };
        self.total_weight = self.total_weight.saturating_add(weight);
        let shared = self.shared;
        let mut queue = shared.queue();
        let mut thread_is_free = queue.idle_threads > queue.jobs.len();
        if !thread_is_free && self.total_weight >= JOB_WEIGHT && self.threads + 1 < self.jobs() {
            // A thread that cannot be had only means more work for the others.
            thread_is_free = thread::Builder::new()
                .spawn_scoped(self.scope, || shared.work(&mut Solver::new()))
                .is_ok();
            self.threads += usize::from(thread_is_free);
        }
        let waiting_weight =
            queue.jobs.iter().fold(weight, |sum, job| sum.saturating_add(job.weight));
        if thread_is_free
            || (waiting_weight <= QUEUE_WEIGHT
                && queue.jobs.len() < self.threads * QUEUE_JOBS_PER_THREAD)
        {
            queue.jobs.push_back(job);
            drop(queue);
            shared.job_added.notify_one();
        } else {
            drop(queue);
            shared.run(job, &mut self.solver);
        }
    }

    /// Puts `event` after the output of every job so far.
    pub fn emit(&mut self, event: Event) {
        let mut turn = self.shared.order.turn(self.next_ticket());
        turn.emit(event);
    }

    /// Whether output has become impossible, so that further work is in vain.
    pub fn is_stopped(&self) -> bool {
        self.shared.order.is_stopped()
    }

    /// The most threads that will work, with the submitting one.
    pub fn jobs(&mut self) -> usize {
        1 + *self.most_threads.get_or_insert_with(|| {
            thread::available_parallelism().map_or(0, |cores| cores.get() - 1)
        })
    }

    fn next_ticket(&mut self) -> u64 {
        self.tickets += 1;
        self.tickets - 1
    }
}

/// Helps to finish the queue. Being a `Drop`, it also keeps a panic from becoming a hang.
impl Drop for Pool<'_, '_, '_> {
    fn drop(&mut self) {
        self.shared.queue().closed = true;
        self.shared.job_added.notify_all();
        self.shared.work(&mut self.solver);
    }
}

impl<'a> Shared<'a> {
    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().expect("no panic while queueing")
    }

    /// Jobs leave the queue in order, so the earliest unfinished one always has a thread, and
    /// waiting for a turn cannot deadlock.
    fn work(&self, solver: &mut Solver) {
        let mut queue = self.queue();
        loop {
            if let Some(job) = queue.jobs.pop_front() {
                drop(queue);
                self.run(job, solver);
                queue = self.queue();
            } else if queue.closed {
                return;
            } else {
                queue.idle_threads += 1;
                queue = self.job_added.wait(queue).expect("no panic while queueing");
                queue.idle_threads -= 1;
            }
        }
    }

    fn run(&self, job: Job, solver: &mut Solver) {
        let mut turn = self.order.turn(job.ticket);
        if !self.order.is_stopped() {
            (job.work)(solver, &mut turn);
        }
    }
}
