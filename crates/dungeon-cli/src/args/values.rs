//! The values that options take.

use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dungeon_core::front_end::MoveOptions;
use dungeon_core::{Corners, DEFAULT_MAX_CELLS, Family, Size};

/// The value of one option. A `Vec` would be taken for an option that is repeated.
pub type Numbers<T> = Box<[T]>;

fn numbers<T: FromStr>(text: &str) -> Option<Numbers<T>> {
    let parts = text.trim().trim_matches(['(', ')', '[', ']']).split([',', 'x']);
    parts.map(|number| number.trim().parse().ok()).collect()
}

pub fn families() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name())).map(|name| {
        *Family::ALL.iter().find(|family| family.name() == name).expect("a listed name")
    })
}

pub fn size(text: &str) -> Result<Size, String> {
    let size = numbers(text).and_then(|sides| <[usize; 3]>::try_from(&*sides).ok()).map(Size::from);
    size.filter(|size| (2..=DEFAULT_MAX_CELLS).contains(&size.cells())).ok_or(format!(
        "expected three sides such as 3,4,5, making from 2 to {DEFAULT_MAX_CELLS} cells"
    ))
}

/// The grid is not known yet, so the options are tried on one that allows the most.
fn check(options: MoveOptions) -> Result<(), String> {
    options.moves(&[1; 3]).map(drop).map_err(|error| error.to_string())
}

pub fn neighbours(text: &str) -> Result<u32, String> {
    let count = text.parse().unwrap_or(0);
    check(MoveOptions { neighbours: Some(count), ..MoveOptions::default() }).map(|()| count)
}

pub fn corners() -> impl TypedValueParser<Value = Corners> {
    PossibleValuesParser::new([Corners::Cut, Corners::Avoid].map(Corners::name))
        .map(|name| Corners::from_name(&name).expect("a listed name"))
}

pub fn spacing(text: &str) -> Result<Numbers<f64>, String> {
    let sizes = numbers(text).ok_or("expected one to three numbers, such as 0.5 or 2,1,1")?;
    check(MoveOptions { spacing: Some(&sizes), ..MoveOptions::default() }).map(|()| sizes)
}

pub fn shape(text: &str) -> Result<Numbers<usize>, &'static str> {
    let sides = numbers(text).filter(|sides| (2..=3).contains(&sides.len()) && !sides.contains(&0));
    sides.ok_or("expected three sides such as 100,200,300, or two")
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
