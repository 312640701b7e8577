//! What a move costs.
//!
//! Every method works out an offer in exactly the same way, and a lower total never gives a higher
//! offer. So there is one least set of totals in which no offer is an improvement, and it does not
//! matter in which order, or on how many threads, they come to it.

use crate::bits::words::ones;
use crate::error::does_not_fit;
use crate::geometry::step::Step;
use crate::grid::{Costs, Surroundings};
use crate::question::{Request, Setting, exact_half};
use crate::{Corners, Error, Grid, Metric, Moves, Position, RowSpacing, Size, prices};

const STEPS_HAVE_NO_SIZE: &str = "a spacing for each row is for a length or a cost, not for steps";

/// One grid with one rule for moving.
pub struct Tariff<'a> {
    pub grid: &'a Grid,
    pub moves: Moves,
    /// Empty for lengths, where every open cell costs 1.
    pub costs: &'a [u32],
    /// Totals are in this unit, which keeps them within range.
    pub unit: f64,
    pub avoids_corners: bool,
    /// By a bit for each axis that it goes along: half the length of a move, or 0 if there is no such move.
    pub halves: [f64; 8],
    /// If there are any, `halves` only says which moves there are.
    pub rows: Option<&'a RowSpacing>,
    surroundings: Surroundings<'a>,
    /// By the bit of the neighbour in the surroundings.
    ways: [WayRule; 32],
    all_ways: u32,
    /// By step, that bit.
    bits: [u32; 32],
}

/// A move from one cell.
#[derive(Clone, Copy)]
pub struct Way {
    pub step: Step,
    /// What it adds to an ordinal, wrapping.
    pub offset: usize,
    pub half: f64,
}

/// What holds for a move from any cell.
#[derive(Clone, Copy)]
struct WayRule {
    /// As it is with one spacing.
    way: Way,
    /// That of its half length, among those of the cell's row.
    place: u8,
    /// The surrounding cells that must be open.
    needs: u32,
}

impl WayRule {
    #[inline(always)]
    fn with(&self, halves: &[f64; 8]) -> Way {
        Way { half: halves[usize::from(self.place) % 8], ..self.way }
    }
}

/// The total for a cell of the cost `to`, by a move from one with the cost `from` and this total.
#[inline(always)]
pub fn offer(total: f64, half: f64, from: f64, to: f64) -> f64 {
    total + half * from + half * to
}

impl<'a> Tariff<'a> {
    pub fn new(grid: &'a Grid, request: &Request<'a>) -> Result<Self, Error> {
        Self::without_costs(grid, request)?.with_costs_for(request)
    }

    /// The grid may have to spread them out first.
    pub fn with_costs_for(mut self, request: &Request) -> Result<Self, Error> {
        if let Metric::Cost(_) = request.metric {
            self.costs = self.grid.costs()?.expect("the grid is weighted");
        }
        Ok(self)
    }

    pub fn without_costs(grid: &'a Grid, request: &Request<'a>) -> Result<Self, Error> {
        let moves = match request.metric {
            Metric::Steps if request.rows.is_some() => {
                return Err(does_not_fit(STEPS_HAVE_NO_SIZE));
            }
            Metric::Cost(_) if !grid.is_weighted() => {
                return Err(does_not_fit("this grid has no costs"));
            }
            Metric::Steps => Moves::new(),
            Metric::Length(moves) | Metric::Cost(moves) => moves,
        };
        let rows = request.rows;
        let setting = Setting::with_rows(grid, moves, rows)?;
        let no_way = Way { step: Step::NONE, offset: 0, half: 0.0 };
        let mut tariff = Self {
            grid,
            moves: setting.moves,
            costs: &[],
            unit: rows.map_or(setting.shortest(), RowSpacing::unit),
            avoids_corners: moves.corners() == Corners::Avoid,
            halves: [0.0; 8],
            rows,
            surroundings: Surroundings::new(grid.layout(), grid.words()),
            ways: [WayRule { way: no_way, place: 0, needs: 0 }; 32],
            all_ways: 0,
            bits: [0; 32],
        };
        for step in setting.steps() {
            let half = &mut tariff.halves[step.axes()];
            if *half == 0.0 {
                *half = exact_half(setting.moves.length_of(step, setting.shortest()));
            }
            let place = if rows.is_some() { RowSpacing::place_of(step) } else { step.axes() };
            let bit = setting.bit_of(step.change());
            tariff.ways[bit.ilog2() as usize] = WayRule {
                way: Way { step, offset: grid.size().offset(step), half: *half },
                place: place as u8,
                needs: setting.cells_under([0; 3], step),
            };
            tariff.all_ways |= bit;
            tariff.bits[step.ordinal()] = bit;
        }
        Ok(tariff)
    }

    /// The highest total that is within this cut-off. Rounding must not shut out a cell right on it.
    pub fn within(&self, cut_off: f64) -> f64 {
        const SLACK: f64 = 1.0 + 1e-7;
        // A cut-off may be -0.
        cut_off.abs() / self.unit * SLACK
    }

    pub fn size(&self) -> Size {
        self.grid.size()
    }

    /// Whether no move from `cell` leaves the grid.
    #[inline(always)]
    pub fn is_inner(&self, cell: Position) -> bool {
        let sides = self.size().0;
        let along = |axis: usize| sides[axis] == 1 || (1..sides[axis] - 1).contains(&cell.0[axis]);
        along(0) && along(1) && along(2)
    }

    pub fn neighbours(&self) -> u64 {
        self.all_ways.count_ones().into()
    }

    /// In a queue, if all its neighbours are open.
    pub fn most_work_of_a_cell(&self) -> u64 {
        prices::QUEUE_CELL + self.neighbours() * prices::QUEUE_NEIGHBOUR
    }

    pub fn least_cost(&self) -> f64 {
        if self.costs.is_empty() { 1.0 } else { self.grid.least_cost().into() }
    }

    /// As `halves`, with `None` for 0. With rows, the least that each is anywhere.
    pub fn least_halves(&self) -> [Option<f64>; 8] {
        let halves = self.rows.map_or(&self.halves, RowSpacing::least_halves);
        std::array::from_fn(|axes| (self.halves[axes] > 0.0).then_some(halves[axes]))
    }

    /// Of the shortest move, or 0 if there is no move.
    pub fn least_half(&self) -> f64 {
        self.least_halves().into_iter().flatten().reduce(f64::min).unwrap_or(0.0)
    }

    /// Of an open cell.
    #[inline(always)]
    pub fn cost(&self, ordinal: usize) -> f64 {
        self.costs.get(ordinal).map_or(1.0, |&cost| Costs::decode(cost).into())
    }

    #[inline(always)]
    fn halves_from(&self, cell: Position) -> &[f64; 8] {
        self.rows.map_or(&self.halves, |rows| rows.halves_from(cell.row()))
    }

    /// Every move of the rule from `cell`, whatever is in its way.
    #[inline(always)]
    pub fn ways(&self, cell: Position) -> impl Iterator<Item = Way> {
        let halves = self.halves_from(cell);
        ones(self.all_ways.into()).map(|bit| self.ways[bit % 32].with(halves))
    }

    #[inline(always)]
    pub fn way(&self, cell: Position, step: Step) -> Option<Way> {
        let bit = self.bits[step.ordinal()].checked_ilog2()?;
        Some(self.ways[bit as usize].with(self.halves_from(cell)))
    }

    /// The moves that can be made from `cell`.
    #[inline(always)]
    pub fn ways_from(&self, cell: Position) -> impl Iterator<Item = Way> {
        self.ways_from_as::<false>(cell)
    }

    /// The same as bits, from the cell at this index of the grid's layout.
    #[inline(always)]
    pub fn steps_at(&self, index: usize) -> u32 {
        let open = self.surroundings.of(index);
        let moves = open & self.all_ways;
        if !self.avoids_corners {
            return moves;
        }
        let is_blocked = |&bit: &usize| self.ways[bit % 32].needs & !open != 0;
        ones(moves.into()).filter(is_blocked).fold(moves, |moves, bit| moves ^ 1 << bit)
    }

    /// The bits of the moves that pass this test.
    pub fn steps_where(&self, test: impl Fn(Step) -> bool) -> u32 {
        ones(self.all_ways.into())
            .filter(|&bit| test(self.ways[bit].way.step))
            .map(|bit| 1 << bit)
            .sum()
    }

    /// What the move of this bit adds to an ordinal, wrapping.
    #[inline(always)]
    pub fn offset_of_bit(&self, bit: usize) -> usize {
        self.ways[bit % 32].way.offset
    }

    /// By those bits, with one spacing: each move, and the bit of the move back.
    pub fn ways_by_bit(&self) -> [(Way, u32); 32] {
        self.ways.map(|rule| (rule.way, self.bits[rule.way.step.reversed().ordinal()]))
    }

    /// Whether it has costs, and one spacing. A hot loop is compiled apart for that usual case, and
    /// passes it on to the methods below.
    pub fn is_plain(&self) -> bool {
        !self.costs.is_empty() && self.rows.is_none()
    }

    #[inline(always)]
    pub fn cost_as<const IS_PLAIN: bool>(&self, ordinal: usize) -> f64 {
        if IS_PLAIN { Costs::decode(self.costs[ordinal]).into() } else { self.cost(ordinal) }
    }

    #[inline(always)]
    pub fn ways_from_as<const IS_PLAIN: bool>(&self, cell: Position) -> impl Iterator<Item = Way> {
        let halves = (!IS_PLAIN).then(|| self.halves_from(cell));
        let steps = self.steps_at(self.grid.layout().index(cell));
        let rules = ones(steps.into()).map(|bit| &self.ways[bit % 32]);
        rules.map(move |rule| match halves {
            Some(halves) if !IS_PLAIN => rule.with(halves),
            _ => rule.way,
        })
    }
}
