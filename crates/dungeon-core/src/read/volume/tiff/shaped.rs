//! The shape of the array that tifffile was given, and perhaps a letter for each axis.

use serde_json::Value;

use super::claim::{AxisKind, Claim};
use super::directory::CONVERT_STACK;
use super::page::Page;

/// `None` if `text` is something else.
pub fn claim(text: &str, page: Page) -> Option<Claim> {
    // Python writes these two into JSON, and older tifffile wrote a tuple in its place.
    let json = match text.strip_prefix("shape=(").and_then(|rest| rest.strip_suffix(')')) {
        Some(sides) => format!("{{\"shape\": [{sides}]}}"),
        None => text.replace("NaN", "0").replace("Infinity", "0"),
    };
    let fields: Value = serde_json::from_str(&json).ok()?;
    let sides = fields["shape"].as_array()?.iter().map(|side| Some(side.as_u64()? as usize));
    let shape: Vec<usize> = sides.collect::<Option<_>>()?;
    let claim = of_shape(&shape, fields["axes"].as_str().unwrap_or_default(), page);
    Some(Claim { may_lie_behind: true, is_truncated: fields["truncated"] == true, ..claim })
}

fn of_shape(shape: &[usize], letters: &str, page: Page) -> Claim {
    let rows = page.rows;
    let columns = page.columns;
    let samples = page.pixel.samples();
    // Unless told otherwise, tifffile stores 3 or 4 levels as the colours of one page.
    if samples > 1 && shape == [samples, rows, columns] && !letters.contains('S') {
        return Claim::refused(format!(
            "its {samples} planes are stored as the colours of one page; save one of them, \
             or if they are levels, {CONVERT_STACK}"
        ));
    }
    let endings = match samples {
        // A last axis of 1 is a single sample for each pixel.
        1 if shape.len() > 3 => {
            vec![vec![rows, columns, 1], vec![rows, columns], vec![rows, columns, 1, 1]]
        }
        1 => vec![vec![rows, columns], vec![rows, columns, 1]],
        _ => vec![vec![rows, columns, samples], vec![samples, rows, columns], vec![rows, columns]],
    };
    let Some(outer) = endings.iter().find_map(|ending| shape.strip_suffix(&ending[..])) else {
        return Claim::refused(format!(
            "the pages are not the levels of the shape {shape:?} in the description; \
             {CONVERT_STACK}"
        ));
    };
    // These letters are the user's own: tifffile writes none by default.
    let letters = if letters.len() == shape.len() { letters.as_bytes() } else { &[] };
    let label = |axis: usize| match letters.get(axis) {
        Some(b'C' | b'S') => AxisKind::Channel { is_meant: true },
        Some(b'T') => AxisKind::Time,
        _ => AxisKind::Depth,
    };
    let axes: Vec<_> =
        outer.iter().enumerate().map(|(axis, &length)| (label(axis), length)).collect();
    Claim { has_level_axis: !outer.is_empty(), ..Claim::of_axes(&axes) }
}
