//! The value that marks a cell as having none, matched as GDAL matches it.

use half::f16;

use super::{Patterns, SampleType};
use crate::Error;
use crate::error::bad_volume;
use crate::read::volume::open_values::Span;

/// Writers mean the greatest float of a type, but give it in as few as two digits.
const NEARLY_GREATEST_F32: f64 = 3.39e38;
const NEARLY_GREATEST_F64: f64 = 1.69e308;

/// Floats of any width match if they differ by less than this share of their mean.
const TOLERANCE: f64 = 4.0 * f32::EPSILON as f64;

#[derive(Clone, Copy)]
pub struct Nodata {
    number: f64,
    /// A float cannot hold every 64-bit integer.
    integer: Option<i128>,
}

/// A number as GDAL's files have it: also with a decimal comma, or as Windows prints NaN.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let number: f64 = match text.parse() {
        Ok(number) => number,
        Err(_) if text.contains("1.#") || text.ends_with("nan(ind)") => f64::NAN,
        Err(_) => text.replace(',', ".").parse().ok()?,
    };
    // Rounded to 15 digits, the greatest `f64` is too great.
    let has_overflowed = number.is_infinite() && text.ends_with(|c: char| c.is_ascii_digit());
    Some(if has_overflowed { f64::MAX.copysign(number) } else { number })
}

impl Nodata {
    pub fn new(number: f64) -> Self {
        Self { number, integer: number.is_finite().then_some(number as i128) }
    }

    pub fn parse(text: &str) -> Result<Self, Error> {
        let number = parse_number(text).ok_or_else(|| {
            bad_volume(format!("its nodata value `{}` is no number", text.escape_debug()))
        })?;
        let rounded = Self::new(number);
        Ok(Self { integer: text.trim().parse().ok().or(rounded.integer), ..rounded })
    }

    /// What it is in an array of integers.
    pub fn integer(self) -> Option<i128> {
        self.integer
    }

    pub fn patterns(self, sample: SampleType) -> Vec<Patterns> {
        let own = match sample {
            SampleType::F16 => f16::from_f64(self.number).into(),
            SampleType::F32 => f64::from(self.number as f32),
            SampleType::F64 => self.number,
            _ => {
                let span = |whole| Span { integers: whole..=whole, floats: 0.0..=0.0 };
                return self.integer.map_or(Vec::new(), |whole| sample.patterns(&span(whole)));
            }
        };
        if !own.is_finite() {
            // Such cells are rock anyway.
            return Vec::new();
        }
        let differs = |value| !is_close(value, own, sample);
        sample.patterns_between(|low| low < own && differs(low), |high| high > own && differs(high))
    }

    /// For text, which GDAL reads as 32-bit integers or floats, or as `f64` if it must.
    pub fn matches_written(self, value: f64) -> bool {
        if self.number == f64::from(self.number as i32) && value == f64::from(value as i32) {
            return value == self.number;
        }
        let is_single = (self.number as f32).is_finite();
        is_close(value, self.number, if is_single { SampleType::F32 } else { SampleType::F64 })
    }
}

fn is_close(value: f64, nodata: f64, sample: SampleType) -> bool {
    let greatest =
        if sample == SampleType::F32 { NEARLY_GREATEST_F32 } else { NEARLY_GREATEST_F64 };
    value == nodata
        || (value - nodata).abs() < TOLERANCE * (value / 2.0 + nodata / 2.0).abs()
        || value.min(nodata) >= greatest
        || value.max(nodata) <= -greatest
}
