//! Voxel volumes and game maps, packed into bits while they are read.

mod array;
#[cfg(feature = "tiff")]
mod asc;
pub mod georeference;
mod moving_ai;
#[cfg(feature = "npy")]
pub mod npy;
mod open_values;
pub mod packed;
#[cfg(feature = "pictures")]
mod picture;
mod raw;
#[cfg(feature = "tiff")]
mod side_files;
#[cfg(all(feature = "npy", feature = "pictures"))]
mod slices;
#[cfg(feature = "tiff")]
pub mod tiff;
mod tokens;
mod voxel_size;
#[cfg(feature = "tiff")]
mod xml;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use array::Notes;
pub use array::Sample;
pub use georeference::Georeference;
use georeference::Ground;
pub use moving_ai::{Queries, Query};
pub use open_values::OpenValues;
pub use raw::{DataType, Raw, RawPacker};
use voxel_size::VoxelSize;

use crate::error::bad_volume;
use crate::{DEFAULT_MAX_CELLS, Error, Grid, RowSpacing, Size};

/// Reads volume files, with one method for each format. All do their own buffering.
///
/// Each fails if its input is damaged, of another kind, over the limit or cannot be read, or if
/// memory is refused. Arrays and pictures also need [open values](Self::open_values): without
/// them, the error lists the values that were found.
///
/// ```
/// use dungeon_core::{Position, Solver, VolumeReader};
///
/// let map = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";
/// let volume = VolumeReader::new().read_map(map.as_bytes())?;
/// let (from, to) = (Position::new(0, 0, 0), Position::new(0, 0, 2));
/// assert_eq!(Solver::new().distance(volume.grid(), from, to)?, Some(4));
/// # Ok::<(), dungeon_core::Error>(())
/// ```
#[derive(Clone)]
pub struct VolumeReader {
    max_cells: u64,
    open: Option<OpenValues>,
    is_weighted: bool,
    folder: Option<PathBuf>,
    /// Of the file, or of each slice.
    paths: Vec<PathBuf>,
    on_size: Option<Arc<dyn Fn(Size) + Send + Sync>>,
}

impl VolumeReader {
    /// A reader with the default limit, and no open values yet.
    pub fn new() -> Self {
        Self {
            max_cells: DEFAULT_MAX_CELLS,
            open: None,
            is_weighted: false,
            folder: None,
            paths: Vec::new(),
            on_size: None,
        }
    }

    /// Refuses a file with more cells. The default is [`DEFAULT_MAX_CELLS`].
    #[must_use]
    pub fn max_cells(mut self, limit: u64) -> Self {
        self.max_cells = limit;
        self
    }

    /// Says which values can be walked, after any scale that the file states. Arrays and pictures need this, since
    /// conventions differ; maps say it themselves.
    #[must_use]
    pub fn open_values(mut self, open: OpenValues) -> Self {
        self.open = Some(open);
        self
    }

    /// Says whether the values of an array or picture are [costs](Grid::from_costs). If so, all are
    /// open unless [open values](Self::open_values) are named. A negative one that is open is an error.
    #[must_use]
    pub fn weighted(mut self, is_weighted: bool) -> Self {
        self.is_weighted = is_weighted;
        self
    }

    fn open_or_all(&self) -> Option<OpenValues> {
        self.open.clone().or_else(|| self.is_weighted.then(|| "-inf..".parse().expect("a range")))
    }

    /// Names the folder of the file. An OME-TIFF may keep its description in another file there.
    #[must_use]
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Has `notify` called once for a file, after its header and before any memory is taken for
    /// its cells. It may wait until there is room.
    #[must_use]
    pub fn on_size(mut self, notify: impl Fn(Size) + Send + Sync + 'static) -> Self {
        self.on_size = Some(Arc::new(notify));
        self
    }

    fn announce(&self, size: Size) {
        if let Some(notify) = &self.on_size {
            notify(size);
        }
    }
}

impl fmt::Debug for VolumeReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { max_cells, open, folder, paths, .. } = self;
        (f.debug_struct("VolumeReader").field("max_cells", max_cells))
            .field("open", open)
            .field("folder", folder)
            .field("paths", paths)
            .finish_non_exhaustive()
    }
}

impl Default for VolumeReader {
    fn default() -> Self {
        Self::new()
    }
}

/// A grid read from a volume file.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    grid: Grid,
    flat: bool,
    warnings: Vec<String>,
    voxel_size: VoxelSize,
    georeference: Georeference,
    /// Two of its values, if it has several and none is open.
    unmatched: Option<String>,
}

impl Volume {
    fn new(grid: Grid, flat: bool, notes: Notes) -> Self {
        let Notes { warnings, voxel_size, georeference, .. } = notes;
        Self { grid, flat, warnings, voxel_size, georeference, unmatched: None }
    }

    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The same, to change.
    pub fn grid_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    /// Whether the file has only two axes. They are the rows and columns of level 0.
    pub fn is_flat(&self) -> bool {
        self.flat
    }

    /// The size of a cell that the file states, for [`Moves::with_spacing`](crate::Moves). ImageJ
    /// and OME state one, and so does a raster with a place on the map. A size in inches is for
    /// printing, and does not count.
    ///
    /// # Errors
    /// It states only part of the size, or that cannot be read or measured; or it is in degrees,
    /// and so has a [size for each row](Self::row_spacing).
    pub fn spacing(&self) -> Result<Option<[f64; 3]>, Error> {
        match self.ground() {
            Ground::Even(size) => size.spacing(self.grid.size()),
            Ground::Globe(_) => {
                Err(bad_volume("it is in degrees, so its cells differ in size from row to row"))
            }
        }
    }

    /// For a raster of one level in degrees, the size of each row's cells in metres on the WGS 84
    /// ellipsoid. It is for [`Question::with_row_spacing`](crate::Question::with_row_spacing).
    ///
    /// # Errors
    /// A size is beyond the range of a float, or memory is refused.
    pub fn row_spacing(&self) -> Result<Option<RowSpacing>, Error> {
        let size = self.grid.size();
        match self.ground() {
            Ground::Globe(graticule) if size.levels() == 1 => {
                RowSpacing::new((0..size.rows()).map(|row| graticule.metres(row))).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The name of the unit of those sizes, if it is a known one: ImageJ's, such as `micron` or
    /// `meter`, or on a map also `foot` or `US survey foot`.
    pub fn unit(&self) -> Option<&'static str> {
        match self.ground() {
            Ground::Even(size) => size.unit,
            Ground::Globe(_) => Some("meter"),
        }
    }

    fn ground(&self) -> Ground {
        if self.voxel_size == VoxelSize::default() {
            self.georeference.ground(self.grid.size())
        } else {
            Ground::Even(self.voxel_size)
        }
    }

    /// Where it lies on the map, for a field that is written as a TIFF.
    pub fn georeference(&self) -> &Georeference {
        &self.georeference
    }

    /// Tells a sample that is all rock from open values that were given wrongly.
    ///
    /// # Errors
    /// The file holds several values, and none of them is open.
    pub fn check_open_values(&self) -> Result<(), Error> {
        match &self.unmatched {
            Some(found) => Err(bad_volume(format!(
                "the open values match no cell; the volume holds others, such as {found}"
            ))),
            None => Ok(()),
        }
    }

    /// What was passed over in the file, in words.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The cells alone.
    pub fn into_grid(self) -> Grid {
        self.grid
    }
}
