//! One large dungeon, with its rows shared among threads. All of it must be tidy.

use std::io::Read;
use std::num::NonZero;
use std::ops::{ControlFlow, Range};

use super::body::SeenEnds;
use super::cursor::RowCursor;
use super::file_text::{Guess, Text};
use super::tidy::tidy_lines;
use crate::bits::lists::try_grow;
use crate::bits::vectors::InstructionSet;
use crate::grid::{GridWriter, Rows};
use crate::read::source::SLACK;
use crate::threads::{JOB_WEIGHT, Outlet, Threads};
use crate::{Case, Markers};

/// Large enough to spread the cost of a system call, small enough to stay in cache.
const PIECE_BYTES: u64 = 192 << 10;

/// Each thread holds at least one row of text, so longer ones are left to the streaming reader.
const LONGEST_ROW: usize = 1 << 20;

/// `None` if there is anything to report, which is left to the general grammar.
pub(super) fn read_levels(
    text: Text,
    guess: Guess,
    number: u64,
    threads: usize,
    required: Markers,
) -> Option<Case> {
    if guess.size.columns() > LONGEST_ROW {
        return None;
    }
    let mut grid = GridWriter::new(guess.size).ok()?;
    let jobs = grid.shares(threads).ok()?.into_iter().map(|(range, rows)| {
        let read =
            move |outlet: &Outlet<_>| _ = outlet.send(read_rows(text, guess, range, rows), 0);
        (JOB_WEIGHT, read)
    });
    let mut all_ends = Some(SeenEnds::default());
    Threads::new(NonZero::new(threads)).run(jobs, |ends| {
        all_ends = all_ends.take().zip(ends).and_then(|(all, ends)| all.joined(ends));
        ControlFlow::Continue(())
    });

    let ends = all_ends?;
    if ends.missing(required).next().is_some() {
        return None;
    }
    Some(ends.case(number, guess.header_line, grid.finish().ok()?))
}

/// Reads the rows with these numbers, counted through all levels.
fn read_rows(text: Text, guess: Guess, range: Range<usize>, mut rows: Rows) -> Option<SeenEnds> {
    let height = guess.size.rows();
    let rows_a_piece =
        (PIECE_BYTES / (guess.size.columns() as u64 + 2 * guess.line_end)).max(1) as usize;
    let mut ends = SeenEnds::default();
    let mut piece = Vec::new();
    for first in range.clone().step_by(rows_a_piece) {
        let end = range.end.min(first + rows_a_piece);
        let (offset, line) = guess.row(first as u64);
        // The blank line after the last level is not this dungeon's.
        let is_last = end == guess.size.levels() * height;
        let length =
            (guess.row(end as u64).0 - offset - u64::from(is_last) * guess.line_end) as usize;
        try_grow(&mut piece, length + SLACK, 0).ok()?;
        piece.truncate(length + SLACK);
        text.from(offset, u64::MAX).read_exact(&mut piece[..length]).ok()?;

        let mut cursor = RowCursor::from_row(guess.size, first);
        let taken =
            tidy_lines(InstructionSet::new(), &mut rows, &mut ends, &mut cursor, &piece, line);
        // Blank lines are only taken after levels, so with these totals none is missing.
        let lines = guess.row(end as u64).1 - line - u64::from(is_last);
        if (taken.bytes, taken.lines, cursor.rows_read()) != (length, lines, end) {
            return None;
        }
    }
    Some(ends)
}
