//! Hiding the cells that a mask says have no value.

use super::{PIECE_BYTES, Patterns, RowSink, SampleType};
use crate::{Error, Grid, Position};

pub struct Masked<'a> {
    /// Open where there is a value. If it has one level, that serves for all.
    mask: &'a Grid,
    sample: SampleType,
    sink: &'a mut dyn RowSink,
    flags: Vec<u8>,
}

impl<'a> Masked<'a> {
    pub fn new(mask: &'a Grid, sample: SampleType, sink: &'a mut dyn RowSink) -> Self {
        Self { mask, sample, sink, flags: Vec::new() }
    }

    /// Leaves a flag for each of `count` cells of one level from `first` on: 1 if it has no value.
    fn flag_hidden(&mut self, first: Position, count: usize) {
        let size = self.mask.size();
        let level = first.level().min(size.levels() - 1);
        let cells = (first.row()..).flat_map(|row| {
            let left = if row == first.row() { first.column() } else { 0 };
            (left..size.columns()).map(move |column| Position::new(level, row, column))
        });
        self.flags.clear();
        self.flags.extend(cells.take(count).map(|cell| u8::from(!self.mask.is_open(cell))));
    }
}

impl RowSink for Masked<'_> {
    fn add_masked(&mut self, first: Position, bytes: &[u8], hidden: &[u8]) -> Result<(), Error> {
        let width = self.sample.bytes();
        let columns = self.mask.size().columns();
        for (nth, piece) in bytes.chunks(PIECE_BYTES * width).enumerate() {
            let before = nth * PIECE_BYTES;
            let along = first.column() + before;
            let start =
                Position::new(first.level(), first.row() + along / columns, along % columns);
            self.flag_hidden(start, piece.len() / width);
            for (flag, hidden) in self.flags.iter_mut().zip(hidden.iter().skip(before)) {
                *flag |= hidden;
            }
            self.sink.add_masked(start, piece, &self.flags)?;
        }
        Ok(())
    }

    fn add_missing(&mut self, first: Position, count: usize) -> Result<(), Error> {
        self.sink.add_missing(first, count)
    }

    fn set_nodata(&mut self, nodata: &[Patterns]) {
        self.sink.set_nodata(nodata);
    }
}
