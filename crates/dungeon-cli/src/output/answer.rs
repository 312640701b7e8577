//! One answer, as the judge's line or as JSON.

use dungeon_core::{Error, Grid, Region, Route, Solver};

use crate::pool::Turn;

/// How the answers for one input are written.
pub struct Style {
    with_route: bool,
    /// How each line of JSON begins, up to the number of the case.
    json_prefix: Option<String>,
}

/// Where a question stands in its file.
#[derive(Clone, Copy)]
pub struct Origin {
    pub case: u64,
    pub line: Option<u64>,
}

impl Style {
    pub fn new(file: &str, json: bool, with_route: bool) -> Self {
        let json_prefix =
            json.then(|| format!("{{\"file\":{},\"case\":", serde_json::Value::from(file)));
        Self { with_route, json_prefix }
    }

    /// Searches, and writes the answer.
    #[inline]
    pub fn answer(
        &self,
        solver: &mut Solver,
        turn: &mut Turn,
        origin: Origin,
        grid: &Grid,
        [from, to]: [Region; 2],
    ) -> Result<(), Error> {
        let (steps, route) = if self.with_route {
            let route = solver.route(grid, from, to)?;
            (route.as_ref().map(Route::steps), route)
        } else {
            (solver.distance(grid, from, to)?, None)
        };
        let text = turn.text();
        let Some(prefix) = &self.json_prefix else {
            push_judge_line(text, steps);
            if let Some(route) = route {
                push_route(turn, &route, b"()", b" -> ");
                turn.text().push(b'\n');
            }
            return Ok(());
        };
        text.extend_from_slice(prefix.as_bytes());
        push_number(text, origin.case);
        push_field(text, b",\"line\":", origin.line);
        text.extend_from_slice(b",\"size\":");
        push_triple(text, grid.size().into(), b"[]");
        push_field(text, b",\"steps\":", steps);
        if let Some(route) = route {
            text.extend_from_slice(b",\"path\":[");
            push_route(turn, &route, b"[]", b",");
            turn.text().push(b']');
        } else if self.with_route {
            push_field(text, b",\"path\":", None);
        }
        turn.text().extend_from_slice(b"}\n");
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

#[inline]
fn push_route(turn: &mut Turn, route: &Route, brackets: &[u8; 2], separator: &[u8]) {
    for (nth, position) in route.positions().enumerate() {
        let text = turn.text();
        if nth > 0 {
            text.extend_from_slice(separator);
        }
        push_triple(text, position.into(), brackets);
    }
}

#[inline]
fn push_triple(text: &mut Vec<u8>, triple: [usize; 3], &[open, close]: &[u8; 2]) {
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

#[inline]
fn push_number(text: &mut Vec<u8>, number: u64) {
    itoa::Buffer::new().format(number).bytes().for_each(|digit| text.push(digit));
}
