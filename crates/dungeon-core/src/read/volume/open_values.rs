//! Which stored values can be walked.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::ParseError;

/// Which stored values of an array are open: numbers and inclusive ranges, between commas.
///
/// A range is `0..=89`, `..=89` or `90..`. `0..89` is refused, because people disagree on
/// whether it includes 89. `true` and `false` stand for 1 and 0. NaN and infinity are never
/// open. A number is rounded to the array's type if that is a float, so `0.1` matches a 32-bit `0.1`.
///
/// ```
/// use dungeon_core::OpenValues;
///
/// assert!("0,85..=170".parse::<OpenValues>().is_ok());
/// assert!("0..89".parse::<OpenValues>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct OpenValues(pub(super) Vec<Span>);

/// One range, both ways: a float cannot hold every 64-bit integer.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Span {
    pub integers: RangeInclusive<i128>,
    pub floats: RangeInclusive<f64>,
}

impl FromStr for OpenValues {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.split(',').map(|part| span(part.trim())).collect::<Result<_, _>>().map(Self)
    }
}

fn span(text: &str) -> Result<Span, ParseError> {
    let (low, high) = match text.split_once("..") {
        None => (text, text),
        Some((low, "")) => (low, "inf"),
        Some((low, high)) => {
            let high = high.strip_prefix('=').ok_or_else(|| {
                let low = low.escape_debug();
                let high = high.escape_debug();
                ParseError(format!(
                    "`{low}..{high}` is ambiguous; write `{low}..={high}` to include {high}"
                ))
            })?;
            (if low.is_empty() { "-inf" } else { low }, high)
        }
    };
    let low = number(low, f64::ceil)?;
    let high = number(high, f64::floor)?;
    if low.1 > high.1 {
        return Err(ParseError(format!("the range `{}` is empty", text.escape_debug())));
    }
    if low.1 == high.1 && low.1.is_infinite() {
        return Err(ParseError("infinity is always rock, so it cannot be open".to_owned()));
    }
    Ok(Span { integers: low.0..=high.0, floats: low.1..=high.1 })
}

fn number(text: &str, to_whole: fn(f64) -> f64) -> Result<(i128, f64), ParseError> {
    let text = match text.trim() {
        "true" | "True" => "1",
        "false" | "False" => "0",
        text => text,
    };
    let float = text.parse::<f64>().ok().filter(|float| !float.is_nan()).ok_or_else(|| {
        ParseError(format!(
            "`{}` is not a number; expected values such as `0`, `85,170` or `0..=89`",
            text.escape_debug()
        ))
    })?;
    Ok((text.parse().unwrap_or(to_whole(float) as i128), float))
}
