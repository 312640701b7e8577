//! The types that an array can store, and their values as patterns of bits.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use half::f16;

use crate::bits::unsigned;
use crate::bits::words::low_bits;
use crate::read::volume::open_values::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SampleType {
    /// A byte. NumPy takes any but 0 for true, and arrays from Pillow store 255.
    Bool,
    #[default]
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

/// How each value is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Storage {
    pub sample: SampleType,
    pub big_endian: bool,
}

/// The patterns from `first` to `first + more`, wrapping round at the type's width.
#[derive(Clone, Copy)]
pub struct Patterns {
    pub first: u64,
    pub more: u64,
}

impl Patterns {
    pub fn contains(self, pattern: u64, sample: SampleType) -> bool {
        pattern.wrapping_sub(self.first) & low_bits(8 * sample.bytes()) <= self.more
    }
}

impl Storage {
    pub fn native(sample: SampleType) -> Self {
        Self { sample, big_endian: cfg!(target_endian = "big") }
    }

    /// The bits of one stored value.
    pub fn pattern(self, stored: &[u8]) -> u64 {
        unsigned(stored, self.big_endian)
    }
}

impl SampleType {
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    fn sign_bit(self) -> u64 {
        1 << (8 * self.bytes() - 1)
    }

    /// The patterns of the values within `span`. In these terms, all types of one width are
    /// tested by the same code.
    pub(in crate::read::volume) fn patterns(self, span: &Span) -> Vec<Patterns> {
        let low = *span.floats.start();
        let high = *span.floats.end();
        match self {
            Self::Bool => {
                [(0, Patterns { first: 0, more: 0 }), (1, Patterns { first: 1, more: 254 })]
                    .into_iter()
                    .filter_map(|(value, patterns)| {
                        span.integers.contains(&value).then_some(patterns)
                    })
                    .collect()
            }
            Self::F16 => self.floats([low, high].map(|end| f16::from_f64(end).to_bits().into())),
            Self::F32 => self.floats([low, high].map(|end| (end as f32).to_bits().into())),
            Self::F64 => self.floats([low, high].map(f64::to_bits)),
            _ => integers(span, self.ranks()),
        }
    }

    /// The patterns of the finite values that are neither too low nor too high. What is below a
    /// value that is too low must be so too, and likewise above.
    pub(super) fn patterns_between(
        self,
        is_too_low: impl Fn(f64) -> bool,
        is_too_high: impl Fn(f64) -> bool,
    ) -> Vec<Patterns> {
        let number = |rank| f64::from(self.value(self.pattern_of(rank)));
        let first = partition_point(self.ranks(), |rank| is_too_low(number(rank)));
        let last = partition_point(self.ranks(), |rank| !is_too_high(number(rank))) - 1;
        if first > last {
            Vec::new()
        } else if self.is_float() {
            self.floats([first, last].map(|rank| self.pattern_of(rank)))
        } else {
            vec![Patterns { first: first as u64, more: (last - first) as u64 }]
        }
    }

    /// A whole number for each finite value, in their order. An integer is its own.
    fn ranks(self) -> RangeInclusive<i128> {
        let half = i128::from(self.sign_bit());
        let greatest = i128::from(match self {
            Self::Bool | Self::U8 | Self::U16 | Self::U32 | Self::U64 => return 0..=2 * half - 1,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => return -half..=half - 1,
            Self::F16 => f16::MAX.to_bits().into(),
            Self::F32 => f32::MAX.to_bits().into(),
            Self::F64 => f64::MAX.to_bits(),
        });
        -greatest..=greatest
    }

    fn pattern_of(self, rank: i128) -> u64 {
        if self.is_float() && rank < 0 {
            self.sign_bit() | -rank as u64
        } else {
            rank as u64 & low_bits(8 * self.bytes())
        }
    }

    /// Floats of one sign are in the order of their patterns, with infinity and then NaN last.
    /// Zero has both signs.
    fn floats(self, ends: [u64; 2]) -> Vec<Patterns> {
        let sign = self.sign_bit();
        let greatest = *self.ranks().end();
        let [low, high] = ends.map(|end| match i128::from(end & !sign) {
            magnitude if end & sign == 0 => magnitude,
            magnitude => -magnitude,
        });
        [(0, low.max(0), high.min(greatest)), (sign, (-high).max(0), (-low).min(greatest))]
            .into_iter()
            .filter(|(_, least, most)| least <= most)
            .map(|(sign, least, most)| Patterns {
                first: sign | least as u64,
                more: (most - least) as u64,
            })
            .collect()
    }

    pub(super) fn value(self, pattern: u64) -> Value {
        let sign = self.sign_bit();
        match self {
            Self::Bool => Value::Integer(pattern.min(1).into()),
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => Value::Integer(pattern.into()),
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => {
                Value::Integer(i128::from(pattern ^ sign) - i128::from(sign))
            }
            Self::F16 => Value::Single(f16::from_bits(pattern as u16).to_f32()),
            Self::F32 => Value::Single(f32::from_bits(pattern as u32)),
            Self::F64 => Value::Double(f64::from_bits(pattern)),
        }
    }
}

/// The first of `ranks` that is not before the point, or one past the last.
fn partition_point(ranks: RangeInclusive<i128>, is_before: impl Fn(i128) -> bool) -> i128 {
    let mut low = *ranks.start();
    let mut high = *ranks.end() + 1;
    while low < high {
        let middle = low + (high - low) / 2;
        if is_before(middle) { low = middle + 1 } else { high = middle }
    }
    low
}

fn integers(span: &Span, all: RangeInclusive<i128>) -> Vec<Patterns> {
    let low = *span.integers.start().max(all.start());
    let high = *span.integers.end().min(all.end());
    let patterns = || Patterns { first: low as u64, more: (high - low) as u64 };
    (low <= high).then(patterns).into_iter().collect()
}

/// A stored value. It prints with as many digits as its type has.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Value {
    Integer(i128),
    Single(f32),
    Double(f64),
}

impl Value {
    pub fn is_number(self) -> bool {
        self.partial_cmp(&self) == Some(Ordering::Equal)
    }
}

impl From<Value> for f64 {
    #[inline(always)]
    fn from(value: Value) -> Self {
        match value {
            Value::Integer(value) => value as f64,
            Value::Single(value) => value.into(),
            Value::Double(value) => value,
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Single(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
        }
    }
}

/// A type whose slices can become a [`Grid`](crate::Grid): `bool`, the integers of 8 to 64 bits,
/// `f32` and `f64`. It cannot be implemented elsewhere.
pub trait Sample: Sealed {}

pub trait Sealed: bytemuck::NoUninit {
    const TYPE: SampleType;
}

macro_rules! samples {
    ($($type:ty: $variant:ident),*) => {$(
        impl Sample for $type {}

        impl Sealed for $type {
            const TYPE: SampleType = SampleType::$variant;
        }
    )*};
}

samples!(bool: Bool, u8: U8, u16: U16, u32: U32, u64: U64);
samples!(i8: I8, i16: I16, i32: I32, i64: I64, f32: F32, f64: F64);
