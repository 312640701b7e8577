//! A grid as compact bytes, to send to another process.
//!
//! ```text
//! "dungeon" 1      the format, and its version
//! flags            1: it is 2D to its user; 2: it has costs
//! axes             3 bytes: the order in which the cells come, the slowest-changing axis first
//! sides            3 × u64, in that order
//! cells            a bit each, 1 for open, lowest bit first, padded to whole u64s
//! costs            with flag 2, an f32 for each open cell, in reading order
//! sum              the CRC-32 of all before it
//! ```
//!
//! Numbers are little-endian.

use crate::bits::OutOfMemory;
use crate::bits::lists::try_grow;
use crate::bits::words::set_bits;
use crate::error::bad_volume;
use crate::geometry::Axes;
use crate::grid::{Costs, GridWriter};
use crate::{Cells, Error, Grid, Position, Size, Volume, VolumeReader};

const MAGIC: &[u8] = b"dungeon";
const VERSION: u8 = 1;
const IS_FLAT: u8 = 1;
const IS_WEIGHTED: u8 = 2;

/// The cells are copied this many words at a time, which stay in the cache.
const PIECE_WORDS: usize = 4096;

impl Grid {
    /// The grid at a bit a cell, and four bytes for each cost. Every later release reads this with
    /// [`VolumeReader::read_packed`], on any machine. `flat` is kept for [`Volume::is_flat`].
    ///
    /// # Errors
    /// Memory is refused.
    pub fn to_packed(&self, flat: bool) -> Result<Vec<u8>, Error> {
        let layout = self.layout();
        let mut words = Vec::new();
        let stored = layout.stored_size();
        let count = self.size().cells().div_ceil(64) as usize;
        try_grow(&mut words, count, 0)?;
        for (first, open) in Cells::from(self.size().region()).open_runs(self) {
            set_bits(&mut words, stored.ordinal(layout.stored(first)), open);
        }
        let flags = u8::from(flat) * IS_FLAT + u8::from(self.is_weighted()) * IS_WEIGHTED;
        let mut bytes =
            [MAGIC, &[VERSION, flags], &layout.axes.apply([0, 1, 2]).map(|axis| axis as u8)]
                .concat();
        let costs = if self.is_weighted() { self.open_cells() as usize } else { 0 };
        bytes.try_reserve_exact(8 * (3 + count) + 4 * (costs + 1)).map_err(OutOfMemory::from)?;
        bytes.extend(
            stored.0.map(|side| side as u64).into_iter().chain(words).flat_map(u64::to_le_bytes),
        );
        self.open_costs().for_each(|cost| bytes.extend(cost.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }
}

impl VolumeReader {
    /// Reads what [`Grid::to_packed`] wrote.
    pub fn read_packed(&self, bytes: &[u8]) -> Result<Volume, Error> {
        let damaged = || bad_volume("the bytes of this grid are damaged");
        let (body, sum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        let (&[version, flags, ref order @ ..], rest) = body
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk::<5>)
            .ok_or_else(damaged)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*sum) {
            return Err(damaged());
        } else if version != VERSION {
            return Err(bad_volume(format!(
                "this grid is in format {version}, from a later release"
            )));
        }
        let (sides, rest) = rest.split_first_chunk::<24>().ok_or_else(damaged)?;
        let stored =
            Size([0, 1, 2].map(|nth| u64::from_le_bytes(sides.as_chunks().0[nth]) as usize));
        let (bits, costs) =
            rest.split_at_checked(stored.cells().div_ceil(64) as usize * 8).ok_or_else(damaged)?;
        let is_an_order = (0..3).all(|axis| order.contains(&axis));
        let axes = is_an_order.then(|| Axes::new(order.map(usize::from))).ok_or_else(damaged)?;
        self.check_size(stored)?;

        let mut writer = GridWriter::with_axes(stored, axes)?;
        let mut first = Position([0; 3]);
        for piece in bits.as_chunks().0.chunks(PIECE_WORDS) {
            let words: Vec<u64> = piece.iter().copied().map(u64::from_le_bytes).collect();
            let count = (64 * words.len()).min(stored.cells() as usize - stored.ordinal(first));
            writer.open_cells(first, &words, count)?;
            first = stored.advanced(first, count);
        }
        let mut grid = writer.finish()?;
        let is_flat = flags & IS_FLAT != 0;
        let expected = if flags & IS_WEIGHTED == 0 { 0 } else { 4 * grid.open_cells() };
        if costs.len() as u64 != expected || is_flat && grid.size().levels() > 1 {
            return Err(damaged());
        }
        if flags & IS_WEIGHTED != 0 {
            let mut all = Costs::all_rock(grid.size())?;
            let mut given = costs.as_chunks().0.iter();
            for (_, cell) in
                grid.size().positions().zip(&mut *all.cells).filter(|&(cell, _)| grid.is_open(cell))
            {
                let cost = given.next().map(|&bytes| f32::from_le_bytes(bytes));
                *cell = cost
                    .filter(|cost| (0.0..f32::INFINITY).contains(cost))
                    .map(Costs::encode)
                    .ok_or_else(damaged)?;
            }
            grid = grid.with_costs(all);
        }
        Ok(Volume::new(grid, is_flat, Default::default()))
    }
}
