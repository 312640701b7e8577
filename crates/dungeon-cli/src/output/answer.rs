//! One answer, as the judge's line or as JSON.

use dungeon_core::{Error, Route, Size};

use super::outbox::Outbox;
use crate::input::Origin;
use crate::question::Wanted;
use crate::search::Answer;

/// More than any answer takes, besides its file's name and its route, or than one position does.
const MOST_BYTES: usize = 256;

/// How the answers for one input are written.
pub struct Style {
    wanted: Wanted,
    /// How each line of JSON begins, up to the number of the case.
    json_prefix: Option<String>,
}

impl Style {
    pub fn new(file: &str, json: bool, wanted: Wanted) -> Self {
        let json_prefix =
            json.then(|| format!("{{\"file\":{},\"case\":", serde_json::Value::from(file)));
        Self { wanted, json_prefix }
    }

    #[inline]
    pub fn print(
        &self,
        outbox: &mut Outbox,
        origin: Origin,
        size: Size,
        answer: &Answer,
    ) -> Result<(), Error> {
        let Some(prefix) = &self.json_prefix else {
            push_judge_line(outbox.room_for(MOST_BYTES)?, answer.steps());
            return answer.route().map_or(Ok(()), |route| print_route(outbox, route, &TEXT));
        };
        let text = outbox.room_for(prefix.len() + MOST_BYTES)?;
        text.extend_from_slice(prefix.as_bytes());
        push_number(text, origin.case);
        push_field(text, b",\"line\":", origin.line);
        text.extend_from_slice(b",\"size\":");
        push_triple(text, size.into(), JSON.brackets);
        push_field(text, b",\"steps\":", answer.steps());
        if let Some(route) = answer.route() {
            text.extend_from_slice(b",\"path\":[");
            return print_route(outbox, route, &JSON);
        }
        if self.wanted == Wanted::Route {
            push_field(text, b",\"path\":", None);
        }
        text.extend_from_slice(b"}\n");
        Ok(())
    }
}

/// The judge's line, without its line end.
pub fn judge_line(steps: Option<u64>) -> String {
    let mut text = Vec::new();
    push_judge_line(&mut text, steps);
    String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
}

#[inline]
fn push_judge_line(text: &mut Vec<u8>, steps: Option<u64>) {
    match steps {
        Some(steps) => {
            text.extend_from_slice(b"Escaped in ");
            push_number(text, steps);
            text.extend_from_slice(b" minute(s).\n");
        }
        None => text.extend_from_slice(b"Trapped!\n"),
    }
}

/// What stands round each position of a route, between two, and after the last.
struct Punctuation {
    brackets: [u8; 2],
    between: &'static [u8],
    after: &'static [u8],
}

const TEXT: Punctuation = Punctuation { brackets: *b"()", between: b" -> ", after: b"\n" };
const JSON: Punctuation = Punctuation { brackets: *b"[]", between: b",", after: b"]}\n" };

#[inline]
fn print_route(outbox: &mut Outbox, route: &Route, marks: &Punctuation) -> Result<(), Error> {
    for (nth, position) in route.positions().enumerate() {
        let text = outbox.room_for(MOST_BYTES)?;
        if nth > 0 {
            text.extend_from_slice(marks.between);
        }
        push_triple(text, position.into(), marks.brackets);
    }
    outbox.room_for(MOST_BYTES)?.extend_from_slice(marks.after);
    Ok(())
}

#[inline]
fn push_triple(text: &mut Vec<u8>, triple: [usize; 3], [open, close]: [u8; 2]) {
    for (before, number) in [open, b',', b','].into_iter().zip(triple) {
        text.push(before);
        push_number(text, number as u64);
    }
    text.push(close);
}

fn push_field(text: &mut Vec<u8>, name: &[u8], value: Option<u64>) {
    text.extend_from_slice(name);
    match value {
        Some(value) => push_number(text, value),
        None => text.extend_from_slice(b"null"),
    }
}

/// Most numbers have a few digits, for which a call to copy them is the slower way.
#[inline]
fn push_number(text: &mut Vec<u8>, number: u64) {
    for digit in itoa::Buffer::new().format(number).bytes() {
        text.push(digit);
    }
}
