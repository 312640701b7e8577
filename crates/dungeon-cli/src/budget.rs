//! Memory that jobs reserve before they take it, so that together they fit the machine.
//!
//! They reserve in the order of their tickets. So the earliest job never waits for a later one,
//! which may itself be waiting to hand on its results.

use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock};

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

pub struct Budget {
    total: u64,
    state: Mutex<Ledger>,
    changed: Condvar,
}

#[derive(Default)]
struct Ledger {
    reserved: u64,
    issued: u64,
    /// The tickets that have yet to reserve.
    in_line: BTreeSet<u64>,
}

/// A place in the line, and then the memory that it reserved. Both are given up when it is dropped.
pub struct Ticket {
    budget: Arc<Budget>,
    number: u64,
    bytes: OnceLock<u64>,
}

impl Budget {
    pub fn new(total: u64) -> Arc<Self> {
        Arc::new(Self { total, state: Mutex::default(), changed: Condvar::new() })
    }

    /// What is free now, within a container's limit.
    pub fn of_machine() -> Arc<Self> {
        let memory = MemoryRefreshKind::nothing().with_ram();
        let system = System::new_with_specifics(RefreshKind::nothing().with_memory(memory));
        // Where the system does not tell, jobs run one at a time.
        Self::new(system.map_or(0, |system| {
            let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
            system.available_memory().min(limit)
        }))
    }

    pub fn ticket(self: &Arc<Self>) -> Ticket {
        let mut ledger = self.ledger();
        ledger.issued += 1;
        let number = ledger.issued;
        ledger.in_line.insert(number);
        Ticket { budget: Arc::clone(self), number, bytes: OnceLock::new() }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.state.lock().expect("no panic while reserving")
    }
}

impl Ticket {
    /// Waits for its turn and for room. What is more than the whole budget waits until it is alone.
    /// Only the first call counts.
    pub fn reserve(&self, bytes: u64) {
        let budget = &self.budget;
        let bytes = bytes.min(budget.total.max(1));
        let must_wait = |ledger: &mut Ledger| {
            ledger.in_line.first() != Some(&self.number)
                || ledger.reserved > 0 && ledger.reserved + bytes > budget.total
        };
        self.bytes.get_or_init(|| {
            let waited = budget.changed.wait_while(budget.ledger(), must_wait);
            let mut ledger = waited.expect("no panic while reserving");
            ledger.reserved += bytes;
            ledger.in_line.remove(&self.number);
            budget.changed.notify_all();
            bytes
        });
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut ledger = self.budget.ledger();
        ledger.reserved -= self.bytes.get().unwrap_or(&0);
        ledger.in_line.remove(&self.number);
        self.budget.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::thread;
    use std::time::Duration;

    use super::Budget;

    #[test]
    fn jobs_never_add_up_to_more_than_the_budget_and_none_overtakes_a_larger_one() {
        let budget = Budget::new(100);
        let running = &Mutex::new(0);
        let begun = &Mutex::new(Vec::new());
        let tickets = [40, 40, 40, 70, 0, 500, 10, 60].map(|bytes| (budget.ticket(), bytes));
        thread::scope(|scope| {
            for (ticket, bytes) in tickets.into_iter().rev() {
                scope.spawn(move || {
                    // As a file that fails before its size is known.
                    if bytes == 0 {
                        return;
                    }
                    ticket.reserve(bytes);
                    begun.lock().unwrap().push(bytes);
                    *running.lock().unwrap() += bytes.min(100);
                    thread::sleep(Duration::from_millis(10));
                    assert!(*running.lock().unwrap() <= 100);
                    *running.lock().unwrap() -= bytes.min(100);
                });
            }
        });
        assert_eq!(begun.lock().unwrap()[..5], [40, 40, 40, 70, 500]);
    }
}
