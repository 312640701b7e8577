//! Questions gathered into jobs that are worth another thread's while.

use std::sync::Mutex;

use anyhow::Result;
use dungeon_core::Solver;

use crate::output::progress;
use crate::output::sink::Event;
use crate::pool::{JOB_WEIGHT, Pool, Turn};

pub(super) struct Batcher<'pool, 'scope, 'env, 'job, T, F> {
    pub pool: &'pool mut Pool<'scope, 'env, 'job>,
    answer: F,
    items: Vec<T>,
    weight: u64,
    /// Emptied batches. Fresh memory for each would cost tiny dungeons as much as their search.
    spares: std::sync::Arc<Mutex<Vec<Vec<T>>>>,
}

impl<'pool, 'scope, 'env, 'job: 'scope, T, F> Batcher<'pool, 'scope, 'env, 'job, T, F>
where
    T: Send + 'job,
    F: Fn(&T, &mut Solver, &mut Turn) -> Result<()> + Copy + Send + 'job,
{
    pub fn new(pool: &'pool mut Pool<'scope, 'env, 'job>, answer: F) -> Self {
        Self { pool, answer, items: Vec::new(), weight: 0, spares: Default::default() }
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
        let spare = self.spares.lock().ok().and_then(|mut spares| spares.pop());
        let mut items = std::mem::replace(&mut self.items, spare.unwrap_or_default());
        let (answer, spares) = (self.answer, self.spares.clone());
        self.pool.submit(std::mem::take(&mut self.weight), move |solver, turn| {
            if let Err(error) = items.iter().try_for_each(|item| answer(item, solver, turn)) {
                turn.emit(Event::Failed(error));
            }
            progress::add_dungeons(items.len());
            items.clear();
            if let Ok(mut spares) = spares.lock() {
                spares.push(items);
            }
        });
    }
}
