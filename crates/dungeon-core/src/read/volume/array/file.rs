//! What the readers of array files share.

use crate::Error;
use crate::error::bad_volume;

/// Large enough to spread the cost of a system call, small enough to stay in cache.
pub const PIECE_BYTES: usize = 128 << 10;

pub fn ended_early(error: std::io::Error) -> Error {
    match error.kind() {
        std::io::ErrorKind::UnexpectedEof => {
            bad_volume("the file ends early; expected more data for the size in its header")
        }
        _ => error.into(),
    }
}

/// So that each decoder is compiled once, and not for each kind of input.
pub trait Seekable: std::io::Read + std::io::Seek {}

impl<T: std::io::Read + std::io::Seek> Seekable for T {}
