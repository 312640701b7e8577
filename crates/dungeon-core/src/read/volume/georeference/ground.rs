//! The size of a cell on the ground.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::system::Coordinates;
use super::{Georeference, Place, Transform};
use crate::Size;
use crate::read::volume::voxel_size::VoxelSize;

/// The WGS 84 ellipsoid.
pub const EQUATOR_METRES: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

/// Axes whose angle is this near to a right one, in radians, are off only by the rounding of a
/// world file.
const ROUNDING: f64 = 1e-5;

const MAY_BE_DEGREES: &str = "it names no unit for its place, which may be in degrees (if so, \
    name its coordinate system, as with `gdal_translate -a_srs EPSG:4326`)";

pub enum Ground {
    /// All cells have one size, or nothing is known of it.
    Even(VoxelSize),
    /// The size changes from row to row.
    Globe(Graticule),
}

/// Rows along parallels. All is in radians.
#[derive(Clone, Copy)]
pub struct Graticule {
    /// The latitude of the first row's outer edge, and its change with each row.
    top: f64,
    down: f64,
    across: f64,
}

impl Georeference {
    pub(in crate::read::volume) fn ground(&self, size: Size) -> Ground {
        self.measure(size).unwrap_or_else(|fault| Ground::Even(VoxelSize::unclear(fault)))
    }

    fn measure(&self, size: Size) -> Result<Ground, &'static str> {
        let transform = match self.place {
            None => return Ok(Ground::Even(VoxelSize::default())),
            Some(Place::Points(_)) => {
                return Err(
                    "it is placed only by control points, which gdalwarp can make a grid of",
                );
            }
            Some(Place::Transform(transform)) => transform,
        };
        let [height, width] = transform.sides()?;
        let coordinates = self.system.as_ref().map(|system| system.coordinates);
        let unit = match coordinates.unwrap_or(Coordinates::Unknown) {
            Coordinates::Unknown | Coordinates::Lengths(None)
                if transform.may_be_in_degrees(size) =>
            {
                return Err(MAY_BE_DEGREES);
            }
            Coordinates::Unknown => None,
            Coordinates::Lengths(unit) => unit,
            Coordinates::Angles(radians) => {
                return Graticule::new(transform, radians, size).map(Ground::Globe);
            }
            Coordinates::Unmeasurable(fault) => return Err(fault),
        };
        Ok(Ground::Even(VoxelSize::flat(height, width, unit)))
    }
}

impl Transform {
    /// The height and the width of a cell, in the unit of the map.
    fn sides(self) -> Result<[f64; 2], &'static str> {
        let [height, width] = [self.down, self.across].map(|[x, y]| libm::hypot(x, y));
        if !(height.is_normal() && width.is_normal()) {
            return Err("its cells have no size on the map");
        }
        let cosine: f64 =
            (0..2).map(|nth| (self.down[nth] / height) * (self.across[nth] / width)).sum();
        if cosine.abs() > ROUNDING {
            return Err("its grid is sheared on the map, which gdalwarp can undo");
        }
        Ok([height, width])
    }

    /// Whether it lies within the longitudes and latitudes, with cells of under one unit or all
    /// the way round. Lengths seldom do.
    fn may_be_in_degrees(self, size: Size) -> bool {
        let width = self.across[0].abs();
        let span = width * size.columns() as f64;
        let right = self.corner[0] + self.across[0] * size.columns() as f64;
        (width < 1.0 || span == 360.0)
            && self.corner[0].min(right) >= -180.0 - width
            && self.corner[0].max(right) <= 360.0 + width
            && Graticule::new(self, TAU / 360.0, size).is_ok()
    }
}

impl Graticule {
    /// One unit of `transform` is `radians`.
    fn new(transform: Transform, radians: f64, size: Size) -> Result<Self, &'static str> {
        let Transform { corner, across, down } = transform;
        if across[1].abs() > ROUNDING * across[0].abs() {
            return Err("it is in degrees, but its rows do not run east and west");
        }
        let graticule = Self {
            top: corner[1] * radians,
            down: down[1] * radians,
            across: across[0].abs() * radians,
        };
        // A row may be centred on a pole, give or take some rounding.
        let is_on_earth =
            |row| graticule.latitude(row).abs() < FRAC_PI_2 + graticule.down.abs() / 4.0;
        if !(is_on_earth(0) && is_on_earth(size.rows() - 1)) {
            return Err("it is said to be in degrees, but it reaches past a pole");
        }
        Ok(graticule)
    }

    fn latitude(self, row: usize) -> f64 {
        self.top + (row as f64 + 0.5) * self.down
    }

    /// The height and the width of the cells of a row, in metres at their centres.
    pub fn metres(self, row: usize) -> [f64; 2] {
        // The system's sine may round differently on another platform, and a route could change.
        let (sine, cosine) = libm::sincos(self.latitude(row));
        let squeeze = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
        let prime_vertical_radius = EQUATOR_METRES / squeeze.sqrt();
        let meridian_radius = prime_vertical_radius * (1.0 - ECCENTRICITY_SQUARED) / squeeze;
        [meridian_radius * self.down.abs(), prime_vertical_radius * cosine.max(0.0) * self.across]
    }
}
