//! Slices that are named by their position, such as `z0.25` or `z-2`, and not by a counter.

use std::path::PathBuf;

use super::without_gz;

/// Positions are rounded in names, but a missing slice doubles a step.
const MOST_UNEVEN: f64 = 1.5;

pub struct ByPosition {
    pub paths: Vec<PathBuf>,
    pub is_even: bool,
    /// If so, `1.10` may also be meant as two numbers.
    pub has_point: bool,
}

/// `None` unless the names differ in just one number, and some have a point or a minus sign in it.
/// A hyphen that all have is no sign.
pub fn by_position(paths: &[PathBuf]) -> Option<ByPosition> {
    let stem = |path: &PathBuf| without_gz(path).with_extension("").to_string_lossy().into_owned();
    let stems: Vec<String> = paths.iter().map(stem).collect();
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut before = stems.first()?.as_str();
    let mut after = stems.first()?.as_str();
    for stem in &stems {
        while !stem.starts_with(before) {
            before = &before[..before.floor_char_boundary(before.len() - 1)];
        }
        while !stem.ends_with(after) {
            after = &after[after.ceil_char_boundary(1)..];
        }
    }
    let before = before.trim_end_matches(is_numeric);
    let after = after.trim_start_matches(is_numeric);
    let mut slices = Vec::new();
    for (stem, path) in stems.iter().zip(paths) {
        let text = stem.strip_prefix(before)?.strip_suffix(after)?.trim_matches('.');
        if !text.chars().all(|c| is_numeric(c) || "+-".contains(c)) {
            return None;
        }
        slices.push((text.parse::<f64>().ok()?, text.contains('.'), path.clone()));
    }
    slices.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    let steps = || slices.windows(2).map(|pair| pair[1].0 - pair[0].0);
    let least = steps().reduce(f64::min)?;
    let has_point = slices.iter().any(|slice| slice.1);
    let is_even = steps().all(|step| step < MOST_UNEVEN * least);
    let is_position = least > 0.0 && (has_point || slices[0].0 < 0.0);
    let paths = slices.into_iter().map(|(.., path)| path).collect();
    is_position.then_some(ByPosition { paths, is_even, has_point })
}
