//! What tests may change about the course of a search, so that small grids reach every path.
//!
//! Without the feature `__testing` there is nothing to set. Each answer is then a constant, and the
//! code that it would choose is left out.

/// Who may run in a race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "__testing"), allow(dead_code))]
#[allow(missing_docs)]
pub enum Methods {
    #[default]
    All,
    Sweeps,
    Wave,
    Jumps,
    /// And then the sweeps, if there is a route.
    Fill,
}

#[derive(Clone, Copy, Default)]
pub struct Switches {
    #[cfg(feature = "__testing")]
    pub methods: Methods,
    #[cfg(feature = "__testing")]
    pub has_short_turns: bool,
}

impl Switches {
    /// A method may run alone, since another may win first and so hide a fault.
    #[inline(always)]
    pub fn methods(self) -> Methods {
        cfg_select! {
            feature = "__testing" => self.methods,
            _ => Methods::All,
        }
    }

    /// A search by cost then changes its method every few cells, any field is found by tiles, and
    /// tiles and the fill use their threads at once.
    #[inline(always)]
    pub fn has_short_turns(self) -> bool {
        cfg_select! {
            feature = "__testing" => self.has_short_turns,
            _ => false,
        }
    }

    /// Otherwise only a vast grid gets its field of lengths from the search over cells.
    #[inline(always)]
    pub fn is_vast(self) -> bool {
        self.methods() == Methods::Wave
    }
}
