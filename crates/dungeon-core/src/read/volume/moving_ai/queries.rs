//! `.scen` and `.3dscen`.

use std::fmt;
use std::io::Read;

use crate::read::source::{Encoding, Stream};
use crate::read::volume::tokens::Tokens;
use crate::{Error, FaultKind, Position, Size};

const ROW: &str = "a query `bucket map width height sx sy gx gy length`";
const ROW_3D: &str = "a query `sx sy sz gx gy gz length ratio`";

/// More characters than a float has use for.
const LONGEST_LENGTH: usize = 64;

/// Of a row, from its name on.
const LONGEST_NAME: usize = 4096;
const NUMBERS_AFTER_NAME: usize = 7;

/// One row of a Moving AI scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    number: u64,
    line: u64,
    start: Position,
    exit: Position,
    length: Option<f64>,
}

impl Query {
    /// Its number in the file, from 1.
    pub fn number(self) -> u64 {
        self.number
    }

    /// Its line in the file, from 1.
    pub fn line(self) -> u64 {
        self.line
    }

    /// Where the route begins.
    pub fn start(self) -> Position {
        self.start
    }

    /// Where the route ends.
    pub fn exit(self) -> Position {
        self.exit
    }

    /// The length in the file, if it is a finite number. The benchmarks' are for 26 neighbours
    /// with [`Corners::Avoid`](crate::Corners::Avoid).
    pub fn published_length(self) -> Option<f64> {
        self.length
    }
}

/// The rows of a Moving AI scenario. After an error it yields nothing more.
///
/// ```
/// use dungeon_core::{Position, Queries, Size};
///
/// let text = "version 1\nsome.3dmap\n1 2 3 4 5 6 5.196 1.0\n";
/// let query = Queries::from_3dscen(text.as_bytes(), Size::new(9, 9, 9)).next().unwrap()?;
/// assert_eq!((query.start(), query.exit()), (Position::new(3, 2, 1), Position::new(6, 5, 4)));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
pub struct Queries<R> {
    stream: Stream<R>,
    scenario: Scenario,
}

struct Scenario {
    map_size: Size,
    flat: bool,
    count: u64,
    /// From version 2 on, a row may go on after its length.
    has_further_columns: bool,
    /// As the first row or the header gives it.
    map_name: Option<String>,
}

impl<R: Read> Queries<R> {
    /// Reads a `.scen` for a map of `map_size`. A row for a map of another size, or for another
    /// map than the first row's, is an error.
    pub fn from_scen(input: R, map_size: Size) -> Self {
        Self::new(input, map_size, true)
    }

    /// Reads a `.3dscen` for a map of `map_size`. An end outside it is an error.
    pub fn from_3dscen(input: R, map_size: Size) -> Self {
        Self::new(input, map_size, false)
    }

    /// The map that it was made for, as the file names it. Known once a row was read.
    pub fn map_name(&self) -> Option<&str> {
        self.scenario.map_name.as_deref()
    }

    fn new(input: R, map_size: Size, flat: bool) -> Self {
        let scenario =
            Scenario { map_size, flat, count: 0, has_further_columns: false, map_name: None };
        Self { stream: Stream::new(input, Encoding::ByMark), scenario }
    }
}

impl Scenario {
    fn header(&mut self, tokens: &mut Tokens) -> Result<(), Error> {
        tokens.keyword("version", "`version 1`, which begins a Moving AI scenario")?;
        tokens.source.skip_spaces();
        let is_next = |version: &&str| tokens.source.peek_line(version.len()) == version.as_bytes();
        let version = ["1.0", "2.0", "2"].into_iter().find(is_next).unwrap_or("1");
        tokens.keyword(version, "version 1 or 2")?;
        self.has_further_columns = version.starts_with('2');
        tokens.line_end()?;
        if !self.flat && tokens.next_token() {
            // Skipping a query in the belief that it is the name would lose an answer.
            if tokens.source.peek_line(256).iter().all(|byte| b"0123456789. \t".contains(byte)) {
                return Err(tokens.expected("the map's name"));
            }
            let name = String::from_utf8_lossy(tokens.source.peek_line(LONGEST_NAME));
            self.map_name = Some(name.trim().to_owned());
            tokens.source.skip_line();
        }
        Ok(())
    }

    /// A name may hold spaces, and words that are numbers. It ends before the map's size, or where
    /// no later word is that, before the first number.
    fn map_name(&mut self, tokens: &mut Tokens) -> Result<(), Error> {
        tokens.source.skip_spaces();
        let line = String::from_utf8_lossy(tokens.source.peek_line(LONGEST_NAME)).into_owned();
        let words: Vec<&str> = line.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
        let number = |nth: usize| words.get(nth).and_then(|word| word.parse::<usize>().ok());
        let is_size = |&nth: &usize| {
            [number(nth), number(nth + 1)]
                == [self.map_size.columns(), self.map_size.rows()].map(Some)
                && words.len() >= nth + NUMBERS_AFTER_NAME
        };
        let count =
            (1..words.len()).find(is_size).or((1..words.len()).find(|&nth| number(nth).is_some()));
        let name = words[..count.unwrap_or(1).min(words.len())].join(" ");
        let first = self.map_name.get_or_insert_with(|| name.clone());
        let [first, found] = [&*first, &name].map(|name| name.rsplit(['/', '\\']).next());
        if first != found {
            let [first, found] = [first, found].map(|name| name.unwrap_or_default().to_owned());
            return Err(tokens.fault_here(FaultKind::SeveralMaps { first, found }));
        }
        for _ in 0..count.unwrap_or(1) {
            tokens.skip_token();
        }
        Ok(())
    }

    fn query(&mut self, tokens: &mut Tokens) -> Result<Option<Query>, Error> {
        tokens.source.expect_progress();
        if self.count == 0 {
            self.header(tokens)?;
        }
        let size = self.map_size;
        if !tokens.next_token() {
            return Ok(None);
        }
        let line = tokens.source.line();
        let (start, exit) = if self.flat {
            tokens.numbers::<1>(ROW)?;
            self.map_name(tokens)?;
            tokens.source.skip_spaces();
            let mark = tokens.source.mark();
            let [columns, rows] = tokens.numbers(ROW)?;
            let expected = Size::new(1, rows, columns);
            if expected != size {
                return Err(tokens.fault(FaultKind::OtherMap { expected, found: size }, mark));
            }
            (tokens.cell::<2>(size, ROW)?, tokens.cell::<2>(size, ROW)?)
        } else {
            (tokens.cell::<3>(size, ROW_3D)?, tokens.cell::<3>(size, ROW_3D)?)
        };
        // Without a length, the last coordinate may have been cut short.
        tokens.source.skip_spaces();
        if tokens.source.at_line_end() {
            return Err(tokens.expected("the length of the route, or any number in its place"));
        }
        let word = tokens.source.peek_line(LONGEST_LENGTH).split(u8::is_ascii_whitespace).next();
        let length = word
            .and_then(|word| str::from_utf8(word).ok()?.trim_end_matches('\u{1a}').parse().ok());
        let length = length.filter(|length: &f64| length.is_finite());
        for _ in 0..if self.flat { 1 } else { 2 } {
            tokens.skip_token();
        }
        while self.has_further_columns && !tokens.source.at_line_end() {
            tokens.skip_token();
        }
        tokens.line_end()?;
        self.count += 1;
        Ok(Some(Query { number: self.count, line, start, exit, length }))
    }
}

impl<R: Read> Iterator for Queries<R> {
    type Item = Result<Query, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.stream.next(|source| self.scenario.query(&mut Tokens { source })).transpose()
    }
}

impl<R> fmt::Debug for Queries<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queries").finish_non_exhaustive()
    }
}
