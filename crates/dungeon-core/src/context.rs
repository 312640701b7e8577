//! What every engine is given besides its question.

use crate::bits::vectors::InstructionSet;
use crate::question::Watcher;
use crate::threads::Threads;

pub struct Context {
    pub instruction_set: InstructionSet,
    pub threads: Threads,
    pub watcher: Watcher,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            instruction_set: InstructionSet::new(),
            threads: Threads::default(),
            watcher: Watcher::default(),
        }
    }
}
