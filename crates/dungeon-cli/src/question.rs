//! From flags to the parts of a question. What the flags leave out, the file may give.

use anyhow::{Context, Result, anyhow, bail};
use dungeon_core::front_end::MoveOptions;
use dungeon_core::{
    Cells, Corners, Markers, Metric, Moves, Position, Question, Region, RowSpacing, Selection,
    Size, Volume,
};

use crate::args::{Ends, Moving};
use crate::input::{Format, Loaded};

/// Costs on a map go to these, as in every GIS.
const NEIGHBOURS_ON_A_MAP: u32 = 8;

/// How routes on one grid are measured.
pub struct Rule {
    pub metric: Metric,
    /// For a raster in degrees.
    rows: Option<RowSpacing>,
    /// That of a length, if it comes from the file.
    pub unit: Option<&'static str>,
    straightens: bool,
}

/// The rule of the contest.
pub static STEPS: Rule = Rule { metric: Metric::Steps, rows: None, unit: None, straightens: false };

impl Rule {
    pub fn apply<'a, A>(&'a self, question: Question<'a, A>) -> Question<'a, A> {
        question.by(self.metric).with_row_spacing(self.rows.as_ref())
    }

    pub fn pair<'a>(
        &'a self,
        from: impl Into<Cells<'a>>,
        to: impl Into<Cells<'a>>,
        wants_route: bool,
    ) -> Question<'a> {
        let question = self.apply(Question::between(from, to, wants_route));
        if self.straightens { question.straightened() } else { question }
    }
}

/// One end: the boxes after `flag`, or else the marked cell.
pub fn end(
    flag: &'static str,
    boxes: &[Selection],
    marker: Option<Position>,
    size: Size,
) -> Result<Vec<Region>> {
    let example = if size.levels() == 1 { "0,:" } else { "0,:,:" };
    let needed =
        || format!("a volume marks no ends, so {flag} is needed, such as `{flag} {example}`");
    if boxes.is_empty() {
        return Ok(vec![marker.with_context(needed)?.into()]);
    }
    boxes.iter().map(|selection| selection.resolve(size)).collect::<Result<_, _>>().context(flag)
}

impl Ends {
    /// The markers that text must have, when flags replace the others.
    pub fn required_markers(&self) -> Markers {
        match (self.from.is_empty(), self.to.is_empty()) {
            (true, true) => Markers::Both,
            (true, false) => Markers::Start,
            (false, true) => Markers::Exit,
            (false, false) => Markers::Neither,
        }
    }

    pub fn places(&self, loaded: &Loaded) -> Result<[Vec<Region>; 2]> {
        let [start, exit] = loaded.markers();
        let size = loaded.grid().size();
        let from = end("--from", &self.from, start, size)?;
        let to = end("--to", &self.to, exit, size)?;
        // Ends that are written differently, or are the whole picture, were meant to be apart.
        if loaded.is_flat()
            && from == to
            && from[0].first() != from[0].last()
            && (self.from != self.to || from[0].positions().count() as u64 == size.cells())
        {
            bail!(
                "a 2D picture has one level, so both ends are the same; to cross it, use \
                 `--from 0,: --to -1,:`"
            );
        }
        Ok([from, to])
    }
}

impl Moving {
    /// Whether no flag was given that could make a length.
    pub fn is_default(&self) -> bool {
        self.connectivity.is_none() && self.spacing.is_none()
    }

    pub fn options(&self, format: Format, weighted: bool) -> MoveOptions<'_> {
        let corners = if format.is_map() { Corners::Avoid } else { Corners::Cut };
        let neighbours = self.connectivity;
        let spacing = self.spacing.as_deref();
        let corners = self.corners.unwrap_or(corners);
        MoveOptions { neighbours, corners, spacing, weighted, straightens: false }
    }

    /// The one place where the metric is decided.
    pub fn rule(&self, format: Format, loaded: &Loaded, straightens: bool) -> Result<Rule> {
        let size = loaded.grid().size();
        let mut options =
            MoveOptions { straightens, ..self.options(format, loaded.grid().is_weighted()) };
        let is_on_a_map = loaded.volume().is_some_and(|volume| volume.georeference().has_place());
        if options.weighted && is_on_a_map && size.levels() == 1 {
            options.neighbours.get_or_insert(NEIGHBOURS_ON_A_MAP);
        }
        let metric = options.metric(&loaded.shape())?;
        let volume = loaded.volume().filter(|_| self.spacing.is_none() && metric != Metric::Steps);
        let rows = volume.map_or(Ok(None), Volume::row_spacing)?;
        let metric = match metric {
            _ if rows.is_some() => metric,
            Metric::Length(moves) => Metric::Length(self.with_stated_spacing(moves, loaded)?),
            Metric::Cost(moves) => Metric::Cost(self.with_stated_spacing(moves, loaded)?),
            Metric::Steps => metric,
        };
        Ok(Rule { metric, rows, unit: volume.and_then(Volume::unit), straightens })
    }

    pub fn with_stated_spacing(&self, moves: Moves, loaded: &Loaded) -> Result<Moves> {
        if self.spacing.is_some() {
            return Ok(moves);
        }
        let stated = (loaded.volume().map_or(Ok(None), Volume::spacing))
            .map_err(|error| anyhow!("{error}; give the size of a cell with --spacing"))?;
        Ok(moves.with_spacing(stated.unwrap_or(moves.spacing()))?)
    }
}
