//! The order in which layers pass over the levels.
//!
//! A layer needs the one before it to be only one stage ahead, a stage being the levels at one
//! distance from the exit's. So heavy layers go in a pipeline, and share one trip through memory:
//!
//! ```text
//! stage      0  1  2  3  4
//! layer k    a  b  d  g  j      the letters give the order
//! layer k+1  c  e  h  k  m
//! layer k+2  f  i  l  n  o
//! ```

use std::ops::Range;

use super::agenda::StageAxis;

/// Enough to make memory traffic a small share, while the levels in use still fit in cache.
const LONGEST_PIPELINE: usize = 16;

/// Layers past the one that finds the exit are wasted, so a pipeline adds at most one part in this
/// many to those done.
const LAYERS_DONE_FOR_EACH: usize = 4;

/// Some layers and the passes that they have left.
pub(super) struct Pipeline {
    layers: usize,
    stages: usize,
    keys_per_stage: usize,
    /// The stage of the first layer, and which layer is next.
    front: usize,
    next: usize,
}

/// One layer's visit to the tiles of a stage, or of all stages.
pub(super) struct Pass {
    /// Counted from the first of the pipeline.
    pub layer: u64,
    pub keys: Range<usize>,
    pub ends_layer: bool,
}

impl Pipeline {
    /// Plans what follows `layers_done`, the last of which took `tiles` tiles each.
    #[inline(always)]
    pub fn new(levels: StageAxis, layers_done: u64, tiles: u64) -> Self {
        let stages = levels.stages();
        let keys_per_stage = levels.keys_per_stage();
        let layers = (layers_done as usize / LAYERS_DONE_FOR_EACH).min(LONGEST_PIPELINE);
        if layers > 1 && tiles > stages as u64 {
            Self { layers, stages, keys_per_stage, front: 0, next: 0 }
        } else {
            let keys_per_stage = stages * keys_per_stage;
            Self { layers: 1, stages: 1, keys_per_stage, front: 0, next: 0 }
        }
    }

    #[inline(always)]
    pub fn layers(&self) -> u64 {
        self.layers as u64
    }
}

impl Iterator for Pipeline {
    type Item = Pass;

    #[inline(always)]
    fn next(&mut self) -> Option<Pass> {
        if self.next > self.front || self.next == self.layers {
            self.front += 1;
            self.next = (self.front + 1).saturating_sub(self.stages);
        }
        let layer = self.next;
        let stage = self.front - self.next;
        self.next += 1;
        (layer < self.layers).then(|| Pass {
            layer: layer as u64,
            keys: stage * self.keys_per_stage..(stage + 1) * self.keys_per_stage,
            ends_layer: stage + 1 == self.stages,
        })
    }
}
