//! A question as the engines see it, without the type of its answer.

use super::{Metric, RowSpacing};
use crate::error::does_not_fit;
use crate::grid::Set;
use crate::{Cells, End, Error, Grid, QuestionError};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    /// The start and the exit. A field has its start twice.
    pub ends: [Cells<'a>; 2],
    pub wanted: Wanted,
    /// Nothing further away is reached.
    pub cut_off: f64,
    pub metric: Metric,
    /// False if it counts steps only by default.
    pub names_metric: bool,
    pub rows: Option<&'a RowSpacing>,
    pub straightens: bool,
    /// For each cell or box of the start.
    pub head_starts: Option<&'a [f64]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    Distance,
    Route,
    Field,
    Nearest,
    Flow,
}

impl<'a> Request<'a> {
    #[inline(always)]
    pub fn new(ends: [Cells<'a>; 2], wanted: Wanted) -> Self {
        Self {
            ends,
            wanted,
            cut_off: f64::INFINITY,
            metric: Metric::Steps,
            names_metric: false,
            rows: None,
            straightens: false,
            head_starts: None,
        }
    }

    #[inline(always)]
    pub fn wants_route(&self) -> bool {
        self.wanted == Wanted::Route
    }

    #[inline(always)]
    pub fn is_pair(&self) -> bool {
        matches!(self.wanted, Wanted::Distance | Wanted::Route)
    }

    #[inline(always)]
    pub fn counts_steps(&self) -> bool {
        matches!((self.metric, self.rows, self.head_starts), (Metric::Steps, None, None))
    }

    /// Whether only the engine for costs can answer it, which keeps a total for each cell.
    pub fn needs_totals(&self) -> bool {
        matches!(self.metric, Metric::Cost(_)) || self.rows.is_some() || self.head_starts.is_some()
    }

    /// Whether the answer for a pair is just what the engine finds.
    #[inline(always)]
    pub fn is_bare(&self) -> bool {
        self.cut_off == f64::INFINITY && !self.straightens
    }

    #[inline(always)]
    pub fn check(&self, grid: &Grid) -> Result<(), Error> {
        if !self.names_metric && grid.is_weighted() {
            return Err(QuestionError::NoMetric.into());
        }
        // A flow is searched from where it leads to.
        self.ends[0]
            .check(grid, if self.wanted == Wanted::Flow { End::Exit } else { End::Start })?;
        if self.is_pair() {
            self.ends[1].check(grid, End::Exit)?;
        }
        if let Some(values) = self.head_starts {
            check_head_starts(self.ends[0], values)?;
        }
        self.check_cut_off()
    }

    #[inline(always)]
    pub fn check_cut_off(&self) -> Result<(), Error> {
        if self.cut_off >= 0.0 { Ok(()) } else { Err(QuestionError::BadCutOff.into()) }
    }
}

fn check_head_starts(starts: Cells, values: &[f64]) -> Result<(), Error> {
    if matches!(starts.0, Set::Mask(_) | Set::Strided(..))
        || starts.regions().count() != values.len()
    {
        return Err(does_not_fit(
            "head starts need a list of cells or boxes, and one value for each",
        ));
    }
    match values.iter().all(|&value| value >= 0.0) {
        true => Ok(()),
        false => Err(does_not_fit("each head start must be 0 or more")),
    }
}
