//! What NumPy and TIFF share: rows of stored values, on their way to bits.

mod census;
mod sample;

use std::io::{self, BufRead, ErrorKind};

use census::Census;
use fearless_simd::{Level as InstructionSet, dispatch};
use half::f16;
use sample::{Flag, Sample};

use super::VolumeReader;
use crate::block::Block;
use crate::{Error, Grid, GridBuilder, Position, Size};

/// A whole number of blocks of 64 samples, of every type.
pub const PIECE_BYTES: usize = 64 << 10;

/// How each value is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Storage {
    /// As NumPy has it: `b`ool, `u`nsigned, `i`nteger or `f`loat.
    pub kind: char,
    pub bytes: usize,
    pub big_endian: bool,
}

/// Takes the values of an array.
pub trait Sink {
    /// `bytes` are the values from `first` on, within one row.
    fn add(&mut self, first: Position, bytes: &[u8]) -> Result<(), Error>;

    /// Every cell must have been added.
    fn finish(self: Box<Self>) -> Result<Grid, Error>;
}

pub fn bad_volume(reason: impl ToString) -> Error {
    Error::BadVolume { reason: reason.to_string() }
}

pub fn ended_early(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => {
            bad_volume("the file ends early; expected more data for the size in its header")
        }
        _ => error.into(),
    }
}

impl VolumeReader {
    pub(super) fn check_size(&self, size: Size) -> Result<(), Error> {
        match size.cells() {
            0 => Err(Error::EmptyGrid { size }),
            cells if cells > self.max_cells => {
                Err(Error::TooManyCells { size, limit: self.max_cells })
            }
            _ => Ok(()),
        }
    }

    /// Packs the values; or, if no open ones are named, counts them for the error.
    pub(super) fn sink(&self, size: Size, storage: Storage) -> Result<Box<dyn Sink>, Error> {
        self.check_size(size)?;
        let sink = match (storage.kind, storage.bytes) {
            ('b', 1) => Self::sink_of::<Flag>,
            ('u', 1) => Self::sink_of::<u8>,
            ('u', 2) => Self::sink_of::<u16>,
            ('u', 4) => Self::sink_of::<u32>,
            ('u', 8) => Self::sink_of::<u64>,
            ('i', 1) => Self::sink_of::<i8>,
            ('i', 2) => Self::sink_of::<i16>,
            ('i', 4) => Self::sink_of::<i32>,
            ('i', 8) => Self::sink_of::<i64>,
            ('f', 2) => Self::sink_of::<f16>,
            ('f', 4) => Self::sink_of::<f32>,
            ('f', 8) => Self::sink_of::<f64>,
            (kind, bytes) => {
                return Err(bad_volume(format!(
                    "values of type `{kind}{bytes}`; expected bool, or integers or floats of up to 64 bits"
                )));
            }
        };
        sink(self, size, storage.big_endian)
    }

    fn sink_of<T: Sample>(&self, size: Size, big_endian: bool) -> Result<Box<dyn Sink>, Error> {
        let Some(open) = &self.open else { return Ok(Box::new(Census::<T>::new(big_endian))) };
        let open = open.0.iter().filter_map(T::bounds).collect();
        Ok(Box::new(Packer {
            builder: GridBuilder::growing(size)?,
            open,
            big_endian,
            instruction_set: InstructionSet::new(),
        }))
    }
}

/// Feeds `sink` an array that lies in `input` row after row, with nothing between.
pub fn read_plain(
    mut input: impl BufRead,
    size: Size,
    storage: Storage,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    let mut piece = vec![0; PIECE_BYTES];
    let piece_cells = PIECE_BYTES / storage.bytes;
    for row in Size::new(size.levels(), size.rows(), 1).positions() {
        for column in (0..size.columns()).step_by(piece_cells) {
            let bytes = &mut piece[..piece_cells.min(size.columns() - column) * storage.bytes];
            input.read_exact(bytes).map_err(ended_early)?;
            sink.add(Position::new(row.level(), row.row(), column), bytes)?;
        }
    }
    Ok(())
}

struct Packer<T> {
    builder: GridBuilder,
    open: Vec<(T, T)>,
    big_endian: bool,
    instruction_set: InstructionSet,
}

impl<T: Sample> Sink for Packer<T> {
    fn add(&mut self, mut first: Position, bytes: &[u8]) -> Result<(), Error> {
        dispatch!(self.instruction_set, simd => {
            for samples in bytes.chunks(64 * T::BYTES) {
                let mut flags = [0; 64];
                for &(low, high) in &self.open {
                    for (flag, sample) in flags.iter_mut().zip(samples.chunks_exact(T::BYTES)) {
                        let value = T::read(sample, self.big_endian);
                        *flag |= u8::from((low <= value) & (value <= high));
                    }
                }
                let open = Block::load(simd, &flags).equal(1);
                self.builder.open_run(first, open)?;
                first.0[2] += 64;
            }
            Ok(())
        })
    }

    fn finish(self: Box<Self>) -> Result<Grid, Error> {
        Ok(self.builder.build())
    }
}
