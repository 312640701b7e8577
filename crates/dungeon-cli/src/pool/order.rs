//! Output from jobs that finish in any order, passed on in the order of their tickets.

use std::collections::BTreeMap;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard};

use crate::output::sink::{Event, Sink};

/// A job with more output than this waits for its turn, and then streams.
const MOST_BYTES_HELD: usize = 1 << 20;

/// Once finished jobs have left this much for an earlier one to pass on, others wait.
const MOST_BYTES_PARKED: usize = 4 << 20;

pub(super) struct Order {
    state: Mutex<State>,
    turn_passed: Condvar,
    stopped: AtomicBool,
}

struct State {
    sink: Sink,
    /// The ticket whose turn it is.
    current: u64,
    parked: BTreeMap<u64, (Vec<Event>, usize)>,
    parked_bytes: usize,
}

impl Order {
    pub fn new(sink: Sink) -> Self {
        let state = State { sink, current: 0, parked: BTreeMap::new(), parked_bytes: 0 };
        Self {
            state: Mutex::new(state),
            turn_passed: Condvar::new(),
            stopped: AtomicBool::new(false),
        }
    }

    /// Every ticket from 0 up must get its turn, once.
    pub fn turn(&self, ticket: u64) -> Turn<'_> {
        Turn { order: self, ticket, events: Vec::new(), event_bytes: 0, text: Vec::new() }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub fn into_sink(self) -> Sink {
        self.state.into_inner().expect("no panic while writing").sink
    }

    fn wait_while(&self, condition: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        let state =
            self.state.lock().and_then(|state| self.turn_passed.wait_while(state, condition));
        state.expect("no panic while writing")
    }

    fn pass_on(&self, state: &mut State, events: Vec<Event>) {
        events.into_iter().for_each(|event| state.sink.take(event));
        self.stopped.store(state.sink.is_stopped(), Ordering::Relaxed);
    }
}

/// One job's share of the output. Dropping it ends the job's turn.
pub struct Turn<'a> {
    order: &'a Order,
    ticket: u64,
    events: Vec<Event>,
    event_bytes: usize,
    /// Answers that follow the events.
    text: Vec<u8>,
}

impl Turn<'_> {
    /// Where to add a little more text.
    #[inline]
    pub fn text(&mut self) -> &mut Vec<u8> {
        if self.event_bytes + self.text.len() > MOST_BYTES_HELD {
            self.stream();
        }
        &mut self.text
    }

    pub fn emit(&mut self, event: Event) {
        self.text();
        self.close_text();
        self.push(event);
    }

    pub fn is_stopped(&self) -> bool {
        self.order.is_stopped()
    }

    fn push(&mut self, event: Event) {
        self.event_bytes += event.bytes();
        self.events.push(event);
    }

    fn close_text(&mut self) {
        if !self.text.is_empty() {
            let text = mem::take(&mut self.text);
            self.push(Event::Answers(text));
        }
    }

    #[cold]
    fn stream(&mut self) {
        let mut state = self.order.wait_while(|state| state.current != self.ticket);
        self.event_bytes = 0;
        self.order.pass_on(&mut state, mem::take(&mut self.events));
        state.sink.write(&self.text);
        self.text.clear();
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.close_text();
        let (order, ticket, bytes) =
            (self.order, self.ticket, self.event_bytes + size_of::<Self>());
        let mut guard = order
            .wait_while(|state| state.current != ticket && state.parked_bytes > MOST_BYTES_PARKED);
        let state = &mut *guard;
        state.parked.insert(ticket, (mem::take(&mut self.events), bytes));
        state.parked_bytes += bytes;
        while let Some((events, bytes)) = state.parked.remove(&state.current) {
            order.pass_on(state, events);
            (state.current, state.parked_bytes) = (state.current + 1, state.parked_bytes - bytes);
        }
        drop(guard);
        order.turn_passed.notify_all();
    }
}
