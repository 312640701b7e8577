//! What one side knows of the cells that it has reached.
//!
//! They are kept in bricks, which are made when they are first needed. So a thin road takes little
//! memory, and most neighbours of a cell lie close to it.

use super::block::ROW_LANES;
use super::bricking::{BRICK_CELLS, Bricking};
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::words_as::WordsAs;
use crate::geometry::step::Step;

const BRICK_BYTES: usize = BRICK_CELLS * (size_of::<f64>() + size_of::<Step>());

/// With this many bricks, it is likely to fill a huge page.
const DENSE_BRICKS: usize = 512;

pub struct Labels {
    /// For each brick of the grid, its place among those that are made. Place 0 is unreached for ever.
    places: WordsAs<u32>,
    totals: WordsAs<f64>,
    arrivals: WordsAs<u8>,
    /// The numbers of the bricks that are made, in that order.
    made: Vec<usize>,
    /// By place, the least total in each.
    least: Vec<f64>,
}

/// The totals, for a loop, which then finds their memory only once.
#[derive(Clone, Copy)]
pub struct BrickTotals<'a> {
    places: &'a [u32],
    totals: &'a [f64],
}

impl<'a> BrickTotals<'a> {
    /// Off the grid, it is any total.
    #[inline(always)]
    pub fn at(self, address: usize) -> &'a f64 {
        &self.totals[index_of(self.places, address)]
    }

    /// From the cell before this one. Only the totals in its own brick are true.
    #[inline(always)]
    pub fn row_round(self, address: usize) -> &'a [f64] {
        &self.totals[index_of(self.places, address).saturating_sub(1)..][..ROW_LANES]
    }
}

#[inline(always)]
fn index_of(places: &[u32], address: usize) -> usize {
    let place = places.get(address / BRICK_CELLS).map_or(0, |&place| place as usize);
    place * BRICK_CELLS + address % BRICK_CELLS
}

impl Labels {
    /// It runs out of memory at `most_bytes`.
    pub fn new(bricking: &Bricking, most_bytes: usize) -> Result<Self, OutOfMemory> {
        let room = bricking.bricks().min((most_bytes / BRICK_BYTES) as u64).min(u32::MAX.into());
        let cells = (room + 1) * BRICK_CELLS as u64;
        let mut totals = WordsAs::sparse(cells + ROW_LANES as u64)?;
        totals[..BRICK_CELLS].fill(f64::INFINITY);
        let places = WordsAs::sparse(bricking.bricks())?;
        let arrivals = WordsAs::sparse(cells)?;
        Ok(Self { places, totals, arrivals, made: Vec::new(), least: vec![f64::INFINITY] })
    }

    pub fn made(&self) -> &[usize] {
        &self.made
    }

    pub fn bytes(&self) -> usize {
        self.made.len() * BRICK_BYTES
    }

    /// Whether this brick is one of the first `count` that it made.
    pub fn has_among_first(&self, count: usize, number: usize) -> bool {
        (1..=count).contains(&(self.places[number] as usize))
    }

    /// Infinite for a number that no brick has.
    #[inline]
    pub fn least_of_brick(&self, number: usize) -> f64 {
        self.least[self.places.get(number).map_or(0, |&place| place as usize)]
    }

    pub fn totals_of_brick(&self, number: usize) -> &[f64] {
        &self.totals[index_of(&self.places, number * BRICK_CELLS)..][..BRICK_CELLS]
    }

    #[inline(always)]
    pub fn total(&self, address: usize) -> f64 {
        *self.totals().at(address)
    }

    #[inline(always)]
    pub fn totals(&self) -> BrickTotals<'_> {
        BrickTotals { places: &self.places, totals: &self.totals }
    }

    /// Of a cell that is reached.
    pub fn arrival(&self, address: usize) -> Step {
        Step::nth(self.arrivals[index_of(&self.places, address)].into())
    }

    #[inline(always)]
    pub fn set(&mut self, address: usize, total: f64, arrival: Step) -> Result<(), OutOfMemory> {
        let mut index = index_of(&self.places, address);
        if index < BRICK_CELLS {
            index += self.make(address / BRICK_CELLS)?;
        }
        self.totals[index] = total;
        self.arrivals[index] = arrival.ordinal() as u8;
        let least = &mut self.least[index / BRICK_CELLS];
        *least = total.min(*least);
        Ok(())
    }

    /// Returns the index of its first cell.
    #[cold]
    fn make(&mut self, number: usize) -> Result<usize, OutOfMemory> {
        let place = self.made.len() + 1;
        if place == DENSE_BRICKS {
            self.totals.expect_dense_use();
        }
        let first = place * BRICK_CELLS;
        self.totals.get_mut(first..first + BRICK_CELLS).ok_or(OutOfMemory)?.fill(f64::INFINITY);
        self.made.try_push(number)?;
        self.least.try_push(f64::INFINITY)?;
        self.places[number] = place as u32;
        Ok(first)
    }
}
