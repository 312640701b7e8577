//! Work without the interpreter's lock, on one thread or on all, that Ctrl-C can stop.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use dungeon_core::{Error, Solver};
use pyo3::prelude::*;

use crate::raise;

/// Looking for a signal takes the lock, which another thread may keep for some milliseconds.
const PAUSE: Duration = Duration::from_millis(100);

/// Solvers that are not in use. Their memory makes the next short search cheap.
///
/// They are taken and given back under the interpreter's lock. A fork happens under that too, so a
/// child never finds the list locked by a thread that it does not have.
#[derive(Default)]
pub struct Solvers(Mutex<Vec<Solver>>);

pub struct Watch {
    /// Only this thread can be Python's main one, which gets the signals.
    caller: ThreadId,
    last_look: Mutex<Instant>,
    is_stopped: AtomicBool,
    /// What a signal's handler raised.
    raised: Mutex<Option<PyErr>>,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    fn new() -> Arc<Self> {
        Arc::new(Self {
            caller: thread::current().id(),
            last_look: Instant::now().into(),
            is_stopped: false.into(),
            raised: None.into(),
        })
    }

    pub fn poll(&self) -> Result<(), Error> {
        if thread::current().id() == self.caller && locked(&self.last_look).elapsed() > PAUSE {
            if let Err(error) = Python::attach(|py| py.check_signals()) {
                *locked(&self.raised) = Some(error);
                self.is_stopped.store(true, Relaxed);
            }
            *locked(&self.last_look) = Instant::now();
        }
        if self.is_stopped.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn raise_if_stopped(&self) -> PyResult<()> {
        locked(&self.raised).take().map_or(Ok(()), Err)
    }
}

impl Solvers {
    fn take(&self, _: Python<'_>, watch: &Arc<Watch>) -> Solver {
        let mut solver = locked(&self.0).pop().unwrap_or_default();
        let watch = Arc::clone(watch);
        solver.on_progress(move |_| {
            watch.poll().map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        solver
    }

    fn give_back(&self, _: Python<'_>, solvers: impl IntoIterator<Item = Solver>) {
        locked(&self.0).extend(solvers);
    }
}

pub fn alone<T: Send>(
    py: Python<'_>,
    solvers: &Solvers,
    work: impl FnOnce(&mut Solver, &Watch) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let watch = Watch::new();
    let mut solver = solvers.take(py, &watch);
    let result = py.detach(|| work(&mut solver, &watch));
    solvers.give_back(py, [solver]);
    watch.raise_if_stopped()?;
    result.map_err(raise)
}

/// Fills `answers` on every core. The error is that of the first to fail, with its number.
pub fn together<T: Send>(
    py: Python<'_>,
    solvers: &Solvers,
    answers: &mut [T],
    work: impl Fn(&mut Solver, usize) -> Result<T, Error> + Sync,
) -> PyResult<Result<(), (usize, Error)>> {
    let watch = Watch::new();
    let threads = thread::available_parallelism().map_or(1, usize::from).min(answers.len());
    let (first_failure, failures) = (AtomicUsize::new(usize::MAX), Mutex::new(Vec::new()));
    let unanswered = Mutex::new(answers.iter_mut().enumerate());
    let next = || locked(&unanswered).next().filter(|&(nth, _)| nth < first_failure.load(Relaxed));
    let mut lent: Vec<Solver> = (0..threads.max(1)).map(|_| solvers.take(py, &watch)).collect();
    let (own, others) = lent.split_first_mut().expect("one at least");
    let work_on = |solver: &mut Solver| {
        while let Some((nth, answer)) = next() {
            match watch.poll().and_then(|()| work(solver, nth)) {
                Ok(found) => *answer = found,
                Err(error) => {
                    first_failure.fetch_min(nth, Relaxed);
                    locked(&failures).push((nth, error));
                }
            }
        }
    };
    py.detach(|| {
        thread::scope(|scope| {
            // Nothing is sent: the channel closes when the last helper ends.
            let (helping, helpers) = mpsc::channel::<()>();
            for solver in others {
                let (helping, work_on) = (helping.clone(), &work_on);
                // A thread that cannot be had only means more work for the others.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    work_on(solver);
                    drop(helping);
                });
            }
            drop(helping);
            work_on(own);
            while helpers.recv_timeout(PAUSE) == Err(mpsc::RecvTimeoutError::Timeout) {
                // The helpers see the stop for themselves.
                let _ = watch.poll();
            }
        });
    });
    solvers.give_back(py, lent);
    watch.raise_if_stopped()?;
    Ok(locked(&failures).drain(..).min_by_key(|&(nth, _)| nth).map_or(Ok(()), Err))
}
