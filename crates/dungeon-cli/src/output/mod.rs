//! Everything that the user gets to see.

pub mod answer;
pub mod atomic;
pub mod diagnostic;
pub mod outbox;
pub mod picture;
pub mod sink;
pub mod table;

use std::ffi::OsString;
use std::io::{self, Write};

use crate::input::Input;
use crate::problem::Warning;
use crate::progress;

/// Writes a message, whose colours are dropped where they are not wanted.
pub fn to_stderr(message: &str) {
    // There is nowhere left to report a failure to.
    let _ = progress::suspend(|| anstream::stderr().write_all(message.as_bytes()));
}

pub fn show_error(error: &anyhow::Error) {
    to_stderr(&diagnostic::error(error));
}

pub fn show_warning(warning: Warning) {
    to_stderr(&diagnostic::warning(&warning));
}

/// Says what the program is waiting for, if `input` is someone at a terminal.
pub fn invite_typing(input: &Input) {
    if input.is_terminal() {
        to_stderr(
            "Waiting for a dungeon: type or paste one, and end with `0 0 0`. For help: dungeon --help\n",
        );
    }
}

/// Writes part of a report, whose colours are dropped where they are not wanted. A closed pipe
/// is passed over, because the exit code must still tell the verdict.
pub fn report(text: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout();
    match progress::suspend(|| stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())) {
        Err(error) if crate::is_closed_pipe(&error) => Ok(()),
        result => result,
    }
}

/// `text` with nothing left in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|c| {
            if c.is_control() || reorders(c) { c.escape_debug().to_string() } else { c.to_string() }
        })
        .collect()
}

/// The words as a shell would need them.
pub fn command_line(words: &[OsString]) -> String {
    let quoted = words.iter().map(|word| {
        let word = printable(&word.to_string_lossy());
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:=_".contains(c);
        match shlex::try_quote(&word) {
            Ok(quoted) if word.is_empty() || !word.chars().all(is_plain) => quoted.into_owned(),
            _ => word,
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// `3 dungeons`, `1 dungeon`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
