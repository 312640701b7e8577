//! What is asked of a grid. Its ends come from the flags, or else from the grid's own markers.

use anyhow::{Context, Result, anyhow, bail};
use dungeon_core::{
    Cells, Connectivity, Corners, Dungeon, Markers, Moves, Position, Region, Selection, Size,
    Volume,
};

use crate::args::{Ends, Moving};
use crate::input::{Format, Loaded};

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
        let to = Place::new("--to", &self.to, exit, size)?;
        // Ends that are written differently, or are the whole picture, were meant to be apart.
        if let Place::Boxes(boxes) = &from
            && loaded.is_flat()
            && from == to
            && boxes[0].first() != boxes[0].last()
            && (self.from != self.to || boxes[0].positions().count() as u64 == size.cells())
        {
            bail!(
                "a 2D picture has one level, so both ends are the same; to cross it, use `--from 0,: --to -1,:`"
            );
        }
        Ok(Question { from, to, wants, moves })
    }
}

impl Moving {
    pub fn gives_lengths(&self) -> bool {
        self.spacing.is_some() || self.connectivity.is_some_and(|count| count > 6)
    }

    /// `None` if steps are to be counted.
    pub fn moves(&self, format: Format, loaded: &Loaded) -> Result<Option<Moves>> {
        self.check(loaded.grid().size())?;
        self.gives_lengths().then(|| self.rule(Connectivity::Faces, format, loaded)).transpose()
    }

    fn check(&self, size: Size) -> Result<()> {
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
        Ok(())
    }

    pub fn rule(&self, default: Connectivity, format: Format, loaded: &Loaded) -> Result<Moves> {
        self.check(loaded.grid().size())?;
        let spacing = match self.spacing {
            Some(spacing) => Some(spacing.sizes),
            None => (loaded.volume().map_or(Ok(None), Volume::spacing))
                .map_err(|error| anyhow!("{error}; give the size of a cell with --spacing"))?,
        };
        let connectivity = self.connectivity.and_then(Connectivity::from_neighbours);
        let corners = if format.is_map() { Corners::Avoid } else { Corners::Cut };
        let moves = Moves::new()
            .with_connectivity(connectivity.unwrap_or(default))
            .with_corners(self.corners.unwrap_or(corners));
        Ok(moves.with_spacing(spacing.unwrap_or([1.0; 3]))?)
    }
}
