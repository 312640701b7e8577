//! Messages from jobs that finish in any order, passed on in the order of the jobs' numbers.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};

use crate::bits::check_room;

/// Once later jobs have this much waiting for an earlier one to finish, they wait too.
const MOST_BYTES_PARKED: usize = 4 << 20;

/// What a parked message costs besides its own bytes.
const PARKING_BYTES: usize = 512;

/// Past this much, a message is parked only if memory is not nearly gone.
const FEW_BYTES_PARKED: usize = 32 << 10;

pub(super) struct Order<'a, M> {
    state: Mutex<Waiting<'a, M>>,
    turn_passed: Condvar,
    stopped: AtomicBool,
}

struct Waiting<'a, M> {
    consume: &'a mut (dyn FnMut(M) -> ControlFlow<()> + Send),
    /// The job whose turn it is.
    current: u64,
    /// By job, with the memory that each holds. `None` ends a job's turn.
    parked: HashMap<u64, Vec<(Option<M>, usize)>>,
    parked_bytes: usize,
}

impl<M> Waiting<'_, M> {
    fn is_full(&self) -> bool {
        self.parked_bytes > MOST_BYTES_PARKED
            || self.parked_bytes > FEW_BYTES_PARKED && check_room(0).is_err()
    }
}

impl<'a, M> Order<'a, M> {
    pub fn new(consume: &'a mut (dyn FnMut(M) -> ControlFlow<()> + Send)) -> Self {
        let state = Waiting { consume, current: 0, parked: HashMap::new(), parked_bytes: 0 };
        Self { state: Mutex::new(state), turn_passed: Condvar::new(), stopped: false.into() }
    }

    /// Every job from 0 up must get one, once.
    pub fn outlet(&self, job: u64) -> Outlet<'_, 'a, M> {
        Outlet { order: self, job }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    fn pass_on(&self, job: u64, message: Option<M>, bytes: usize) {
        let must_wait = |state: &mut Waiting<M>| state.current != job && state.is_full();
        let locked =
            self.state.lock().and_then(|state| self.turn_passed.wait_while(state, must_wait));
        let state = &mut *locked.expect("no panic while consuming");
        state.parked_bytes += PARKING_BYTES + bytes;
        state.parked.entry(job).or_default().push((message, bytes));
        while let Some(messages) = state.parked.remove(&state.current) {
            for (message, bytes) in messages {
                state.parked_bytes -= PARKING_BYTES + bytes;
                match message {
                    None => state.current += 1,
                    Some(_) if self.is_stopped() => {}
                    Some(message) => {
                        self.stopped.store((state.consume)(message).is_break(), Ordering::Relaxed);
                    }
                }
            }
        }
        self.turn_passed.notify_all();
    }
}

/// Where one job sends its messages.
pub struct Outlet<'order, 'a, M> {
    order: &'order Order<'a, M>,
    job: u64,
}

impl<M> Outlet<'_, '_, M> {
    /// `bytes` is the memory that `message` holds. If too much is held already, this waits for the
    /// earlier jobs. It breaks if messages are no longer wanted.
    pub fn send(&self, message: M, bytes: usize) -> ControlFlow<()> {
        self.order.pass_on(self.job, Some(message), bytes);
        if self.order.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

// Ending the turn here keeps a panic from becoming a hang.
impl<M> Drop for Outlet<'_, '_, M> {
    fn drop(&mut self) {
        self.order.pass_on(self.job, None, 0);
    }
}
