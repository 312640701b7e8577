//! The ends of a search: from the flags, or else from the grid's own markers.

use anyhow::{Context, Result};
use dungeon_core::{Grid, Markers, Position, Region, Selection};

use crate::args::Ends;
use crate::input::markers;

impl Ends {
    pub fn required_markers(&self) -> Markers {
        markers(self.from.is_none(), self.to.is_none())
    }

    #[inline]
    pub fn resolve(
        &self,
        grid: &Grid,
        start: Option<Position>,
        exit: Option<Position>,
    ) -> Result<[Region; 2]> {
        Ok([resolve("--from", self.from, start, grid)?, resolve("--to", self.to, exit, grid)?])
    }
}

#[inline]
pub fn resolve(
    flag: &'static str,
    selection: Option<Selection>,
    marker: Option<Position>,
    grid: &Grid,
) -> Result<Region> {
    match selection {
        Some(selection) => selection.resolve(grid.size()).context(flag),
        None => marker.map(Region::from).with_context(|| {
            format!("a volume marks no ends, so {flag} is needed, such as `{flag} 0,:,:`")
        }),
    }
}
