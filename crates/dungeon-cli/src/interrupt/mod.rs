//! Ctrl-C and requests to terminate, held off for as long as it takes to clear up.

pub mod scratch;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{io, process};

use anyhow::Result;

use crate::terminal::progress;

/// What a shell reports for a program ended by Ctrl-C.
pub const EXIT_CODE: u8 = 130;

/// While any work holds off interrupts, they only set the flag for it to find.
static HOLDS: AtomicUsize = AtomicUsize::new(0);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ctrl-C, or a request to terminate.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// How the process ends once it has cleared up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// As it would have without us, so that a shell's loop stops too.
    BySignal,
    WithCode,
}

/// Only the first call in a process counts.
pub fn take_over(ending: Ending) -> io::Result<()> {
    static TAKEN: Mutex<bool> = Mutex::new(false);
    let mut taken = TAKEN.lock().expect("no panic while taking over");
    if !*taken {
        listen(ending)?;
        *taken = true;
    }
    Ok(())
}

#[cfg(unix)]
fn listen(ending: Ending) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // With a handler, a write past `ulimit -f` is an error and not the end of the process.
    signal_hook::flag::register(SIGXFSZ, std::sync::Arc::new(AtomicBool::new(false)))?;

    // `nohup` asks for SIGHUP to be ignored, and a script for SIGINT in its background jobs.
    // A judge takes the latter all the same, so that the script can stop it.
    let is_wanted =
        |&signal: &i32| (ending, signal) == (Ending::WithCode, SIGINT) || !is_ignored(signal);
    let wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_wanted);
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            interrupt(|| {
                if ending == Ending::BySignal {
                    let _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            });
        }
    })?;
    Ok(())
}

/// Only Linux tells this without `unsafe`. Elsewhere SIGHUP is left as it was inherited.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        None => signal == signal_hook::consts::SIGHUP,
    }
}

#[cfg(windows)]
fn listen(_: Ending) -> io::Result<()> {
    ctrlc::set_handler(|| interrupt(|| {})).map_err(io::Error::other)
}

/// Ends the process, by `die` if that will, unless some work holds this off.
fn interrupt(die: impl FnOnce()) {
    // Each side sets its flag before it reads the other's, so no child can slip between.
    INTERRUPTED.store(true, Ordering::SeqCst);
    if HOLDS.load(Ordering::SeqCst) == 0 {
        let _no_further_files = scratch::discard_unfinished();
        progress::abandon();
        die();
        process::exit(EXIT_CODE.into());
    }
}

/// Runs `work` to its end, and only then fails if there was an interrupt.
pub fn hold_interrupts<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    HOLDS.fetch_add(1, Ordering::SeqCst);
    let result = work();
    HOLDS.fetch_sub(1, Ordering::SeqCst);
    check_interrupt()?;
    result
}

pub fn check_interrupt() -> Result<(), Interrupted> {
    if INTERRUPTED.load(Ordering::SeqCst) { Err(Interrupted) } else { Ok(()) }
}
