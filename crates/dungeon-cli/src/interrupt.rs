//! Ctrl-C, held off for as long as it takes to clear up.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::Result;

/// While any work holds off interrupts, they only set the flag for it to find.
static HOLDS: AtomicUsize = AtomicUsize::new(0);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ctrl-C, or a request to terminate.
#[derive(Debug)]
pub struct Interrupted;

/// Once in a process.
pub fn take_over() -> Result<()> {
    // Each side sets its flag before it reads the other's, so no child can slip between.
    ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::SeqCst);
        if HOLDS.load(Ordering::SeqCst) == 0 {
            crate::progress::finish();
            std::process::exit(crate::INTERRUPTED_CODE.into());
        }
    })?;
    Ok(())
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

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
