//! A second thread for pairs of short jobs. To start one for each pair would take as long as a job.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread::{self, Scope};

use super::Threads;

/// A thread looks this often for a message before it sleeps. That takes about as long as to wake it.
const SPINS: usize = 4000;

/// `T` is a job, and `R` its result.
pub struct Partner<'scope, 'env, T, R> {
    threads: &'scope Threads,
    scope: &'scope Scope<'scope, 'env>,
    work: &'scope (dyn Fn(T) -> R + Sync),
    /// Whichever thread is free first takes it. So a busy machine does not hold up the caller.
    second_job: &'scope Mutex<Option<T>>,
    /// Once the thread is started. It ends when these are dropped.
    link: Option<(SyncSender<()>, Receiver<R>)>,
}

impl Threads {
    /// Lends `body` a partner that does `work`.
    pub fn with_partner<T: Send, R: Send, Out>(
        &self,
        work: impl Fn(T) -> R + Sync,
        body: impl FnOnce(&mut Partner<T, R>) -> Out,
    ) -> Out {
        let second_job = &Mutex::new(None);
        thread::scope(|scope| {
            body(&mut Partner { threads: self, scope, work: &work, second_job, link: None })
        })
    }
}

impl<T: Send, R: Send> Partner<'_, '_, T, R> {
    /// Starts its thread, unless it has one or none is free.
    pub fn try_start(&mut self) {
        if self.link.is_some() || self.threads.available() == 1 {
            return;
        }
        let Self { work, second_job, .. } = *self;
        let (bell, rings) = sync_channel(1);
        let (outlet, results) = sync_channel(1);
        let serve = move || {
            while receive(&rings).is_some() {
                if let Some(job) = exchange(second_job, None) {
                    _ = outlet.send(work(job));
                }
            }
        };
        self.link = self.threads.try_spawn(self.scope, serve).then_some((bell, results));
    }

    /// Side by side, if it has a thread.
    pub fn run(&self, jobs: [T; 2]) -> [R; 2] {
        let Some((bell, results)) = &self.link else { return jobs.map(self.work) };
        let [first, second] = jobs;
        exchange(self.second_job, Some(second));
        // An earlier ring that was not yet heard will do as well.
        _ = bell.try_send(());
        let first = (self.work)(first);
        let second = exchange(self.second_job, None).map(self.work).or_else(|| receive(results));
        [first, second.expect("no panic in a job")]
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
            threads.with_partner(
                |job: u32| job * 2,
                |partner| {
                    for nth in 0..10_000 {
                        assert_eq!(partner.run([nth, nth + 1]), [nth * 2, nth * 2 + 2]);
                        partner.try_start();
                    }
                    assert_eq!(threads.available(), 1);
                },
            );
            assert_eq!(threads.available(), most);
        }
    }

    /// Both jobs must be running before either goes on.
    fn side_by_side(work: impl Fn(u32) -> u32 + Sync) -> [u32; 2] {
        let barrier = Barrier::new(2);
        let work = |job| {
            barrier.wait();
            work(job)
        };
        Threads::new(NonZero::new(2)).with_partner(work, |partner| {
            partner.try_start();
            partner.run([1, 2])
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
