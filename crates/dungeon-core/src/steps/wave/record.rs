//! What a wave writes down about the cells that it passes.

use fearless_simd::Simd;

use super::frontier::Frontier;
use crate::bits::vectors::prefetch;
use crate::bits::words::ones;
use crate::grid::{BRICK_CELLS, BRICK_ROWS, Brick, BrickLayout};
use crate::{End, Size};

/// Nearly every cell of a layer is on another cache line of a field. Each is asked for, and stored
/// to only this many cells later, so that the waits overlap.
const STORE_DELAY: usize = 32;

pub enum Recorder<'a> {
    Nothing,
    /// For a route: two bricks of bits for each brick, which give each cell its [`label`].
    Labels {
        planes: &'a mut [[Brick; 2]],
        origin: End,
    },
    /// For a field: each distance plus 1, in reading order.
    Distances {
        cells: &'a mut [u32],
        places: &'a Places,
        /// A turn may go further, but those cells stay unreached.
        most_steps: u64,
    },
}

/// Neighbours are at most a step apart, so three labels tell nearer from further; 0 is unreached.
/// From both ends, they count up toward the exit.
#[inline(always)]
pub fn label(origin: End, distance: u64) -> u8 {
    let count = (distance % 3) as u8;
    1 + if origin == End::Start { count } else { 2 - count }
}

#[inline(always)]
pub fn label_at(planes: &[[Brick; 2]], index: usize) -> u8 {
    let bit = |plane: &Brick| (plane[index / 64 % BRICK_ROWS] >> (index % 64) & 1) as u8;
    let [low, high] = &planes[index / BRICK_CELLS];
    bit(low) | bit(high) << 1
}

/// Where the cells of a brick come in reading order, counted from its first.
pub struct Places {
    size: Size,
    row_stride: usize,
    in_word: [usize; 64],
}

impl Places {
    pub fn new(layout: &BrickLayout, size: Size) -> Self {
        let first = layout.index([0; 3].into());
        let place = |offset: usize| size.ordinal(layout.position(first + offset));
        Self { size, row_stride: place(64), in_word: std::array::from_fn(place) }
    }
}

impl Recorder<'_> {
    #[inline(always)]
    pub fn layer<S: Simd>(
        &mut self,
        simd: S,
        layout: &BrickLayout,
        front: &Frontier,
        distance: u64,
    ) {
        match self {
            Self::Nothing => {}
            Self::Labels { planes, origin } => {
                let label = label(*origin, distance);
                for nth in ones(label.into()) {
                    for (brick, cells) in front.entries() {
                        for (word, cells) in planes[brick][nth].iter_mut().zip(cells) {
                            *word |= cells;
                        }
                    }
                }
            }
            Self::Distances { most_steps, .. } if distance > *most_steps => {}
            Self::Distances { cells: field, places, .. } => {
                let mut waiting = [usize::MAX; STORE_DELAY];
                let mut count = 0;
                let stored = (distance + 1) as u32;
                for (brick, cells) in front.entries() {
                    let first = places.size.ordinal(layout.position(brick * BRICK_CELLS));
                    let rows = (0..BRICK_ROWS)
                        .fold(0, |rows, row| rows | u64::from(cells[row] != 0) << row);
                    for row in ones(rows) {
                        let first = first + row * places.row_stride;
                        for bit in ones(cells[row]) {
                            let place = first + places.in_word[bit];
                            prefetch(simd, field, place);
                            let ready = std::mem::replace(&mut waiting[count % STORE_DELAY], place);
                            count += 1;
                            if let Some(cell) = field.get_mut(ready) {
                                *cell = stored;
                            }
                        }
                    }
                }
                for &place in waiting.iter().take(count) {
                    field[place] = stored;
                }
            }
        }
    }

    /// `cells` gives the number and the distance of each.
    #[inline(always)]
    pub fn cells(&mut self, layout: &BrickLayout, cells: impl Iterator<Item = (usize, u64)>) {
        match self {
            Self::Nothing => {}
            Self::Labels { planes, origin } => {
                for (index, distance) in cells {
                    let label = u64::from(label(*origin, distance));
                    for (nth, plane) in planes[index / BRICK_CELLS].iter_mut().enumerate() {
                        plane[index / 64 % BRICK_ROWS] |= (label >> nth & 1) << (index % 64);
                    }
                }
            }
            Self::Distances { cells: field, places, most_steps } => {
                for (index, distance) in cells.filter(|(_, distance)| distance <= most_steps) {
                    field[places.size.ordinal(layout.position(index))] = (distance + 1) as u32;
                }
            }
        }
    }
}
