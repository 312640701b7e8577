//! Answers, tables, pictures, messages and files.

pub mod answer;
pub mod atomic;
pub mod diagnostic;
pub mod outbox;
pub mod picture;
pub mod sink;
pub mod table;

pub use diagnostic::{show_error, show_warning};
use serde_core::Serializer;
use serde_json::Value;

/// One line of JSON Lines, with its fields in this order.
pub fn json_line<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let mut line = Vec::new();
    serde_json::Serializer::new(&mut line).collect_map(fields).expect("memory takes any JSON");
    String::from_utf8_lossy(&line).into_owned() + "\n"
}

/// Lines of equally many cells, in columns.
pub fn aligned(lines: &[Vec<String>]) -> String {
    let width = |nth: usize| lines.iter().map(|line| line[nth].chars().count()).fold(0, usize::max);
    let widths: Vec<usize> = (0..lines.first().map_or(0, Vec::len)).map(width).collect();
    let padded = |line: &Vec<String>| {
        let cells = line.iter().zip(&widths).map(|(text, &width)| format!("{text:width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    lines.iter().map(padded).collect()
}
