//! `NAME.aux.xml`, where GDAL and ArcGIS keep what a format has no room for.

use roxmltree::{Document, Node};

use crate::Error;
use crate::error::bad_volume;
use crate::read::volume::array::{Nodata, Scale, parse_number};
use crate::read::volume::georeference::{Place, System, Transform};
use crate::read::volume::xml::children;

#[derive(Default)]
pub struct AuxXml {
    pub nodata: Option<Nodata>,
    pub scale: Option<Scale>,
    pub place: Option<Place>,
    pub system: Option<System>,
}

impl AuxXml {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if text.is_empty() {
            return Ok(Self::default());
        }
        let document = Document::parse(text).map_err(|error| {
            bad_volume(format!("it is damaged: {}", error.to_string().escape_debug()))
        })?;
        let root = document.root_element();
        let band = children(root, "PAMRasterBand").find(|band| band.attribute("band") == Some("1"));
        let of_band = |name| text_of(band?, name);
        let scale = match [of_band("Scale"), of_band("Offset")] {
            [None, None] => None,
            [factor, offset] => {
                Some(Scale::new(number(factor.unwrap_or("1"))?, number(offset.unwrap_or("0"))?)?)
            }
        };
        let nodata = of_band("NoDataValue").map(Nodata::parse).transpose()?;
        Ok(Self { nodata, scale, place: place(root)?, system: system(root) })
    }
}

fn text_of<'a>(node: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(node, name).next()?.text().filter(|text| !text.trim().is_empty())
}

fn number(text: &str) -> Result<f64, Error> {
    parse_number(text).ok_or_else(|| bad_volume(format!("`{}` is no number", text.escape_debug())))
}

/// The part that ArcGIS writes.
fn esri_part<'a, 'text>(root: Node<'a, 'text>) -> Option<Node<'a, 'text>> {
    let parts = children(root, "Metadata").flat_map(|parent| parent.children());
    // ArcGIS 9.3 writes nothing else.
    parts.chain([root]).find(|part| part.has_tag_name("GeodataXform"))
}

fn system(root: Node) -> Option<System> {
    let of_esri = || text_of(children(esri_part(root)?, "SpatialReference").next()?, "WKT");
    let of_points = || children(root, "GCPList").next()?.attribute("Projection");
    System::parse(of_esri().or_else(|| text_of(root, "SRS")).or_else(of_points)?)
}

fn place(root: Node) -> Result<Option<Place>, Error> {
    if let Some(text) = text_of(root, "GeoTransform") {
        let numbers: Vec<f64> = text.split(',').map(number).collect::<Result<_, _>>()?;
        let [x, across_x, down_x, y, across_y, down_y] = numbers[..] else {
            return Err(bad_volume("expected six numbers in its GeoTransform"));
        };
        let transform =
            Transform { corner: [x, y], across: [across_x, across_y], down: [down_x, down_y] };
        return Ok(transform.into_place());
    }
    let mut points = Vec::new();
    for point in children(root, "GCPList").flat_map(|list| children(list, "GCP")) {
        let part = |name| number(point.attribute(name).unwrap_or("0"));
        points.push([part("Pixel")?, part("Line")?, 0.0, part("X")?, part("Y")?, part("Z")?]);
    }
    Ok((!points.is_empty()).then_some(Place::Points(points)))
}
