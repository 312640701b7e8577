//! In a race, the rival that is not favoured is owed one part in so many of the other's work.
//!
//! So a wrong guess costs a bounded multiple of the right one.

// Steps.

/// The sweeps or the wave, while the other is favoured; and both, while the jump points are.
pub const STEP_METHOD: u64 = 32;

/// Both, where the favoured jump points would be slow to find that the exit is walled in.
pub const STEP_METHOD_BY_RUBBLE: u64 = 2;

/// The sweep that has done fewer layers.
pub const TRAILING_SWEEP: u64 = 6;

/// The wave's front that is not favoured. In a maze, an equal share would waste more.
pub const WAVE_OTHER_SIDE: u64 = 5;

// Jump points, by steps or by length.

/// The jump points, while they are not favoured.
pub const JUMPS: u64 = 128;

/// Their search from the exit, which is there to find that it is walled in.
pub const JUMPS_FROM_EXIT: u64 = 8;

// Lengths.

/// A* over cells, while the jump points are favoured.
pub const ASTAR: u64 = 128;

/// Its search from the exit, so that a walled-in exit costs a bounded multiple of its own space.
pub const ASTAR_FROM_EXIT: u64 = 16;

// Costs.

/// The flood from the exit, so that a walled-in exit costs a bounded multiple of its own space.
pub const COST_FLOOD_FROM_EXIT: u64 = 32;

/// Tiles that did not pay, of the queue's next turn.
pub const COST_TILES: u64 = 16;
