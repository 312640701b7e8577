//! Voxel volumes and game maps, packed into bits while they are read.

mod array;
mod moving_ai;
#[cfg(feature = "npy")]
mod npy;
mod open_values;
#[cfg(feature = "pictures")]
mod picture;
mod raw;
#[cfg(all(feature = "npy", feature = "pictures", feature = "tiff"))]
mod slices;
#[cfg(feature = "tiff")]
mod tiff;

pub use array::Sample;
pub use moving_ai::{Queries, Query};
pub use open_values::OpenValues;
pub use raw::{DataType, Raw, RawPacker};

use crate::{DEFAULT_MAX_CELLS, Grid};

/// Reads volume files, with one method for each format. All do their own buffering.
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
#[derive(Clone, Debug)]
pub struct VolumeReader {
    max_cells: u64,
    open: Option<OpenValues>,
}

impl VolumeReader {
    /// A reader with the default limit, and no open values yet.
    pub fn new() -> Self {
        Self { max_cells: DEFAULT_MAX_CELLS, open: None }
    }

    /// Refuses a file with more cells. The default is [`DEFAULT_MAX_CELLS`].
    #[must_use]
    pub fn max_cells(mut self, limit: u64) -> Self {
        self.max_cells = limit;
        self
    }

    /// Says which stored values can be walked. Arrays and pictures need this, since
    /// conventions differ; maps say it themselves.
    #[must_use]
    pub fn open_values(mut self, open: OpenValues) -> Self {
        self.open = Some(open);
        self
    }
}

impl Default for VolumeReader {
    fn default() -> Self {
        Self::new()
    }
}

/// A grid read from a volume file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volume {
    grid: Grid,
    flat: bool,
    warnings: Vec<String>,
}

impl Volume {
    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Whether the file has only two axes. They are the rows and columns of level 0.
    pub fn is_flat(&self) -> bool {
        self.flat
    }

    /// Signs that the file may mean something else than was read, in words.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The cells alone.
    pub fn into_grid(self) -> Grid {
        self.grid
    }
}
