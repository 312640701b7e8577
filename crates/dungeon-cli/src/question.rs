//! What is asked of a grid. Its ends come from the flags, or else from the grid's own markers.

use anyhow::{Context, Result, bail};
use dungeon_core::{
    Cells, Connectivity, Corners, Dungeon, Markers, Moves, Position, Region, Selection, Size,
};

use crate::args::{Ends, Moving};
use crate::input::{Format, Loaded};
use crate::problem::Doubt;

pub struct Question {
    pub from: Place,
    pub to: Place,
    pub wants: Wanted,
    /// `None` counts steps.
    pub moves: Option<Moves>,
}

#[derive(PartialEq, Eq)]
pub enum Place {
    Cell(Position),
    Boxes(Vec<Region>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Steps,
    Route,
}

impl Place {
    #[inline(always)]
    pub fn cells(&self) -> Cells<'_> {
        match self {
            Self::Cell(cell) => (*cell).into(),
            Self::Boxes(boxes) => boxes.into(),
        }
    }

    pub fn new(
        flag: &'static str,
        boxes: &[Selection],
        marker: Option<Position>,
        size: Size,
    ) -> Result<Self> {
        let needed =
            || format!("a volume marks no ends, so {flag} is needed, such as `{flag} 0,:,:`");
        if boxes.is_empty() {
            return marker.map(Self::Cell).with_context(needed);
        }
        let regions = boxes.iter().map(|selection| selection.resolve(size));
        Ok(Self::Boxes(regions.collect::<Result<_, _>>().context(flag)?))
    }
}

impl Question {
    #[inline(always)]
    pub fn between(from: Position, to: Position, wants: Wanted, moves: Option<Moves>) -> Self {
        Self { from: Place::Cell(from), to: Place::Cell(to), wants, moves }
    }

    pub fn of(dungeon: &Dungeon, wants: Wanted) -> Self {
        Self::between(dungeon.start(), dungeon.exit(), wants, None)
    }

    /// A sign that this is not the question that was meant.
    pub fn doubt(&self, loaded: &Loaded) -> Option<Doubt> {
        let advice = "a 2D image has one level, so both ends are the same; to cross it, use `--from :,0,: --to :,-1,:`";
        let is_large =
            matches!(&self.from, Place::Boxes(boxes) if boxes[0].first() != boxes[0].last());
        (loaded.is_flat() && self.from == self.to && is_large)
            .then(|| Doubt::General(advice.to_owned()))
    }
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

    pub fn question(
        &self,
        loaded: &Loaded,
        wants: Wanted,
        moves: Option<Moves>,
    ) -> Result<Question> {
        let ([start, exit], size) = (loaded.markers(), loaded.grid().size());
        let from = Place::new("--from", &self.from, start, size)?;
        Ok(Question { from, to: Place::new("--to", &self.to, exit, size)?, wants, moves })
    }
}

impl Moving {
    pub fn gives_lengths(&self) -> bool {
        self.spacing.is_some() || self.connectivity.is_some_and(|count| count > 6)
    }

    /// `None` if steps are to be counted.
    pub fn moves(&self, format: Format, size: Size) -> Result<Option<Moves>> {
        let moves = self.rule(Connectivity::Faces, format, size)?;
        Ok(self.gives_lengths().then_some(moves))
    }

    pub fn rule(&self, default: Connectivity, format: Format, size: Size) -> Result<Moves> {
        if size.levels() > 1 {
            if let Some(count @ (4 | 8)) = self.connectivity {
                bail!(
                    "--connectivity {count} is for a 2D grid; for one of size {size}, use 6, 18 or 26"
                );
            }
            if self.spacing.is_some_and(|spacing| spacing.is_flat) {
                bail!(
                    "--spacing with two numbers is for a 2D grid; one of size {size} needs three, or one"
                );
            }
        }
        let connectivity = self.connectivity.and_then(Connectivity::from_neighbours);
        let corners = if format.is_map() { Corners::Avoid } else { Corners::Cut };
        let moves = Moves::new()
            .with_connectivity(connectivity.unwrap_or(default))
            .with_corners(self.corners.unwrap_or(corners));
        Ok(moves.with_spacing(self.spacing.map_or([1.0; 3], |spacing| spacing.sizes))?)
    }
}
