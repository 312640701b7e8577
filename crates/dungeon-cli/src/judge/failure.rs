//! What went wrong with a run.

use std::mem::discriminant;

use super::compare::Difference;
use super::error_log::excerpt;
use super::finding::Finding;
use super::process::{Execution, Stop};
use super::{Comparison, MEGABYTE, Usage};

#[derive(Default)]
pub struct Failure {
    /// How the plain build was stopped, and where its output is wrong.
    stop: Option<Stop>,
    difference: Option<Difference>,
    pub finding: Option<Finding>,
    /// With a finding, the sanitizer's whole report.
    pub errors: String,
    /// `None` if it is an answer file that is wrong.
    pub usage: Option<Usage>,
}

impl From<Difference> for Failure {
    fn from(difference: Difference) -> Self {
        Self { difference: Some(difference), ..Self::default() }
    }
}

impl Failure {
    pub fn of(
        plain: &Execution,
        found: Option<(Finding, String)>,
        expected: &str,
        comparison: Comparison,
    ) -> Option<Self> {
        let (finding, report) = found.unzip();
        let difference = comparison.difference(expected, &plain.output);
        (plain.stop.is_some() || difference.is_some() || finding.is_some()).then(|| Self {
            stop: plain.stop,
            difference,
            finding,
            errors: report.unwrap_or_else(|| plain.errors.clone()),
            usage: Some(plain.usage),
        })
    }

    pub fn verdict(&self) -> &'static str {
        match self.stop {
            _ if self.finding.is_some() => "RE",
            None | Some(Stop::Flood) => "WA",
            Some(Stop::Crash(_)) => "RE",
            Some(Stop::Timeout(_)) => "TLE",
            Some(Stop::Memory(_)) => "MLE",
        }
    }

    /// As a program does that was written for a judge that gives one dungeon a run.
    pub fn answers_only_the_first(&self) -> bool {
        let lacks_the_second = |at: &Difference| at.nth == 1 && at.lacks_a_line();
        self.verdict() == "WA" && self.difference.as_ref().is_some_and(lacks_the_second)
    }

    pub fn is_timeout(&self) -> bool {
        self.verdict() == "TLE"
    }

    pub fn is_past_a_limit(&self) -> bool {
        matches!(self.verdict(), "TLE" | "MLE")
    }

    /// Whether this looks like the fault that `earlier` showed. A traceback must not be lost: an
    /// exception in a thread leaves one, though the exit code is 0.
    pub fn repeats(&self, earlier: &Self) -> bool {
        if let Some(before) = &earlier.finding {
            return self.finding.as_ref().is_some_and(|now| now.place == before.place);
        }
        let is_alike = match (self.stop, earlier.stop) {
            (Some(Stop::Crash(now)), Some(Stop::Crash(before))) => now == before,
            (now, before) => now.as_ref().map(discriminant) == before.as_ref().map(discriminant),
        };
        is_alike && (earlier.errors.is_empty() || !self.errors.is_empty() || self.is_past_a_limit())
    }

    /// The dungeon, from 0, that is surely the first to go wrong. A program that was cut short
    /// may have lost buffered answers, so its output proves nothing.
    pub fn culprit(&self) -> Option<usize> {
        if self.stop.is_none() && self.finding.is_none() { self.suspect() } else { None }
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
        let mut lines = self.finding.as_ref().map(Finding::describe).unwrap_or_default();
        if self.stop.is_none() && self.difference.is_none() {
            lines.push(
                "the output was right here, but that is luck, and it may fail at the judge"
                    .to_owned(),
            );
        }
        lines.extend(self.stop.map(|stop| match stop {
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
            let has_ended_well =
                self.usage.is_some() && self.stop.is_none() && self.finding.is_none();
            if difference.lacks_a_line() && has_ended_well && !self.answers_only_the_first() {
                let advice = "if it should have printed this, look for a `freopen` or for output that is not flushed";
                lines.push(advice.to_owned());
            }
        }
        if !self.errors.is_empty() && self.finding.is_none() {
            lines.push("its standard error:".to_owned());
            lines.extend(excerpt(&self.errors).iter().map(|line| format!("  {line}")));
        }
        lines.into_iter().chain(notes).map(|line| format!("    {line}\n")).collect()
    }
}
