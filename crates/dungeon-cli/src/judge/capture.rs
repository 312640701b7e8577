//! What a program writes to one of its streams: the beginning and the end, however much there is.
//!
//! It goes through a pipe. A file could be cut short by a full disk, or by a program that opens
//! `/dev/stdout` again.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeWriter, Read};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::Duration;

/// What a pipe holds.
const PIECE_BYTES: usize = 64 << 10;

/// After a short read. Waking us for each small write would slow the program down.
const PAUSE: Duration = Duration::from_micros(200);

/// A child that we could not end may keep the pipe open. All else is read well within this time.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Capture {
    kept: Arc<Mutex<KeptBytes>>,
    /// Nothing is sent: it closes at the end of the stream.
    reading: mpsc::Receiver<()>,
}

#[derive(Default)]
struct KeptBytes {
    beginning: Vec<u8>,
    end: VecDeque<u8>,
    total: usize,
}

impl Capture {
    /// Keeps `most` bytes from the beginning, and as many from the end.
    pub fn new(most: usize) -> io::Result<(Self, PipeWriter)> {
        let (mut reader, writer) = io::pipe()?;
        let (alive, reading) = mpsc::channel();
        let kept = Arc::new(Mutex::new(KeptBytes::default()));
        let shared = Arc::clone(&kept);
        thread::Builder::new().stack_size(4 * PIECE_BYTES).spawn(move || {
            let _alive = alive;
            let mut piece = [0; PIECE_BYTES];
            loop {
                match reader.read(&mut piece) {
                    Ok(count @ 1..) => {
                        locked(&shared).add(&piece[..count], most);
                        if count < PIECE_BYTES / 16 {
                            thread::sleep(PAUSE);
                        }
                    }
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => return,
                }
            }
        })?;
        Ok((Self { kept, reading }, writer))
    }

    /// The bytes so far.
    pub fn total(&self) -> usize {
        locked(&self.kept).total
    }

    /// Once all writers have ended.
    pub fn finish(&self) -> String {
        let _ = self.reading.recv_timeout(PATIENCE);
        let KeptBytes { beginning, end, total } = &*locked(&self.kept);
        let mut bytes = beginning.clone();
        if let left_out @ 1.. = total - beginning.len() - end.len() {
            bytes.extend(format!("\n[{left_out} bytes left out]\n").bytes());
        }
        bytes.extend(end);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl KeptBytes {
    fn add(&mut self, bytes: &[u8], most: usize) {
        let (early, late) = bytes.split_at(bytes.len().min(most - self.beginning.len()));
        self.beginning.extend(early);
        self.end.extend(late);
        self.end.drain(..self.end.len().saturating_sub(most));
        self.total += bytes.len();
    }
}

fn locked(kept: &Mutex<KeptBytes>) -> MutexGuard<'_, KeptBytes> {
    kept.lock().expect("no panic while reading")
}
