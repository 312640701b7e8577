//! Dungeons from a stream of contest text.

use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;

use super::mode::LENIENT;
use super::parser::{Parser, ParserState, Settings};
use crate::read::source::{Encoding, Stream};
use crate::{Case, Dungeon, Error, Fault, Grid, Markers};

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
    stream: Stream<R>,
    pub(crate) settings: Settings,
    state: ParserState,
    warnings: Vec<Fault>,
    /// Where the next part of the file begins, if this reads a part.
    stop: Option<Bookmark>,
}

/// All that a reader knows at the start of the line after a dungeon's last row.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Bookmark {
    pub offset: u64,
    pub line: u64,
    pub cases: u64,
    /// In all levels of that dungeon.
    pub rows: usize,
}

impl Bookmark {
    pub const START: Self = Self { offset: 0, line: 1, cases: 0, rows: 0 };
}

impl<R: Read> Reader<R> {
    /// Reads UTF-8, or UTF-16 that begins with a byte order mark.
    pub fn new(input: R) -> Self {
        Self::between(input, Bookmark::START, None)
    }

    /// `input` begins at `start`.
    pub(super) fn between(input: R, start: Bookmark, stop: Option<Bookmark>) -> Self {
        let Bookmark { offset, line, cases, rows } = start;
        let encoding = if offset == 0 { Encoding::ByMark } else { Encoding::Bytes };
        Self {
            stream: Stream::new(input, encoding).starting_at(offset, line),
            settings: Settings::default(),
            state: ParserState {
                cases,
                case: (cases > 0).then_some(cases),
                rows_expected: rows,
                ..ParserState::default()
            },
            warnings: Vec::new(),
            stop,
        }
    }

    /// Whether the input has come to its end or to an error. The reader of a [`Part`](crate::Part)
    /// may also just have come to the next part.
    pub fn has_ended(&self) -> bool {
        self.stream.is_finished()
    }

    #[inline(always)]
    fn is_at_stop(&self) -> bool {
        self.stop.is_some_and(|stop| {
            (stop.cases, stop.rows) == (self.state.cases, self.state.rows_expected)
                && self.stream.is_at_line(stop.offset, stop.line)
        })
    }

    /// Refuses a header that asks for more cells. The default is
    /// [`DEFAULT_MAX_CELLS`](crate::DEFAULT_MAX_CELLS).
    #[must_use]
    pub fn max_cells(mut self, limit: u64) -> Self {
        self.settings.max_cells = limit;
        self
    }

    /// Whether to stop at `0 0 0` at once, as suits a terminal. By default the reader goes on
    /// to see whether more follows, which is an error if it is a dungeon.
    #[must_use]
    pub fn interactive(mut self, interactive: bool) -> Self {
        self.settings.interactive = interactive;
        self
    }

    /// Like [`Iterator::next`], but it also tells where the dungeon stands, and can do without
    /// `S` or `E`. `None` at the end of the input.
    ///
    /// # Errors
    /// The text is malformed or cannot be read, or memory is refused.
    #[inline(always)]
    pub fn next_case(&mut self, required: Markers) -> Result<Option<Case>, Error> {
        self.next_reusing(required, &mut Grid::one_rock())
    }

    #[inline(always)]
    fn next_reusing(&mut self, required: Markers, spare: &mut Grid) -> Result<Option<Case>, Error> {
        self.warnings.clear();
        if self.is_at_stop() {
            return Ok(None);
        }
        let Self { stream, settings, state, warnings, .. } = self;
        let note = &mut |fault| warnings.push(fault);
        stream.next(|source| {
            next_leniently(Parser { source, settings, state, note }, required, spare)
        })
    }

    /// Like [`next_case`](Self::next_case), but it overwrites `case` and uses its memory again,
    /// which is faster. False at the end of the input. After that or an error, `case` is good for
    /// nothing but being overwritten.
    ///
    /// # Errors
    /// The text is malformed or cannot be read, or memory is refused.
    #[inline(always)]
    pub fn next_case_into(&mut self, case: &mut Case, required: Markers) -> Result<bool, Error> {
        self.warnings.clear();
        let is_at_stop = self.is_at_stop();
        let Self { stream, settings, state, warnings, .. } = self;
        let note = &mut |fault| warnings.push(fault);
        if !is_at_stop
            && let Some(source) = stream.window_only()
            && (Parser { source, settings, state, note }).small_dungeon(case)
        {
            return Ok(true);
        }
        case.start = None;
        case.exit = None;
        Ok(self.next_reusing(required, &mut case.grid)?.map(|next| *case = next).is_some())
    }

    /// The next dungeon, if that needs no further read and gives no warning or error. If not,
    /// it is left for [`next_case`](Self::next_case). So dungeons can be gathered into batches
    /// without holding any back while a pipe or a terminal is silent.
    ///
    /// ```
    /// use dungeon_core::{Markers, Reader};
    ///
    /// let mut reader = Reader::new("1 1 2\nSE\n1 1 2\nES\n1 2 2\nS.\n".as_bytes());
    /// assert!(reader.next_case(Markers::Both)?.is_some());
    /// assert!(reader.next_buffered_case(Markers::Both).is_some());
    /// assert!(reader.next_buffered_case(Markers::Both).is_none());
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    #[inline]
    pub fn next_buffered_case(&mut self, required: Markers) -> Option<Case> {
        if self.is_at_stop() {
            return None;
        }
        let settings = &self.settings;
        let mut state = self.state;
        let case = self.stream.attempt(|source| {
            let mut has_warning = false;
            let state = &mut state;
            let note = &mut |_| has_warning = true;
            let spare = &mut Grid::one_rock();
            let case = next_leniently(Parser { source, settings, state, note }, required, spare);
            if has_warning { None } else { case.ok()? }
        })?;
        self.state = state;
        Some(case)
    }

    /// The warnings from the last call of `next` or `next_case`, also one that found the end.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }
}

/// Not generic, so that the grammar is compiled here and once.
fn next_leniently(
    mut parser: Parser<LENIENT>,
    required: Markers,
    spare: &mut Grid,
) -> Result<Option<Case>, Error> {
    let mut case = Case::blank();
    if parser.small_dungeon(&mut case) { Ok(Some(case)) } else { parser.dungeon(required, spare) }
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
