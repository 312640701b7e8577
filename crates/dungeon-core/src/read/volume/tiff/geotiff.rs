//! The tags of GeoTIFF and of GDAL.

use roxmltree::Document;

use super::directory::{Tag, TiffFile};
use crate::Error;
use crate::error::bad_volume;
use crate::read::volume::array::{Nodata, Scale, parse_number};
use crate::read::volume::georeference::keys::GeoKeys;
use crate::read::volume::georeference::{Georeference, Place, System, Transform};
use crate::read::volume::side_files::SideFiles;
use crate::read::volume::xml::children;

/// What the selected page says of its place.
pub struct GeoTags {
    pixel_scale: Vec<f64>,
    tiepoints: Vec<[f64; 6]>,
    matrix: Vec<f64>,
    keys: GeoKeys,
    /// Whether the place is that of a cell's centre.
    is_centred: bool,
}

impl GeoTags {
    pub fn read(file: &mut TiffFile) -> Result<Self, Error> {
        let directory = file.integers(Tag::GeoKeyDirectory)?;
        let entries = directory.as_chunks::<4>().0.iter();
        let mut keys = GeoKeys {
            directory: entries.map(|entry| entry.map(|short| short as u16)).collect(),
            doubles: file.doubles(Tag::GeoDoubleParams)?,
            text: file.bytes(Tag::GeoAsciiParams)?,
        };
        Ok(Self {
            pixel_scale: file.doubles(Tag::ModelPixelScale)?,
            tiepoints: file.doubles(Tag::ModelTiepoint)?.as_chunks().0.to_vec(),
            matrix: file.doubles(Tag::ModelTransformation)?,
            is_centred: keys.take_centring(),
            keys,
        })
    }

    /// The `.aux.xml` counts first, then the tags, and a world file last.
    pub fn georeference(&self, sides: &SideFiles) -> Result<Georeference, Error> {
        let own_system = (!self.keys.directory.is_empty()).then(|| System {
            coordinates: self.keys.coordinates(),
            keys: Some(self.keys.clone()),
        });
        let place = match sides.aux.place.clone().or_else(|| self.transform()?.into_place()) {
            None => sides.world_place()?.or_else(|| self.control_points()),
            stated => stated,
        };
        Ok(Georeference { place, system: sides.aux.system.clone().or(own_system) })
    }

    fn transform(&self) -> Option<Transform> {
        let transform = match (&self.pixel_scale[..], &self.tiepoints[..], &self.matrix[..]) {
            (&[width, height, ..], &[[column, row, _, x, y, _], ..], _)
                if width != 0.0 && height != 0.0 =>
            {
                // GDAL takes north to be up, whatever the sign.
                let height = height.abs();
                let corner = [x - column * width, y + row * height];
                Transform { corner, across: [width, 0.0], down: [0.0, -height] }
            }
            // The first two rows of a matrix of 4 by 4.
            (_, _, &[across_x, down_x, _, x, across_y, down_y, _, y, ..]) => {
                Transform { corner: [x, y], across: [across_x, across_y], down: [down_x, down_y] }
            }
            _ => return None,
        };
        Some(if self.is_centred { transform.uncentred() } else { transform })
    }

    fn control_points(&self) -> Option<Place> {
        let shift = if self.is_centred { 0.5 } else { 0.0 };
        let moved =
            |&[column, row, _, x, y, z]: &[f64; 6]| [column + shift, row + shift, 0.0, x, y, z];
        (!self.tiepoints.is_empty())
            .then(|| Place::Points(self.tiepoints.iter().map(moved).collect()))
    }

    /// Where a system has heights, GDAL keeps the scale of the values with that of the pixels.
    pub fn height_scale(&self) -> Result<Option<Scale>, Error> {
        match (&self.pixel_scale[..], &self.tiepoints[..]) {
            (&[_, _, factor], &[[_, _, stored, _, _, height], ..])
                if factor != 0.0 && self.keys.has_heights() =>
            {
                Scale::new(factor, height - stored * factor).map(Some)
            }
            _ => Ok(None),
        }
    }
}

pub fn nodata(file: &mut TiffFile) -> Result<Option<Nodata>, Error> {
    let text = file.texts(Tag::GdalNodata)?.pop().filter(|text| !text.is_empty());
    text.as_deref().map(Nodata::parse).transpose()
}

/// That of the first band, from GDAL's XML.
pub fn scale(file: &mut TiffFile) -> Result<Option<Scale>, Error> {
    let text = file.texts(Tag::GdalMetadata)?.pop().unwrap_or_default();
    // Damage to other items does no harm.
    if !text.contains("scale") && !text.contains("offset") {
        return Ok(None);
    }
    let damaged = || bad_volume("its scale and offset (GDAL_METADATA) cannot be read");
    let document = Document::parse(&text).map_err(|_| damaged())?;
    let stated = |role| {
        let item = children(document.root_element(), "Item").find(|item| {
            item.attribute("sample") == Some("0") && item.attribute("role") == Some(role)
        });
        item.map(|item| item.text().and_then(parse_number).ok_or_else(damaged)).transpose()
    };
    match [stated("scale")?, stated("offset")?] {
        [None, None] => Ok(None),
        [factor, offset] => Scale::new(factor.unwrap_or(1.0), offset.unwrap_or(0.0)).map(Some),
    }
}
