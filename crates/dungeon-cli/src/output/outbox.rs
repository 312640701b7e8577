//! One job's output, gathered into pieces that are worth a system call.

use std::mem;
use std::ops::ControlFlow;

use dungeon_core::Error;

use super::sink::Event;
use crate::problem::Warning;

/// What a pipe holds.
const PIECE_BYTES: usize = 64 << 10;

pub struct Outbox<'a> {
    deliver: &'a mut (dyn FnMut(Event) -> ControlFlow<()> + Send),
    /// Answers that are not yet delivered.
    text: Vec<u8>,
    is_closed: bool,
}

impl<'a> Outbox<'a> {
    pub fn new(deliver: &'a mut (dyn FnMut(Event) -> ControlFlow<()> + Send)) -> Self {
        Self { deliver, text: Vec::new(), is_closed: false }
    }

    /// Where up to `bytes` of answers can be added without allocating.
    #[inline]
    pub fn room_for(&mut self, bytes: usize) -> Result<&mut Vec<u8>, Error> {
        if self.text.capacity() - self.text.len() < bytes {
            self.begin_piece(bytes)?;
        }
        Ok(&mut self.text)
    }

    #[cold]
    fn begin_piece(&mut self, bytes: usize) -> Result<(), Error> {
        self.flush();
        self.text.try_reserve_exact(PIECE_BYTES.max(bytes)).map_err(|_| Error::OutOfMemory)
    }

    /// Delivers `event`, after the answers so far.
    pub fn send(&mut self, event: Event) {
        self.flush();
        self.is_closed = (self.deliver)(event).is_break();
    }

    pub fn warn(&mut self, warning: Warning) {
        self.send(Event::Warning(warning));
    }

    pub fn flush(&mut self) {
        if !self.text.is_empty() {
            let mut text = mem::take(&mut self.text);
            // It may have to wait its turn, among many others.
            text.shrink_to_fit();
            self.is_closed = (self.deliver)(Event::Answers(text)).is_break();
        }
    }

    /// Whether output has become impossible, so that further work is in vain.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}
