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
use unicode_width::UnicodeWidthStr;

const COLUMN_GAP: usize = 2;

/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Text that begins with a path, in a form that means the same and that no spreadsheet runs.
pub fn without_formula(text: &str) -> String {
    let is_formula = text.trim_start_matches(' ').starts_with(FORMULA_STARTS) && text != "-";
    format!("{}{text}", if is_formula { "./" } else { "" })
}

/// One line of JSON Lines, with its fields in this order.
pub fn json_line<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let mut line = Vec::new();
    serde_json::Serializer::new(&mut line).collect_map(fields).expect("memory takes any JSON");
    String::from_utf8_lossy(&line).into_owned() + "\n"
}

/// Lines of equally many cells, in columns. A Chinese or Korean letter takes the room of two others.
pub fn aligned(lines: &[Vec<String>]) -> String {
    let widest = |column: usize| lines.iter().map(|line| line[column].width()).fold(0, usize::max);
    let widths: Vec<usize> = (0..lines.first().map_or(0, Vec::len)).map(widest).collect();
    let mut table = String::new();
    for line in lines {
        let mut padded = String::new();
        for (text, width) in line.iter().zip(&widths) {
            padded += text;
            padded += &" ".repeat(width - text.width() + COLUMN_GAP);
        }
        table += padded.trim_end();
        table.push('\n');
    }
    table
}
