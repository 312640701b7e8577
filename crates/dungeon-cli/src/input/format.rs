//! What a file holds, by its extension.

use std::path::Path;

use super::{extension, without_gz};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Npy,
    Tiff,
    Picture,
    Raw,
    /// A file for each level.
    Stack,
    Map,
    VoxelMap,
    /// There is no reader: its name, and how Python gets the array.
    Foreign(&'static str, &'static str),
}

const FOREIGN_PICTURE: Format = Format::Foreign(
    "JPEG, GIF, WebP, AVIF or TGA",
    "np.asarray(PIL.Image.open(path).convert('L'))",
);

impl Format {
    pub fn of(path: &Path) -> Self {
        let foreign = Self::Foreign;
        match extension(&without_gz(path)).as_str() {
            "npy" => Self::Npy,
            "map" => Self::Map,
            "3dmap" => Self::VoxelMap,
            "tif" | "tiff" | "btf" | "tf2" | "tf8" => Self::Tiff,
            "png" | "bmp" | "pgm" | "pbm" | "pnm" | "ppm" | "pam" => Self::Picture,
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
            "jpg" | "jpeg" | "jp2" | "j2k" | "gif" | "webp" | "avif" | "tga" => FOREIGN_PICTURE,
            _ => Self::Text,
        }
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

    /// It may be meant as a slice, but has no reader.
    pub fn is_foreign_picture(self) -> bool {
        self == FOREIGN_PICTURE
    }
}
