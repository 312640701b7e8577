//! The values that options take.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dungeon_core::{Connectivity, Corners, DEFAULT_MAX_CELLS, Family, Moves, Size};

use super::groups::{Shape, Spacing};

pub fn families() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name())).map(|name| {
        *Family::ALL.iter().find(|family| family.name() == name).expect("a listed name")
    })
}

pub fn size(text: &str) -> Result<Size, String> {
    let sides: Option<Vec<usize>> =
        text.split([',', 'x']).map(|side| side.trim().parse().ok()).collect();
    let size = sides.and_then(|sides| <[usize; 3]>::try_from(sides).ok()).map(Size::from);
    size.filter(|size| (2..=DEFAULT_MAX_CELLS).contains(&size.cells())).ok_or(format!(
        "expected three sides such as 3,4,5, making from 2 to {DEFAULT_MAX_CELLS} cells"
    ))
}

pub fn neighbours(text: &str) -> Result<u32, &'static str> {
    let count = text.parse().ok().filter(|&count| Connectivity::from_neighbours(count).is_some());
    count.ok_or("expected 6, 18 or 26; or on a 2D grid, 4 or 8")
}

pub fn corners() -> impl TypedValueParser<Value = Corners> {
    let pick =
        |name: String| if name == Corners::Cut.name() { Corners::Cut } else { Corners::Avoid };
    PossibleValuesParser::new([Corners::Cut, Corners::Avoid].map(Corners::name)).map(pick)
}

pub fn spacing(text: &str) -> Result<Spacing, String> {
    let parts = text.trim().trim_matches(['(', ')', '[', ']']).split([',', 'x']);
    let sizes: Option<Vec<f64>> = parts.map(|size| size.trim().parse().ok()).collect();
    let spacing = match sizes.as_deref() {
        Some(&[size]) => Spacing { sizes: [size; 3], is_flat: false },
        Some(&[row, column]) => Spacing { sizes: [row, row, column], is_flat: true },
        Some(&[level, row, column]) => Spacing { sizes: [level, row, column], is_flat: false },
        _ => return Err("expected one to three numbers, such as 0.5 or 2,1,1".to_owned()),
    };
    Moves::new().with_spacing(spacing.sizes).map(|_| spacing).map_err(|error| error.to_string())
}

pub fn shape(text: &str) -> Result<Shape, &'static str> {
    let parts = text.trim().trim_matches(['(', ')', '[', ']']).split([',', 'x']);
    let sides: Option<Vec<usize>> = parts.map(|side| side.trim().parse().ok()).collect();
    let sides = sides.filter(|sides| (2..=3).contains(&sides.len()) && !sides.contains(&0));
    sides.map(Shape).ok_or("expected three sides such as 100,200,300, or two")
}

pub fn distance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&distance| distance >= 0.0).ok_or("expected a number from 0 up")
}

pub fn suffix(text: &str) -> Result<String, &'static str> {
    let ending = text.strip_prefix('.').unwrap_or(text);
    if ending.is_empty() || ending.contains(std::path::is_separator) {
        return Err("expected an ending such as `ans`");
    }
    Ok(ending.to_owned())
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0 && seconds <= 1e9);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds above 0, such as 2 or 0.5")
}
