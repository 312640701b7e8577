//! Text above the first header, such as `Sample Input`.

use super::cells::{is_binary, is_cell};
use super::parser::{Gap, Parser, untidy};
use crate::{Fault, FaultKind};

/// A line is judged by this many bytes, so that an endless one takes no more memory.
pub(super) const LINE_SAMPLE: usize = 512;

impl<const IS_LENIENT: bool> Parser<'_, '_, IS_LENIENT> {
    /// Skips title lines, and returns the warning for the first.
    #[cold]
    pub(super) fn skip_title(&mut self) -> Result<Option<Fault>, Fault> {
        let mut first = None;
        loop {
            let sample = self.source.peek_line(LINE_SAMPLE);
            let binary = sample.iter().copied().any(is_binary);
            if !binary && !is_title(&String::from_utf8_lossy(sample)) {
                return Ok(first);
            }
            if !binary {
                self.report_here(untidy(
                    "text above the first header; expected the header `L R C`",
                ))?;
            }
            if first.is_none() {
                first = Some(self.source.fault(FaultKind::Title, self.source.mark(), None));
            }
            while !self.source.at_line_end() {
                if self.source.peek().is_some_and(is_binary) {
                    return Err(self.fault(FaultKind::Binary, self.source.mark()));
                }
                self.source.advance_char();
            }
            self.state.next_gap = Gap::Unknown;
            self.skip_gap()?;
        }
    }
}

pub(super) fn tokens(line: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | '\u{1a}' | '\u{feff}');
    line.split(is_separator).filter(|token| !token.is_empty())
}

pub(super) fn is_number(token: &str) -> bool {
    let digits = token.strip_prefix(['+', '-']).unwrap_or(token);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// A title has no part of a dungeon in it, not even a damaged one.
fn is_title(line: &str) -> bool {
    let tokens: Vec<&str> = tokens(line).collect();
    let is_number = |token: &&str| is_number(token);
    // `532 Dungeon Master` is a title; `3 4 x` is a header with a slip in it.
    let begins_header = tokens.iter().take(2).all(is_number);
    let holds_dungeon =
        tokens.windows(4).any(|run| run[..3].iter().all(is_number) && run[3].bytes().all(is_cell));

    let cells = line.bytes().filter(|&byte| is_cell(byte)).count();
    let longest_word = line
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.bytes().all(is_cell))
        .map(|word| word.chars().count())
        .max();
    let is_row = match longest_word {
        Some(3..) => tokens.len() == 1 && cells * 2 > line.len(),
        _ => cells > 0,
    };
    !(begins_header || holds_dungeon || is_row)
}
