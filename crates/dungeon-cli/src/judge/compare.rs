//! Where an output first departs from the expected one.

use crate::terminal::counted;

const MOST_SHOWN_CHARACTERS: usize = 100;
const MOST_SHOWN_SURPLUS_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// But for the kind of line end, and the one after the last line.
    Exact,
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
    is_only_space: bool,
}

impl Comparison {
    pub fn difference(self, expected: &str, got: &str) -> Option<Difference> {
        let texts = [expected, got].map(|text| text.replace("\r\n", "\n").replace('\r', "\n"));
        let counts = |line: &&str| self == Self::Exact || !line.trim_ascii().is_empty();
        let [expected, got] =
            texts.each_ref().map(|text| text.lines().filter(counts).collect::<Vec<_>>());
        let by_tokens = first_unlike_token(&expected, &got);
        let [nth, got_nth] = match self {
            Self::Tokens => by_tokens?,
            Self::Exact => {
                let mut lines = 0..expected.len().max(got.len());
                [lines.find(|&nth| expected.get(nth) != got.get(nth))?; 2]
            }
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
        if self.is_only_space {
            let advice = "only white space differs; with --ignore-space that is allowed";
            lines.push(advice.to_owned());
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
