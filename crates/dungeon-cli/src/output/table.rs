//! The rows of `measure`: aligned, as CSV or as JSON Lines.

use std::io::{self, IsTerminal, Write};

use dungeon_core::{Measures, Moves, Tortuosity};
use serde_json::{Value, json};

use super::answer::decimal;
use super::printable;
use crate::args::Measure;
use crate::progress;

const FIELDS: [&str; 12] = [
    "file",
    "axis",
    "connectivity",
    "corners",
    "spacing",
    "porosity",
    "percolates",
    "spanning_porosity",
    "shortest",
    "tortuosity_min",
    "tortuosity_mean",
    "tortuosity_std",
];

/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub struct Row {
    pub file: String,
    pub connectivity: u32,
    pub moves: Moves,
    pub measures: Measures,
}

pub enum Table {
    /// Widths are known only at the end, so the lines are kept.
    Aligned(Vec<[String; FIELDS.len()]>),
    Csv {
        has_heading: bool,
    },
    Json,
}

impl Row {
    fn values(&self) -> [Value; FIELDS.len()] {
        let Self { file, connectivity, moves, measures } = self;
        let folder = if file.starts_with(FORMULA_STARTS) && file != "-" { "./" } else { "" };
        let tortuosity = |figure: fn(Tortuosity) -> f64| json!(measures.tortuosity().map(figure));
        [
            json!(format!("{folder}{file}")),
            json!(measures.axis().name()),
            json!(connectivity),
            json!(moves.corners().name()),
            json!(moves.spacing()),
            json!(measures.porosity()),
            json!(measures.percolates()),
            json!(measures.spanning_porosity()),
            json!(measures.shortest()),
            tortuosity(Tortuosity::min),
            tortuosity(Tortuosity::mean),
            tortuosity(Tortuosity::std),
        ]
    }
}

fn cell(value: &Value, number: fn(f64) -> String) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(sizes) => {
            sizes.iter().map(|size| cell(size, exact)).collect::<Vec<_>>().join(",")
        }
        Value::Number(float) if float.is_f64() => float.as_f64().map(number).unwrap_or_default(),
        other => other.to_string(),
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
            _ => Self::Aligned(vec![FIELDS.map(str::to_owned)]),
        }
    }

    pub fn add(&mut self, row: &Row) -> io::Result<()> {
        let values = row.values();
        match self {
            Self::Aligned(lines) => {
                let mut line = values
                    .each_ref()
                    .map(|value| printable(&cell(value, |share| format!("{share:.6}"))));
                // Only a length can be of any scale.
                let shortest = FIELDS.iter().position(|&name| name == "shortest").expect("a field");
                line[shortest] = cell(&values[shortest], decimal);
                lines.push(line);
                Ok(())
            }
            Self::Csv { has_heading } => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                if !std::mem::replace(has_heading, true) {
                    writer.write_record(FIELDS)?;
                }
                let cells = values.iter().map(|value| cell(value, exact));
                writer.write_record(cells.map(|text| {
                    if io::stdout().is_terminal() { printable(&text) } else { text }
                }))?;
                print(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
            }
            Self::Json => {
                let pairs: Vec<String> = FIELDS
                    .iter()
                    .zip(values)
                    .map(|(name, value)| format!("\"{name}\":{value}"))
                    .collect();
                print(format!("{{{}}}\n", pairs.join(",")).as_bytes())
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        let Self::Aligned(lines) = self else { return Ok(()) };
        let widths = (0..FIELDS.len())
            .map(|nth| lines.iter().map(|line| line[nth].chars().count()).fold(0, usize::max));
        let widths: Vec<usize> = widths.collect();
        for line in lines.iter().filter(|_| lines.len() > 1) {
            let cells: Vec<String> =
                line.iter().zip(&widths).map(|(text, &width)| format!("{text:width$}")).collect();
            print(format!("{}\n", cells.join("  ").trim_end()).as_bytes())?;
        }
        Ok(())
    }
}

fn print(text: &[u8]) -> io::Result<()> {
    let write = || io::stdout().write_all(text).and_then(|()| io::stdout().flush());
    if io::stdout().is_terminal() { progress::suspend(write) } else { write() }
}
