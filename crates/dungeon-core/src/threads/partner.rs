//! A second thread for pairs of short jobs. To start one for each pair would take as long as a job.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread::{self, Scope};

use super::Threads;

/// A thread looks this often for a message before it sleeps. That takes about as long as to wake it.
const SPINS: usize = 4000;

type Job<'job, R> = Box<dyn FnOnce() -> R + Send + 'job>;

/// `R` is the result of a job.
pub struct Partner<'scope, 'env, 'job, R> {
    threads: &'scope Threads,
    scope: &'scope Scope<'scope, 'env>,
    /// Whichever thread is free first takes it. So a busy machine does not hold up the caller.
    second_job: &'scope Mutex<Option<Job<'job, R>>>,
    /// Once the thread is started. It ends when these are dropped.
    link: Option<(SyncSender<()>, Receiver<R>)>,
}

impl Threads {
    pub fn with_partner<'job, R: Send, T>(
        &self,
        body: impl FnOnce(&mut Partner<'_, '_, 'job, R>) -> T,
    ) -> T {
        let second_job = &Mutex::new(None);
        thread::scope(|scope| body(&mut Partner { threads: self, scope, second_job, link: None }))
    }
}

impl<'job, R: Send> Partner<'_, '_, 'job, R> {
    /// Starts its thread, unless it has one or none is free.
    pub fn try_start(&mut self) {
        if self.link.is_some() || self.threads.available() == 1 {
            return;
        }
        let second_job = self.second_job;
        let (bell, rings) = sync_channel(1);
        let (outlet, results) = sync_channel(1);
        let serve = move || {
            while receive(&rings).is_some() {
                if let Some(job) = exchange(second_job, None) {
                    _ = outlet.send(job());
                }
            }
        };
        self.link = self.threads.try_spawn(self.scope, serve).then_some((bell, results));
    }

    /// Side by side, if it has a thread.
    pub fn run(&self, [first, second]: [impl FnOnce() -> R + Send + 'job; 2]) -> [R; 2] {
        let Some((bell, results)) = &self.link else { return [first(), second()] };
        exchange(self.second_job, Some(Box::new(second)));
        // An earlier ring that was not yet heard will do as well.
        _ = bell.try_send(());
        let first = first();
        let second = match exchange(self.second_job, None) {
            Some(job) => job(),
            None => receive(results).expect("no panic in a job"),
        };
        [first, second]
    }
}

fn exchange<T>(slot: &Mutex<Option<T>>, job: Option<T>) -> Option<T> {
    std::mem::replace(&mut slot.lock().expect("no job runs under the lock"), job)
}

/// `None` once the sender is gone.
fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    for _ in 0..SPINS {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => std::hint::spin_loop(),
            message => return message.ok(),
        }
    }
    receiver.recv().ok()
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_their_order_whoever_takes_the_second_job() {
        for most in [1, 2] {
            let threads = Threads::new(NonZero::new(most));
            threads.with_partner(|partner| {
                for nth in 0..10_000 {
                    let jobs = [nth, nth + 1].map(|number| move || number * 2);
                    assert_eq!(partner.run(jobs), [nth * 2, nth * 2 + 2]);
                    partner.try_start();
                }
                assert_eq!(threads.available(), 1);
            });
            assert_eq!(threads.available(), most);
        }
    }

    /// Both jobs must be running before either goes on.
    fn side_by_side(work: impl Fn(u32) -> u32 + Sync) -> [u32; 2] {
        let barrier = Barrier::new(2);
        let work = &|job| {
            barrier.wait();
            work(job)
        };
        Threads::new(NonZero::new(2)).with_partner(|partner| {
            partner.try_start();
            partner.run([1, 2].map(|number| move || work(number)))
        })
    }

    #[test]
    fn the_jobs_run_side_by_side_and_a_panic_in_either_reaches_the_caller() {
        assert_eq!(side_by_side(|job| job + 10), [11, 12]);
        for bad in [1, 2] {
            let work = move |job| if job == bad { panic!("a bad job") } else { job };
            assert!(std::panic::catch_unwind(|| side_by_side(work)).is_err());
        }
    }
}
