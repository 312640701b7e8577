//! The keys in which a GeoTIFF states its coordinate system.

use std::f64::consts::PI;

use super::system::{Coordinates, DEGREE, NOT_UNDERSTOOD, UNITS, is_utm};
use super::wkt;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_SYSTEM: u16 = 4096;

/// Values of the model type, of the raster type, and of any key.
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
pub const USER_DEFINED: u16 = 32767;

/// Where a key's value is: in its entry, or in the tag of this number.
const IN_ENTRY: u16 = 0;
const IN_DOUBLES: u16 = 34736;
const IN_TEXT: u16 = 34737;

/// The EPSG codes of units of angle, and their radians.
const GRAD: f64 = PI / 200.0;
const ANGLES: [(u16, f64); 6] = [
    (9101, 1.0),
    (9102, DEGREE),
    (9103, DEGREE / 60.0),
    (9104, DEGREE / 3600.0),
    (9105, GRAD),
    (9122, DEGREE),
];

/// The only geographic systems of EPSG that are not in degrees.
const SYSTEMS_IN_GRADS: [u16; 8] = [4807, 4810, 4811, 4816, 4819, 4821, 4901, 4902];

/// After this, GDAL and ArcGIS read a citation as well-known text. GDAL cuts a longer one short.
const WKT_PREFIX: &str = "ESRI PE String = ";
const MOST_CITATION_BYTES: usize = 2399;

/// The values of the three tags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    /// A header, and then for each key its number, where its value is, a count, and the value or
    /// its index.
    pub directory: Vec<[u16; 4]>,
    pub doubles: Vec<f64>,
    pub text: Vec<u8>,
}

fn short_entry(key: u16, value: u16) -> [u16; 4] {
    [key, IN_ENTRY, 1, value]
}

impl GeoKeys {
    fn new(model: u16, entries: &[[u16; 4]]) -> Self {
        let header = [1, 1, 0, entries.len() as u16 + 2];
        let start =
            [header, short_entry(MODEL_TYPE, model), short_entry(RASTER_TYPE, PIXEL_IS_AREA)];
        Self { directory: [&start, entries].concat(), ..Self::default() }
    }

    /// The system with this EPSG code.
    pub(super) fn of_code(code: u16, coordinates: Coordinates) -> Self {
        let Coordinates::Lengths(name) = coordinates else {
            return Self::new(GEOGRAPHIC, &[short_entry(GEOGRAPHIC_SYSTEM, code)]);
        };
        let unit = UNITS.into_iter().find(|&(_, own, _)| Some(own) == name);
        let mut entries = vec![short_entry(PROJECTED_SYSTEM, code)];
        entries.extend(unit.map(|(unit, ..)| short_entry(LINEAR_UNIT, unit)));
        Self::new(PROJECTED, &entries)
    }

    pub(super) fn of_wkt(wkt: &str) -> Option<Self> {
        let one_line = String::from_iter(wkt.lines().map(str::trim));
        let citation = format!("{WKT_PREFIX}{one_line}|");
        (citation.len() <= MOST_CITATION_BYTES).then(|| {
            let entry = [PROJECTED_CITATION, IN_TEXT, citation.len() as u16, 0];
            Self { text: (citation + "\0").into(), ..Self::new(USER_DEFINED, &[entry]) }
        })
    }

    fn value(&self, key: u16, location: u16) -> Option<u16> {
        let mut entries = self.directory.iter().skip(1);
        entries.find(|entry| entry[..2] == [key, location]).map(|entry| entry[3])
    }

    fn short(&self, key: u16) -> Option<u16> {
        self.value(key, IN_ENTRY)
    }

    fn double(&self, key: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.value(key, IN_DOUBLES)?)).copied()
    }

    pub fn has_heights(&self) -> bool {
        self.short(VERTICAL_SYSTEM).is_some()
    }

    /// Makes them say that a place is that of a cell's corner. True if it was that of its centre.
    pub fn take_centring(&mut self) -> bool {
        let centred = short_entry(RASTER_TYPE, PIXEL_IS_POINT);
        let entry = self.directory.iter_mut().skip(1).find(|entry| **entry == centred);
        entry.map(|entry| entry[3] = PIXEL_IS_AREA).is_some()
    }

    pub fn coordinates(&self) -> Coordinates {
        match self.short(MODEL_TYPE) {
            Some(PROJECTED) => self.lengths(),
            Some(GEOGRAPHIC) => self.angles(),
            None | Some(0 | USER_DEFINED) => self.cited().unwrap_or_else(|| self.implied()),
            Some(_) => NOT_UNDERSTOOD,
        }
    }

    fn cited(&self) -> Option<Coordinates> {
        let text = String::from_utf8_lossy(&self.text);
        wkt::coordinates(text.split_once(WKT_PREFIX)?.1)
    }

    /// With no model type, by the keys that are there.
    fn implied(&self) -> Coordinates {
        if self.short(PROJECTED_SYSTEM).or(self.short(PROJECTION)).is_some() {
            self.lengths()
        } else if self.short(GEOGRAPHIC_SYSTEM).is_some() {
            self.angles()
        } else if self.short(LINEAR_UNIT).is_some() {
            self.lengths()
        } else {
            Coordinates::Unknown
        }
    }

    fn lengths(&self) -> Coordinates {
        let known = UNITS.into_iter().find(|&(code, ..)| Some(code) == self.short(LINEAR_UNIT));
        let stated = known.map(|(.., metres)| metres).or(self.double(LINEAR_UNIT_SIZE));
        // GeoTIFF 1.1 leaves out what follows from the code.
        let implied = self.short(PROJECTED_SYSTEM).is_some_and(is_utm).then_some(1.0);
        Coordinates::lengths(stated.or(implied))
    }

    fn angles(&self) -> Coordinates {
        let system = self.short(GEOGRAPHIC_SYSTEM).unwrap_or(USER_DEFINED);
        let usual = if SYSTEMS_IN_GRADS.contains(&system) { GRAD } else { DEGREE };
        let radians = match self.short(ANGULAR_UNIT) {
            None | Some(USER_DEFINED) => self.double(ANGULAR_UNIT_SIZE).unwrap_or(usual),
            Some(unit) => match ANGLES.into_iter().find(|&(code, _)| code == unit) {
                Some((_, radians)) => radians,
                None => return NOT_UNDERSTOOD,
            },
        };
        // All that EPSG numbers is on the Earth, though some of its ellipsoids are in feet.
        let radius = self.double(SEMI_MAJOR_AXIS).filter(|_| system >= USER_DEFINED);
        Coordinates::angles(radians, radius)
    }
}
