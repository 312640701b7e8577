//! Standard output and standard error, which share the screen with the line of progress.

pub mod progress;
mod text;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::LazyLock;

pub use text::{command_line, counted, judge_line, printable, push_judge_line, push_number};

/// Writes a message, whose colours are dropped where they are not wanted.
pub fn to_stderr(message: &str) {
    // There is nowhere left to report a failure to.
    let _ = progress::suspend(|| anstream::stderr().write_all(message.as_bytes()));
}

/// Writes part of a report, whose colours are dropped where they are not wanted. A closed pipe
/// is passed over, because the exit code must still tell the verdict.
pub fn report(text: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout();
    match progress::suspend(|| stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        result => result,
    }
}

/// Nothing is held back, so answers are out before the program waits for more input.
pub fn print(text: &[u8]) -> io::Result<()> {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    let write = || io::stdout().write_all(text).and_then(|()| io::stdout().flush());
    if *IS_TERMINAL { progress::suspend(write) } else { write() }
}

pub fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
}
