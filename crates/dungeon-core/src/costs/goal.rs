//! How far a search must go.

/// The cells are given by their ordinals.
pub enum Goal {
    /// To every cell with at most this total.
    Within(f64),
    AnyOf(Vec<usize>),
    AllOf(Vec<usize>),
}

impl Goal {
    /// The search may end once nothing with at most this total can change.
    #[inline]
    pub fn bound(&self, total: impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Within(bound) => *bound,
            Self::AnyOf(cells) => {
                cells.iter().map(|&cell| total(cell)).fold(f64::INFINITY, f64::min)
            }
            Self::AllOf(cells) => cells.iter().map(|&cell| total(cell)).fold(0.0, f64::max),
        }
    }

    /// What finding the bound takes, in cells.
    pub fn cells(&self) -> u64 {
        match self {
            Self::Within(_) => 0,
            Self::AnyOf(cells) | Self::AllOf(cells) => cells.len() as u64,
        }
    }
}
