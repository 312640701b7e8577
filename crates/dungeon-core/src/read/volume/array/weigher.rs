//! From stored values to a cost for each cell.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use half::f16;

use super::{Array, SampleType, Scale};
use crate::bits::lists::TryPush;
use crate::bits::words::{bit, low_bits, ones};
use crate::error::VolumeError;
use crate::geometry::Axes;
use crate::grid::{CostStore, Costs, ListedCost};
use crate::{Error, Position, Size};

/// The cells are dense once this many are open, and one in this many of those so far.
const LEAST_DENSE_CELLS: u64 = 4096;
const DENSE_SHARE: u64 = 32;

/// Up to this many open cells are kept as a list, unless they come this many at once.
const MOST_LISTED: u64 = 1 << 16;
const CROWD: u64 = 1024;

/// While few cells are open, each goes to a list or straight to its place, and the memory of the rock is
/// never touched. Dense ones are written side by side as they come, and turned at the end if that is needed.
pub struct Weigher {
    array: Array,
    /// All the open cells so far, until they are many.
    list: Option<Vec<ListedCost>>,
    /// In reading order. There are none while there is a list.
    costs: Costs,
    /// In the order in which the values come, if that is another.
    unturned: Option<Costs>,
    open_cells: u64,
    is_dense: bool,
}

impl Weigher {
    pub fn new(array: Array) -> Self {
        let list = Some(Vec::new());
        Self {
            array,
            list,
            costs: Costs::default(),
            unturned: None,
            open_cells: 0,
            is_dense: false,
        }
    }

    fn count(&mut self, first: Position, open: &[u64]) -> Result<(), Error> {
        let Array { size, axes, .. } = self.array;
        let new = open.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        self.open_cells += new;
        self.is_dense =
            self.open_cells > LEAST_DENSE_CELLS.max(size.ordinal(first) as u64 / DENSE_SHARE);
        // In another order, a crowd would be strewn over all the costs, which would lose their huge pages.
        let is_crowd = axes == Axes::READING_ORDER && new > CROWD.min(size.cells() / 4);
        let list =
            self.list.take_if(|_| self.is_dense || self.open_cells > MOST_LISTED || is_crowd);
        if list.is_some() {
            self.costs = Costs::sparse(size)?;
        }
        if self.is_dense {
            self.costs.cells.expect_dense_use();
            if axes != Axes::READING_ORDER {
                self.unturned = Some(Costs::all_rock(size)?);
            }
        }
        self.costs.set_all(list.into_iter().flatten());
        Ok(())
    }

    /// `bytes` are the values from `first` on, and `open` has a bit for each, in at most 64 words.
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
        if !self.is_dense {
            self.count(first, open)?;
        }
        let scatters = self.list.is_some() || !self.is_dense && axes != Axes::READING_ORDER;
        let strides = axes.apply(Size(axes.undo(size.0)).strides());
        let cells = &mut *self.unturned.as_mut().unwrap_or(&mut self.costs).cells;
        let total = bytes.len() / width;
        let mut is_wrong = false;
        let mut values = [0.0; 64];
        let used = open.iter().rfold(0, |used, &word| used << 1 | u64::from(word != 0));
        for word in ones(used & low_bits(total.div_ceil(64))) {
            let passed = 64 * word;
            let count = (total - passed).min(64);
            let bytes = &bytes[passed * width..][..count * width];
            let open = open[word] & low_bits(count);
            as_floats(bytes, &self.array, &mut values);
            if scatters {
                let mut cell = size.advanced(first, passed);
                let mut before = 0;
                for nth in ones(open) {
                    cell = size.advanced(cell, nth - std::mem::replace(&mut before, nth));
                    let place: usize = (0..3).map(|axis| cell.0[axis] * strides[axis]).sum();
                    is_wrong |= !Costs::can_hold(values[nth]);
                    let cost = Costs::encode(values[nth]);
                    match &mut self.list {
                        Some(list) => list.try_push((place, cost))?,
                        None => cells[place] = cost,
                    }
                }
                continue;
            }
            let mut stored = [0; 64];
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
            let ordinal = size.ordinal(first) + passed;
            match count {
                64 => cells[ordinal..][..64].copy_from_slice(&stored),
                _ => cells[ordinal..][..count].copy_from_slice(&stored[..count]),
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

    pub fn finish(mut self) -> CostStore {
        if let Some(list) = self.list {
            return CostStore::of_list(list);
        }
        if let Some(unturned) = &self.unturned {
            self.costs.add_turned(unturned, self.array.size, self.array.axes);
        }
        self.costs.into()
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
