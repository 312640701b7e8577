//! From stored values to a bit a cell.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16};

use super::sample::Patterns;
use super::weigher::Weigher;
use super::{Array, Notes, RowSink, Storage};
use crate::bits::vectors::{Block, InstructionSet, dispatch};
use crate::bits::words::union;
use crate::grid::GridWriter;
use crate::{Error, OpenValues, Position, Volume};

/// Values are tested this many at a time, so that they stay in the first-level cache while each
/// open range has its turn.
const BATCH: usize = 2048;

pub struct Packer {
    grid: GridWriter,
    weigher: Option<Weigher>,
    array: Array,
    open: Vec<Patterns>,
    nodata: Vec<Patterns>,
    has_open_cell: bool,
    /// Until then, the first two unlike values, as patterns.
    examples: Vec<u64>,
    instruction_set: InstructionSet,
}

impl Packer {
    pub fn new(array: Array, open: &OpenValues, is_weighted: bool) -> Result<Self, Error> {
        Ok(Self {
            weigher: is_weighted.then(|| Weigher::new(array)),
            grid: GridWriter::with_axes(array.size, array.axes)?,
            array,
            open: open.0.iter().flat_map(|span| array.patterns(span)).collect(),
            nodata: Vec::new(),
            has_open_cell: false,
            examples: Vec::new(),
            instruction_set: InstructionSet::new(),
        })
    }

    /// Every cell must have been added.
    pub fn finish(self, notes: Notes) -> Result<Volume, Error> {
        let mut grid = self.grid.finish()?;
        if let Some(weigher) = self.weigher {
            grid = grid.with_costs(weigher.finish());
        }
        let value = |pattern| self.array.value(pattern);
        let unmatched = match self.examples[..] {
            [one, other] if !grid.has_open_cell() => {
                Some(format!("{} and {}", value(one), value(other)))
            }
            _ => None,
        };
        Ok(Volume { unmatched, ..Volume::new(grid, self.array.is_flat, notes) })
    }

    fn find_examples(&mut self, batch: &[u8]) {
        let width = self.array.storage.sample.bytes();
        for stored in batch.chunks(width).take(if is_one_value(batch, width) { 1 } else { BATCH }) {
            let pattern = self.array.storage.pattern(stored);
            if self.examples.len() < 2 && !self.examples.contains(&pattern) {
                self.examples.push(pattern);
            }
        }
    }
}

impl RowSink for Packer {
    fn add_masked(
        &mut self,
        mut first: Position,
        bytes: &[u8],
        hidden: &[u8],
    ) -> Result<(), Error> {
        let width = self.array.storage.sample.bytes();
        let mut flags = [0; BATCH];
        let mut hidden = hidden.chunks(BATCH);
        for batch in bytes.chunks(BATCH * width) {
            let count = batch.len() / width;
            let mut open = [0; BATCH / 64];
            let mut rock = [0; BATCH / 64];
            // Most of a scan is often one value, which is then tested in one word's worth of cells.
            // Bytes are tested as fast as they could be compared.
            let is_uniform = width > 1 && count == BATCH && is_one_value(batch, width);
            let tested = if is_uniform { 64 } else { count };
            dispatch!(self.instruction_set, simd => {
                for (all, bits) in [(&self.open, &mut open), (&self.nodata, &mut rock)] {
                    let bytes = &batch[..tested * width];
                    match (width, tested % 64) {
                        (1, 0) => {
                            for &patterns in all {
                                add_matches_of_bytes(simd, bytes, patterns, bits);
                            }
                        }
                        (4, 0) if !self.array.storage.big_endian => {
                            for pair in all.chunks(2) {
                                let pair = [pair[0], pair[pair.len() - 1]];
                                add_matches_of_32_bits(simd, bytes, pair, bits);
                            }
                        }
                        _ => {
                            for &patterns in all {
                                flag_matches(bytes, self.array.storage, patterns, &mut flags);
                                add_flags(simd, bits, &flags, tested);
                            }
                        }
                    }
                    if is_uniform {
                        *bits = [bits[0]; _];
                    }
                }
                if let Some(hidden) = hidden.next() {
                    flags[..count].copy_from_slice(hidden);
                    add_flags(simd, &mut rock, &flags, count);
                }
                for (open, rock) in open.iter_mut().zip(rock) {
                    *open &= !rock;
                }
            });
            let has_open_cell = union(&open) != 0;
            if let Some(weigher) = self.weigher.as_mut().filter(|_| has_open_cell) {
                dispatch!(self.instruction_set, simd => weigher.add(simd, first, batch, &open))?;
            }
            // Bits past the end of a last, short batch mean nothing.
            self.has_open_cell |= has_open_cell && count.is_multiple_of(64);
            if self.examples.len() < 2 && !self.has_open_cell {
                self.find_examples(&batch[..tested * width]);
            }
            match has_open_cell {
                true => self.grid.open_cells(first, &open, count)?,
                false => self.add_missing(first, count)?,
            }
            first = self.grid.size().advanced(first, count);
        }
        Ok(())
    }

    fn add_missing(&mut self, first: Position, count: usize) -> Result<(), Error> {
        // All is rock at first, but the writer takes memory only as far as it is written.
        Ok(self.grid.open_run(self.grid.size().advanced(first, count - 1), 0)?)
    }

    fn set_nodata(&mut self, nodata: &[Patterns]) {
        self.nodata = nodata.to_vec();
    }
}

fn is_one_value(bytes: &[u8], width: usize) -> bool {
    bytes[width..] == bytes[..bytes.len() - width]
}

/// Sets a bit for each of the first `count` flags that is 1, and perhaps for some after them.
#[inline(always)]
fn add_flags<S: Simd>(simd: S, bits: &mut [u64], flags: &[u8; BATCH], count: usize) {
    for (bits, flags) in bits.iter_mut().zip(flags[..count.next_multiple_of(64)].chunks(64)) {
        *bits |= Block::load(simd, flags).equal(1);
    }
}

/// The same without flags, for the usual type of masks. The values fill whole words.
#[inline(always)]
fn add_matches_of_bytes<S: Simd>(simd: S, bytes: &[u8], patterns: Patterns, bits: &mut [u64]) {
    for (bits, values) in bits.iter_mut().zip(bytes.as_chunks::<64>().0) {
        let values = u8x64::from_slice(simd, values);
        *bits |= (values - patterns.first as u8).simd_le(patterns.more as u8).to_bitmask();
    }
}

/// The same for the usual type of costs, which has a range for each sign.
#[inline(always)]
fn add_matches_of_32_bits<S: Simd>(
    simd: S,
    bytes: &[u8],
    [one, other]: [Patterns; 2],
    bits: &mut [u64],
) {
    for (bits, values) in bits.iter_mut().zip(bytes.as_chunks::<256>().0) {
        for (nth, values) in values.as_chunks::<64>().0.iter().enumerate() {
            let (values, _) = values.as_chunks();
            let values = u32x16::from_fn(simd, |lane| u32::from_le_bytes(values[lane]));
            let matches = (values - one.first as u32).simd_le(one.more as u32)
                | (values - other.first as u32).simd_le(other.more as u32);
            *bits |= matches.to_bitmask() << (16 * nth);
        }
    }
}

/// Sets a flag to 1 for each value that is among `patterns`, and to 0 for the others.
#[inline(always)]
fn flag_matches(bytes: &[u8], storage: Storage, patterns: Patterns, flags: &mut [u8]) {
    macro_rules! test_as {
        ($type:ty, $read:ident) => {{
            let first = patterns.first as $type;
            let more = patterns.more as $type;
            for (flag, &stored) in flags.iter_mut().zip(bytes.as_chunks().0) {
                *flag = u8::from(<$type>::$read(stored).wrapping_sub(first) <= more);
            }
        }};
    }
    match (storage.sample.bytes(), storage.big_endian) {
        (1, _) => test_as!(u8, from_le_bytes),
        (2, false) => test_as!(u16, from_le_bytes),
        (2, true) => test_as!(u16, from_be_bytes),
        (4, false) => test_as!(u32, from_le_bytes),
        (4, true) => test_as!(u32, from_be_bytes),
        (_, false) => test_as!(u64, from_le_bytes),
        (_, true) => test_as!(u64, from_be_bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::super::Sample;
    use super::*;
    use crate::testing::instruction_sets;
    use crate::{Grid, Size};

    /// The first batches are all one value, and the last ends within a word.
    fn assert_packs<T: Sample + From<i8>>() {
        let size = Size::new(3, 29, 131);
        let value = |cell| size.ordinal(cell).saturating_sub(2 * BATCH).wrapping_mul(37) as i8;
        let samples = Vec::from_iter(size.positions().map(|cell| T::from(value(cell))));
        let expected = Grid::from_fn(size, |cell| matches!(value(cell), -90..=7 | 100)).unwrap();
        let array = Array::new(size, Storage::native(T::TYPE));
        for instruction_set in instruction_sets() {
            let packer = Packer::new(array, &"-90..=7,100".parse().unwrap(), false).unwrap();
            let mut packer = Packer { instruction_set, ..packer };
            packer.add(Position([0; 3]), bytemuck::cast_slice(&samples)).unwrap();
            let grid = packer.finish(Notes::default()).unwrap().into_grid();
            assert_eq!(grid, expected, "{:?} {instruction_set:?}", T::TYPE);
        }
    }

    #[test]
    fn each_width_is_packed_alike_with_every_instruction_set() {
        assert_packs::<i8>();
        assert_packs::<i16>();
        assert_packs::<f32>();
        assert_packs::<i64>();
    }
}
