//! The ways of searching, for a developer who wants to know which one answered.

/// Only the log and the tests get to see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Strategy {
    CutOff,
    Flood,
    DepthFirst,
    ByteQueue,
    Dilation,
    Pocket,
    Fill,
    Jumps,
    Sweep { in_pipeline: bool, from_exit: bool },
    Wave { by_cells: bool, from_exit: bool },
    AStar { from_exit: bool },
    Buckets,
    FieldTiles,
    ThinObject,
    CostTwoSided,
    CostAStar,
    CostFlood,
    CostQueue,
    CostTiles,
}
