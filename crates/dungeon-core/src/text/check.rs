//! Whether a text is exactly what the problem statement promises.

use std::io::Read;

use super::Markers;
use super::parser::{Mode, Parser};
use crate::{DEFAULT_MAX_CELLS, Error, Fault};

/// Reports each way in which `input` departs from the problem statement, and returns the number
/// of dungeons. The input is valid if `report` is never called.
///
/// Valid input has LF line ends, single spaces in the header and none elsewhere, one blank line
/// after each level, one `S` and one `E` in each dungeon, no side above `max_side`, and `0 0 0`
/// as its last line. Checking goes on after a fault, unless it is in a header.
///
/// ```
/// let mut lines = Vec::new();
/// let text = "1 1 2\nSE \n0 0 0\n";
/// dungeon_core::check(text.as_bytes(), 30, |fault| lines.push(fault.location().line()))?;
/// assert_eq!(lines, [2, 3]); // a stray space, and no blank line after the level
/// # Ok::<(), dungeon_core::Error>(())
/// ```
///
/// # Errors
/// The input cannot be read, or memory is refused.
pub fn check(input: impl Read, max_side: usize, report: impl FnMut(Fault)) -> Result<u64, Error> {
    let max_cells = DEFAULT_MAX_CELLS.max((max_side as u64).saturating_pow(3));
    let mut parser = Parser::new(input, Strict(report), max_cells);
    parser.max_side = max_side;
    loop {
        match parser.next_case(Markers::Both) {
            Ok(Some(_)) => {}
            Ok(None) => return Ok(parser.cases),
            Err(Error::Malformed(fault)) => parser.mode.report(fault),
            Err(error) => return Err(error),
        }
    }
}

struct Strict<F>(F);

impl<F: FnMut(Fault)> Mode for Strict<F> {
    const STRICT: bool = true;

    fn report(&mut self, fault: Fault) {
        (self.0)(fault);
    }
}
