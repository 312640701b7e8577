//! The rows of `measure`: aligned, as CSV or as JSON Lines.

use std::io::{self, IsTerminal};
use std::iter;

use dungeon_core::Figure;
use serde_json::{Value, json};

use super::answer::decimal;
use super::{json_line, without_formula};
use crate::args::Measure;
use crate::terminal::{print, printable};

pub enum Table {
    /// Widths are known only at the end, so the lines are kept.
    Aligned(Vec<Vec<String>>),
    Csv {
        has_heading: bool,
    },
    Json,
}

fn value(figure: Figure) -> Value {
    match figure {
        Figure::Name(name) => json!(name),
        Figure::Count(count) => json!(count),
        Figure::Flag(flag) => json!(flag),
        Figure::Number(number) => json!(number),
        Figure::Spacing(sizes) => json!(sizes),
    }
}

fn cell(figure: Figure, write: fn(f64) -> String) -> String {
    match figure {
        Figure::Name(name) => name.to_owned(),
        Figure::Number(number) => number.map(write).unwrap_or_default(),
        Figure::Spacing(sizes) => sizes.map(exact).join(","),
        Figure::Count(_) | Figure::Flag(_) => value(figure).to_string(),
    }
}

fn exact(number: f64) -> String {
    let text = json!(number).to_string();
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

impl Table {
    pub fn new(args: &Measure) -> Self {
        match (args.csv, args.json) {
            (true, _) => Self::Csv { has_heading: false },
            (_, true) => Self::Json,
            _ => Self::Aligned(Vec::new()),
        }
    }

    pub fn add(&mut self, file: &str, row: &[(&str, Figure)]) -> io::Result<()> {
        let file = without_formula(file);
        let heading = iter::once("file").chain(row.iter().map(|&(name, _)| name));
        match self {
            Self::Aligned(lines) => {
                if lines.is_empty() {
                    lines.push(heading.map(str::to_owned).collect());
                }
                let cells = row.iter().map(|&(name, figure)| match name {
                    // Only a length can be of any scale.
                    "shortest" => cell(figure, decimal),
                    _ => cell(figure, |share| format!("{share:.6}")),
                });
                lines.push(iter::once(printable(&file)).chain(cells).collect());
                Ok(())
            }
            Self::Csv { has_heading } => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                if !std::mem::replace(has_heading, true) {
                    writer.write_record(heading)?;
                }
                writer.write_field(if io::stdout().is_terminal() {
                    printable(&file)
                } else {
                    file
                })?;
                writer.write_record(row.iter().map(|&(_, figure)| cell(figure, exact)))?;
                print(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
            }
            Self::Json => {
                let values =
                    iter::once(json!(file)).chain(row.iter().map(|&(_, figure)| value(figure)));
                print(json_line(heading.zip(values)).as_bytes())
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        let Self::Aligned(lines) = self else { return Ok(()) };
        print(super::aligned(&lines).as_bytes())
    }
}
