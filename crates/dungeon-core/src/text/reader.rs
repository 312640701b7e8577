//! Dungeons from a stream of contest text.

use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;

use super::parser::{Lenient, Parser};
use crate::{DEFAULT_MAX_CELLS, Dungeon, Error, Fault, Grid, Position};

/// Reads contest text, one dungeon at a time, straight into bits.
///
/// It does its own buffering, and never waits for more input than a dungeon's last line.
/// After an error it yields nothing more.
///
/// ```
/// use dungeon_core::{Reader, Solver};
///
/// let text = "1 2 2\nS.\n#E\n\n1 1 3\nS#E\n\n0 0 0\n";
/// let mut solver = Solver::new();
/// let mut answers = Vec::new();
/// for dungeon in Reader::new(text.as_bytes()) {
///     let dungeon = dungeon?;
///     answers.push(solver.distance(dungeon.grid(), dungeon.start(), dungeon.exit())?);
/// }
/// assert_eq!(answers, [Some(2), None]);
/// # Ok::<(), dungeon_core::Error>(())
/// ```
pub struct Reader<R> {
    pub(crate) parser: Parser<R, Lenient>,
}

impl<R: Read> Reader<R> {
    /// Reads UTF-8, or UTF-16 that begins with a byte order mark.
    pub fn new(input: R) -> Self {
        Self { parser: Parser::new(input, Lenient::default(), DEFAULT_MAX_CELLS) }
    }

    /// Refuses a header that asks for more cells. The default is [`DEFAULT_MAX_CELLS`].
    #[must_use]
    pub fn max_cells(mut self, limit: u64) -> Self {
        self.parser.max_cells = limit;
        self
    }

    /// Whether to stop at `0 0 0` at once, as suits a terminal. By default the reader goes on
    /// to see whether more follows, and warns if so.
    #[must_use]
    pub fn interactive(mut self, interactive: bool) -> Self {
        self.parser.interactive = interactive;
        self
    }

    /// Like [`Iterator::next`], but it also tells where the dungeon stands, and can do without
    /// `S` or `E`. `None` at the end of the input.
    ///
    /// # Errors
    /// The text is malformed or cannot be read, or memory is refused.
    #[inline]
    pub fn next_case(&mut self, required: Markers) -> Result<Option<Case>, Error> {
        self.parser.mode.warnings.clear();
        self.parser.next_case(required)
    }

    /// The warnings from the last call of `next` or `next_case`, also one that found the end.
    pub fn warnings(&self) -> &[Fault] {
        &self.parser.mode.warnings
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Dungeon, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let case = self.next_case(Markers::Both).transpose()?;
        Some(case.and_then(|case| {
            let (start, exit) = case.start.zip(case.exit).expect("both markers are required");
            Dungeon::new(case.grid, start, exit)
        }))
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

/// Which of `S` and `E` a dungeon must have. Two of either are always an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Markers {
    /// `S` and `E`, as at the judge.
    Both,
    /// Only `S`.
    Start,
    /// Only `E`.
    Exit,
    /// Neither: the caller has its own ends.
    Neither,
}

/// One dungeon as it stands in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub(super) number: u64,
    pub(super) line: u64,
    pub(super) grid: Grid,
    pub(super) start: Option<Position>,
    pub(super) exit: Option<Position>,
}

impl Case {
    /// Its number in the text, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The line of its header, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cell marked `S`; always there if it was required.
    pub fn start(&self) -> Option<Position> {
        self.start
    }

    /// The cell marked `E`; always there if it was required.
    pub fn exit(&self) -> Option<Position> {
        self.exit
    }

    /// The cells alone.
    pub fn into_grid(self) -> Grid {
        self.grid
    }
}
