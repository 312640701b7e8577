//! The size of a cell, as a file states it.

use crate::error::bad_volume;
use crate::{Error, Size};

/// Units by their names, of which ImageJ knows the first, and their power of ten in metres.
const UNITS: [(&[&str], i32); 8] = [
    (&["km"], 3),
    (&["meter", "m", "meters", "metre", "metres"], 0),
    (&["cm", "centimeter", "centimeters"], -2),
    (&["mm", "millimeter", "millimeters"], -3),
    (&["micron", "um", "µm", "μm", "\\u00b5m", "\u{fffd}m", "microns", "micrometer"], -6),
    (&["nm", "nanometer", "nanometers"], -9),
    (&["\\u00C5", "å", "angstrom"], -10),
    (&["pm"], -12),
];

/// A size in these is for printing.
const PRINT_UNITS: [&str; 3] = ["inch", "inches", "in"];

/// A size in these says at most how the sides compare.
const PIXELS: [&str; 3] = ["pixel", "pixels", "px"];

#[derive(Clone, Copy)]
pub struct StatedSide<'a> {
    pub length: f64,
    /// Empty if none is given.
    pub unit: &'a str,
}

impl StatedSide<'_> {
    fn is_in(self, units: &[&str]) -> bool {
        units.iter().any(|unit| unit.eq_ignore_ascii_case(self.unit))
    }
}

/// Whether all that is stated is in pixels, and more than a resolution for the screen.
fn has_proportions(sides: [Option<StatedSide>; 3]) -> bool {
    let [depth, height, width] = sides.map(|side| side.map(|side| side.length));
    sides.iter().flatten().all(|side| side.is_in(&PIXELS))
        && (height != width || depth.is_some_and(|depth| depth != 1.0))
}

/// By default, nothing is stated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VoxelSize {
    /// Along the levels, rows and columns, all in one unit.
    sides: [Option<f64>; 3],
    pub unit: Option<&'static str>,
    /// Why what is stated cannot be used.
    fault: Option<&'static str>,
}

#[cfg_attr(not(feature = "tiff"), allow(dead_code))]
impl VoxelSize {
    /// Takes the unit of the last side that is stated.
    pub fn new(sides: [Option<StatedSide>; 3]) -> Self {
        let pixels_count = has_proportions(sides);
        let is_real = |side: &StatedSide| {
            side.length.is_normal()
                && side.length > 0.0
                && !side.is_in(&PRINT_UNITS)
                && (pixels_count || !side.is_in(&PIXELS))
        };
        let sides = sides.map(|side| side.filter(is_real));
        let Some(last) = sides.into_iter().flatten().last() else { return Self::default() };
        let mut size = Self { unit: known(last.unit).map(|(name, _)| name), ..Self::default() };
        for (length, side) in size.sides.iter_mut().zip(sides) {
            let Some(side) = side else { continue };
            *length = match known(side.unit).zip(known(last.unit)) {
                // Moving the decimal point rounds once, where a product would round twice.
                Some(((_, own), (_, common))) => {
                    format!("{}e{}", side.length, own - common).parse().ok()
                }
                None if pixels_count || side.unit == last.unit => Some(side.length),
                None => return Self::unclear("it states the sides of a cell in unlike units"),
            };
        }
        size
    }

    /// On a map, which says nothing of levels.
    pub fn flat(height: f64, width: f64, unit: Option<&'static str>) -> Self {
        Self { sides: [None, Some(height), Some(width)], unit, fault: None }
    }

    pub fn unclear(fault: &'static str) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }

    /// An axis of one cell needs no size, as no move goes along it.
    pub fn spacing(self, size: Size) -> Result<Option<[f64; 3]>, Error> {
        if let Some(fault) = self.fault {
            return Err(bad_volume(fault));
        }
        let Some(any) = self.sides[1].or(self.sides[2]).or(self.sides[0]) else { return Ok(None) };
        let names = ["the distance between its levels", "a cell's height", "a cell's width"];
        match (0..3).find(|&axis| size.0[axis] > 1 && self.sides[axis].is_none()) {
            None => Ok(Some(self.sides.map(|side| side.unwrap_or(any)))),
            Some(missing) => {
                let stated =
                    self.sides.map(|side| side.map_or("?".into(), |side| side.to_string()));
                let stated = stated.join(",");
                let missing = names[missing];
                Err(bad_volume(format!("it states a cell's size as {stated}, without {missing}")))
            }
        }
    }
}

fn known(unit: &str) -> Option<(&'static str, i32)> {
    let unit = unit.to_lowercase();
    let is_named = |names: &[&str]| names.iter().any(|name| name.to_lowercase() == unit);
    UNITS.into_iter().find(|(names, _)| is_named(names)).map(|(names, power)| (names[0], power))
}
