//! Where a raster lies on the map, and so how large its cells are.

// Only the readers behind this feature find a place.
#![cfg_attr(not(feature = "tiff"), allow(dead_code))]

mod ground;
pub(crate) mod keys;
mod system;
mod wkt;

pub(super) use ground::Ground;
pub(crate) use system::System;

/// Where a raster lies on the map, and in which coordinate system. Other files have neither.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Georeference {
    pub(crate) place: Option<Place>,
    pub(crate) system: Option<System>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Place {
    Transform(Transform),
    /// Control points, each as a GeoTIFF has it: column, row, 0, x, y and z.
    Points(Vec<[f64; 6]>),
}

/// Each part is an x and a y on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    /// The outer corner of the first cell.
    pub corner: [f64; 2],
    /// From a cell to the one in the next column, and to the one in the next row.
    pub across: [f64; 2],
    pub down: [f64; 2],
}

impl Georeference {
    /// Whether the raster has a place on the map.
    pub fn has_place(&self) -> bool {
        self.place.is_some()
    }

    /// Whether a field that is written as a TIFF keeps all of it. The place is always kept, but a
    /// coordinate system in a rare notation is not.
    pub fn fits_a_tiff(&self) -> bool {
        self.system.as_ref().is_none_or(|system| system.keys.is_some())
    }
}

impl Transform {
    /// What GDAL gives, and may save, for a raster with no place.
    const NONE: Self = Self { corner: [0.0; 2], across: [1.0, 0.0], down: [0.0, 1.0] };

    /// From one whose `corner` is the centre of the first cell.
    pub fn uncentred(self) -> Self {
        let corner = [0, 1].map(|nth| self.corner[nth] - (self.across[nth] + self.down[nth]) / 2.0);
        Self { corner, ..self }
    }

    pub fn into_place(self) -> Option<Place> {
        (self != Self::NONE).then_some(Place::Transform(self))
    }
}
