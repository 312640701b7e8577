//! Coordinate systems, as far as they decide a length. There is no database of them here.

use std::f64::consts::PI;

use super::ground::EQUATOR_METRES;
use super::keys::GeoKeys;
use super::wkt;

pub const DEGREE: f64 = PI / 180.0;
pub const WGS_84: u16 = 4326;

/// The ellipsoids and spheres that stand for the Earth are within this share of its radius. Venus
/// is 5% smaller.
const EARTH_TOLERANCE: f64 = 0.01;

/// The EPSG code of a unit of length, its name, and its metres.
pub const UNITS: [(u16, &str, f64); 6] = [
    (9001, "meter", 1.0),
    (9002, "foot", 0.3048),
    (9003, "US survey foot", 1200.0 / 3937.0),
    (9036, "km", 1000.0),
    (1033, "cm", 0.01),
    (1025, "mm", 0.001),
];

/// A datum's name in ArcInfo, the EPSG code of its degrees, that of its UTM zones in the north
/// without the zone, and how many of those have a code.
const DATUMS: [(&str, u16, u16, u16); 3] =
    [("WGS84", WGS_84, 32600, 60), ("NAD83", 4269, 26900, 23), ("NAD27", 4267, 26700, 22)];

pub const NOT_UNDERSTOOD: Coordinates =
    Coordinates::Unmeasurable("its coordinate system is not understood");

#[derive(Clone, Debug, PartialEq)]
pub struct System {
    pub coordinates: Coordinates,
    /// How a GeoTIFF states it, if it can.
    pub keys: Option<GeoKeys>,
}

/// What the numbers of a place are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinates {
    Unknown,
    /// With the name of their unit, if that is known.
    Lengths(Option<&'static str>),
    /// Longitude and latitude on the Earth, in a unit of so many radians.
    Angles(f64),
    /// With the reason.
    Unmeasurable(&'static str),
}

impl Coordinates {
    pub fn lengths(metres: Option<f64>) -> Self {
        // The two feet differ by two parts in a million.
        let unit = UNITS
            .into_iter()
            .find(|&(.., own)| metres.is_some_and(|metres| (metres / own - 1.0).abs() < 1e-6));
        Self::Lengths(unit.map(|(_, name, _)| name))
    }

    /// Whether they differ only by how many digits a unit was written with.
    pub fn is_near(self, other: Self) -> bool {
        match (self, other) {
            (Self::Angles(own), Self::Angles(other)) => (own / other - 1.0).abs() < 1e-6,
            _ => self == other,
        }
    }

    /// On a body of this `radius` in metres.
    pub fn angles(radians: f64, radius: Option<f64>) -> Self {
        if radius.is_some_and(|radius| (radius / EQUATOR_METRES - 1.0).abs() > EARTH_TOLERANCE) {
            Self::Unmeasurable("it is in degrees, but not on the Earth")
        } else if radians > 0.0 && radians.is_finite() {
            Self::Angles(radians)
        } else {
            NOT_UNDERSTOOD
        }
    }
}

impl System {
    /// From well-known text (WKT), from an old `.prj` of ArcInfo, or from `EPSG:4326`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let unknown = Self { coordinates: NOT_UNDERSTOOD, keys: None };
        (!text.is_empty()).then(|| {
            wkt::parse(text)
                .or_else(|| of_arcinfo(text))
                .or_else(|| of_code(text))
                .unwrap_or(unknown)
        })
    }

    pub fn with_code(coordinates: Coordinates, code: Option<u16>) -> Self {
        Self { coordinates, keys: code.map(|code| GeoKeys::of_code(code, coordinates)) }
    }
}

/// Whether it is the EPSG code of a UTM zone on WGS 84. Those are in metres.
pub fn is_utm(code: u16) -> bool {
    matches!(code, 32601..=32660 | 32701..=32760)
}

/// GDAL saves no bare code, but people type one. Only the most usual are known.
fn of_code(text: &str) -> Option<System> {
    let code = text.to_ascii_uppercase().strip_prefix("EPSG:")?.parse().ok()?;
    let coordinates = match code {
        WGS_84 => Coordinates::Angles(DEGREE),
        _ if is_utm(code) => Coordinates::lengths(Some(1.0)),
        _ => return None,
    };
    Some(System::with_code(coordinates, Some(code)))
}

/// Lines such as `Projection UTM` and `Zone 33`.
fn of_arcinfo(text: &str) -> Option<System> {
    let text = text.to_ascii_uppercase();
    let get = |key: &str| {
        let mut words = text.split_whitespace().skip_while(|&word| word != key);
        words.nth(1)
    };
    let datum = DATUMS.into_iter().find(|&(name, ..)| get("DATUM") == Some(name));
    let is_shifted = ["XSHIFT", "YSHIFT"]
        .iter()
        .any(|key| get(key).is_some_and(|shift| shift.parse() != Ok(0.0)));
    let (coordinates, code) = match (get("PROJECTION")?, get("UNITS")) {
        ("GEOGRAPHIC", _) if is_shifted => (NOT_UNDERSTOOD, None),
        ("GEOGRAPHIC", None | Some("DD")) => {
            (Coordinates::Angles(DEGREE), datum.map(|(_, code, ..)| code))
        }
        ("GEOGRAPHIC", Some("DS")) => (Coordinates::Angles(DEGREE / 3600.0), None),
        ("GEOGRAPHIC", _) => (NOT_UNDERSTOOD, None),
        (projection, Some("METERS")) => {
            let zone = get("ZONE").and_then(|zone| zone.parse::<u16>().ok());
            let code = datum.zip(zone).and_then(|((_, _, first, zones), zone)| {
                let has_code = projection == "UTM" && !is_shifted && (1..=zones).contains(&zone);
                has_code.then(|| first + zone)
            });
            (Coordinates::lengths(Some(1.0)), code)
        }
        (_, Some("FEET")) => (Coordinates::Lengths(Some("US survey foot")), None),
        _ => (Coordinates::Lengths(None), None),
    };
    Some(System::with_code(coordinates, code))
}
