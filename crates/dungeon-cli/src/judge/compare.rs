//! Where an output first departs from the expected one.

use crate::terminal::counted;

const MOST_SHOWN_CHARACTERS: usize = 100;
const MOST_SHOWN_SURPLUS_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// But for the kind of line end, and the one after the last line.
    Exact,
    /// Also but for white space at the end of a line, and of the text.
    Trimmed,
    Tokens,
}

#[derive(Clone)]
pub struct Difference {
    /// The expected line, from 0.
    pub nth: usize,
    /// `None` is a line that is missing.
    expected: Option<String>,
    /// The line in its place, and after it as many as the output has too many.
    got: Vec<String>,
    surplus_lines: usize,
    pub is_only_space: bool,
}

impl Comparison {
    /// What is left to fail a program when stray space is only a risk.
    pub fn lenient(self) -> Self {
        if self == Self::Exact { Self::Trimmed } else { self }
    }

    pub fn difference(self, expected: &str, got: &str) -> Option<Difference> {
        let texts = [expected, got].map(|text| text.replace("\r\n", "\n").replace('\r', "\n"));
        let [expected, got] = texts.each_ref().map(|text| self.lines_that_count(text));
        let by_tokens = first_unlike_token(&expected, &got);
        let [nth, got_nth] = match self {
            Self::Tokens => by_tokens?,
            Self::Exact => [first_unlike_line(&expected, &got, |line| line)?; 2],
            Self::Trimmed => [first_unlike_line(&expected, &got, str::trim_ascii_end)?; 2],
        };
        let surplus_lines = got.len().saturating_sub(expected.len());
        let shown = got[got_nth..].iter().take(1 + surplus_lines.min(MOST_SHOWN_SURPLUS_LINES));
        Some(Difference {
            nth,
            expected: expected.get(nth).map(|line| visible(line)),
            got: shown.map(|line| visible(line)).collect(),
            surplus_lines,
            is_only_space: by_tokens.is_none(),
        })
    }

    fn lines_that_count(self, text: &str) -> Vec<&str> {
        let mut lines: Vec<&str> = text.lines().collect();
        let has_words = |line: &&str| !line.trim_ascii().is_empty();
        match self {
            Self::Exact => {}
            Self::Trimmed => {
                lines.truncate(lines.iter().rposition(has_words).map_or(0, |last| last + 1))
            }
            Self::Tokens => lines.retain(has_words),
        }
        lines
    }
}

fn first_unlike_line(expected: &[&str], got: &[&str], part: fn(&str) -> &str) -> Option<usize> {
    let is_unlike =
        |&nth: &usize| expected.get(nth).copied().map(part) != got.get(nth).copied().map(part);
    (0..expected.len().max(got.len())).find(is_unlike)
}

/// Its line in each text; past the last for one that has run out.
fn first_unlike_token(expected: &[&str], got: &[&str]) -> Option<[usize; 2]> {
    let mut tokens = [expected, got].map(|lines| {
        let numbered = lines.iter().enumerate();
        numbered.flat_map(|(nth, line)| line.split_ascii_whitespace().map(move |word| (nth, word)))
    });
    loop {
        match tokens.each_mut().map(Iterator::next) {
            [None, None] => return None,
            [Some((_, one)), Some((_, other))] if one == other => {}
            [one, other] => {
                let line = |token: Option<(usize, _)>, end| token.map_or(end, |(nth, _)| nth);
                return Some([line(one, expected.len()), line(other, got.len())]);
            }
        }
    }
}

impl Difference {
    pub fn lacks_a_line(&self) -> bool {
        self.got.is_empty()
    }

    /// `labels` name the expected text and the other.
    pub fn describe(&self, place: &str, labels: [&str; 2]) -> Vec<String> {
        let width = labels[0].len().max(labels[1].len()) + 1;
        let line = |label: String, text: Option<&String>| {
            format!("  {label:width$} {}", text.map_or("(nothing)", String::as_str))
        };
        let mut lines = vec![
            format!("first difference at {place}"),
            line(format!("{}:", labels[0]), self.expected.as_ref()),
            line(format!("{}:", labels[1]), self.got.first()),
        ];
        lines.extend(self.got.iter().skip(1).map(|text| line("then:".to_owned(), Some(text))));
        if self.surplus_lines > 0 {
            lines.push(format!("it has {}", counted(self.surplus_lines as u64, "surplus line")));
        }
        lines
    }
}

/// The line with every space and odd character in plain sight.
fn visible(line: &str) -> String {
    let show = |c: char| match c {
        ' ' => "·".to_owned(),
        c if c.is_ascii_graphic() => c.to_string(),
        c => c.escape_default().to_string(),
    };
    let end = if line.chars().nth(MOST_SHOWN_CHARACTERS).is_some() { "…" } else { "⏎" };
    line.chars().take(MOST_SHOWN_CHARACTERS).map(show).collect::<String>() + end
}
