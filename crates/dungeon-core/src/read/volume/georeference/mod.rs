//! Where a GeoTIFF lies on the map.

use super::voxel_size::VoxelSize;

pub(crate) const PIXEL_SCALE: u16 = 33550;
pub(crate) const TRANSFORMATION: u16 = 34264;

/// A pixel whose sides differ by less than this share is square, but for rounding.
const ROUNDING: f64 = 1e-3;

/// The tags that say where a GeoTIFF lies on the map. Other files have none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Georeference {
    /// In the order of their numbers.
    pub(crate) tags: Vec<GeoTag>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GeoTag {
    pub number: u16,
    pub kind: u16,
    pub count: u64,
    /// Little-endian.
    pub bytes: Vec<u8>,
}

#[cfg_attr(not(feature = "tiff"), allow(dead_code))]
impl Georeference {
    /// Lengths on a map are in cells, which says nothing if those are not square.
    pub(super) fn objection(&self) -> Option<VoxelSize> {
        let doubles = |number: u16| {
            let tag = self.tags.iter().find(|tag| tag.number == number)?;
            Some(Vec::from_iter(tag.bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes)))
        };
        let [width, height] =
            match (doubles(PIXEL_SCALE).as_deref(), doubles(TRANSFORMATION).as_deref()) {
                (Some(&[width, height, ..]), _) => [width.abs(), height.abs()],
                // The first two rows of a matrix of 4 by 4, which may also turn the picture.
                (_, Some(&[a, b, _, _, c, d, ..])) => [a.hypot(c), b.hypot(d)],
                _ => return None,
            };
        ((width - height).abs() > ROUNDING * width.max(height))
            .then(|| VoxelSize::unclear("its pixels are not square on the map"))
    }
}
