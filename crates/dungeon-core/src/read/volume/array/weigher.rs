//! From stored values to a cost for each cell.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use half::f16;

use super::{Array, SampleType, Scale};
use crate::bits::words::bit;
use crate::error::VolumeError;
use crate::grid::Costs;
use crate::{Error, Position};

pub struct Weigher {
    array: Array,
    /// In the order in which the values come.
    costs: Costs,
}

impl Weigher {
    pub fn new(array: Array) -> Result<Self, Error> {
        Ok(Self { array, costs: Costs::all_rock(array.size)? })
    }

    /// `bytes` are the values from `first` on, and `open` has a bit for each.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        first: Position,
        bytes: &[u8],
        open: &[u64],
    ) -> Result<(), Error> {
        let Array { size, storage, axes, .. } = self.array;
        let width = storage.sample.bytes();
        let cells = &mut self.costs.cells[size.ordinal(first)..][..bytes.len() / width];
        let mut is_wrong = false;
        for ((cells, bytes), &open) in cells.chunks_mut(64).zip(bytes.chunks(64 * width)).zip(open)
        {
            let mut values = [0.0; 64];
            let mut stored = [0; 64];
            as_floats(bytes, &self.array, &mut values);
            for nth in (0..64).step_by(16) {
                let values = f32x16::from_slice(simd, &values[nth..][..16]);
                let is_open = mask32x16::from_bitmask(simd, open >> nth);
                let fits = values.simd_ge(f32::MIN_POSITIVE) & values.simd_le(f32::MAX);
                is_wrong |= (is_open & !(fits | values.simd_eq(0.0))).any_true();
                let costs = is_open.select(values, f32x16::splat(simd, f32::INFINITY));
                for (stored, &cost) in stored[nth..].iter_mut().zip(costs.as_slice()) {
                    *stored = Costs::encode(cost);
                }
            }
            match cells.len() {
                64 => cells.copy_from_slice(&stored),
                count => cells.copy_from_slice(&stored[..count]),
            }
        }
        if !is_wrong {
            return Ok(());
        }
        let (nth, stored) = (bytes.chunks(width).enumerate())
            .find(|&(nth, stored)| {
                bit(open, nth) && !Costs::can_hold(as_float(stored, &self.array))
            })
            .expect("a wrong value was seen");
        let cell = Position(axes.undo(size.advanced(first, nth).0));
        let value = self.array.value(storage.pattern(stored));
        let cell = if self.array.is_flat { format!("{cell:#}") } else { cell.to_string() };
        Err(Error::BadVolume(match as_float(stored, &self.array).is_sign_negative() {
            true => VolumeError::NegativeCost(format!("cell {cell} has the negative cost {value}")),
            false => VolumeError::CostOutOfRange(cell),
        }))
    }

    pub fn finish(self) -> Result<Costs, Error> {
        Ok(self.costs.turned(self.array.size, self.array.axes)?)
    }
}

fn as_float(stored: &[u8], array: &Array) -> f32 {
    let mut values = [0.0; 64];
    as_floats(stored, array, &mut values);
    values[0]
}

#[inline(never)]
fn as_scaled_floats(bytes: &[u8], array: &Array, values: &mut [f32; 64]) {
    let storage = array.storage;
    for (value, stored) in values.iter_mut().zip(bytes.chunks(storage.sample.bytes())) {
        let stored = storage.sample.value(storage.pattern(stored));
        *value = Costs::narrowed(array.scale.apply(stored.into()));
    }
}

#[inline(always)]
fn as_floats(bytes: &[u8], array: &Array, values: &mut [f32; 64]) {
    if array.scale != Scale::NONE {
        return as_scaled_floats(bytes, array, values);
    }
    let storage = array.storage;
    macro_rules! read_as {
        ($type:ty) => {
            read_as!($type, |number| number as f32)
        };
        ($type:ty, $convert:expr) => {
            for (value, &stored) in values.iter_mut().zip(bytes.as_chunks().0) {
                *value = $convert(match storage.big_endian {
                    true => <$type>::from_be_bytes(stored),
                    false => <$type>::from_le_bytes(stored),
                });
            }
        };
    }
    match storage.sample {
        SampleType::Bool => read_as!(u8, |byte: u8| f32::from(byte.min(1))),
        SampleType::U8 => read_as!(u8),
        SampleType::U16 => read_as!(u16),
        SampleType::U32 => read_as!(u32),
        SampleType::U64 => read_as!(u64),
        SampleType::I8 => read_as!(i8),
        SampleType::I16 => read_as!(i16),
        SampleType::I32 => read_as!(i32),
        SampleType::I64 => read_as!(i64),
        SampleType::F16 => read_as!(f16, f16::to_f32),
        SampleType::F32 => read_as!(u32, f32::from_bits),
        SampleType::F64 => read_as!(f64, Costs::narrowed),
    }
}
