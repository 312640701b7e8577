//! What every engine is given besides its question.

use crate::bits::vectors::InstructionSet;
use crate::question::Watcher;
use crate::strategy::Strategy;
use crate::switches::Switches;
use crate::threads::Threads;

pub struct Context {
    pub instruction_set: InstructionSet,
    pub threads: Threads,
    pub watcher: Watcher,
    pub switches: Switches,
    /// What answered the last question.
    #[cfg(feature = "__testing")]
    pub strategy: Option<Strategy>,
}

impl Context {
    #[inline(always)]
    pub fn answered_by(&mut self, strategy: Strategy) {
        log::debug!(target: "dungeon_core", "answered by {strategy:?}");
        #[cfg(feature = "__testing")]
        {
            self.strategy = Some(strategy);
        }
    }
}

impl Default for Context {
    fn default() -> Self {
        Self {
            instruction_set: InstructionSet::new(),
            threads: Threads::default(),
            watcher: Watcher::default(),
            switches: Switches::default(),
            #[cfg(feature = "__testing")]
            strategy: None,
        }
    }
}
