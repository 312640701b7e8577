//! What is asked of a grid. Its ends come from the flags, or else from the grid's own markers.

use anyhow::{Context, Result};
use dungeon_core::{Dungeon, Markers, Position, Region, Selection};

use crate::args::Ends;
use crate::input::Loaded;
use crate::problem::Doubt;

#[derive(Clone, Copy)]
pub struct Question {
    pub from: Region,
    pub to: Region,
    pub wants: Wanted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Steps,
    Route,
}

impl Question {
    #[inline(always)]
    pub fn between(from: Position, to: Position, wants: Wanted) -> Self {
        Self { from: from.into(), to: to.into(), wants }
    }

    pub fn of(dungeon: &Dungeon, wants: Wanted) -> Self {
        Self::between(dungeon.start(), dungeon.exit(), wants)
    }

    /// A sign that this is not the question that was meant.
    #[inline]
    pub fn doubt(&self, loaded: &Loaded) -> Option<Doubt> {
        let advice = "a 2D image has one level, so both ends are the same; to cross it, use `--from :,0,: --to :,-1,:`";
        (loaded.is_flat() && self.from == self.to && self.from.first() != self.from.last())
            .then(|| Doubt::General(advice.to_owned()))
    }
}

impl Ends {
    /// The markers that text must have, when flags replace the others.
    pub fn required_markers(&self) -> Markers {
        match (self.from, self.to) {
            (None, None) => Markers::Both,
            (None, Some(_)) => Markers::Start,
            (Some(_), None) => Markers::Exit,
            (Some(_), Some(_)) => Markers::Neither,
        }
    }

    #[inline(always)]
    pub fn question(&self, loaded: &Loaded, wants: Wanted) -> Result<Question> {
        let [start, exit] = loaded.markers();
        if let (None, None, Some(start), Some(exit)) = (&self.from, &self.to, start, exit) {
            return Ok(Question::between(start, exit, wants));
        }
        let from = resolve("--from", self.from, start, loaded)?;
        let to = resolve("--to", self.to, exit, loaded)?;
        Ok(Question { from, to, wants })
    }
}

pub fn resolve(
    flag: &'static str,
    selection: Option<Selection>,
    marker: Option<Position>,
    loaded: &Loaded,
) -> Result<Region> {
    let needed = || format!("a volume marks no ends, so {flag} is needed, such as `{flag} 0,:,:`");
    match selection {
        Some(selection) => selection.resolve(loaded.grid().size()).context(flag),
        None => marker.map(Region::from).with_context(needed),
    }
}
