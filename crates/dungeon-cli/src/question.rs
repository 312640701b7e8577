//! The ends of a search: from the flags, or else from the grid's own markers.

use anyhow::{Context, Result};
use dungeon_core::{Grid, Markers, Position, Region, Selection};

use crate::args::Ends;
use crate::input::markers;

impl Ends {
    pub fn required_markers(&self) -> Markers {
        markers(self.from.is_none(), self.to.is_none())
    }

    #[inline(always)]
    pub fn resolve(
        &self,
        grid: &Grid,
        start: Option<Position>,
        exit: Option<Position>,
    ) -> Result<[Region; 2]> {
        Ok([resolve("--from", self.from, start, grid)?, resolve("--to", self.to, exit, grid)?])
    }
}

#[inline(always)]
pub fn resolve(
    flag: &'static str,
    selection: Option<Selection>,
    marker: Option<Position>,
    grid: &Grid,
) -> Result<Region> {
    match (selection, marker) {
        (None, Some(marker)) => Ok(marker.into()),
        _ => select(flag, selection, grid),
    }
}

fn select(flag: &'static str, selection: Option<Selection>, grid: &Grid) -> Result<Region> {
    let needed = || format!("a volume marks no ends, so {flag} is needed, such as `{flag} 0,:,:`");
    selection.with_context(needed)?.resolve(grid.size()).context(flag)
}
