//! Messages from jobs that finish in any order, passed on in the order of the jobs' numbers.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};

/// Once later jobs have this much waiting for an earlier one to finish, they wait too.
const MOST_BYTES_PARKED: usize = 4 << 20;

/// What a parked message costs besides its own bytes.
const PARKING_BYTES: usize = 512;

pub trait Message: Send {
    /// The memory that it holds.
    fn bytes(&self) -> usize;
}

pub(super) struct Order<'a, M> {
    state: Mutex<State<'a, M>>,
    turn_passed: Condvar,
    stopped: AtomicBool,
}

struct State<'a, M> {
    consume: &'a mut (dyn FnMut(M) -> ControlFlow<()> + Send),
    /// The job whose turn it is.
    current: u64,
    /// By job. `None` ends a job's turn.
    parked: BTreeMap<u64, Vec<Option<M>>>,
    parked_bytes: usize,
}

impl<'a, M: Message> Order<'a, M> {
    pub fn new(consume: &'a mut (dyn FnMut(M) -> ControlFlow<()> + Send)) -> Self {
        let state = State { consume, current: 0, parked: BTreeMap::new(), parked_bytes: 0 };
        Self { state: Mutex::new(state), turn_passed: Condvar::new(), stopped: false.into() }
    }

    /// Every job from 0 up must get its turn, once.
    pub fn turn(&self, job: u64) -> Turn<'_, 'a, M> {
        Turn { order: self, job }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    fn pass_on(&self, job: u64, message: Option<M>) {
        let bytes = |message: &Option<M>| PARKING_BYTES + message.as_ref().map_or(0, M::bytes);
        let must_wait =
            |state: &mut State<M>| state.current != job && state.parked_bytes > MOST_BYTES_PARKED;
        let locked =
            self.state.lock().and_then(|state| self.turn_passed.wait_while(state, must_wait));
        let state = &mut *locked.expect("no panic while consuming");
        state.parked_bytes += bytes(&message);
        state.parked.entry(job).or_default().push(message);
        while let Some(messages) = state.parked.remove(&state.current) {
            for message in messages {
                state.parked_bytes -= bytes(&message);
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

/// One job's place in the order. Being ended by `Drop`, it keeps a panic from becoming a hang.
pub struct Turn<'order, 'a, M: Message> {
    order: &'order Order<'a, M>,
    job: u64,
}

impl<M: Message> Turn<'_, '_, M> {
    /// Breaks if messages are no longer wanted.
    pub fn send(&mut self, message: M) -> ControlFlow<()> {
        self.order.pass_on(self.job, Some(message));
        if self.order.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl<M: Message> Drop for Turn<'_, '_, M> {
    fn drop(&mut self) {
        self.order.pass_on(self.job, None);
    }
}
