//! A cost for each open cell.

use std::ops::{DerefMut, Range};
use std::sync::OnceLock;

use super::least_cost::LeastCost;
use super::{CostStore, Grid, ListedCost};
use crate::bits::OutOfMemory;
use crate::bits::words_as::WordsAs;
use crate::error::QuestionError;
use crate::{Error, GridBuilder, Position, Size};

/// Stored bits differ from the float's by these, so that fresh memory is rock.
const ROCK: u32 = f32::INFINITY.to_bits();

/// An `f32` for each cell in reading order, with infinity for rock.
#[derive(Debug, Default)]
pub(crate) struct Costs {
    pub cells: WordsAs<u32>,
    /// Once a search has asked for it.
    least: OnceLock<LeastCost>,
}

impl Costs {
    pub fn all_rock(size: Size) -> Result<Self, OutOfMemory> {
        Self::sparse(size).inspect(|costs| costs.cells.expect_dense_use())
    }

    /// The same, where few cells may be opened.
    pub fn sparse(size: Size) -> Result<Self, OutOfMemory> {
        Ok(Self { cells: WordsAs::sparse(size.cells())?, least: OnceLock::new() })
    }

    #[inline(always)]
    pub fn encode(cost: f32) -> u32 {
        // -0 is 0.
        cost.abs().to_bits() ^ ROCK
    }

    #[inline(always)]
    pub fn decode(cell: u32) -> f32 {
        f32::from_bits(cell ^ ROCK)
    }

    /// Below the smallest normal `f32`, a value loses digits.
    pub fn can_hold(cost: f32) -> bool {
        cost == 0.0 || (f32::MIN_POSITIVE..=f32::MAX).contains(&cost)
    }

    /// A value that would become 0, or lose its digits, is made one that is no cost.
    #[inline(always)]
    pub fn narrowed(value: f64) -> f32 {
        let is_too_small = (value != 0.0) & (value.abs() < f32::MIN_POSITIVE.into());
        (if is_too_small { value * f64::INFINITY } else { value }) as f32
    }

    /// A cost as it is stored. NaN and infinity are rock.
    pub fn checked(cost: f64) -> Result<u32, Error> {
        match Self::narrowed(cost) {
            _ if !cost.is_finite() => Ok(Self::encode(f32::INFINITY)),
            cost if Self::can_hold(cost) => Ok(Self::encode(cost)),
            _ => Err(QuestionError::BadCost.into()),
        }
    }

    /// For cells that are still rock, before any search.
    pub fn set_all(&mut self, costs: impl Iterator<Item = ListedCost>) {
        let cells = &mut *self.cells;
        costs.for_each(|(ordinal, cost)| cells[ordinal] = cost);
    }

    pub(super) fn least(&self) -> LeastCost {
        // Found outside the lock, which a forked process must never find taken.
        let least = self.least.get().copied().unwrap_or_else(|| LeastCost::of(&self.cells));
        *self.least.get_or_init(|| least)
    }

    /// Gives each of these cells what `new_cost` makes of its old one, both as they are stored.
    #[inline(always)]
    pub(super) fn change(&mut self, ordinals: Range<usize>, new_cost: impl Fn(u32) -> u32) {
        let cells = &mut self.cells[ordinals];
        let mut least = self.least.get_mut();
        least.iter_mut().for_each(|least| least.remove(cells));
        cells.iter_mut().for_each(|cost| *cost = new_cost(*cost));
        least.iter_mut().for_each(|least| least.add(cells));
        if least.is_some_and(|least| least.is_gone()) {
            self.least.take();
        }
    }
}

impl Grid {
    /// A grid with a cost for each cell, for [`Metric::Cost`](crate::Metric::Cost). It asks `cost`
    /// about every cell in reading order. NaN and infinity are rock, and 0 is a cost like any other.
    ///
    /// ```
    /// use dungeon_core::{Grid, Moves, Position, Size, Solver};
    ///
    /// let grid = Grid::from_costs(Size::new(1, 1, 3), |cell| [1.0, 3.0, 9.0][cell.column()])?;
    /// let (from, to) = (Position::new(0, 0, 0), Position::new(0, 0, 2));
    /// assert_eq!(Solver::new().cost(&grid, from, to, Moves::new())?, Some(2.0 + 6.0));
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// A cost is negative or does not fit an `f32`, a side is 0, or memory is refused.
    pub fn from_costs(size: Size, mut cost: impl FnMut(Position) -> f64) -> Result<Self, Error> {
        let mut grid = GridBuilder::all_rock(size)?.build().with_costs(Costs::all_rock(size)?);
        size.positions().try_for_each(|cell| grid.set_cost(cell, cost(cell)))?;
        Ok(grid)
    }

    /// Whether it has a cost for each cell.
    pub fn is_weighted(&self) -> bool {
        self.costs.is_some()
    }

    /// `None` for rock. Without costs, an open cell costs 1.
    #[inline]
    pub fn cost(&self, position: Position) -> Option<f32> {
        self.is_open(position).then(|| self.cost_at(self.size().ordinal(position)))
    }

    /// The same for an open cell.
    #[inline]
    pub(crate) fn cost_at(&self, ordinal: usize) -> f32 {
        self.costs.as_ref().map_or(1.0, |costs| costs.get(ordinal))
    }

    /// Those of all the open cells, if it keeps them as a list.
    pub(crate) fn listed_costs(&self) -> Option<&[ListedCost]> {
        self.costs.as_ref()?.list()
    }

    /// [`Grid::cost`] for every cell in reading order, with infinity for rock.
    #[doc(hidden)]
    pub fn all_costs(&self) -> Result<impl DerefMut<Target = [f32]> + Send + Sync + use<>, Error> {
        let size = self.size();
        let mut all = WordsAs::<f32>::zeroed(size.cells())?;
        if let Some(costs) = self.costs()? {
            all.iter_mut().zip(costs).for_each(|(cost, &stored)| *cost = Costs::decode(stored));
            return Ok(all);
        }
        let rows = Size::new(size.levels(), size.rows(), 1).positions();
        for (first, costs) in rows.zip(all.chunks_mut(size.columns())) {
            for (column, costs) in (0..).step_by(64).zip(costs.chunks_mut(64)) {
                let open = self.run_along(
                    2,
                    Position::new(first.level(), first.row(), column),
                    costs.len(),
                );
                for (nth, cost) in costs.iter_mut().enumerate() {
                    *cost = if open >> nth & 1 != 0 { 1.0 } else { f32::INFINITY };
                }
            }
        }
        Ok(all)
    }

    /// For every cell, as they are stored.
    #[inline]
    pub(crate) fn costs(&self) -> Result<Option<&[u32]>, OutOfMemory> {
        self.costs.as_ref().map(|costs| Ok(&*costs.whole(self.size())?.cells)).transpose()
    }

    /// In reading order. There are none unless it is weighted.
    pub(crate) fn open_costs(&self) -> impl Iterator<Item = f32> {
        self.costs.iter().flat_map(|costs| costs.of_open_cells())
    }

    /// Of any open cell. Without costs it is 1.
    pub(crate) fn least_cost(&self) -> f32 {
        self.least().map_or(1.0, LeastCost::cost)
    }

    /// How many cells cost 0.
    pub(crate) fn free_cells(&self) -> u64 {
        self.least().filter(|least| least.cost() == 0.0).map_or(0, LeastCost::cells)
    }

    fn least(&self) -> Option<LeastCost> {
        self.costs.as_ref().map(|costs| costs.least())
    }

    /// Just the open cells have a finite cost.
    pub(crate) fn with_costs(self, costs: impl Into<CostStore>) -> Self {
        Self { costs: Some(Box::new(costs.into())), ..self }
    }
}
