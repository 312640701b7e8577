//! What each move costs, and which moves are worth trying from a cell.
//!
//! In open space most orders of the same moves are equally short. Only one is followed: that with
//! the diagonals first. So after a move, a neighbour is passed over if the cell before has another
//! way to it, of one or two moves, that is shorter, or as short and ends in a lower [`Step`]:
//!
//! ```text
//! . . .        . # x        p is the cell before and c the present one. In the open only the
//! p c x        p c x        cell ahead is tried. Rock takes away p's other way, and so forces
//! . . .        . . .        a turn.
//! ```
//!
//! No cell is lost. Of the cells just before it on its shortest routes, take the one with the
//! lowest last step. That one cannot pass it over, since the other way would be shorter than the
//! shortest, or would end in a lower step still.

use crate::Corners;
use crate::astar::heuristic::Weights;
use crate::astar::jump::{Diagonals, PlaneMoves};
use crate::bits::OutOfMemory;
use crate::bits::words::ones;
use crate::geometry::step::{STEP_SLOTS, Step};
use crate::grid::Plane;
use crate::question::Setting;

/// Other ways that are looked at for each neighbour. Leaving some out only costs work.
const OTHER_WAYS: usize = 3;

/// The 27 surrounding cells are looked up this many at a time, which keeps the tables in the cache.
const PART_CELLS: usize = 7;
const PARTS: usize = 4;

/// With at least this many units to a move, its cost is right to one part in eight million.
pub const LEAST_COST: u64 = 1 << 22;

/// In halves of words, a bit for each step: whether it is blocked, and whether each other way is.
type Blocked = [u64; 2];

/// For each part of the surroundings, what is blocked by each pattern of open cells in it.
type BlockedTable = [[Blocked; 1 << PART_CELLS]; PARTS];

/// For each step, the cells that it and each other way need to be open; `None` if there is no such.
type Needs = [[Option<u32>; 1 + OTHER_WAYS]; STEP_SLOTS];

pub struct Rule {
    pub setting: Setting,
    /// That of the shortest move.
    pub least_cost: u64,
    pub weights: Weights,
    /// The length of a cost of 1.
    pub unit: Unit,
    /// By step; 0 for those that there are not.
    pub costs: [u64; STEP_SLOTS],
    /// By step: the surrounding cells that have a straighter way to where it leads, or are there.
    pub nearer_starts: [u32; STEP_SLOTS],
    /// By the step that arrived.
    tables: Vec<BlockedTable>,
}

/// In two factors, since their product may be too small for a float.
#[derive(Clone, Copy, PartialEq)]
pub struct Unit {
    pub spacing: f64,
    pub share: f64,
}

impl Unit {
    #[inline(always)]
    pub fn length(self, cost: f64) -> f64 {
        cost * self.share * self.spacing
    }

    pub fn cost(self, length: f64) -> f64 {
        length / self.spacing / self.share
    }
}

impl Rule {
    pub fn new(setting: Setting, least_cost: u64) -> Result<Self, OutOfMemory> {
        let spacing = setting.shortest();
        let mut costs = [0; STEP_SLOTS];
        let mut by_axes = [None; 8];
        for step in setting.steps() {
            let length = setting.moves.length_of(step, spacing);
            // Even, so that the estimate can halve a sum of them.
            costs[step.ordinal()] = (length * (least_cost / 2) as f64).round() as u64 * 2;
            by_axes[step.axes()] = Some(costs[step.ordinal()]);
        }
        let unit = Unit { spacing, share: 1.0 / least_cost as f64 };
        let weights = Weights::new(by_axes);
        let nearer_starts = nearer_starts(setting);
        let mut rule =
            Self { setting, least_cost, weights, unit, costs, nearer_starts, tables: Vec::new() };
        let mut by_change = [None; 125];
        for step in setting.steps() {
            by_change[slot(step.change())] = Some(step);
        }
        rule.tables.try_reserve_exact(Step::NONE.ordinal() + 1)?;
        for before in (0..=Step::NONE.ordinal()).map(Step::nth) {
            let mut needs: Needs = Default::default();
            for step in setting.steps().filter(|&step| step != before.reversed()) {
                let needs = &mut needs[step.ordinal()];
                needs[0] = Some(setting.cells_under([0; 3], step));
                if costs[before.ordinal()] != 0 {
                    needs[1..].copy_from_slice(&rule.other_ways(before, step, &by_change));
                }
            }
            rule.tables.push(tabulate(&needs));
        }
        Ok(rule)
    }

    /// What must be open besides, for each of the easiest ways that make `step` after `before` useless.
    fn other_ways(
        &self,
        before: Step,
        step: Step,
        by_change: &[Option<Step>; 125],
    ) -> [Option<u32>; OTHER_WAYS] {
        let setting = self.setting;
        let origin = before.reversed().change();
        let known = setting.cells_under([0; 3], step) | setting.cells_under(origin, before);
        let step_from = |from: [isize; 3]| {
            by_change[slot([0, 1, 2].map(|axis| step.change()[axis] - from[axis]))]
        };
        let cost = |step: Step| self.cost(step);
        let rank = (cost(before) + cost(step), step.ordinal());

        let direct = step_from(origin).filter(|&direct| cost(direct) < rank.0);
        let mut ways = Vec::from_iter(direct.map(|direct| setting.cells_under(origin, direct)));
        for first in setting.steps() {
            let middle = [0, 1, 2].map(|axis| origin[axis] + first.change()[axis]);
            if middle.iter().all(|at| at.abs() <= 1)
                && let Some(second) = step_from(middle)
                && (cost(first) + cost(second), second.ordinal()) < rank
            {
                ways.push(setting.cells_under(origin, first) | setting.cells_under(middle, second));
            }
        }
        ways.sort_by_key(|cells| (cells & !known).count_ones());
        let mut kept = [None; OTHER_WAYS];
        for cells in ways.into_iter().map(|cells| cells & !known) {
            if kept.iter().flatten().all(|easier: &u32| easier & !cells != 0)
                && let Some(free) = kept.iter_mut().find(|way| way.is_none())
            {
                *free = Some(cells);
            }
        }
        kept
    }

    /// The steps to try from a cell, a bit for each.
    #[inline(always)]
    pub fn onward(&self, arrival: Step, open: u32) -> u64 {
        let mut blocked = Blocked::default();
        for (nth, part) in self.tables[arrival.ordinal()].iter().enumerate() {
            blocked = union(blocked, part[(open >> (nth * PART_CELLS)) as usize % part.len()]);
        }
        let halves = (blocked[0] ^ u64::from(u32::MAX)) & blocked[1];
        halves & halves >> 32
    }

    #[inline(always)]
    pub fn cost(&self, step: Step) -> u64 {
        self.costs[step.ordinal() % STEP_SLOTS]
    }

    /// The greatest cost that is within `length`. Rounding must not shut out a cell right on it.
    pub fn cost_within(&self, length: f64) -> u128 {
        (self.unit.cost(length) * (1.0 + 1.0 / LEAST_COST as f64)) as u128
    }

    pub fn on_plane(&self, plane: &Plane) -> PlaneMoves {
        let [down, right, diagonal] =
            [[1, 0], [0, 1], [1, 1]].map(|way| self.cost(plane.step(way)));
        let (diagonals, saving) = match (diagonal, self.setting.moves.corners()) {
            (0, _) => (Diagonals::None, 0),
            (_, Corners::Cut) => (Diagonals::CuttingCorners, down + right - diagonal),
            (_, Corners::Avoid) => (Diagonals::AvoidingCorners, down + right - diagonal),
        };
        PlaneMoves { diagonals, straight: [down, right], saving }
    }

    pub fn greatest_cost(&self) -> u64 {
        self.costs.into_iter().fold(1, u64::max)
    }
}

/// Each change is from -2 to 2.
fn slot(change: [isize; 3]) -> usize {
    change.into_iter().fold(0, |slot, change| slot * 5 + (change + 2) as usize)
}

#[inline(always)]
fn union(one: Blocked, other: Blocked) -> Blocked {
    [one[0] | other[0], one[1] | other[1]]
}

fn tabulate(needs: &Needs) -> BlockedTable {
    let always = missing_ways(needs);
    let by_rock = ways_through_each_cell(needs);
    let mut table = [[always; 1 << PART_CELLS]; PARTS];
    for (patterns, by_rock) in table.iter_mut().zip(by_rock.chunks(PART_CELLS)) {
        add_rock(patterns, by_rock);
    }
    table
}

/// Marks one way of a step. Way 0 is the step itself.
fn block(blocked: &mut Blocked, step: usize, way: usize) {
    blocked[way / 2] |= 1 << (way % 2 * STEP_SLOTS + step);
}

/// The ways that there are not, and that so count as blocked whatever is open.
fn missing_ways(needs: &Needs) -> Blocked {
    let mut missing = Blocked::default();
    for (step, ways) in needs.iter().enumerate() {
        for way in (0..ways.len()).filter(|&way| ways[way].is_none()) {
            block(&mut missing, step, way);
        }
    }
    missing
}

/// For each surrounding cell, the ways that rock in it blocks.
fn ways_through_each_cell(needs: &Needs) -> [Blocked; PARTS * PART_CELLS] {
    let mut by_rock = [Blocked::default(); PARTS * PART_CELLS];
    for (step, ways) in needs.iter().enumerate() {
        for (way, cells) in ways.iter().enumerate() {
            for cell in ones(cells.unwrap_or(0).into()) {
                block(&mut by_rock[cell], step, way);
            }
        }
    }
    by_rock
}

/// Fills in each pattern of one part's open cells, from the last, in which all are open. Each is a
/// later one with one more cell of rock:
///
/// ```text
/// blocked by 1010011  =  blocked by 1010111  +  blocked by rock in cell 2
/// ```
fn add_rock(patterns: &mut [Blocked; 1 << PART_CELLS], by_rock: &[Blocked]) {
    for open in (0..patterns.len() - 1).rev() {
        let rock = open.trailing_ones() as usize;
        patterns[open] = union(patterns[open | 1 << rock], by_rock[rock]);
    }
}

fn nearer_starts(setting: Setting) -> [u32; STEP_SLOTS] {
    let mut by_step = [0; STEP_SLOTS];
    for step in setting.steps() {
        let change = step.change();
        let without =
            |left_out: usize| [0, 1, 2].map(|axis| if axis == left_out { 0 } else { change[axis] });
        let others = (0..3).map(without).chain([change]).filter(|&other| other != [0; 3]);
        by_step[step.ordinal()] = others.fold(0, |cells, other| cells | setting.bit_of(other));
    }
    by_step
}
