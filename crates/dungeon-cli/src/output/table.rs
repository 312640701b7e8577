//! The rows of `measure`: aligned, as CSV or as JSON Lines.

use std::io::{self, IsTerminal};
use std::iter;

use dungeon_core::front_end::Figure;
use serde_json::{Value, json};

use super::answer::decimal;
use super::{json_line, show_warning, without_formula};
use crate::args::Measure;
use crate::problem::{Doubt, Warning};
use crate::terminal::{print, printable};

pub enum Table {
    /// Widths are known only at the end, so the lines are kept.
    Aligned(Vec<Vec<String>>),
    Csv {
        /// Whether there is a column for the unit. The first row decides.
        has_units: Option<bool>,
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
            (true, _) => Self::Csv { has_units: None },
            (_, true) => Self::Json,
            _ => Self::Aligned(Vec::new()),
        }
    }

    /// The unit comes last, and only where a file names one.
    pub fn add(
        &mut self,
        file: &str,
        row: &[(&str, Figure)],
        unit: Option<&str>,
    ) -> io::Result<()> {
        let file = without_formula(file);
        let heading = iter::once("file").chain(row.iter().map(|&(name, _)| name));
        let heading = heading.chain(["unit"]);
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
                let unit = unit.unwrap_or_default().to_owned();
                lines.push(iter::once(printable(&file)).chain(cells).chain([unit]).collect());
                Ok(())
            }
            Self::Csv { has_units } => {
                let is_first = has_units.is_none();
                let has_units = *has_units.get_or_insert(unit.is_some());
                let columns = 1 + row.len() + usize::from(has_units);
                if let Some(unit) = unit.filter(|_| !has_units) {
                    let doubt = format!("its lengths are in {unit}; the first file names no unit");
                    show_warning(Warning { input: file.clone(), doubt: Doubt::General(doubt) });
                }
                let mut writer = csv::Writer::from_writer(Vec::new());
                if is_first {
                    writer.write_record(heading.take(columns))?;
                }
                let file = if io::stdout().is_terminal() { printable(&file) } else { file };
                let cells = row.iter().map(|&(_, figure)| cell(figure, exact));
                let unit = unit.unwrap_or_default().to_owned();
                writer.write_record(iter::once(file).chain(cells).chain([unit]).take(columns))?;
                print(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
            }
            Self::Json => {
                let values = row.iter().map(|&(_, figure)| value(figure));
                let values = iter::once(json!(file)).chain(values).chain(unit.map(Value::from));
                print(json_line(heading.zip(values)).as_bytes())
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        let Self::Aligned(mut lines) = self else { return Ok(()) };
        if lines.iter().skip(1).all(|line| line.last().is_some_and(String::is_empty)) {
            for line in &mut lines {
                line.pop();
            }
        }
        print(super::aligned(&lines).as_bytes())
    }
}
