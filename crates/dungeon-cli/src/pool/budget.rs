//! Memory that jobs reserve before they take it, so that together they fit the machine.

use std::sync::{Condvar, Mutex};

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

pub struct Budget {
    total: u64,
    reserved: Mutex<u64>,
    released: Condvar,
}

/// Given back when it is dropped.
pub struct Reservation<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(total: u64) -> Self {
        Self { total, reserved: Mutex::new(0), released: Condvar::new() }
    }

    /// What is free now, within a container's limit.
    pub fn of_machine() -> Self {
        let memory = MemoryRefreshKind::nothing().with_ram();
        let system = System::new_with_specifics(RefreshKind::nothing().with_memory(memory));
        // Where the system does not tell, jobs run one at a time.
        Self::new(system.map_or(0, |system| {
            let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
            system.available_memory().min(limit)
        }))
    }

    /// Waits for room. What is more than the whole budget waits until it is alone.
    pub fn reserve(&self, bytes: u64) -> Reservation<'_> {
        let bytes = bytes.min(self.total.max(1));
        let is_full = |reserved: &mut u64| *reserved > 0 && *reserved + bytes > self.total;
        let locked =
            self.reserved.lock().and_then(|reserved| self.released.wait_while(reserved, is_full));
        *locked.expect("no panic while reserving") += bytes;
        Reservation { budget: self, bytes }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.budget.reserved.lock().expect("no panic while reserving") -= self.bytes;
        self.budget.released.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::thread;
    use std::time::Duration;

    use super::Budget;

    #[test]
    fn jobs_never_add_up_to_more_than_the_budget_and_all_get_to_run() {
        let (budget, used) = (Budget::new(100), AtomicU64::new(0));
        thread::scope(|scope| {
            for bytes in [40, 40, 40, 70, 500, 10, 60] {
                let (budget, used) = (&budget, &used);
                scope.spawn(move || {
                    let _reservation = budget.reserve(bytes);
                    let others = used.fetch_add(bytes, SeqCst);
                    thread::sleep(Duration::from_millis(10));
                    used.fetch_sub(bytes, SeqCst);
                    assert!(others == 0 || others + bytes <= 100);
                });
            }
        });
    }
}
