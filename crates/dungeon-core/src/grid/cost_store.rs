//! How a grid keeps its costs: for every cell, or at first as a list of the few that are open.
//!
//! To scatter a thin object's costs over the pages of its box takes longer than to find its field.
//! So that waits until a search or an edit needs it.

use std::sync::OnceLock;

use super::Costs;
use super::least_cost::LeastCost;
use crate::Size;
use crate::bits::OutOfMemory;
use crate::bits::lists::try_collect;

/// An open cell's ordinal, and its cost as [`Costs`] stores it.
pub(crate) type ListedCost = (usize, u32);

#[derive(Debug, Default)]
pub(crate) struct CostStore {
    /// Once this is set, the lists no longer count.
    whole: OnceLock<Costs>,
    /// Of the open cells, in reading order.
    ordinals: Vec<usize>,
    listed: Vec<u32>,
}

impl From<Costs> for CostStore {
    fn from(costs: Costs) -> Self {
        Self { whole: costs.into(), ..Self::default() }
    }
}

impl CostStore {
    pub fn of_list(mut list: Vec<ListedCost>) -> Result<Self, OutOfMemory> {
        list.sort_unstable_by_key(|&(ordinal, _)| ordinal);
        Ok(Self {
            whole: OnceLock::new(),
            ordinals: try_collect(list.iter().map(|&(ordinal, _)| ordinal))?,
            listed: try_collect(list.iter().map(|&(_, cost)| cost))?,
        })
    }

    pub fn whole(&self, size: Size) -> Result<&Costs, OutOfMemory> {
        if let Some(costs) = self.whole.get() {
            return Ok(costs);
        }
        // Made outside the lock, which a forked process must never find taken.
        let mut costs = Costs::sparse(size)?;
        costs.set_all(self.ordinals.iter().copied().zip(self.listed.iter().copied()));
        Ok(self.whole.get_or_init(|| costs))
    }

    pub fn whole_mut(&mut self, size: Size) -> Result<&mut Costs, OutOfMemory> {
        self.whole(size)?;
        Ok(self.whole.get_mut().expect("it has just been set"))
    }

    /// Of an open cell.
    #[inline]
    pub fn get(&self, ordinal: usize) -> f32 {
        Costs::decode(match self.whole.get() {
            Some(costs) => costs.cells[ordinal],
            None => self.listed[self.ordinals.partition_point(|&other| other < ordinal)],
        })
    }

    /// Those of the open cells, in reading order.
    pub fn of_open_cells(&self) -> impl Iterator<Item = f32> {
        let stored = self.whole.get().map_or(&self.listed[..], |costs| &costs.cells);
        stored.iter().map(|&cell| Costs::decode(cell)).filter(|cost| cost.is_finite())
    }

    pub(super) fn least(&self) -> LeastCost {
        self.whole.get().map_or_else(|| LeastCost::of(&self.listed), Costs::least)
    }
}
