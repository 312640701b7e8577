//! What is wrong with an input, or doubtful about it. Each knows the input's name.

use std::sync::Arc;

use dungeon_core::Fault;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{input}: {cause:#}")]
pub struct InputError {
    pub input: String,
    pub cause: Arc<anyhow::Error>,
}

#[derive(Clone)]
pub struct Warning {
    pub input: String,
    pub doubt: Doubt,
}

#[derive(Clone)]
pub enum Doubt {
    Located(Fault),
    General(String),
}

/// Where a grid or a query stands in its file.
#[derive(Clone, Copy)]
pub struct Origin {
    pub case: u64,
    pub line: Option<u64>,
}

/// Where the warnings go while an input is read.
pub type Warn<'a> = &'a mut dyn FnMut(Warning);
