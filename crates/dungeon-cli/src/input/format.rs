//! What a file holds, by its extension.

use std::path::Path;

use super::{extension, without_gz};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Volume(VolumeFormat),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VolumeFormat {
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

const FOREIGN_PICTURE: VolumeFormat = VolumeFormat::Foreign(
    "JPEG, GIF, WebP, AVIF or TGA",
    "np.asarray(PIL.Image.open(path).convert('L'))",
);

impl Format {
    pub fn of(path: &Path) -> Self {
        let foreign = VolumeFormat::Foreign;
        let format = match extension(&without_gz(path)).as_str() {
            "npy" => VolumeFormat::Npy,
            "map" => VolumeFormat::Map,
            "3dmap" => VolumeFormat::VoxelMap,
            "tif" | "tiff" | "btf" | "tf2" | "tf8" => VolumeFormat::Tiff,
            "png" | "bmp" | "pgm" | "pbm" | "pnm" | "ppm" | "pam" => VolumeFormat::Picture,
            "raw" | "bin" => VolumeFormat::Raw,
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
            _ => return Self::Text,
        };
        Self::Volume(format)
    }

    pub fn is_map(self) -> bool {
        matches!(self, Self::Volume(VolumeFormat::Map | VolumeFormat::VoxelMap))
    }

    /// Whether it stores numbers, of which `--open` must say what they mean.
    pub fn has_values(self) -> bool {
        self != Self::Text && !self.is_map()
    }

    pub fn can_be_a_slice(self) -> bool {
        matches!(self, Self::Volume(VolumeFormat::Tiff | VolumeFormat::Picture | VolumeFormat::Npy))
    }

    /// It may be meant as a slice, but has no reader.
    pub fn is_foreign_picture(self) -> bool {
        self == Self::Volume(FOREIGN_PICTURE)
    }
}
