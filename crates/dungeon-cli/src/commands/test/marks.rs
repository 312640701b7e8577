//! How one program did on all the tests, as a row of a table or of CSV.

use std::collections::BTreeMap;

use anyhow::Result;

use super::row::{ResultRow, rounded};
use crate::Status;
use crate::judge::{Failure, Outcome, Risk, Submission, Usage, Verdict};
use crate::output::{aligned, without_formula};
use crate::terminal::printable;

const TABLE_HEADING: [&str; 9] =
    ["program", "verdict", "passed", "tests", "first failure", "time", "memory", "risks", "note"];
const CSV_HEADING: [&str; 9] = [
    "program",
    "verdict",
    "passed",
    "tests",
    "first_failure",
    "seconds",
    "megabytes",
    "risks",
    "note",
];

const ONLY_THE_FIRST: &str = "answers only the first dungeon; see `gen --single`";
const UNCHECKED: &str = "could not be checked for faulty lines";

pub struct Marks {
    program: String,
    /// Of a folder, the file that was taken for its program.
    start: Option<String>,
    tests: usize,
    /// One for each test; or if it was not run, one that says why.
    rows: Vec<ResultRow>,
    /// Each kind, with the line where it was first seen.
    risks: BTreeMap<Risk, String>,
    /// On the first failure.
    note: String,
    is_unchecked: bool,
}

impl Marks {
    pub fn new(submission: &Submission, tests: usize) -> Self {
        Self {
            program: submission.name.clone(),
            start: submission.hidden_start(),
            tests,
            rows: Vec::new(),
            risks: BTreeMap::new(),
            note: String::new(),
            is_unchecked: false,
        }
    }

    pub fn without_runs(
        submission: &Submission,
        tests: usize,
        row: ResultRow,
        note: String,
    ) -> Self {
        Self { rows: vec![row], note, ..Self::new(submission, tests) }
    }

    pub fn add(&mut self, file: String, outcome: &Outcome) {
        if let Some(fault) = outcome.fault.as_ref().filter(|_| self.first_failure().is_none()) {
            self.note = note(fault);
        }
        for failure in &outcome.risks {
            if let Some(risk) = failure.risk {
                self.risks.entry(risk).or_insert_with(|| failure.places());
            }
        }
        self.is_unchecked |= outcome.is_unchecked;
        self.rows.push(ResultRow::of(file, outcome));
    }

    pub fn first_failure(&self) -> Option<&ResultRow> {
        self.rows.iter().find(|row| !row.has_passed())
    }

    /// `None` after an error.
    fn verdict(&self) -> Option<Verdict> {
        self.first_failure().map_or(Some(Verdict::Accepted), |row| row.verdict)
    }

    pub fn status(&self) -> Status {
        match self.verdict() {
            Some(Verdict::Accepted) => Status::Success,
            Some(_) => Status::Fault,
            None => Status::Error,
        }
    }

    pub fn json(&self) -> String {
        self.rows.iter().map(|row| row.json(Some(&self.program))).collect()
    }

    /// `figures` writes the time and the memory of its worst tests.
    fn cells(&self, figures: fn(Usage) -> [String; 2]) -> [String; 9] {
        let passed = self.rows.iter().filter(|row| row.has_passed()).count();
        let worst = self.rows.iter().filter_map(|row| row.usage).reduce(Usage::max);
        let [time, memory] = worst.map(figures).unwrap_or_default();
        let risks = self.risks.iter().map(|(risk, place)| match place.as_str() {
            "" => risk.name().to_owned(),
            place => format!("{} ({place})", risk.name()),
        });
        // A failure may only mean that the wrong file was picked.
        let start = self.first_failure().and(self.start.as_ref());
        let start = start.map(|file| format!("starts at {file}")).unwrap_or_default();
        let notes = [self.note.as_str(), &start, if self.is_unchecked { UNCHECKED } else { "" }];
        [
            self.program.clone(),
            self.verdict().map_or("error", Verdict::name).to_owned(),
            // Our own error is no mark.
            self.verdict().map(|_| passed.to_string()).unwrap_or_default(),
            self.tests.to_string(),
            self.first_failure().and_then(|row| row.file.clone()).unwrap_or_default(),
            time,
            memory,
            risks.collect::<Vec<_>>().join(", "),
            notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join(", "),
        ]
    }
}

fn note(fault: &Failure) -> String {
    if fault.answers_only_the_first() {
        ONLY_THE_FIRST.to_owned()
    } else if fault.has_waited() {
        "it waited".to_owned()
    } else {
        fault.places()
    }
}

pub fn table(class: &[Marks]) -> String {
    let figures =
        |usage: Usage| [format!("{:.2} s", usage.time.as_secs_f64()), usage.memory_in_words()];
    let mut lines = vec![TABLE_HEADING.map(str::to_owned).to_vec()];
    for marks in class {
        lines.push(marks.cells(figures).iter().map(|cell| printable(cell)).collect());
    }
    let passed = class.iter().filter(|marks| marks.status() == Status::Success).count();
    format!("{}{passed} passed, {} failed\n", aligned(&lines), class.len() - passed)
}

pub fn csv(class: &[Marks]) -> Result<String> {
    let figures = |usage: Usage| {
        [usage.time.as_secs_f64(), usage.megabytes()].map(|figure| rounded(figure).to_string())
    };
    let as_text = |cell: String| without_formula(&printable(&cell));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(CSV_HEADING)?;
    for marks in class {
        writer.write_record(marks.cells(figures).map(as_text))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
