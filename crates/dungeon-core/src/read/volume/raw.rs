//! Samples with no header, one after another.

use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use super::array::{Array, Decoder, Notes, PIECE_BYTES, Packer, RowSink, SampleType, Storage};
use crate::error::bad_volume;
use crate::geometry::Axes;
use crate::{Error, ParseError, Position, Size, Volume, VolumeReader};

/// Surplus bytes are counted only so far, as there may be no end to them.
const MOST_COUNTED_SURPLUS: u64 = 1 << 28;

/// NumPy's names and codes, but for those whose size depends on the platform, such as `long`.
const TYPES: [(&[&str], SampleType); 12] = [
    (&["bool", "b1", "?", "bool_"], SampleType::Bool),
    (&["uint8", "u1", "B", "ubyte"], SampleType::U8),
    (&["uint16", "u2", "H", "ushort"], SampleType::U16),
    (&["uint32", "u4", "I", "uintc"], SampleType::U32),
    (&["uint64", "u8", "Q", "ulonglong"], SampleType::U64),
    (&["int8", "i1", "b", "byte"], SampleType::I8),
    (&["int16", "i2", "h", "short"], SampleType::I16),
    (&["int32", "i4", "i", "intc"], SampleType::I32),
    (&["int64", "i8", "q", "longlong"], SampleType::I64),
    (&["float16", "f2", "e", "half"], SampleType::F16),
    (&["float32", "f4", "f", "single"], SampleType::F32),
    (&["float64", "f8", "d", "double", "float"], SampleType::F64),
];

/// The type of a sample, by NumPy's name or code: `uint8`, `float32`, `u2`, `>u2`. It is
/// little-endian unless it begins with `>`. The default is `uint8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DataType(Storage);

/// How raw samples lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Raw {
    size: Size,
    is_flat: bool,
    data_type: DataType,
    is_fortran: bool,
}

impl FromStr for DataType {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let bare = text.strip_prefix(['<', '>', '=', '|']).unwrap_or(text);
        let known = TYPES.into_iter().find(|(names, _)| names.contains(&bare));
        let (_, sample) = known.ok_or_else(|| {
            ParseError(format!(
                "values of type `{}`; expected bool, or integers or floats with a stated size \
                 of up to 64 bits, such as uint8, float32 or >u2",
                text.escape_debug()
            ))
        })?;
        Ok(Self(Storage { sample, big_endian: text.starts_with('>') && sample.bytes() > 1 }))
    }
}

impl Raw {
    /// An array of NumPy's `shape` in C order: the last axis changes fastest. Of more than three
    /// axes, those of length 1 are dropped, the last first.
    ///
    /// # Errors
    /// That does not leave two or three axes, or the bytes could not be counted.
    pub fn new(shape: &[usize], data_type: DataType) -> Result<Self, Error> {
        let mut sides = shape.to_vec();
        while sides.len() > 3
            && let Some(axis) = sides.iter().rposition(|&side| side == 1)
        {
            sides.remove(axis);
        }
        let size = match sides[..] {
            [rows, columns] => Size::new(1, rows, columns),
            [levels, rows, columns] => Size::new(levels, rows, columns),
            _ => {
                return Err(bad_volume(format!(
                    "an array of shape {shape:?}; expected a 2D or 3D array"
                )));
            }
        };
        let raw = Self { size, is_flat: sides.len() == 2, data_type, is_fortran: false };
        match raw.bytes() {
            u64::MAX => Err(bad_volume(format!("the shape {shape:?} is too large"))),
            _ => Ok(raw),
        }
    }

    /// The same in Fortran order: the first axis changes fastest.
    #[must_use]
    pub fn in_fortran_order(self) -> Self {
        Self { is_fortran: true, ..self }
    }

    /// The length of all the samples.
    pub fn bytes(self) -> u64 {
        self.size.cells().saturating_mul(self.data_type.0.sample.bytes() as u64)
    }

    /// Refuses samples of another length than [`Raw::bytes`].
    ///
    /// # Errors
    /// With both lengths.
    pub fn check_length(self, bytes: u64) -> Result<(), Error> {
        if bytes == self.bytes() { Ok(()) } else { Err(self.misfit(&bytes.to_string())) }
    }

    fn array(self) -> Array {
        // Fortran order is C order with the axes reversed. A 2D array keeps its one level.
        let axes = match (self.is_fortran, self.is_flat) {
            (false, _) => Axes::READING_ORDER,
            (true, true) => Axes::new([0, 2, 1]),
            (true, false) => Axes::new([2, 1, 0]),
        };
        Array {
            axes,
            is_flat: self.is_flat,
            ..Array::new(Size(axes.apply(self.size.0)), self.data_type.0)
        }
    }

    fn misfit(self, found: &str) -> Error {
        let size = self.size;
        let width = self.data_type.0.sample.bytes();
        let needed = self.bytes();
        bad_volume(format!(
            "{size} samples of {} bits take {needed} bytes, but there are {found}",
            8 * width
        ))
    }
}

impl VolumeReader {
    /// Reads samples that have no header, and nothing after them.
    ///
    /// ```
    /// use dungeon_core::{Raw, VolumeReader};
    ///
    /// let raw = Raw::new(&[1, 2], ">u2".parse()?)?;
    /// let volume = VolumeReader::new().open_values("256".parse()?).read_raw(&[1, 0, 0, 1][..], raw)?;
    /// assert_eq!((volume.is_flat(), volume.grid().open_cells()), (true, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_raw(&self, mut input: impl Read, raw: Raw) -> Result<Volume, Error> {
        self.read_array(&mut RawDecoder { input: &mut input, raw })
    }

    /// For raw samples that come slab by slab, from memory that is only lent.
    #[doc(hidden)]
    pub fn pack_raw(&self, raw: Raw) -> Result<RawPacker, Error> {
        self.check_size(raw.size)?;
        let open = self
            .open_or_all()
            .ok_or_else(|| bad_volume("it is not known which values are open"))?;
        Ok(RawPacker { packer: Packer::new(raw.array(), &open, self.is_weighted)?, raw, bytes: 0 })
    }
}

/// Packs raw samples as they are handed to it. [`VolumeReader::pack_raw`] makes one.
pub struct RawPacker {
    packer: Packer,
    raw: Raw,
    bytes: u64,
}

impl RawPacker {
    /// Takes the next samples, in their order.
    ///
    /// # Errors
    /// `samples` ends within a sample or goes past the last, or memory is refused.
    pub fn add(&mut self, samples: &[u8]) -> Result<(), Error> {
        self.add_masked(samples, &[])
    }

    /// The same with a flag for each sample, which makes its cell rock if it is true.
    ///
    /// # Errors
    /// As for [`RawPacker::add`], or there is not one flag for each sample.
    pub fn add_masked(&mut self, samples: &[u8], hidden: &[bool]) -> Result<(), Error> {
        let array = self.raw.array();
        let end = self.bytes + samples.len() as u64;
        let width = array.storage.sample.bytes();
        if end > self.raw.bytes() || !samples.len().is_multiple_of(width) {
            return Err(self.raw.misfit(&end.to_string()));
        }
        if !hidden.is_empty() && hidden.len() * width != samples.len() {
            return Err(bad_volume("a mask must have one flag for each sample"));
        }
        let first = array.size.position(self.bytes as usize / width);
        self.packer.add_masked(first, samples, bytemuck::cast_slice(hidden))?;
        self.bytes = end;
        Ok(())
    }

    /// The volume.
    ///
    /// # Errors
    /// Samples are missing, or memory is refused.
    pub fn finish(self) -> Result<Volume, Error> {
        self.raw.check_length(self.bytes)?;
        self.packer.finish(Notes::default())
    }
}

impl fmt::Debug for RawPacker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawPacker").field("raw", &self.raw).finish_non_exhaustive()
    }
}

pub(super) struct RawDecoder<'a> {
    pub input: &'a mut dyn Read,
    pub raw: Raw,
}

impl Decoder for RawDecoder<'_> {
    fn array(&self) -> Array {
        self.raw.array()
    }

    fn decode(&mut self, sink: &mut dyn RowSink, _: &mut Notes) -> Result<(), Error> {
        let array = self.array();
        let total = self.raw.bytes();
        // The limit of a `Take` tells how much was read before a failure.
        let mut input = (&mut *self.input).take(total);
        let mut piece = vec![0; total.min(PIECE_BYTES as u64) as usize];
        let mut first = Position([0; 3]);
        while input.limit() > 0 {
            let bytes = &mut piece[..input.limit().min(PIECE_BYTES as u64) as usize];
            input.read_exact(bytes).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => {
                    self.raw.misfit(&format!("{}: the file ends early", total - input.limit()))
                }
                _ => error.into(),
            })?;
            sink.add(first, bytes)?;
            first = array.size.advanced(first, bytes.len() / array.storage.sample.bytes());
        }
        match io::copy(&mut input.into_inner().take(MOST_COUNTED_SURPLUS), &mut io::sink())? {
            MOST_COUNTED_SURPLUS => {
                Err(self.raw.misfit(&format!("at least {}", total + MOST_COUNTED_SURPLUS)))
            }
            surplus => self.raw.check_length(total + surplus),
        }
    }
}
