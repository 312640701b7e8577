//! A field in pieces that threads can read and write side by side.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, MutexGuard};

use fearless_simd::Simd;

use super::lattice::Lattice;
use super::row::LANES;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::bits::vectors::prefetch_address;
use crate::bits::words::touch_pages;
use crate::threads::{JOB_WEIGHT, Outlet, Threads};
use crate::{Position, Size};

pub struct Bands<'a> {
    bands: Vec<Mutex<Band<'a>>>,
    lattice: Lattice,
    /// Of the bands.
    counts: Size,
    /// Of the first cell.
    address: usize,
}

/// The cells from the first level and row of a tile to those of the next, in all columns.
#[derive(Default)]
#[repr(align(64))]
pub struct Band<'a> {
    pub levels: Vec<&'a mut [u32]>,
    /// Until then, all its cells are unreached.
    pub is_touched: bool,
}

impl Band<'_> {
    #[cold]
    pub fn touch(&mut self) {
        self.is_touched = true;
        self.levels.iter_mut().for_each(|cells| touch_pages(cells));
    }
}

impl<'a> Bands<'a> {
    /// All the `cells` are unreached.
    pub fn new(cells: &'a mut [u32], lattice: &Lattice) -> Result<Self, OutOfMemory> {
        let Lattice { size, pitches: [pitch, ..], .. } = *lattice;
        let counts = Size::new(size.levels().div_ceil(pitch), size.rows().div_ceil(pitch), 1);
        let address = cells.as_ptr().addr();
        let mut bands = Vec::new();
        bands.try_reserve_exact(counts.cells() as usize)?;
        bands.resize_with(counts.cells() as usize, Mutex::<Band>::default);
        for (level, cells) in cells.chunks_mut(size.strides()[0]).enumerate() {
            let bands = &mut bands[level / pitch * counts.rows()..];
            for (band, cells) in bands.iter_mut().zip(cells.chunks_mut(pitch * size.columns())) {
                band.get_mut().expect("a new lock").levels.try_push(cells)?;
            }
        }
        Ok(Self { bands, lattice: *lattice, counts, address })
    }

    /// The band at this place among them.
    #[inline(always)]
    pub fn lock(&self, level: usize, row: usize) -> MutexGuard<'_, Band<'a>> {
        self.bands[level * self.counts.rows() + row].lock().expect("no panic in a search")
    }

    /// Takes all the memory now, side by side. While one thread waits for a huge page in the middle of a
    /// search, the others soon wait for its tile.
    pub fn touch_all(&self, threads: &Threads) {
        // Whole levels, or rows of a flat grid. So few pages are shared between jobs.
        let a_slab = if self.lattice.is_flat() { 1 } else { self.counts.rows() };
        let of_a_slab = self.lattice.size.cells() / (self.bands.len() / a_slab) as u64;
        let slabs = (2 * JOB_WEIGHT).div_ceil(of_a_slab);
        let jobs = self.bands.chunks(slabs as usize * a_slab).map(|bands| {
            (slabs * of_a_slab, move |_: &Outlet<()>| {
                bands.iter().for_each(|band| band.lock().expect("no panic in a search").touch());
            })
        });
        threads.run(jobs, ControlFlow::Continue);
    }

    /// Asks for this many cells from `ordinal` on to be brought into the cache.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, ordinal: usize, count: usize) {
        for nth in (0..count).step_by(LANES).chain([count - 1]) {
            prefetch_address(simd, self.address + (ordinal + nth) * size_of::<u32>());
        }
    }

    /// The band that has this cell of the grid, its level there, and its place in that.
    fn locate(&self, cell: Position) -> [usize; 3] {
        let Lattice { size, axes, pitches: [pitch, ..], .. } = self.lattice;
        let [level, row, column] = axes.apply(cell.0);
        let band = level / pitch * self.counts.rows() + row / pitch;
        [band, level % pitch, row % pitch * size.columns() + column]
    }

    pub fn set_start(&mut self, cell: Position) {
        let [band, level, at] = self.locate(cell);
        let band = self.bands[band].get_mut().expect("no panic in a search");
        if !band.is_touched {
            band.touch();
        }
        band.levels[level][at] = 1;
    }

    pub fn get(&self, cell: Position) -> u32 {
        let [band, level, at] = self.locate(cell);
        let band = self.bands[band].lock().expect("no panic in a search");
        if band.is_touched { band.levels[level][at] } else { 0 }
    }

    /// The ordinals from the first cell that is touched to the last.
    pub fn touched(self) -> Range<usize> {
        let mut first = usize::MAX;
        let mut end = 0;
        let bands =
            self.bands.into_iter().map(|band| band.into_inner().expect("no panic in a search"));
        for cells in bands.filter(|band| band.is_touched).flat_map(|band| band.levels) {
            let ordinal = (cells.as_ptr().addr() - self.address) / size_of::<u32>();
            first = first.min(ordinal);
            end = end.max(ordinal + cells.len());
        }
        first.min(end)..end
    }
}
