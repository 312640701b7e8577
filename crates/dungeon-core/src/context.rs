//! What every engine is given besides its question.

use std::num::NonZero;

use crate::bits::vectors::InstructionSet;
use crate::question::Watcher;

pub struct Context {
    pub instruction_set: InstructionSet,
    /// The most for one search; by default, one for each core.
    pub threads: Option<NonZero<usize>>,
    pub watcher: Watcher,
}

impl Default for Context {
    fn default() -> Self {
        Self { instruction_set: InstructionSet::new(), threads: None, watcher: Watcher::default() }
    }
}
