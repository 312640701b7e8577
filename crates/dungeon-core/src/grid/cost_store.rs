//! How a grid keeps its costs: for every cell, or at first as a list of the few that are open.
//!
//! To scatter a thin object's costs over the pages of its box takes longer than to find its field.
//! So that waits until a search or an edit needs it. It is done outside the lock, which a forked process
//! must never find taken.

use std::sync::OnceLock;

use super::Costs;
use super::least_cost::LeastCost;
use crate::Size;
use crate::bits::OutOfMemory;

/// An open cell's ordinal, and its cost as [`Costs`] stores it.
pub(crate) type ListedCost = (usize, u32);

#[derive(Debug, Default)]
pub(crate) struct CostStore {
    /// Once this is set, the lists are out of date.
    whole: OnceLock<Costs>,
    /// The open cells in any order, and in reading order once that is needed.
    list: Vec<ListedCost>,
    sorted: OnceLock<Vec<ListedCost>>,
}

impl From<Costs> for CostStore {
    fn from(costs: Costs) -> Self {
        Self { whole: costs.into(), ..Self::default() }
    }
}

impl CostStore {
    pub fn of_list(list: Vec<ListedCost>) -> Self {
        Self { list, ..Self::default() }
    }

    /// In any order. `None` once the costs are in place.
    pub fn list(&self) -> Option<&[ListedCost]> {
        self.whole.get().is_none().then_some(&self.list)
    }

    fn sorted(&self) -> &[ListedCost] {
        if let Some(sorted) = self.sorted.get() {
            return sorted;
        }
        let mut sorted = self.list.clone();
        sorted.sort_unstable();
        self.sorted.get_or_init(|| sorted)
    }

    pub fn whole(&self, size: Size) -> Result<&Costs, OutOfMemory> {
        if let Some(costs) = self.whole.get() {
            return Ok(costs);
        }
        let mut costs = Costs::sparse(size)?;
        costs.set_all(self.list.iter().copied());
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
            None => self.sorted()[self.sorted().partition_point(|&(other, _)| other < ordinal)].1,
        })
    }

    /// Those of the open cells, in reading order.
    pub fn of_open_cells(&self) -> impl Iterator<Item = f32> {
        let (whole, list) = match self.whole.get() {
            Some(costs) => (&*costs.cells, &[][..]),
            None => (&[][..], self.sorted()),
        };
        let stored = whole.iter().chain(list.iter().map(|(_, cell)| cell));
        stored.map(|&cell| Costs::decode(cell)).filter(|cost| cost.is_finite())
    }

    pub(super) fn least(&self) -> LeastCost {
        let of_list = || LeastCost::of(&Vec::from_iter(self.list.iter().map(|&(_, cell)| cell)));
        self.whole.get().map_or_else(of_list, Costs::least)
    }
}
