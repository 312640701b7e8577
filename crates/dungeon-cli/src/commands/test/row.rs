//! How one program did on one test, as a line of JSON.

use serde_json::json;

use crate::judge::{Outcome, Risk, Usage, Verdict};
use crate::output::json_line;

#[derive(Clone, Default)]
pub struct ResultRow {
    /// `None` if the program ran on no test.
    pub file: Option<String>,
    /// `None` after an error.
    pub verdict: Option<Verdict>,
    pub usage: Option<Usage>,
    pub risks: Vec<Risk>,
}

impl ResultRow {
    pub fn of(file: String, outcome: &Outcome) -> Self {
        Self {
            file: Some(file),
            verdict: Some(outcome.verdict()),
            usage: Some(outcome.usage),
            risks: outcome.kinds_of_risk(),
        }
    }

    pub fn has_passed(&self) -> bool {
        self.verdict == Some(Verdict::Accepted)
    }

    pub fn json(&self, program: Option<&str>) -> String {
        let figure = |get: fn(Usage) -> f64| json!(self.usage.map(get).map(rounded));
        json_line([
            ("file", json!(self.file)),
            ("verdict", json!(self.verdict.map(Verdict::name))),
            ("seconds", figure(|usage| usage.time.as_secs_f64())),
            ("cpu_seconds", figure(|usage| usage.processor_time.as_secs_f64())),
            ("megabytes", figure(Usage::megabytes)),
            ("program", json!(program)),
            ("risks", self.risks.iter().map(|risk| risk.name()).collect()),
        ])
    }
}

/// To four decimals, which is more than can be measured.
pub fn rounded(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4
}
