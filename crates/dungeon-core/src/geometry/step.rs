//! The moves from a cell to its neighbours.

/// A move, in a byte. The six along one axis come first: twice the axis, plus 1 if the coordinate
/// rises. Then come the twelve along two axes and the eight along all, each beside its reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step(u8);

/// Room for any step's ordinal, so that a table needs no test of its index.
pub(crate) const STEP_SLOTS: usize = 32;

const CHANGES: [[isize; 3]; STEP_SLOTS] = {
    #[rustfmt::skip]
    let forward = [
        [1, 0, 0], [0, 1, 0], [0, 0, 1],
        [1, 1, 0], [1, -1, 0], [1, 0, 1], [1, 0, -1], [0, 1, 1], [0, 1, -1],
        [1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1],
    ];
    let mut changes = [[0; 3]; STEP_SLOTS];
    let mut nth = 0;
    while nth < forward.len() {
        let [level, row, column] = forward[nth];
        changes[2 * nth] = [-level, -row, -column];
        changes[2 * nth + 1] = forward[nth];
        nth += 1;
    }
    changes
};

impl Step {
    /// Those along one axis.
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    /// How a search arrives where it begins.
    pub const NONE: Self = Self(26);

    #[inline(always)]
    pub fn nth(ordinal: usize) -> Self {
        Self((ordinal % STEP_SLOTS) as u8)
    }

    #[inline]
    pub fn along(axis: usize, rising: bool) -> Self {
        Self(axis as u8 * 2 + u8::from(rising))
    }

    /// Each change is -1, 0 or 1.
    pub fn with_change(change: [isize; 3]) -> Self {
        Self::nth(CHANGES.iter().position(|&own| own == change).expect("a move to a neighbour"))
    }

    #[inline(always)]
    pub fn ordinal(self) -> usize {
        usize::from(self.0)
    }

    /// What it adds to the level, the row and the column.
    #[inline(always)]
    pub fn change(self) -> [isize; 3] {
        CHANGES[self.ordinal() % STEP_SLOTS]
    }

    /// A bit for each axis that it goes along.
    pub fn axes(self) -> usize {
        (0..3).fold(0, |axes, axis| axes | usize::from(self.change()[axis] != 0) << axis)
    }

    /// Of a step along one axis.
    #[inline]
    pub fn axis(self) -> usize {
        self.ordinal() / 2
    }

    /// Of a step along one axis.
    #[inline]
    pub fn sign(self) -> isize {
        isize::from(self.0 & 1) * 2 - 1
    }

    #[inline]
    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}
