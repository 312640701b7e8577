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

/// Reports are this much work apart, in the units of `effort.rs`: a few milliseconds.
const WORK_A_REPORT: u64 = 1 << 21;

#[derive(Default)]
pub(crate) struct Watcher {
    report: Option<Box<Report>>,
    work: u64,
    cells: u64,
}

impl Watcher {
    pub fn new(report: Box<Report>) -> Self {
        Self { report: Some(report), work: 0, cells: 0 }
    }

    /// Counts on from one search to the next, so that many short ones can be stopped too.
    #[inline]
    pub fn add(&mut self, work: u64, cells: u64) -> Result<(), Error> {
        self.work += work;
        self.cells += cells;
        if self.work < WORK_A_REPORT { Ok(()) } else { self.tell() }
    }

    #[cold]
    fn tell(&mut self) -> Result<(), Error> {
        let progress = Progress { cells: std::mem::take(&mut self.cells) };
        self.work = 0;
        match self.report.as_mut().map(|report| report(progress)) {
            Some(ControlFlow::Break(())) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}
