//! What a visit has gained, kept apart by the sides of its tile.

use fearless_simd::{Simd, i32x16};

use super::row::Row;
use crate::tiles::Parts;

/// What has gained in some rows of a tile.
#[derive(Clone, Copy)]
pub struct Gains<S: Simd> {
    /// The greatest new credit in each column.
    pub credits: Row<S>,
    /// Those that gained in the first column, in any, and in the last.
    pub parts: [Parts; 3],
}

/// By the first level, any level and the last; and then by rows in the same way.
pub type GainsBySide<S> = [[Gains<S>; 3]; 3];

/// Over all the cells that have gained in a visit, in each lane.
pub struct Tally<S: Simd> {
    /// How many were unreached before.
    pub reached: i32x16<S>,
    pub least_credit: i32x16<S>,
}

impl<S: Simd> Gains<S> {
    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.credits = self.credits.max(other.credits);
        for (parts, other) in self.parts.iter_mut().zip(other.parts) {
            *parts |= other;
        }
    }
}
