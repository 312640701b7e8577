//! What is wrong with an input, or doubtful about it. Each knows the input's name.

use std::fmt;
use std::sync::Arc;

use dungeon_core::Fault;

#[derive(Clone, Debug)]
pub struct InputError {
    pub input: String,
    pub cause: Arc<anyhow::Error>,
}

pub struct Warning {
    pub input: String,
    pub doubt: Doubt,
}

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

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:#}", self.input, self.cause)
    }
}

impl std::error::Error for InputError {}
