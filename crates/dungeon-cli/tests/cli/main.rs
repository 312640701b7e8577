//! The real binary, used as people use it.

mod batches;
mod check;
#[cfg(unix)]
mod class;
mod costs;
#[cfg(unix)]
mod docs;
#[cfg(target_os = "linux")]
mod expanding;
#[cfg(unix)]
mod files;
mod generate;
mod judge;
mod lengths;
mod limits;
mod measure;
mod rasters;
mod reports;
#[cfg(target_os = "linux")]
mod risks;
mod routes;
mod sandbox;
#[cfg(target_os = "linux")]
mod sanitizer;
mod show;
mod solve;
#[cfg(unix)]
mod sources;
mod stored;
#[cfg(unix)]
mod time;
mod usage;
mod volumes;

/// A program of its own, which `judge` compiles. It is named here so that it is linted too.
#[allow(dead_code)]
mod solution;
