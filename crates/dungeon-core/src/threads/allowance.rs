//! One limit on threads, for a batch and all the searches in it.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread::{self, Scope};

use crate::bits::check_room;

/// glibc needs this much address space to give a thread a heap of its own. Without one, it tries again at each
/// allocation. For a moment it then holds what is left, and another thread's small allocation ends the process.
const THREAD_HEAP_BYTES: usize = 128 << 20;

/// Copies share the limit. The caller's thread counts as one, so whoever has work takes what the
/// others have left.
#[derive(Clone, Default)]
pub struct Threads {
    /// By default, one for each core.
    most: Option<NonZero<usize>>,
    started: Arc<AtomicUsize>,
}

/// Gives its thread's place back, also after a panic or if the thread never began.
struct Place<'a>(&'a AtomicUsize);

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Threads {
    pub fn new(most: Option<NonZero<usize>>) -> Self {
        Self { most, started: Arc::default() }
    }

    pub fn most(&self) -> usize {
        // Asking reads several files, which a small input should not have to wait for.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        self.most.map_or_else(|| *CORES, usize::from)
    }

    /// This one, and those that could be started now.
    pub fn available(&self) -> usize {
        self.most() - self.started.load(Relaxed)
    }

    /// Starts `work` on another thread, if the limit and the system allow one.
    pub fn try_spawn<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        work: impl FnOnce() + Send + 'scope,
    ) -> bool {
        let one_more = |started: usize| (started + 1 < self.most()).then_some(started + 1);
        if self.started.fetch_update(Relaxed, Relaxed, one_more).is_err() {
            return false;
        }
        let place = Place(&self.started);
        let work = move || {
            let _place = place;
            work();
        };
        check_room(THREAD_HEAP_BYTES).is_ok()
            && thread::Builder::new().spawn_scoped(scope, work).is_ok()
    }
}
