//! Watching a long search, and stopping it.

use std::ops::ControlFlow;

use crate::Error;

/// How far a search has got. See [`Solver::on_progress`](crate::Solver::on_progress).
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    cells: u64,
}

impl Progress {
    /// About how many cells were reached since the last report.
    pub fn new_cells(self) -> u64 {
        self.cells
    }
}

type Report = dyn FnMut(Progress) -> ControlFlow<()> + Send + Sync;

/// Reports are this much work apart, in the units of `prices.rs`: a few milliseconds.
const WORK_A_REPORT: u64 = 1 << 21;

#[derive(Default)]
pub(crate) struct Watcher {
    report: Option<Box<Report>>,
    /// In all searches so far, and at the last report.
    work: u64,
    reported: u64,
    cells: u64,
    limit: Option<u64>,
    /// The work at which a report or the limit is due.
    next_look: u64,
}

impl Watcher {
    pub fn new(report: Box<Report>) -> Self {
        Self { report: Some(report), ..Self::default() }
    }

    /// Counts on from one search to the next, so that many short ones can be stopped too.
    #[inline]
    pub fn add(&mut self, work: u64, cells: u64) -> Result<(), Error> {
        self.work += work;
        self.cells += cells;
        if self.work < self.next_look { Ok(()) } else { self.look() }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// Stops searches after this much more work, until `end_limit`.
    pub fn set_limit(&mut self, work: u64) {
        self.limit = Some(self.work.saturating_add(work));
        self.next_look = 0;
    }

    pub fn has_limit(&self) -> bool {
        self.limit.is_some()
    }

    /// For a search whose work will depend on the threads. A limit then counts as reached, or else the
    /// course of a batch would depend on them too.
    pub fn stop_if_limited(&mut self) -> Result<(), Error> {
        let Some(limit) = &mut self.limit else { return Ok(()) };
        *limit = 0;
        Err(Error::Cancelled)
    }

    /// Says whether it was the limit that stopped a search.
    pub fn end_limit(&mut self) -> bool {
        self.limit.take().is_some_and(|limit| self.work >= limit)
    }

    #[cold]
    fn look(&mut self) -> Result<(), Error> {
        if self.work >= self.reported + WORK_A_REPORT {
            let progress = Progress { cells: std::mem::take(&mut self.cells) };
            self.reported = self.work;
            if self.report.as_mut().is_some_and(|report| report(progress).is_break()) {
                self.limit = None;
                return Err(Error::Cancelled);
            }
        }
        let limit = self.limit.unwrap_or(u64::MAX);
        self.next_look = limit.min(self.reported + WORK_A_REPORT);
        if self.work < limit { Ok(()) } else { Err(Error::Cancelled) }
    }
}
