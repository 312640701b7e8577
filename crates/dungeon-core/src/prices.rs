//! The work that each part of a search counts for.
//!
//! A unit is about two nanoseconds. The prices are rounded from profiles of the benchmark.

// Steps.

/// A cell taken from the queue of a walk, or passed on the way back along a route.
pub const WALK_CELL: u64 = 3;
/// A brick that is unpacked for a walk.
pub const WALK_BRICK: u64 = 12;
/// A brick in one layer of a wave.
pub const WAVE_BRICK: u64 = 8;
/// The filling of a group of bricks.
pub const BRICK_GROUP: u64 = 24;
/// A sweep's visit to one row of a tile, to a tile, and to a layer.
pub const SWEEP_ROW: u64 = 7;
pub const SWEEP_TILE: u64 = 14;
pub const SWEEP_LAYER: u64 = 20;

// Jump points. These lie between what the first search on a grid pays and what later ones do.

/// A jump point, each that follows it, and a word that was scanned for those.
pub const JUMP_POINT: u64 = 8;
pub const JUMP_EDGE: u64 = 8;
pub const JUMP_WORD: u64 = 1;

// Lengths.

/// A cell that A* takes from its queue.
pub const ASTAR_CELL: u64 = 20;
/// A cell that Dijkstra's method takes from a bucket.
pub const BUCKET_CELL: u64 = 10;
/// A run of cells, when `measure` looks for connected spaces.
pub const SPACE_RUN: u64 = 30;

/// A cell of a route, in one pass of straightening.
pub const LINE_CELL: u64 = 3;

// Fields of steps and of lengths.

/// A visit to a tile, and what it adds to copy in a square or a row of a cube, and to give a row its offers.
pub const FIELD_VISIT: u64 = 200;
pub const FIELD_COPIED_SQUARE: u64 = 150;
pub const FIELD_COPIED_ROW: u64 = 12;
pub const FIELD_RELAXED_ROW: u64 = 8;

// Costs.

/// A cell of the queue, and what each of its open neighbours adds.
pub const QUEUE_CELL: u64 = 8;
pub const QUEUE_NEIGHBOUR: u64 = 3;
/// What each neighbour adds to a cell in the flood from the exit.
pub const FLOOD_NEIGHBOUR: u64 = 1;
/// A cell of a search by tiles, on smooth costs.
pub const TILE_CELL: u64 = 5;
/// Waking the tiles round a start.
pub const TILE_START: u64 = 15;
/// A visit to a tile, and what each row adds that is copied in, or that makes offers.
pub const TILE_VISIT: u64 = 300;
pub const TILE_COPIED_ROW: u64 = 25;
pub const TILE_RELAXED_ROW: u64 = 10;
/// Each neighbour of a cell on a plain of cost 0.
pub const PLAIN_NEIGHBOUR: u64 = 3;
