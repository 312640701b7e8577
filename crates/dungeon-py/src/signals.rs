//! Work without the interpreter's lock, that Ctrl-C can stop.

use std::cell::Cell;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use dungeon_core::{Batch, Error, Size, Solver};
use pyo3::prelude::*;

use crate::memory::check_room;
use crate::raise;

/// Looking for a signal takes the lock, which another thread may keep for some milliseconds.
const PAUSE: Duration = Duration::from_millis(100);

/// On a grid with no more cells, to make a solver takes a good part of a search, and it stays under 10 MB.
const SMALL_GRID_CELLS: u64 = 1 << 18;

thread_local! {
    /// From the last small grid that was dropped, with its limit on threads. Short calls make a grid each.
    static SPARE: Cell<Option<(Option<NonZero<usize>>, Batch)>> = const { Cell::new(None) };
}

/// Batches that are not in use. The memory of their solvers makes the next short search cheap.
///
/// They are taken and given back under the interpreter's lock. A fork happens under that too, so a
/// child never finds the list locked by a thread that it does not have.
#[derive(Default)]
pub struct Batches {
    idle: Mutex<Vec<Batch>>,
    /// The most for each.
    pub threads: Option<NonZero<usize>>,
    is_small: bool,
}

impl Drop for Batches {
    fn drop(&mut self) {
        if let Some(batch) = locked(&self.idle).pop().filter(|_| self.is_small) {
            // It fails only while the thread ends.
            let _ = SPARE.try_with(|spare| spare.set(Some((self.threads, batch))));
        }
    }
}

pub struct Signals {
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

impl Signals {
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    fn poll(&self) -> ControlFlow<()> {
        if thread::current().id() == self.caller && locked(&self.last_look).elapsed() > PAUSE {
            // A daemon thread may still be searching when the interpreter is gone.
            if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                *locked(&self.raised) = Some(error);
                self.is_stopped.store(true, Relaxed);
            }
            *locked(&self.last_look) = Instant::now();
        }
        if self.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Batches {
    pub fn new(size: Size, threads: Option<NonZero<usize>>) -> Self {
        Self { idle: Mutex::default(), threads, is_small: size.cells() <= SMALL_GRID_CELLS }
    }

    fn spare_or_new(&self) -> Batch {
        let spare = SPARE.take().filter(|&(threads, _)| threads == self.threads);
        spare.map_or_else(|| Batch::new(self.threads), |(_, batch)| batch)
    }

    fn lend<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Batch, &Signals) -> T + Send,
    ) -> PyResult<T> {
        let signals = Arc::new(Signals {
            caller: thread::current().id(),
            last_look: Instant::now().into(),
            is_stopped: false.into(),
            raised: None.into(),
        });
        let mut batch = locked(&self.idle).pop().unwrap_or_else(|| self.spare_or_new());
        let watched = Arc::clone(&signals);
        batch.on_progress(move |_| watched.poll());
        let result = py.detach(|| work(&batch, &signals));
        locked(&self.idle).push(batch);
        locked(&signals.raised).take().map_or_else(|| Ok(result), Err)
    }

    pub fn alone<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Solver) -> T + Send,
    ) -> PyResult<T> {
        self.lend(py, |batch, _| batch.with_solver(work))
    }

    /// A thread of a batch may wait for another. So this one stays out of it, and looks for signals.
    pub fn together<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Batch, &Signals) -> T + Send,
    ) -> PyResult<T> {
        self.lend(py, |batch, signals| {
            check_room()?;
            thread::scope(|scope| {
                // Nothing is sent: the channel closes when the work ends.
                let (working, ended) = mpsc::channel::<()>();
                let worker = thread::Builder::new().spawn_scoped(scope, move || {
                    let _working = working;
                    work(batch, signals)
                });
                while ended.recv_timeout(PAUSE) == Err(mpsc::RecvTimeoutError::Timeout) {
                    // The solvers see the stop for themselves.
                    let _ = signals.poll();
                }
                Ok(worker.map_err(|_| Error::OutOfMemory)?.join().expect("no panic in a search"))
            })
        })?
        .map_err(raise)
    }
}
