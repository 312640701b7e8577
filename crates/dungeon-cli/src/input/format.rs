//! What a file holds, by its extension.

use std::path::Path;

use super::{extension, without_gz};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Npy,
    Tiff,
    Picture,
    /// An ESRI ASCII grid.
    Asc,
    Raw,
    /// A file for each level.
    Stack,
    Map,
    VoxelMap,
    /// A scan or an array with no reader: its name, and how Python gets the values.
    Foreign(&'static str, &'static str),
    /// A picture with no reader. It may be meant as a slice.
    ForeignPicture,
    /// A map with no reader.
    ForeignRaster,
}

/// The endings of formats that GDAL reads, and we do not.
const RASTERS: &str = "adf bil bip bsq dem dt0 dt1 dt2 ecw ers flt gpkg grb grb2 grd gri grib \
    grib2 hgt img kea mbtiles nc nc4 rst sdat sid vrt xyz";

const FOR_A_MAP: &str =
    "convert it with `gdal_translate FILE map.tif`, which keeps its nodata, scale and place";

const ONLY_VALUES: &str = "That leaves behind what the file says of its values, so give any size \
    of a cell as the spacing, and apply any scale or nodata value that is stored apart from them";

const FOR_A_PICTURE: &str = "save it as a grey PNG or TIFF, with its bit depth and transparency";

impl Format {
    pub fn of(path: &Path) -> Self {
        let foreign = Self::Foreign;
        match extension(&without_gz(path)).as_str() {
            "npy" => Self::Npy,
            "map" => Self::Map,
            "3dmap" => Self::VoxelMap,
            "tif" | "tiff" | "btf" | "tf2" | "tf8" => Self::Tiff,
            "png" | "bmp" | "pgm" | "pbm" | "pnm" | "ppm" | "pam" => Self::Picture,
            "asc" => Self::Asc,
            "raw" | "bin" => Self::Raw,
            "nii" => foreign("NIfTI", "np.asarray(nibabel.load(path).dataobj)"),
            "nrrd" | "nhdr" => foreign("NRRD", "nrrd.read(path)[0]"),
            "mhd" | "mha" => {
                foreign("MetaImage", "SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(path))")
            }
            "h5" | "hdf5" | "hdf" => foreign("HDF5", "h5py.File(path)[name]"),
            "zarr" => foreign("Zarr", "zarr.open(path)"),
            "mrc" | "mrcs" => foreign("MRC", "mrcfile.read(path)"),
            "npz" => foreign("NumPy archive (.npz)", "np.load(path)[name]"),
            "vox" => {
                foreign("MagicaVoxel (.vox)", "pyvox.parser.VoxParser(path).parse().to_dense()")
            }
            "jpg" | "jpeg" | "jp2" | "j2k" | "gif" | "webp" | "avif" | "tga" => {
                Self::ForeignPicture
            }
            ending if RASTERS.split(' ').any(|known| known == ending) => Self::ForeignRaster,
            _ => Self::Text,
        }
    }

    /// Whether its name gives no reason to take it for a volume. The endings of maps are also
    /// those of raw scans, headers and notes.
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::Text | Self::ForeignRaster)
    }

    /// What to do with a file that has no reader.
    pub fn refusal(self) -> Option<String> {
        Some(match self {
            Self::Foreign(name, loading) => format!(
                "the {name} format is not read here; in Python, get the array with `{loading}`, \
                 and give it to the package dungeon3d or to `np.save`. {ONLY_VALUES}. \
                 If it is a map, {FOR_A_MAP}"
            ),
            Self::ForeignPicture => format!(
                "the JPEG, GIF, WebP, AVIF or TGA format is not read here; {FOR_A_PICTURE}. \
                 If it is a map, {FOR_A_MAP}"
            ),
            Self::ForeignRaster => format!("this kind of raster is not read here; {FOR_A_MAP}"),
            _ => return None,
        })
    }

    pub fn is_map(self) -> bool {
        matches!(self, Self::Map | Self::VoxelMap)
    }

    /// Whether it stores numbers, of which `--open` must say what they mean.
    pub fn has_values(self) -> bool {
        self != Self::Text && !self.is_map()
    }

    pub fn can_be_a_slice(self) -> bool {
        matches!(self, Self::Tiff | Self::Picture | Self::Npy)
    }
}
