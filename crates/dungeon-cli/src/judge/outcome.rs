//! How a program did on one input.

use super::{Failure, Risk, Usage, Verdict};

pub struct Outcome {
    /// What every judge would reject.
    pub fault: Option<Failure>,
    /// At most one of each kind, the gravest first.
    pub risks: Vec<Failure>,
    pub usage: Usage,
    /// The build with sanitizers had to be stopped, so there may be a faulty line after all.
    pub is_unchecked: bool,
    /// Whether a risk is a failure.
    pub is_strict: bool,
}

impl Outcome {
    /// Takes out what it fails for.
    pub fn take_failure(&mut self) -> Option<Failure> {
        if self.fault.is_none() && self.is_strict && !self.risks.is_empty() {
            return Some(self.risks.remove(0));
        }
        self.fault.take()
    }

    pub fn verdict(&self) -> Verdict {
        let failure = self.fault.as_ref().or(self.risks.first().filter(|_| self.is_strict));
        failure.map_or(Verdict::Accepted, Failure::verdict)
    }

    pub fn kinds_of_risk(&self) -> Vec<Risk> {
        self.risks.iter().filter_map(|failure| failure.risk).collect()
    }

    /// Its fault; or if `earlier` is a risk, its risk of that kind.
    pub fn into_failure_like(self, earlier: &Failure) -> Option<Failure> {
        self.fault.or(self.risks.into_iter().find(|failure| failure.risk == earlier.risk))
    }
}
