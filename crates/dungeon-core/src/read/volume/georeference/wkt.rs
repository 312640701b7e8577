//! Coordinate systems as well-known text (WKT): versions 1 and 2, and ESRI's.

use super::System;
use super::keys::{GeoKeys, USER_DEFINED};
use super::system::{Coordinates, DEGREE, NOT_UNDERSTOOD, WGS_84};

/// Real systems nest under ten deep, and have some hundreds of bytes.
const MOST_DEPTH: usize = 32;
const MOST_BYTES: usize = 1 << 20;

/// `KEYWORD["a value", 2, CHILD[…]]`.
struct Node<'a> {
    keyword: &'a str,
    text: &'a str,
    /// Without their quotes.
    values: Vec<&'a str>,
    children: Vec<Node<'a>>,
}

/// `None` if `text` is something else. ESRI puts a system of heights after it, which is left out.
pub fn parse(text: &str) -> Option<System> {
    let root = Node::root(text)?;
    let system = root.horizontal()?;
    let coordinates = system.coordinates();
    // A code implies a unit, which an edited text may contradict. A field must measure as its source.
    let by_code = system.code(coordinates).map(|code| GeoKeys::of_code(code, coordinates));
    let mut ways = [by_code, GeoKeys::of_wkt(system.text)].into_iter().flatten();
    Some(System { coordinates, keys: ways.find(|keys| keys.coordinates().is_near(coordinates)) })
}

pub fn coordinates(text: &str) -> Option<Coordinates> {
    Some(Node::root(text)?.horizontal()?.coordinates())
}

impl<'a> Node<'a> {
    fn root(mut text: &'a str) -> Option<Self> {
        if text.len() > MOST_BYTES { None } else { Self::parse(&mut text, 0) }
    }

    /// Takes one from the start of `rest`.
    fn parse(rest: &mut &'a str, depth: usize) -> Option<Self> {
        let start = rest.trim_start();
        let (keyword, inside) = start.split_once(['[', '('])?;
        let keyword = keyword.trim_end();
        if depth > MOST_DEPTH || !keyword.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_') {
            return None;
        }
        let mut node = Self { keyword, text: "", values: Vec::new(), children: Vec::new() };
        *rest = inside;
        loop {
            *rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
            if let Some(after) = rest.strip_prefix([']', ')']) {
                *rest = after;
                return Some(Self { text: &start[..start.len() - after.len()], ..node });
            } else if let Some(quoted) = rest.strip_prefix('"') {
                let (value, after) = quoted.split_once('"')?;
                node.values.push(value);
                *rest = after;
                continue;
            }
            let (word, after) = rest.split_at(rest.find([',', '[', ']', '(', ')'])?);
            if after.starts_with(['[', '(']) {
                node.children.push(Self::parse(rest, depth + 1)?);
            } else {
                node.values.push(word.trim_end());
                *rest = after;
            }
        }
    }

    fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(self.keyword))
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The number after its name.
    fn number(&self) -> Option<f64> {
        self.values.get(1)?.parse().ok()
    }

    /// The part that has the x and the y.
    fn horizontal(&self) -> Option<&Self> {
        if self.is(&["COMPD_CS", "COMPOUNDCRS", "BOUNDCRS", "SOURCECRS"]) {
            self.children.first()?.horizontal()
        } else {
            Some(self)
        }
    }

    /// In metres or radians. Version 2 may give it for each axis.
    fn unit(&self) -> Option<f64> {
        const UNIT: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
        self.child(&UNIT).or_else(|| self.child(&["AXIS"])?.child(&UNIT))?.number()
    }

    fn radius(&self) -> Option<f64> {
        let datum = self.child(&["DATUM", "GEODETICDATUM", "TRF", "ENSEMBLE"])?;
        let ellipsoid = datum.child(&["SPHEROID", "ELLIPSOID"])?;
        Some(ellipsoid.number()? * ellipsoid.unit().unwrap_or(1.0))
    }

    fn coordinates(&self) -> Coordinates {
        let is_ellipsoidal =
            self.child(&["CS"]).is_some_and(|axes| axes.values[..] == ["ellipsoidal", "2"]);
        let is_geographic = self.is(&["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS"]) || is_ellipsoidal;
        let is_derived = self.child(&["DERIVINGCONVERSION"]).is_some();
        // Version 1 has no word for a turned globe, so GDAL gives PROJ's name for it.
        if is_geographic && is_derived || self.text.contains("o_proj=longlat") {
            Coordinates::Unmeasurable(
                "it is in degrees round another pole, which gdalwarp can undo",
            )
        } else if is_geographic {
            Coordinates::angles(self.unit().unwrap_or(DEGREE), self.radius())
        } else if self.is(&[
            "PROJCS",
            "PROJCRS",
            "PROJECTEDCRS",
            "LOCAL_CS",
            "ENGCRS",
            "ENGINEERINGCRS",
        ]) {
            Coordinates::lengths(self.unit())
        } else {
            NOT_UNDERSTOOD
        }
    }

    /// Its EPSG code, if a GeoTIFF can state it so.
    fn code(&self, coordinates: Coordinates) -> Option<u16> {
        match coordinates {
            // ESRI gives no codes, and GDAL would not find this one again.
            Coordinates::Angles(radians) if self.values[..] == ["GCS_WGS_1984"] => {
                return ((radians / DEGREE - 1.0).abs() < 1e-9).then_some(WGS_84);
            }
            Coordinates::Angles(_) | Coordinates::Lengths(_) => {}
            Coordinates::Unknown | Coordinates::Unmeasurable(_) => return None,
        }
        match self.child(&["AUTHORITY", "ID"])?.values[..] {
            ["EPSG", code, ..] => code.parse().ok().filter(|&code| code < USER_DEFINED),
            _ => None,
        }
    }
}
