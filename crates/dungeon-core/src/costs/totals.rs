//! The least cost so far from the start to each cell.
//!
//! A total is an `f64`, so that a long route does not drift. Its two halves are kept apart: the high
//! ones then become the field of `f32` in place, and a search needs no memory for its result.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u32x16, u64x8};

use crate::bits::OutOfMemory;
use crate::bits::words::union;
use crate::bits::words_as::WordsAs;
use crate::error::QuestionError;
use crate::threads::{JOB_WEIGHT, Threads};
use crate::{Error, LengthField, Size};

/// Stored bits differ from the float's by these, so that fresh memory is unreached.
const UNREACHED: u64 = f64::INFINITY.to_bits();

/// A solver keeps the totals of a grid with up to this many cells, 64 MB, also after a long search.
/// Clearing what was touched is faster than getting fresh memory.
const MOST_KEPT_CELLS: usize = 1 << 23;

/// The low halves begin this far into their memory. Where a row is a power of two long, the halves and the
/// costs of a column would else all compete for one set of the cache.
const LOW_OFFSET: usize = 344;

#[derive(Default)]
pub struct TotalsMemory {
    high: WordsAs<u32>,
    low: WordsAs<u32>,
    /// Without this, the memory is not used again. So an error leaves nothing behind.
    pub touched: Option<Touched>,
    is_dense: bool,
}

/// Every cell that is not unreached is one of these.
#[derive(Default)]
pub struct Touched {
    pub cells: Vec<usize>,
    pub rows: Vec<Range<usize>>,
}

/// Of some cells that follow one another in reading order.
pub struct Totals<'a> {
    pub high: &'a mut [u32],
    pub low: &'a mut [u32],
}

#[inline(always)]
pub fn decode(high: u32, low: u32) -> f64 {
    f64::from_bits((u64::from(high) << 32 | u64::from(low)) ^ UNREACHED)
}

#[inline(always)]
pub fn encode(total: f64) -> (u32, u32) {
    let bits = total.to_bits() ^ UNREACHED;
    ((bits >> 32) as u32, bits as u32)
}

/// As [`decode`], for two vectors' worth of cells.
#[inline(always)]
pub fn decode_vector<S: Simd>(high: u32x16<S>, low: u32x16<S>) -> (f64x8<S>, f64x8<S>) {
    let high = (high ^ (UNREACHED >> 32) as u32).widen();
    let low = low.widen();
    ((high.0 << 32 | low.0).bitcast(), (high.1 << 32 | low.1).bitcast())
}

#[inline(always)]
pub fn encode_vector<S: Simd>(first: f64x8<S>, second: f64x8<S>) -> (u32x16<S>, u32x16<S>) {
    let first: u64x8<S> = first.bitcast();
    let second: u64x8<S> = second.bitcast();
    ((first >> 32).narrow(second >> 32) ^ (UNREACHED >> 32) as u32, first.narrow(second))
}

impl Totals<'_> {
    #[inline(always)]
    pub fn get(&self, ordinal: usize) -> f64 {
        decode(self.high[ordinal], self.low[ordinal])
    }

    /// A bit for each of 64 cells from `first` on. It is set at least where the total is within `bound`.
    #[inline(always)]
    pub fn may_be_within(&self, first: usize, bound: f64) -> u64 {
        let Some(high) = self.high[first..].first_chunk::<64>() else { return !0 };
        let most = (bound.to_bits() >> 32) as u32;
        let is_within = |nth: usize| (high[nth] ^ (UNREACHED >> 32) as u32) <= most;
        (0..64).fold(0, |bits, nth| bits | u64::from(is_within(nth)) << nth)
    }

    #[inline(always)]
    pub fn set(&mut self, ordinal: usize, total: f64) {
        (self.high[ordinal], self.low[ordinal]) = encode(total);
    }
}

impl TotalsMemory {
    /// Makes every cell unreached. After a short search that takes no new memory.
    pub fn begin(&mut self, size: Size) -> Result<(), OutOfMemory> {
        match self.touched.take() {
            Some(mut touched) if self.high.len() as u64 == size.cells() => {
                let mut totals = self.totals();
                touched.cells.drain(..).for_each(|ordinal| totals.set(ordinal, f64::INFINITY));
                for row in touched.rows.drain(..) {
                    totals.high[row.clone()].fill(0);
                    totals.low[row].fill(0);
                }
                self.touched = Some(touched);
            }
            _ => {
                // Freed first, so that old and new are never held together.
                *self = Self::default();
                let high = WordsAs::sparse(size.cells())?;
                let low = WordsAs::sparse(size.cells() + LOW_OFFSET as u64)?;
                let touched = Some(Touched::default());
                *self = Self { high, low, touched, is_dense: false };
            }
        }
        Ok(())
    }

    pub fn is_given_back(&self) -> bool {
        self.high.is_empty()
    }

    pub fn is_dense(&self) -> bool {
        self.is_dense
    }

    pub fn is_worth_keeping(&self) -> bool {
        !self.is_dense || self.high.len() <= MOST_KEPT_CELLS
    }

    /// Gives back memory that will not be used again.
    pub fn end(&mut self) {
        if self.touched.is_none() {
            *self = Self::default();
        }
    }

    pub fn expect_dense_use(&mut self) {
        if !std::mem::replace(&mut self.is_dense, true) {
            self.high.expect_dense_use();
            self.low.expect_dense_use();
        }
    }

    #[inline(always)]
    pub fn totals(&mut self) -> Totals<'_> {
        Totals { high: &mut self.high, low: &mut self.low[LOW_OFFSET..] }
    }

    /// Each total times `unit`, as a [`LengthField`] stores it. Those above `bound` are unreached.
    pub fn take_field(
        &mut self,
        unit: f64,
        bound: f64,
        threads: &Threads,
    ) -> Result<WordsAs<u32>, Error> {
        let Self { mut high, low, .. } = std::mem::take(self);
        let low = &low[LOW_OFFSET..];
        let shares = high.chunks_mut(JOB_WEIGHT as usize).zip(low.chunks(JOB_WEIGHT as usize));
        let jobs =
            shares.map(|(high, low)| (high.len() as u64, move || narrow(high, low, unit, bound)));
        if threads.all(jobs) { Ok(high) } else { Err(QuestionError::OutOfRange.into()) }
    }
}

/// A total as a field has it, and whether that fits an `f32`.
#[inline(always)]
pub fn narrowed(total: f64, unit: f64, bound: f64) -> (f32, bool) {
    let bound = bound.min(f64::MAX);
    let value = if total <= bound { (total * unit) as f32 } else { f32::INFINITY };
    let is_normal = (f32::MIN_POSITIVE..f32::INFINITY).contains(&value);
    (value, (total > bound) | (total == 0.0) | is_normal)
}

/// Says whether every value fits an `f32`.
fn narrow(high: &mut [u32], low: &[u32], unit: f64, bound: f64) -> bool {
    /// Where this many cells are all unreached, their memory is left alone.
    const PIECE: usize = 64;
    let mut all_fit = true;
    for (high, low) in high.chunks_mut(PIECE).zip(low.chunks(PIECE)) {
        if union(high) == 0 {
            continue;
        }
        for (high, &low) in high.iter_mut().zip(low) {
            let (value, fits) = narrowed(decode(*high, low), unit, bound);
            all_fit &= fits;
            *high = LengthField::encode(value);
        }
    }
    all_fit
}
