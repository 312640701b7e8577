//! Something wrong at a known place in a text.

use std::fmt;

use crate::{End, Position, Size};

/// A place in a text. It prints as `line 3, column 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub(crate) line: u64,
    pub(crate) column: u64,
}

impl Location {
    /// The line, from 1. LF, CRLF and CR each end a line.
    pub const fn line(self) -> u64 {
        self.line
    }

    /// The character in the line, from 1.
    pub const fn column(self) -> u64 {
        self.column
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Something wrong at a known place in a text: an error, a warning or a finding of
/// [`check`](crate::check).
///
/// ```
/// use dungeon_core::{Error, FaultKind, Reader};
///
/// let Some(Err(Error::Malformed(fault))) = Reader::new(&b"1 1 3\nSxE\n"[..]).next() else {
///     panic!("x is no cell");
/// };
/// assert!(matches!(fault.kind(), FaultKind::UnknownCharacter { found: 'x', .. }));
/// assert_eq!((fault.case(), fault.location().line(), fault.location().column()), (Some(1), 2, 2));
/// assert_eq!(fault.excerpt(), ("S", "xE"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: FaultKind,
    location: Location,
    case: Option<u64>,
    excerpt: Excerpt,
}

/// The line before a location, and from it on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub before: String,
    pub after: String,
}

impl Fault {
    pub(crate) fn new(
        kind: FaultKind,
        location: Location,
        case: Option<u64>,
        excerpt: Excerpt,
    ) -> Self {
        Self(Box::new(Details { kind, location, case, excerpt }))
    }

    pub(crate) fn with_kind(mut self, kind: FaultKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// What is wrong. It prints as a message that says what was expected.
    pub fn kind(&self) -> &FaultKind {
        &self.0.kind
    }

    /// Where it is.
    pub fn location(&self) -> Location {
        self.0.location
    }

    /// The number of the dungeon, from 1, if the fault belongs to one.
    pub fn case(&self) -> Option<u64> {
        self.0.case
    }

    /// The line before the location, and from it on. Both are safe to print: they are cut short
    /// with `…`, and invisible and control characters are escaped.
    pub fn excerpt(&self) -> (&str, &str) {
        (&self.0.excerpt.before, &self.0.excerpt.after)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.location())?;
        if let Some(case) = self.case() {
            write!(f, "dungeon {case}: ")?;
        }
        self.kind().fmt(f)
    }
}

impl std::error::Error for Fault {}

/// What a [`Fault`] is. The wording of the messages may change between releases.
///
/// `expected` is what the header says, and `found` is what the text has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FaultKind {
    /// The input is not text.
    #[error(
        "found a control character: this looks like a binary file, or UTF-16 without a byte \
         order mark; expected text"
    )]
    Binary,

    /// Something else stands where the format has a fixed part, such as a header.
    #[error("expected {what}")]
    Expected { what: &'static str },

    /// The input begins with a count of its dungeons.
    #[error(
        "this looks like a count of cases, but this format has none; expected the header `L R \
         C` first"
    )]
    CaseCount,

    /// A side is negative.
    #[error("negative side in the header; expected a whole number of at least 1")]
    NegativeSide,

    /// Some sides are 0, but not all.
    #[error(
        "a side of 0 in the header; expected three sides of at least 1, or `0 0 0` to end the input"
    )]
    ZeroSide,

    /// A number does not fit a `usize`.
    #[error("this number is too large; expected at most {}", usize::MAX)]
    NumberTooLarge,

    /// A header asks for more cells than the limit.
    #[error("a grid of size {size} is too large; expected at most {limit} cells")]
    TooManyCells { size: Size, limit: u64 },

    /// A row has too few cells.
    #[error("short row: expected {expected} cells, found {found}")]
    ShortRow { expected: usize, found: usize },

    /// A row has too many cells.
    #[error("long row: expected {expected} cells, found more")]
    LongRow { expected: usize },

    /// A line has a row or more, and then part of one.
    #[error(
        "long or short row: expected whole rows of {expected} cells, but this line leaves \
         {found} over"
    )]
    CellsLeftOver { expected: usize, found: usize },

    /// The next header comes before the last row.
    #[error("too few rows: expected {expected}, found {found} before this header")]
    TooFewRows { expected: usize, found: usize },

    /// A row stands where the next header should. The dungeon before it was already returned.
    #[error(
        "too many rows: expected a header or `0 0 0` after row {expected}; the answer for \
         this dungeon is in doubt"
    )]
    TooManyRows { expected: usize },

    /// The input ends before the last row does.
    #[error("the file ends early: expected {expected} rows, found {found}")]
    EndsEarly { expected: usize, found: usize },

    /// A character that is no cell.
    #[error("unknown character {found:?}; expected `#`, `.`, `S` or `E`")]
    UnknownCharacter { found: char },

    /// No `S`, or no `E`.
    #[error("no {end}: expected one `{}`", marker(*.end))]
    MissingEnd { end: End },

    /// A second `S`, or a second `E`.
    #[error("a second `{}`: expected only one {end}, and the first is at {first}", marker(*.end))]
    SecondEnd { end: End, first: Location },

    /// A voxel or a query lies outside its map.
    #[error("{}", outside_map(*.cell, *.size))]
    OutsideMap { cell: Position, size: Size },

    /// A query was written for a map of another size.
    #[error("this query is for a map of size {expected}, but the map has size {found}")]
    OtherMap { expected: Size, found: Size },

    /// A query names another map than the first query does.
    #[error(
        "this query is for the map `{}`, but those above are for `{}`; split the file, with \
         one map to each",
        .found.escape_debug(), .first.escape_debug()
    )]
    SeveralMaps { first: String, found: String },

    /// The input is not empty, but has no header.
    #[error("no dungeon in this text; expected a header `L R C`")]
    NoDungeon,

    /// Warning: text above the first header was skipped.
    #[error("skipped the text above the first header")]
    Title,

    /// Warning: text after `0 0 0`, with no dungeon in it, was not read.
    #[error("the input ends at `0 0 0`, but more text follows")]
    TextAfterEnd,

    /// A dungeon follows `0 0 0`. Those before were already returned.
    #[error(
        "the input ends at `0 0 0`, but more dungeons follow; if files were joined, remove \
         the `0 0 0` between them"
    )]
    DungeonAfterEnd,

    /// The rows lie exactly as they would if two numbers of the header changed places.
    #[error("the rows lie as if the header were `{} {} {}`; are {sides} swapped? Correct the header, or the rows", .meant.levels(), .meant.rows(), .meant.columns())]
    SwappedSides { sides: &'static str, meant: Size },

    /// Warning: blank lines group the rows into other levels than the header does.
    #[error(
        "blank lines make a level of height {found}, but the header says {expected}; going by \
         the header"
    )]
    LevelHeight { expected: usize, found: usize },

    /// Warning: the cells span several lines, and a line holds several rows.
    #[error("line {line} holds several rows of {columns} cells; going by the header")]
    RowsShareLine { line: u64, columns: usize },

    /// Only from [`check`](crate::check): readable, but not as the problem statement has it.
    #[error("{problem}")]
    Untidy { problem: &'static str },

    /// Only from [`check`](crate::check): a side is above the limit.
    #[error("a side of {side}; expected at most {limit}")]
    SideTooLong { side: usize, limit: usize },
}

fn outside_map(cell: Position, size: Size) -> String {
    match (cell.level(), size.levels()) {
        (0, 1) => {
            format!("{cell:#} as (row,column) is outside the map; expected a cell within {size:#}")
        }
        _ => format!(
            "{cell} as (level,row,column) is outside the map; expected a cell within {size}"
        ),
    }
}

fn marker(end: End) -> char {
    match end {
        End::Start => 'S',
        End::Exit => 'E',
    }
}
