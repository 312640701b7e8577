//! A sweep under way: it takes tiles from the agenda, layer by layer, and puts back what they
//! lead to.
//!
//! A tile is 64 rows of one level, one strip wide. Its key sorts it from the outside in on every
//! axis, so a tile that a free move leads to is still ahead in this layer, and one that a move
//! away leads to waits for the next:
//!
//! ```text
//! keys of the tiles     0  2  4  3      settling 2 adds rows to 4 and 10, which come later,
//! round the exit's      8 10  E 11      and to 0, which has had its turn
//! ```

use fearless_simd::Simd;

use super::Course;
use super::agenda::{Agenda, StageAxis};
use super::schedule::Pipeline;
use super::tile::{Pair, Tile, sides};
use super::touched::Touched;
use crate::bits::words::{bit, low_bits};
use crate::steps::lanes::Lanes;
use crate::{Answer, Grid, prices};

/// Each layer also looks through the top of the agenda, at this many keys for a unit of work.
const KEYS_SCANNED: usize = 1 << 15;

/// The order of the tiles along the stored axes.
#[derive(Clone, Copy)]
pub(super) struct TileOrder {
    pub levels: StageAxis,
    /// Of 64 rows.
    pub bands: StageAxis,
    /// Of a word or a vector of columns.
    pub strips: StageAxis,
}

pub(super) struct Sweeper<'a, S> {
    pub simd: S,
    pub grid: &'a Grid,
    pub course: &'a mut Course,
    pub reached: &'a mut [u64],
    /// Gets a bit for each cell of an odd layer.
    pub labels: Option<&'a mut [u64]>,
    pub agenda: Agenda<'a>,
    pub touched: &'a mut Touched,
}

impl TileOrder {
    pub fn keys(&self) -> usize {
        self.levels.stages() * self.levels.keys_per_stage()
    }
}

impl<S: Simd> Sweeper<'_, S> {
    /// Goes on until it ends, or its work is past `limit`.
    #[inline(always)]
    pub fn run<L: Lanes<S>>(mut self, limit: u64) -> Option<Answer> {
        let levels = self.course.order.levels;
        let layer_cost = prices::SWEEP_LAYER + (self.course.order.keys() / KEYS_SCANNED) as u64;
        loop {
            while let Some((key, due)) = self.agenda.take(self.course.pass.keys.clone()) {
                self.settle::<L>(key, due);
                self.course.pass.keys.start = key + 1;
                if self.course.effort.work > limit {
                    return None;
                }
            }
            let course = &mut *self.course;
            if course.pass.ends_layer && bit(self.reached, course.exit_index) {
                return Some(Answer::Steps(
                    course.manhattan + 2 * (course.layers + course.pass.layer),
                ));
            }
            if let Some(pass) = course.pipeline.next() {
                course.pass = pass;
                continue;
            }
            let layers = course.pipeline.layers();
            course.layers += layers;
            course.effort.work += layers * layer_cost;
            if self.agenda.is_empty() {
                return Some(Answer::Trapped);
            }
            let tiles = std::mem::take(&mut course.pipeline_tiles) / layers;
            course.pipeline = Pipeline::new(levels, course.layers, tiles);
            course.pass = course.pipeline.next().expect("a pipeline has a pass");
        }
    }

    /// Settles one tile, and puts the rows that it leads to on the agenda.
    #[inline(always)]
    fn settle<L: Lanes<S>>(&mut self, key: usize, due: u64) {
        let simd = self.simd;
        let layout = self.grid.layout();
        let course = &mut *self.course;
        let level_stride = layout.level_stride / 64;
        let row_stride = layout.row_stride / 64;
        let TileOrder { levels, bands, strips } = course.order;
        let level = levels.coordinate(key);
        let band = bands.coordinate(key);
        let strip = strips.coordinate(key);
        let beside = Pair {
            lower: level.saturating_sub(1),
            higher: (level + 1).min(course.size.levels() - 1),
        };
        let offset = |other: usize| other.wrapping_sub(level).wrapping_mul(level_stride);
        let first_word = level * level_stride + band * 64 * row_stride + strip * L::WORDS;
        let width = 64 * L::WORDS;
        let columns = course.size.columns();
        let first_column = strip * width;
        let below = |column: usize| {
            L::from_words(simd, |nth| low_bits(column.saturating_sub(first_column + nth * 64)))
        };
        let nothing = L::from_words(simd, |_| 0);
        let past_exit = course.exit.column() + 1;
        let is_odd = (course.layers + course.pass.layer) % 2 == 1;
        let in_row = below(columns);
        let (rising, falling, outer) = if course.is_fill {
            // Rows go one way in a layer, and back in the next.
            let rows = if is_odd == (band * 64 > course.exit.row()) { !0 } else { 0 };
            (in_row, Some(in_row), Pair { lower: rows, higher: !rows })
        } else {
            let passes_exit = past_exit < columns.min(first_column + width);
            (
                below(past_exit),
                passes_exit.then(|| !below(past_exit - 1)),
                sides(band * 64, course.exit.row()),
            )
        };
        let settled = Tile {
            simd,
            open: self.grid.words(),
            reached: self.reached,
            first_word,
            row_stride,
            level_offsets: Pair { lower: offset(beside.lower), higher: offset(beside.higher) },
            ahead: offset(course.exit.level().clamp(level.saturating_sub(2), level + 2)),
            continues: Pair { lower: strip > 0, higher: first_column + width < columns },
            in_row,
            rising,
            falling,
            origin: course.origin.take().map_or(nothing, |at| below(at + 1) & !below(at)),
            counts: nothing,
            labels: if is_odd { self.labels.as_deref_mut() } else { None },
        }
        .settle(due, outer);

        // Tiles after this one are taken in this layer, and the others in the next.
        let agenda = &mut self.agenda;
        agenda.add(key, settled.again);
        for (other, rows) in
            [(beside.lower, settled.to_level.lower), (beside.higher, settled.to_level.higher)]
        {
            agenda.add(levels.place(key, other), rows * u64::from(other != level));
        }
        if settled.to_row.lower & 1 != 0 {
            agenda.add(bands.place(key, band - 1), 1 << 63);
        }
        if settled.to_row.higher >> 63 != 0 {
            agenda.add(bands.place(key, band + 1), 1);
        }
        if settled.to_strip.lower != 0 {
            agenda.add(strips.place(key, strip - 1), settled.to_strip.lower);
        }
        if settled.to_strip.higher != 0 {
            agenda.add(strips.place(key, strip + 1), settled.to_strip.higher);
        }
        self.touched.add(first_word, settled.visited);
        course.pipeline_tiles += 1;
        course.effort.work +=
            prices::SWEEP_TILE + prices::SWEEP_ROW * u64::from(settled.visited.count_ones());
        course.effort.cells += settled.cells;
    }
}
