//! Which straight lines a route may take, and what they cost.

use std::hint::select_unpredictable;

use crate::bits::words::{are_all_set, bit};
use crate::geometry::line::{Crossings, RowBorders};
use crate::grid::Costs;
use crate::question::Setting;
use crate::{Connectivity, Corners, Grid, Moves, Position};

/// Lengths and costs are in units of the shortest move.
pub struct Lines<'a> {
    grid: &'a Grid,
    words: &'a [u64],
    moves: Moves,
    /// Without them, each open cell costs 1.
    costs: Option<&'a [u32]>,
    least_cost: f64,
    /// A line that crosses more borders at once has to mind the cells that it touches.
    most_axes: u8,
    spacing: [f64; 3],
}

/// What the axes that a line `crosses` add together.
#[inline(always)]
fn sum_of(crosses: [bool; 3], offsets: [isize; 3]) -> isize {
    let part = |axis: usize| select_unpredictable(crosses[axis], offsets[axis], 0);
    part(0) + part(1) + part(2)
}

impl<'a> Lines<'a> {
    pub fn new(grid: &'a Grid, setting: Setting, costs: Option<&'a [u32]>) -> Self {
        let is_long = |axis: usize| grid.size().0[axis] > 1;
        let side = |axis: usize| setting.moves.spacing()[axis] / setting.shortest();
        Self {
            grid,
            words: grid.words(),
            moves: setting.moves,
            costs,
            least_cost: costs.map_or(1.0, |_| grid.least_cost().into()),
            most_axes: match (setting.moves.corners(), setting.moves.connectivity()) {
                (Corners::Avoid, _) | (_, Connectivity::Faces) => 1,
                (Corners::Cut, Connectivity::Edges) => 2,
                (Corners::Cut, Connectivity::Corners) => 3,
            },
            spacing: [0, 1, 2].map(|axis| if is_long(axis) { side(axis) } else { 0.0 }),
        }
    }

    pub fn has_costs(&self) -> bool {
        self.costs.is_some()
    }

    #[inline(always)]
    fn length(&self, from: Position, to: Position) -> f64 {
        let along =
            |axis: usize| (to.0[axis] as i64 - from.0[axis] as i64) as f64 * self.spacing[axis];
        (along(0).powi(2) + along(1).powi(2) + along(2).powi(2)).sqrt()
    }

    /// No line between these cells costs less.
    #[inline(always)]
    pub fn least(&self, from: Position, to: Position) -> f64 {
        self.length(from, to) * self.least_cost
    }

    /// Of a line that is known to be clear.
    #[inline(always)]
    pub fn cost(&self, from: Position, to: Position) -> f64 {
        self.length(from, to) * self.costs.map_or(1.0, |costs| self.mean_cost(costs, from, to))
    }

    fn mean_cost(&self, costs: &[u32], from: Position, to: Position) -> f64 {
        let size = self.grid.size();
        let crossings = Crossings::new(from, to);
        let end = crossings.end;
        let offsets = [0, 1, 2].map(|axis| crossings.signs[axis] * size.strides()[axis] as isize);
        let part = |ordinal: usize, places: u64| {
            f64::from(Costs::decode(costs[ordinal])) * places as i64 as f64
        };
        let mut ordinal = size.ordinal(from);
        let mut entered = 0;
        let mut sum = 0.0;
        for (place, crosses) in crossings {
            sum += part(ordinal, place - entered);
            entered = place;
            ordinal = ordinal.wrapping_add_signed(sum_of(crosses, offsets));
        }
        (sum + part(ordinal, end - entered)) / end as f64
    }

    /// Whether a route may go straight from one open cell to the other.
    pub fn is_clear(&self, from: Position, to: Position) -> bool {
        let layout = self.grid.layout();
        let [start, end] = [from, to].map(|cell| layout.axes.apply(cell.0));
        if start[0] != end[0] {
            return self.is_clear_by_cells(from, to);
        }
        let gap = |axis: usize| end[axis] as isize - start[axis] as isize;
        self.is_clear_by_rows(layout.index(from), gap(1), gap(2))
    }

    /// For a line that stays in one stored level. Its cells in a row are bits side by side.
    fn is_clear_by_rows(&self, mut index: usize, rows: isize, columns: isize) -> bool {
        let row_offset = rows.signum() * self.grid.layout().row_stride as isize;
        let offsets = [0, row_offset, columns.signum()];
        let at =
            |index: usize, column: usize| index.wrapping_add_signed(offsets[2] * column as isize);
        let are_open = |index: usize, first: usize, last: usize| {
            let lowest = if columns < 0 { index - last } else { index + first };
            are_all_set(self.words, lowest, last - first + 1)
        };
        let mut first = 0;
        for (next, is_corner) in RowBorders::new(rows.unsigned_abs(), columns.unsigned_abs()) {
            let last = next - usize::from(is_corner);
            let is_barred = || !self.can_pass(at(index, last), [false, true, true], offsets);
            if !are_open(index, first, last) || self.most_axes < 2 && is_corner && is_barred() {
                return false;
            }
            index = index.wrapping_add_signed(row_offset);
            first = next;
        }
        are_open(index, first, columns.unsigned_abs())
    }

    fn is_clear_by_cells(&self, from: Position, to: Position) -> bool {
        let layout = self.grid.layout();
        let strides = layout.strides();
        let crossings = Crossings::new(from, to);
        let offsets = [0, 1, 2].map(|axis| crossings.signs[axis] * strides[axis] as isize);
        let mut index = layout.index(from);
        for (_, crosses) in crossings {
            let axes = u8::from(crosses[0]) + u8::from(crosses[1]) + u8::from(crosses[2]);
            if axes > self.most_axes && !self.can_pass(index, crosses, offsets) {
                return false;
            }
            index = index.wrapping_add_signed(sum_of(crosses, offsets));
            if !bit(self.words, index) {
                return false;
            }
        }
        true
    }

    /// For a line that leaves the cell at `index` through an edge or a corner, and so touches others.
    fn can_pass(&self, index: usize, crosses: [bool; 3], offsets: [isize; 3]) -> bool {
        let all = (0..3).fold(0, |all, axis| all | usize::from(crosses[axis]) << axis);
        let is_open = |axes: usize| {
            let offset = sum_of([axes & 1 != 0, axes & 2 != 0, axes & 4 != 0], offsets);
            bit(self.words, index.wrapping_add_signed(offset))
        };
        let parts = |whole: usize| (1..whole).filter(move |part| part & !whole == 0);
        // It must not slip through a wall that is closed to the moves on the grid.
        match (self.moves.corners(), self.moves.connectivity()) {
            (Corners::Avoid, _) => parts(all).all(is_open),
            (Corners::Cut, Connectivity::Faces) if all == 0b111 => [0b011, 0b101, 0b110]
                .into_iter()
                .any(|pair| is_open(pair) && parts(pair).any(is_open)),
            (Corners::Cut, _) => parts(all).any(is_open),
        }
    }
}
