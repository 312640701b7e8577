//! One answer, as the judge's line or as JSON.
//!
//! `serde_json` writes the file's name and the floats. If it writes whole lines, a run on tiny
//! dungeons takes 1.4 times as long.

use dungeon_core::{Answer, Error, Metric, Query, Route, Size};

use super::outbox::Outbox;
use crate::args::Solve;
use crate::problem::Origin;
use crate::question::Rule;
use crate::terminal::{push_judge_line, push_number};

/// More than any answer takes, besides its file's name and its route, or than one position does.
const MOST_BYTES: usize = 352;

/// How the answers for one input are written.
pub struct Style {
    has_routes: bool,
    /// How each line of JSON begins, up to the number of the case.
    json_prefix: Option<String>,
}

impl Style {
    pub fn new(file: &str, args: &Solve) -> Self {
        let json_prefix =
            args.json.then(|| format!("{{\"file\":{},\"case\":", serde_json::Value::from(file)));
        Self { has_routes: args.path, json_prefix }
    }

    #[inline(always)]
    pub fn print(
        &self,
        outbox: &mut Outbox,
        origin: Origin,
        size: Size,
        query: Option<Query>,
        answer: &Answer,
        rule: &Rule,
    ) -> Result<(), Error> {
        let route = if self.has_routes { answer.route() } else { None };
        let Some(prefix) = &self.json_prefix else {
            let text = outbox.room_for(MOST_BYTES)?;
            match measured_line(answer, rule.unit) {
                Some(line) => text.extend((line + "\n").bytes()),
                None => push_judge_line(text, answer.steps()),
            }
            if let Some(route) = route {
                print_route(outbox, route, &TEXT)?;
            }
            return Ok(());
        };
        let text = outbox.room_for(prefix.len() + MOST_BYTES)?;
        text.extend_from_slice(prefix.as_bytes());
        push_number(text, origin.case);
        push_field(text, b",\"line\":", origin.line);
        text.extend_from_slice(b",\"size\":");
        push_triple(text, size.into(), JSON.brackets);
        push_field(text, b",\"steps\":", answer.steps());
        match rule.metric {
            Metric::Steps => {}
            Metric::Length(_) => {
                push_float(text, b",\"length\":", answer.length());
                if let Some(query) = query {
                    push_float(text, b",\"published_length\":", query.published_length());
                }
            }
            Metric::Cost(_) => push_float(text, b",\"cost\":", answer.cost()),
        }
        if let Some(unit) = rule.unit {
            text.extend_from_slice(b",\"unit\":");
            serde_json::to_writer(&mut *text, unit).expect("writing to memory does not fail");
        }
        if let Some(route) = route {
            text.extend_from_slice(b",\"path\":[");
            return print_route(outbox, route, &JSON);
        }
        if self.has_routes {
            push_field(text, b",\"path\":", None);
        }
        text.extend_from_slice(b"}\n");
        Ok(())
    }
}

/// For a length or a cost.
#[inline(always)]
pub fn measured_line(answer: &Answer, unit: Option<&str>) -> Option<String> {
    Some(match (answer, unit) {
        (&Answer::Length(length, _), None) => format!("Length {}", decimal(length)),
        (&Answer::Length(length, _), Some(unit)) => format!("Length {} {unit}", decimal(length)),
        (&Answer::Cost(cost, _), None) => format!("Cost {}", decimal(cost)),
        (&Answer::Cost(cost, _), Some(unit)) => format!("Cost {} {unit} x value", decimal(cost)),
        (Answer::Trapped | Answer::Steps(_) | Answer::Route(_), _) => return None,
    })
}

/// Six decimals, and at any scale at least seven digits that count.
pub fn decimal(number: f64) -> String {
    match number {
        0.0 | 1.0..1e15 => format!("{number:.6}"),
        1e-12..1.0 => format!("{number:.0$}", (6.0 - number.log10().floor()) as usize),
        _ => format!("{number:.8e}"),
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

#[inline(always)]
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

#[inline(always)]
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

fn push_float(text: &mut Vec<u8>, name: &[u8], value: Option<f64>) {
    text.extend_from_slice(name);
    serde_json::to_writer(text, &value).expect("writing to memory does not fail");
}
