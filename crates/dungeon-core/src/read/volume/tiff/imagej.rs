//! The `key=value` lines that ImageJ writes, and SCIFIO for ImageJ2.

use super::claim::{AxisKind, Claim};
use super::directory::{Tag, TiffFile};
use super::page::Page;
use crate::Error;
use crate::error::bad_volume;
use crate::read::volume::array::{SampleType, Scale};
use crate::read::volume::voxel_size::{StatedSide, VoxelSize};

/// Values of `cf`, the function that calibrates the values.
const STRAIGHT_LINE: &str = "0";
const NO_CALIBRATION: &str = "20";

const CURVED_CALIBRATION: &str = "its ImageJ calibration is no straight line, so it is not \
    applied here; in ImageJ, convert it with Image > Type > 32-bit, and save that";

/// A value of ResolutionUnit.
const CENTIMETRE: u32 = 3;

pub struct ImageJ<'a>(&'a str);

impl<'a> ImageJ<'a> {
    pub fn new(text: &'a str) -> Option<Self> {
        (text.starts_with("ImageJ=") || text.starts_with("SCIFIO=")).then_some(Self(text))
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        let mut pairs = self.0.lines().filter_map(|line| line.split_once('='));
        pairs.find(|&(name, _)| name == key).map(|(_, value)| value.trim())
    }

    fn number<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.parse().ok()
    }

    pub fn claim(&self) -> Claim {
        let [channels, slices, frames] =
            ["channels", "slices", "frames"].map(|key| self.number(key).unwrap_or(1));
        let has_channels = matches!(self.get("mode"), Some("composite" | "color"));
        let claim = Claim::of_axes(&[
            (AxisKind::Channel { is_meant: has_channels }, channels),
            (AxisKind::Depth, slices),
            (AxisKind::Time, frames),
        ]);
        Claim { pages: self.number("images"), may_lie_behind: true, ..claim }
    }

    /// ImageJ calibrates only grey values of 8 and 16 bits. It stores signed ones plus 32768, with a
    /// straight line that takes that off.
    pub fn scale(&self, page: Page) -> Result<Option<Scale>, Error> {
        let added = match page.sample {
            _ if page.pixel.samples() > 1 => return Ok(None),
            SampleType::U8 | SampleType::U16 => 0.0,
            SampleType::I16 => 32768.0,
            _ => return Ok(None),
        };
        let is_clipped = self.get("zeroclip") == Some("true");
        match (self.get("cf"), self.number::<f64>("c0"), self.number("c1")) {
            (None | Some(NO_CALIBRATION), ..) => Ok(None),
            (Some(STRAIGHT_LINE), Some(offset), Some(factor)) if !is_clipped => {
                Scale::new(factor, offset + added * factor).map(Some)
            }
            _ => Err(bad_volume(CURVED_CALIBRATION)),
        }
    }

    /// `file` has the described page selected.
    pub fn voxel_size(&self, file: &mut TiffFile) -> Result<VoxelSize, Error> {
        if let Some((scales, units)) = self.get("scales").zip(self.get("units")) {
            return Ok(self.scifio_size(scales, units));
        }
        let unit = self.get("unit").unwrap_or_default();
        let is_converted = unit == "um" && file.number(Tag::ResolutionUnit, 1)? == CENTIMETRE;
        let mut side = |tag| -> Result<f64, Error> {
            let resolution = file.fraction(tag)?.filter(|cells| cells.is_normal());
            Ok(resolution.map_or(1.0, |cells| tidy(if is_converted { 1e4 } else { 1.0 } / cells)))
        };
        let height = side(Tag::YResolution)?;
        let width = side(Tag::XResolution)?;
        let depth = self.number("spacing").map(f64::abs);
        // With no unit, square cells are as likely a print size.
        if unit.is_empty() && depth.is_none() && height == width {
            return Ok(VoxelSize::default());
        }
        // ImageJ leaves out a depth of 1, but that is also what it has when the depth is not known.
        let depth = depth.or(([height, width] == [1.0; 2]).then_some(1.0));
        let side =
            |length: f64, key: &str| StatedSide { length, unit: self.get(key).unwrap_or(unit) };
        let height = side(height, "yunit");
        let width = side(width, "unit");
        Ok(VoxelSize::new([depth.map(|depth| side(depth, "zunit")), Some(height), Some(width)]))
    }

    /// Its lists go by its axes, of which X and Y come first.
    fn scifio_size(&self, scales: &str, units: &str) -> VoxelSize {
        let side = |name: &str| {
            let nth = self.get("axes")?.split(',').position(|axis| axis == name)?;
            let unit = units.split(',').nth(nth).filter(|&unit| unit != "null").unwrap_or_default();
            Some(StatedSide { length: scales.split(',').nth(nth)?.parse().ok()?, unit })
        };
        let sides = ["Z", "Y", "X"].map(side);
        if sides.iter().flatten().all(|side| side.length == 1.0 && side.unit.is_empty()) {
            return VoxelSize::default();
        }
        VoxelSize::new(sides)
    }
}

/// A resolution is the rounded inverse of a size. Eight digits give 0.33 back for 0.3300000033.
fn tidy(size: f64) -> f64 {
    format!("{size:.7e}").parse().unwrap_or(size)
}
