//! How one program did on one test, or on all.

use serde_json::json;

use crate::judge::Usage;
use crate::output::json_line;

#[derive(Clone, Copy, Default)]
pub struct ResultRow<'a> {
    pub file: Option<&'a str>,
    /// `None` after an error.
    pub verdict: Option<&'static str>,
    pub usage: Option<Usage>,
    pub program: Option<&'a str>,
}

impl ResultRow<'_> {
    pub fn json(&self) -> String {
        let figure =
            |get: fn(Usage) -> f64| json!(self.usage.map(|usage| (get(usage) * 1e4).round() / 1e4));
        json_line([
            ("file", json!(self.file)),
            ("verdict", json!(self.verdict)),
            ("seconds", figure(|usage| usage.time.as_secs_f64())),
            ("cpu_seconds", figure(|usage| usage.processor_time.as_secs_f64())),
            ("megabytes", figure(Usage::megabytes)),
            ("program", json!(self.program)),
        ])
    }
}
