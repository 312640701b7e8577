//! Finds the neighbours of a tile to which it has a better offer.

use fearless_simd::prelude::*;

use super::sweeper::{NO_ROWS, PLAIN, TURNED, TileSweeper, level_stride, row_start, row_stride};
use super::tiling::Faces;
use crate::bits::words::ones;
use crate::costs::tariff::offer;

impl<S: Simd, const SIDE: usize> TileSweeper<'_, S, SIDE> {
    /// Only the copy of a border is lowered. Its owner makes the same offers again.
    #[inline(always)]
    pub fn offer_over_faces(&mut self, number: usize, wakes: &mut Vec<(usize, Faces, f64)>) {
        for face in Self::FACES {
            let axis = face / 2;
            let copy = usize::from(axis == 2);
            let length = self.tiling.sides[axis];
            // One more step of the sweep from the opposite face leads into this border.
            let pair = if face % 2 == 0 { [1, 0] } else { [length, length + 1] };
            let sources = self.rows_of_sheet(axis, pair[0], &self.changed[copy]);
            let mut cells = NO_ROWS[PLAIN];
            let mut lowest = f64::INFINITY;
            for nth in ones(self.relax_sheet::<true>(axis, pair, sources, &mut cells)) {
                let (level, row) = if axis == 0 { (pair[1], nth) } else { (nth, pair[1]) };
                for cell in ones(cells[nth]) {
                    let place = if copy == PLAIN { [level, row, cell] } else { [level, cell, row] };
                    let total = self.totals[copy][Self::at(level, row) + cell - 1];
                    lowest = self.lesser_key(lowest, total, place);
                }
            }
            if lowest.is_finite() {
                let mut change = [0; 3];
                change[axis] = if face % 2 == 0 { -1 } else { 1 };
                wakes.push((self.tiling.neighbour(number, change), 1 << (face ^ 1), lowest));
            }
        }
    }

    /// To the tiles that share only an edge or a corner. Corners that must be avoided are not looked
    /// at, which at worst wakes a tile in vain.
    pub fn offer_over_edges(&self, number: usize, wakes: &mut Vec<(usize, Faces, f64)>) {
        let Self { tiling, rows, changed, .. } = self;
        let totals = &*self.totals[PLAIN];
        let costs = &*self.costs[PLAIN];
        let sides = tiling.sides;
        let halves = &tiling.halves;
        let strides = [level_stride(sides[2]) as isize, row_stride(sides[2]) as isize, 1];
        // By the axis that an edge runs along, and the two others.
        for (free, [one, other]) in [(0, [1, 2]), (1, [0, 2]), (2, [0, 1])] {
            let Some(half) = halves[1 << one | 1 << other] else { continue };
            for signs in [[-1, -1], [-1, 1], [1, -1], [1, 1]] {
                let mut place = [0; 3];
                let mut change = [0; 3];
                for (axis, sign) in [one, other].into_iter().zip(signs) {
                    place[axis] = if sign < 0 { 1 } else { sides[axis] };
                    change[axis] = sign;
                }
                // The edges of a flat tile are its corners, where the upper of the two rows has the move.
                let upper_row = if signs[0] < 0 { 0 } else { sides[1] };
                let half = rows.map_or(half, |rows| rows.diagonal[upper_row]);
                // For the tile before the edge's first cell, beside the edge, and after its last.
                let mut lowest = [f64::INFINITY; 3];
                let across = signs[0] * strides[one] + signs[1] * strides[other];
                for along in 1..=sides[free] {
                    place[free] = along;
                    if changed[PLAIN][place[0]] >> place[1]
                        & changed[TURNED][place[0]] >> place[2]
                        & 1
                        == 0
                    {
                        continue;
                    }
                    let from = row_start(sides[2], place[0], place[1]) + place[2] - 1;
                    for (shift, half) in [(-1, halves[7]), (0, Some(half)), (1, halves[7])] {
                        let (Some(half), to) =
                            (half, from.wrapping_add_signed(across + shift * strides[free]))
                        else {
                            continue;
                        };
                        let offered = offer(totals[from], half, costs[from], costs[to]);
                        if offered < totals[to] {
                            let mut target =
                                [0, 1, 2].map(|axis| place[axis].wrapping_add_signed(change[axis]));
                            target[free] = along.wrapping_add_signed(shift);
                            let which = usize::from(target[free] > 0)
                                + usize::from(target[free] > sides[free]);
                            lowest[which] = self.lesser_key(lowest[which], offered, target);
                        }
                    }
                }
                for (shift, lowest) in (-1..).zip(lowest).filter(|(_, lowest)| lowest.is_finite()) {
                    change[free] = shift;
                    wakes.push((
                        tiling.neighbour(number, change),
                        1 << (2 * one + usize::from(signs[0] < 0)),
                        lowest,
                    ));
                }
            }
        }
    }
}
