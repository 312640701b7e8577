//! What went wrong with a run.

use std::mem::discriminant;

use super::compare::Difference;
use super::error_log::ErrorLog;
use super::process::{Execution, Stop};
use super::{Comparison, MEGABYTE, Usage};

pub struct Failure {
    /// `None` if only the output is wrong.
    stop: Option<Stop>,
    difference: Option<Difference>,
    pub errors: ErrorLog,
    /// `None` if it is an answer file that is wrong.
    pub usage: Option<Usage>,
}

impl Execution {
    pub fn failure(&self, expected: &str, comparison: Comparison) -> Option<Failure> {
        let difference = comparison.difference(expected, &self.output);
        (self.stop.is_some() || difference.is_some()).then(|| Failure {
            stop: self.stop,
            difference,
            errors: self.errors.clone(),
            usage: Some(self.usage),
        })
    }
}

impl From<Difference> for Failure {
    fn from(difference: Difference) -> Self {
        Self { stop: None, difference: Some(difference), errors: ErrorLog::default(), usage: None }
    }
}

impl Failure {
    pub fn verdict(&self) -> &'static str {
        match self.stop {
            None | Some(Stop::Flood) => "WA",
            Some(Stop::Crash(_)) => "RE",
            Some(Stop::Timeout(_)) => "TLE",
            Some(Stop::Memory(_)) => "MLE",
        }
    }

    pub fn is_timeout(&self) -> bool {
        matches!(self.stop, Some(Stop::Timeout(_)))
    }

    pub fn is_past_a_limit(&self) -> bool {
        matches!(self.stop, Some(Stop::Timeout(_) | Stop::Memory(_)))
    }

    /// Whether this looks like the fault that `earlier` showed. A traceback must not be lost: an
    /// exception in a thread leaves one, though the exit code is 0.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let is_alike = match (self.stop, earlier.stop) {
            (Some(Stop::Crash(now)), Some(Stop::Crash(before))) => now == before,
            (now, before) => now.as_ref().map(discriminant) == before.as_ref().map(discriminant),
        };
        is_alike && (earlier.errors.is_empty() || !self.errors.is_empty() || self.is_past_a_limit())
    }

    /// The dungeon, from 0, that is surely the first to go wrong. A program that was cut short
    /// may have lost buffered answers, so its output proves nothing.
    pub fn culprit(&self) -> Option<usize> {
        if self.stop.is_none() { self.suspect() } else { None }
    }

    /// The first dungeon without its right answer.
    pub fn suspect(&self) -> Option<usize> {
        self.difference.as_ref().map(|difference| difference.nth)
    }

    /// Indented lines, with `notes` last. `place` names a dungeon from its index, if there is one.
    pub fn describe(
        &self,
        place: impl Fn(usize) -> Option<String>,
        labels: [&str; 2],
        notes: impl IntoIterator<Item = String>,
    ) -> String {
        let mut lines = Vec::from_iter(self.stop.map(|stop| match stop {
            Stop::Flood => "stopped for writing far too much output".to_owned(),
            Stop::Crash(status) => format!("the program failed with {status}"),
            Stop::Timeout(limit) => {
                format!("stopped after {} s (see --timeout)", limit.as_secs_f64())
            }
            Stop::Memory(limit) => {
                format!("it used more than {} MB (see --memory)", limit as f64 / MEGABYTE as f64)
            }
        }));
        if let Some(difference) = &self.difference {
            let place = place(difference.nth);
            let place = place.as_deref().unwrap_or("the end, after the last dungeon");
            lines.extend(difference.describe(place, labels));
            let is_explained = match self.stop {
                Some(Stop::Crash(_)) => !self.errors.is_empty(),
                Some(Stop::Memory(_)) => true,
                Some(Stop::Flood | Stop::Timeout(_)) | None => false,
            };
            if difference.lacks_a_line() && self.usage.is_some() && !is_explained {
                let advice = "if it should have printed this, look for a `freopen` or for output that is not flushed";
                lines.push(advice.to_owned());
            }
        }
        if !self.errors.is_empty() {
            lines.push("its standard error:".to_owned());
            lines.extend(self.errors.excerpt().iter().map(|line| format!("  {line}")));
        }
        lines.into_iter().chain(notes).map(|line| format!("    {line}\n")).collect()
    }
}
