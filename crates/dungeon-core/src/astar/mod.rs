//! A*, for the engines to share.

pub mod bucket_queue;
