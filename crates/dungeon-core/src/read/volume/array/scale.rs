//! What stored values stand for, where a file states a scale and an offset.

use super::sample::{Patterns, Value};
use super::{Array, SampleType};
use crate::Error;
use crate::error::bad_volume;
use crate::read::volume::open_values::Span;

/// From here on, an `f32` no longer tells whole numbers apart.
const MOST_SINGLE: f64 = (1 << f32::MANTISSA_DIGITS) as f64;

/// Enough for any 32-bit integer, and few enough to drop the error of a product and a sum.
const DIGITS_OF_WIDE_VALUES: usize = 13;

/// A straight line from the stored value to the meant one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    factor: f64,
    offset: f64,
}

impl Scale {
    pub const NONE: Self = Self { factor: 1.0, offset: 0.0 };

    pub fn new(factor: f64, offset: f64) -> Result<Self, Error> {
        if factor.is_finite() && offset.is_finite() {
            Ok(Self { factor, offset })
        } else {
            Err(bad_volume("its scale or its offset is no finite number"))
        }
    }

    #[inline(always)]
    pub fn apply(self, stored: f64) -> f64 {
        let value = stored * self.factor + self.offset;
        // 3 × 0.1 - 0.3 is 0, and -3 × 0.1 + 0.3 is no negative cost.
        if value.abs() < 4.0 * f64::EPSILON * self.offset.abs() { 0.0 } else { value }
    }
}

impl std::fmt::Display for Scale {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a scale of {} and an offset of {}", self.factor, self.offset)
    }
}

impl Array {
    /// The value that a viewer shows for a stored one.
    pub(super) fn value(self, pattern: u64) -> Value {
        let stored = self.storage.sample.value(pattern);
        if self.is_shown_as_stored() {
            stored
        } else {
            self.rounded(self.scale.apply(stored.into()))
        }
    }

    /// The stored values that are shown as one within `span`. So a scale costs no time for a cell.
    pub(super) fn patterns(self, span: &Span) -> Vec<Patterns> {
        let sample = self.storage.sample;
        if self.is_shown_as_stored() {
            return sample.patterns(span);
        }
        let rounded = |number| f64::from(self.rounded(number));
        let low = rounded(*span.floats.start());
        let high = rounded(*span.floats.end());
        let is_low = |stored| rounded(self.scale.apply(stored)) < low;
        let is_high = |stored| rounded(self.scale.apply(stored)) > high;
        if self.scale.factor < 0.0 {
            sample.patterns_between(is_high, is_low)
        } else {
            sample.patterns_between(is_low, is_high)
        }
    }

    fn is_shown_as_stored(self) -> bool {
        self.scale == Scale::NONE && !self.is_text
    }

    /// QGIS and ImageJ show an `f32`, so that 3 × 0.1 is 0.3. Wider types keep more digits.
    fn rounded(self, number: f64) -> Value {
        let sample = self.storage.sample;
        let is_narrow = sample.bytes() <= 2 || sample == SampleType::F32 || self.is_text;
        if is_narrow && (f32::MIN_POSITIVE.into()..MOST_SINGLE).contains(&number.abs()) {
            return Value::Single(number as f32);
        }
        let text = format!("{number:.0$e}", DIGITS_OF_WIDE_VALUES - 1);
        Value::Double(text.parse().unwrap_or(number))
    }
}
