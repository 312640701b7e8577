//! Questions gathered into jobs that are worth another thread's while.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use dungeon_core::Solver;

use crate::output::sink::Event;
use crate::pool::{JOB_WEIGHT, Pool, Turn};
use crate::progress;

pub(super) struct Batcher<'pool, 'scope, 'env, 'job, T, F> {
    pool: &'pool mut Pool<'scope, 'env, 'job>,
    answer: F,
    items: Vec<T>,
    weight: u64,
    shared: Arc<Shared<T>>,
}

struct Shared<T> {
    /// Emptied batches. Fresh memory for each would cost tiny dungeons as much as their search.
    spares: Mutex<Vec<Vec<T>>>,
    failed: AtomicBool,
}

impl<'pool, 'scope, 'env, 'job: 'scope, T, F> Batcher<'pool, 'scope, 'env, 'job, T, F>
where
    T: Send + 'job,
    F: Fn(&T, &mut Solver, &mut Turn) -> Result<()> + Copy + Send + 'job,
{
    pub fn new(pool: &'pool mut Pool<'scope, 'env, 'job>, answer: F) -> Self {
        let shared = Arc::new(Shared { spares: Mutex::default(), failed: AtomicBool::new(false) });
        Self { pool, answer, items: Vec::new(), weight: 0, shared }
    }

    /// Whether further answers would only be dropped.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.pool.is_stopped() || self.shared.failed.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn push(&mut self, item: T, weight: u64) {
        self.items.push(item);
        self.weight += weight;
        if self.weight >= JOB_WEIGHT {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if self.items.is_empty() {
            return;
        }
        let spare = self.shared.spares.lock().ok().and_then(|mut spares| spares.pop());
        let mut items = std::mem::replace(&mut self.items, spare.unwrap_or_default());
        let (answer, shared) = (self.answer, self.shared.clone());
        self.pool.submit(std::mem::take(&mut self.weight), move |solver, turn| {
            if let Err(error) = items.iter().try_for_each(|item| answer(item, solver, turn)) {
                turn.emit(Event::Failed(error));
                shared.failed.store(true, Ordering::Relaxed);
            }
            progress::add_dungeons(items.len());
            items.clear();
            if let Ok(mut spares) = shared.spares.lock() {
                spares.push(items);
            }
        });
    }
}
