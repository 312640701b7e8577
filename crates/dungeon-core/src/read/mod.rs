//! From contest text, volume files and maps to grids.

mod source;
mod text;
pub(crate) mod volume;

pub use text::{Case, Markers, Reader, check};
#[cfg(any(unix, windows))]
pub use text::{Part, Parts};
pub use volume::{
    DataType, Georeference, OpenValues, Queries, Query, Raw, RawPacker, Sample, Volume,
    VolumeReader,
};

/// The most cells that a reader accepts unless told otherwise: 2³⁴, which takes about 2 GiB.
pub const DEFAULT_MAX_CELLS: u64 = 1 << 34;
