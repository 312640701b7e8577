//! What went wrong with a run: a fault, or a risk.

use std::mem::discriminant;

use super::compare::Difference;
use super::error_log::excerpt;
use super::finding::Finding;
use super::limits::{MEGABYTE, Stop, Usage};
use super::process::Execution;
use super::{Comparison, Risk, Verdict};

const FREOPEN: &str =
    "if it should have printed this, look for a `freopen` or for output that is not flushed";

const ONLY_SPACE: &str = "only white space differs; with --ignore-space that is allowed";

const RETURN_0: &str = "its answers are right, but it must end with the exit code 0: in C, \
    write `int main` and `return 0`";

#[derive(Clone, Default)]
pub struct Failure {
    /// `None` for a fault.
    pub risk: Option<Risk>,
    /// How the plain build was stopped, and where its output is wrong.
    pub stop: Option<Stop>,
    pub difference: Option<Difference>,
    pub findings: Vec<Finding>,
    /// With a sanitizer's findings, its whole report.
    pub errors: String,
    /// `None` if nothing was run.
    pub usage: Option<Usage>,
}

impl From<Difference> for Failure {
    fn from(difference: Difference) -> Self {
        Self { difference: Some(difference), ..Self::default() }
    }
}

impl Failure {
    pub fn of(run: &Execution, expected: &str, comparison: Comparison) -> Option<Self> {
        let difference = comparison.difference(expected, &run.output);
        (run.stop.is_some() || difference.is_some()).then(|| Self {
            stop: run.stop,
            difference,
            errors: run.errors.clone(),
            usage: Some(run.usage),
            ..Self::default()
        })
    }

    /// For a risk, that of a judge who minds it.
    pub fn verdict(&self) -> Verdict {
        match (self.risk, self.stop) {
            (Some(Risk::OldStandard), _) => Verdict::CompileError,
            (Some(Risk::FaultyLine), _) | (_, Some(Stop::Crash(_))) => Verdict::RuntimeError,
            (_, None | Some(Stop::Flood)) => Verdict::WrongAnswer,
            (_, Some(Stop::Timeout(_) | Stop::Waited(_))) => Verdict::TimeLimit,
            (_, Some(Stop::Memory(_))) => Verdict::MemoryLimit,
        }
    }

    pub fn is_fault(&self) -> bool {
        self.risk.is_none()
    }

    pub fn depends_on_input(&self) -> bool {
        self.risk != Some(Risk::OldStandard)
    }

    /// As a program does that was written for a judge that gives one dungeon a run.
    pub fn answers_only_the_first(&self) -> bool {
        let lacks_the_second = |at: &Difference| at.nth == 1 && at.lacks_a_line();
        self.is_fault()
            && self.verdict() == Verdict::WrongAnswer
            && self.difference.as_ref().is_some_and(lacks_the_second)
    }

    pub fn is_timeout(&self) -> bool {
        self.verdict() == Verdict::TimeLimit
    }

    pub fn has_waited(&self) -> bool {
        matches!(self.stop, Some(Stop::Waited(_)))
    }

    pub fn is_past_a_limit(&self) -> bool {
        matches!(self.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit)
    }

    /// The lines that were found, as `a.c:3, a.c:9`.
    pub fn places(&self) -> String {
        self.findings.iter().map(|finding| finding.place.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Whether this looks like what `earlier` showed. A traceback must not be lost: an exception in
    /// a thread leaves one, though the exit code is 0.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let is_alike = match (self.stop, earlier.stop) {
            (Some(Stop::Crash(now)), Some(Stop::Crash(before))) => now == before,
            (now, before) => now.as_ref().map(discriminant) == before.as_ref().map(discriminant),
        };
        let keeps_errors =
            earlier.errors.is_empty() || !self.errors.is_empty() || self.is_past_a_limit();
        self.risk == earlier.risk && self.places() == earlier.places() && is_alike && keeps_errors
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
        let findings = self.findings.iter().flat_map(Finding::describe);
        let symptoms = self.symptoms(place, labels);
        let mut lines = Vec::new();
        // A misuse of memory nearly always explains a crash, but often not a wrong answer.
        if self.findings.is_empty()
            || symptoms.is_empty()
            || self.verdict() == Verdict::RuntimeError
        {
            lines.extend(findings.chain(symptoms));
        } else {
            lines.extend(symptoms);
            lines.push("the sanitizer also found this, which may be the cause:".to_owned());
            lines.extend(findings);
        }
        lines.extend(self.risk.map(|risk| risk.explanation().to_owned()));
        if !self.errors.is_empty() && self.findings.is_empty() {
            lines.push("its standard error:".to_owned());
            lines.extend(excerpt(&self.errors).iter().map(|line| format!("  {line}")));
        }
        lines.into_iter().chain(notes).map(|line| format!("    {line}\n")).collect()
    }

    /// What a judge would see.
    fn symptoms(&self, place: impl Fn(usize) -> Option<String>, labels: [&str; 2]) -> Vec<String> {
        let mut lines = Vec::from_iter(self.stop.map(describe_stop));
        let has_exit_code =
            matches!(self.stop, Some(Stop::Crash(status)) if status.code().is_some());
        if has_exit_code && self.difference.is_none() && self.errors.is_empty() {
            lines.push(RETURN_0.to_owned());
        }
        // A program that was stopped at a limit has not had its say.
        if let Some(difference) = self.difference.as_ref().filter(|_| !self.is_past_a_limit()) {
            let place = place(difference.nth);
            let place = place.as_deref().unwrap_or("the end, after the last dungeon");
            lines.extend(difference.describe(place, labels));
            if difference.is_only_space && self.is_fault() {
                lines.push(ONLY_SPACE.to_owned());
            }
            let has_ended_well = self.is_fault() && self.usage.is_some() && self.stop.is_none();
            if difference.lacks_a_line() && has_ended_well && !self.answers_only_the_first() {
                lines.push(FREOPEN.to_owned());
            }
        }
        lines
    }
}

fn describe_stop(stop: Stop) -> String {
    match stop {
        Stop::Flood => "stopped for writing far too much output".to_owned(),
        Stop::Crash(status) => format!("the program failed with {status}"),
        Stop::Timeout(limit) => {
            format!("stopped after {} s of work (see --timeout)", limit.as_secs_f64())
        }
        Stop::Waited(limit) => format!(
            "stopped after {} s, in which it mostly waited: for a sleep, a lock, a key, or a \
             very busy machine",
            limit.as_secs_f64()
        ),
        Stop::Memory(limit) => {
            format!("it used more than {} MB (see --memory)", limit as f64 / MEGABYTE as f64)
        }
    }
}
