//! The ends of an input's lines, which differ from judge to judge.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use anyhow::{Context, Result};

use crate::interrupt::scratch::NO_ROOM;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineEnds {
    Clean,
    Crlf,
    Spaces,
}

impl LineEnds {
    pub const UNCLEAN: [Self; 2] = [Self::Crlf, Self::Spaces];

    /// What a drawing of the input cannot show.
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::Clean => None,
            Self::Crlf => Some("each line of this input ends in CRLF, as on Windows"),
            Self::Spaces => Some("each line of this input ends in a space"),
        }
    }

    /// `text` is clean.
    pub fn apply(self, text: &str) -> String {
        let ending = |line: &str| match self {
            Self::Crlf => "\r\n",
            Self::Spaces if !line.is_empty() => " \n",
            Self::Clean | Self::Spaces => "\n",
        };
        text.lines().flat_map(|line| [line, ending(line)]).collect()
    }
}

/// A copy of `input` with no white space before a line's LF, or `None` if it has none.
pub fn cleaned(input: &File) -> Result<Option<File>> {
    if each_line(input, |_| Ok(()))? {
        return Ok(None);
    }
    let mut copy = BufWriter::new(tempfile::tempfile().context(NO_ROOM)?);
    each_line(input, |line| copy.write_all(&[line, b"\n"].concat()).context(NO_ROOM))?;
    Ok(Some(copy.into_inner().context(NO_ROOM)?))
}

/// Passes on each line without the white space at its end. True if there was none.
fn each_line(mut input: &File, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<bool> {
    input.rewind()?;
    let mut is_clean = true;
    for line in BufReader::new(input).split(b'\n') {
        let line = line?;
        is_clean &= line.trim_ascii_end().len() == line.len();
        take(line.trim_ascii_end())?;
    }
    Ok(is_clean)
}
