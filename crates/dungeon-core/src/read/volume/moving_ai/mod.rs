//! The Moving AI Lab's benchmark formats. Their x is the column, y the row and z the level.

mod maps;
mod queries;

pub use queries::{Queries, Query};
