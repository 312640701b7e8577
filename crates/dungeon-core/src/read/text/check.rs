//! Whether a text is exactly what the problem statement promises.

use std::io::Read;

use super::mode::STRICT;
use super::parser::{Parser, ParserState, Settings};
use super::{Case, Markers};
use crate::read::source::{Encoding, Stream};
use crate::{DEFAULT_MAX_CELLS, Error, Fault, Grid};

/// Reports each way in which `input` departs from the problem statement, and returns the number
/// of dungeons. The input is valid if `report` is never called.
///
/// Valid input has LF line ends, single spaces in the header and none elsewhere, one blank line
/// after each level, one `S` and one `E` in each dungeon, no side above `max_side`, and `0 0 0`
/// as its last line. Checking goes on after a fault, unless a header is unreadable or the file
/// is binary.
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
pub fn check(
    input: impl Read,
    max_side: usize,
    mut report: impl FnMut(Fault),
) -> Result<u64, Error> {
    let max_cells = DEFAULT_MAX_CELLS.max((max_side as u64).saturating_pow(3));
    let settings = &Settings { max_cells, max_side, ..Settings::default() };
    let mut stream = Stream::new(input, Encoding::Bytes);
    let state = &mut ParserState::default();
    loop {
        let note = &mut report;
        match stream.next(|source| next_strictly(Parser { source, settings, state, note })) {
            Ok(Some(_)) => {}
            Ok(None) => return Ok(state.cases),
            Err(Error::Malformed(fault)) => report(fault),
            Err(error) => return Err(error),
        }
    }
}

/// Not generic, so that the grammar is compiled here and once.
fn next_strictly(mut parser: Parser<STRICT>) -> Result<Option<Case>, Error> {
    parser.dungeon(Markers::Both, &mut Grid::one_rock())
}
