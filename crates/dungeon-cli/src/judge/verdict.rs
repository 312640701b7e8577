//! What went wrong with a run.

use std::process::ExitStatus;
use std::time::Duration;

use crate::output::printable;

const MOST_SHOWN_CHARACTERS: usize = 100;
const MOST_SHOWN_ERROR_LINES: usize = 8;

pub struct Failure {
    pub cause: Cause,
    pub difference: Option<Difference>,
    /// The end of what the program wrote to standard error.
    pub errors: String,
}

pub enum Cause {
    WrongAnswer,
    /// It was stopped for writing far more than the answers need.
    Flood,
    Crash(ExitStatus),
    Timeout(Duration),
}

/// The first line at which two outputs differ. `None` is a line that is missing.
pub struct Difference {
    pub nth: usize,
    expected: Option<String>,
    got: Option<String>,
}

/// Exact, but for the kind of line end and the one after the last line.
pub fn compare(expected: &str, got: &str) -> Option<Difference> {
    let [expected, got] =
        [expected, got].map(|text| text.replace("\r\n", "\n").replace('\r', "\n"));
    let (mut expected, mut got) = (expected.lines(), got.lines());
    (0..)
        .map(|nth| (nth, expected.next(), got.next()))
        .take_while(|(_, expected, got)| expected.is_some() || got.is_some())
        .find(|(_, expected, got)| expected != got)
        .map(|(nth, expected, got)| Difference {
            nth,
            expected: expected.map(visible),
            got: got.map(visible),
        })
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

impl From<Difference> for Failure {
    fn from(difference: Difference) -> Self {
        Self { cause: Cause::WrongAnswer, difference: Some(difference), errors: String::new() }
    }
}

impl Failure {
    pub fn verdict(&self) -> &'static str {
        match self.cause {
            Cause::WrongAnswer | Cause::Flood => "WA",
            Cause::Crash(_) => "RE",
            Cause::Timeout(_) => "TLE",
        }
    }

    pub fn is_timeout(&self) -> bool {
        matches!(self.cause, Cause::Timeout(_))
    }

    /// The dungeon, from 0, that is surely the first to go wrong. A program that was cut short
    /// may have lost buffered answers, so its output proves nothing.
    pub fn culprit(&self) -> Option<usize> {
        self.difference
            .as_ref()
            .filter(|_| matches!(self.cause, Cause::WrongAnswer))
            .map(|difference| difference.nth)
    }

    /// Indented lines. `place` names a dungeon from its index, if there is one.
    pub fn describe(&self, place: impl Fn(usize) -> Option<String>, labels: [&str; 2]) -> String {
        let mut lines = match self.cause {
            Cause::WrongAnswer => vec![],
            Cause::Flood => vec!["stopped for writing far too much output".to_owned()],
            Cause::Crash(status) => vec![format!("the program failed with {status}")],
            Cause::Timeout(limit) => {
                vec![format!("stopped after {} s (see --timeout)", limit.as_secs_f64())]
            }
        };
        if let Some(Difference { nth, expected, got }) = &self.difference {
            let place = place(*nth).unwrap_or_else(|| "the end, after the last dungeon".to_owned());
            lines.push(format!("first difference at {place}"));
            let width = labels[0].len().max(labels[1].len()) + 1;
            for (label, line) in labels.into_iter().zip([expected, got]) {
                lines.push(format!(
                    "  {:width$} {}",
                    format!("{label}:"),
                    line.as_deref().unwrap_or("(nothing)")
                ));
            }
        }
        let errors: Vec<&str> = self.errors.lines().collect();
        if !errors.is_empty() {
            lines.push("its standard error ends with".to_owned());
            let last = &errors[errors.len().saturating_sub(MOST_SHOWN_ERROR_LINES)..];
            lines.extend(
                last.iter().map(|line| format!("  {}", printable(&line.replace('\t', "    ")))),
            );
        }
        lines.iter().map(|line| format!("    {line}\n")).collect()
    }
}
