//! From stored values to a bit a cell.

use fearless_simd::dispatch;

use super::sample::Patterns;
use super::{Array, RowSink, Storage};
use crate::grid::GridWriter;
use crate::vectors::{Block, InstructionSet};
use crate::volume::open_values::Span;
use crate::{Error, OpenValues, Position, Volume};

/// Values are tested this many at a time, so that they stay in the first-level cache while each
/// open range has its turn.
const BATCH: usize = 2048;

pub struct Packer {
    grid: GridWriter,
    storage: Storage,
    open: Vec<Patterns>,
    /// Those that are open only because a range has no end.
    infinities: Vec<Patterns>,
    has_taken_infinity: bool,
    instruction_set: InstructionSet,
}

impl Packer {
    pub fn new(array: Array, open: &OpenValues) -> Result<Self, Error> {
        let sample = array.storage.sample;
        let open_ends =
            open.0.iter().filter_map(|span| span.open_end).filter(|_| sample.is_float());
        Ok(Self {
            infinities: open_ends.flat_map(|end| sample.patterns(&Span::of_float(end))).collect(),
            has_taken_infinity: false,
            grid: GridWriter::with_axes(array.size, array.axes)?,
            storage: array.storage,
            open: open.0.iter().flat_map(|span| sample.patterns(span)).collect(),
            instruction_set: InstructionSet::new(),
        })
    }

    /// Every cell must have been added.
    pub fn finish(self, flat: bool, mut warnings: Vec<String>) -> Result<Volume, Error> {
        if self.has_taken_infinity {
            let advice = "a range with an open end takes in `inf`, which some cells hold; if that marks rock, give the range both its ends";
            warnings.push(advice.to_owned());
        }
        Ok(Volume { grid: self.grid.finish()?, flat, warnings })
    }
}

impl RowSink for Packer {
    fn add(&mut self, mut first: Position, bytes: &[u8]) -> Result<(), Error> {
        let width = self.storage.sample.bytes();
        let mut flags = [0; BATCH];
        for batch in bytes.chunks(BATCH * width) {
            let count = batch.len() / width;
            let mut bits = [0; BATCH / 64];
            dispatch!(self.instruction_set, simd => {
                for (nth, &patterns) in self.open.iter().chain(&self.infinities).enumerate() {
                    flag_matches(batch, self.storage, patterns, &mut flags);
                    if nth >= self.open.len() {
                        self.has_taken_infinity |= flags[..count].contains(&1);
                        continue;
                    }
                    for (bits, flags) in bits.iter_mut().zip(flags[..count.next_multiple_of(64)].chunks(64)) {
                        *bits |= Block::load(simd, flags).equal(1);
                    }
                }
            });
            self.grid.open_cells(first, &bits, count)?;
            first = self.grid.size().advanced(first, count);
        }
        Ok(())
    }
}

/// Sets a flag to 1 for each value that is among `patterns`, and to 0 for the others.
#[inline(always)]
fn flag_matches(bytes: &[u8], storage: Storage, patterns: Patterns, flags: &mut [u8]) {
    macro_rules! test_as {
        ($type:ty, $read:ident) => {{
            let (first, more) = (patterns.first as $type, patterns.more as $type);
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
