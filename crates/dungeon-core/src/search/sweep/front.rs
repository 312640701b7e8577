//! A sweep under way: it takes tiles from the agenda, layer by layer, and puts back what they
//! lead to.

use super::agenda::{Agenda, AgendaSpace, Axis};
use super::schedule::{Convoy, Pass};
use super::tile::{Tile, sides};
use super::touched::Touched;
use crate::error::OutOfMemory;
use crate::search::lanes::Lanes;
use crate::words::{bit, low_bits};
use crate::{Grid, Position};

/// What a sweep spends, in units of the time that a walk takes for a cell.
const WORD_COST: u64 = 2;
const TILE_COST: u64 = 5;
const LAYER_COST: u64 = 5;

/// A walk takes no account of where the exit is, and starts again from nothing. So it has to be
/// this many times cheaper, cell for cell, before it is worth changing over.
const WALK_HANDICAP: u64 = 3;

/// How a sweep ended.
pub(super) enum Outcome {
    /// The exit is in this layer.
    Reached { layer: u64, in_convoy: bool },
    /// Nothing more can be reached.
    Trapped,
    /// The budget ran out, with this many layers done.
    OverBudget { layers: u64 },
    /// The words hold so few useful cells that a walk is faster.
    Corridors,
}

pub(super) struct Front<'a, S, L> {
    simd: S,
    grid: &'a Grid,
    exit: Position,
    /// Levels, bands of 64 rows, and strips as wide as `L`.
    axes: [Axis; 3],
    reached: &'a mut [u64],
    agenda: Agenda<'a>,
    touched: &'a mut Touched,
    /// The start's bit, until its tile is settled.
    origin: L,
    tiles: u64,
    cost: u64,
    cells: u64,
}

impl<'a, S: Copy, L: Lanes<S>> Front<'a, S, L> {
    const STRIP: usize = 64 * L::WORDS;

    /// `reached` must be all zero.
    #[inline(always)]
    pub fn new(
        simd: S,
        grid: &'a Grid,
        [start, exit]: [Position; 2],
        reached: &'a mut [u64],
        agenda: &'a mut AgendaSpace,
        touched: &'a mut Touched,
    ) -> Result<Self, OutOfMemory> {
        let size = grid.size();
        let strips =
            Axis::new(size.columns().div_ceil(Self::STRIP), exit.column() / Self::STRIP, None);
        let bands = Axis::new(size.rows().div_ceil(64), exit.row() / 64, Some(strips));
        let levels = Axis::new(size.levels(), exit.level(), Some(bands));
        let mut agenda = agenda.agenda(levels.stages() * levels.keys_per_stage())?;
        let key = strips.place(bands.place(0, start.row() / 64), start.column() / Self::STRIP);
        agenda.add(levels.place(key, start.level()), 1 << (start.row() % 64));
        let axes = [levels, bands, strips];
        let in_strip = start.column() % Self::STRIP;
        let origin = L::from_words(simd, |nth| u64::from(in_strip / 64 == nth) << (in_strip % 64));
        Ok(Self {
            simd,
            grid,
            exit,
            axes,
            reached,
            agenda,
            touched,
            origin,
            tiles: 0,
            cost: 0,
            cells: 0,
        })
    }

    /// `labels` gets a bit for each cell of an odd layer.
    #[inline(always)]
    pub fn run(mut self, budget: u64, mut labels: Option<&mut [u64]>) -> Outcome {
        let (layout, levels) = (self.grid.layout(), self.axes[0]);
        // A walk begins by copying the grid, and a cramped start may well open out.
        let head_start = layout.words as u64 / 16 + 64;
        // Each layer also looks through the top of the agenda.
        let layer_cost =
            LAYER_COST + (levels.stages() * levels.keys_per_stage()) as u64 / (1 << 16);
        let (mut layers, mut tiles_per_layer) = (0, 0);
        let outcome = 'search: loop {
            let convoy =
                Convoy::new(levels.stages(), levels.keys_per_stage(), layers, tiles_per_layer);
            let (convoy_layers, tiles_before) = (convoy.layers(), self.tiles);
            for Pass { layer, mut keys, ends_layer } in convoy {
                let layer = layers + layer;
                while let Some((key, due)) = self.agenda.take(keys.clone()) {
                    if self.cost > budget {
                        break 'search Outcome::OverBudget { layers };
                    }
                    self.settle(key, due, labels.as_deref_mut().filter(|_| layer % 2 == 1));
                    keys.start = key + 1;
                }
                if ends_layer && bit(self.reached, layout.index(self.exit)) {
                    break 'search Outcome::Reached { layer, in_convoy: convoy_layers > 1 };
                }
            }
            layers += convoy_layers;
            tiles_per_layer = (self.tiles - tiles_before) / convoy_layers;
            if self.agenda.is_empty() {
                break Outcome::Trapped;
            } else if self.cost + layer_cost * layers > head_start + WALK_HANDICAP * self.cells {
                break Outcome::Corridors;
            }
        };
        self.agenda.clear();
        outcome
    }

    /// Settles one tile, and puts the rows that it leads to on the agenda.
    #[inline(always)]
    fn settle(&mut self, key: usize, due: u64, labels: Option<&mut [u64]>) {
        let layout = self.grid.layout();
        let (level_stride, row_stride) = (layout.level_stride / 64, layout.row_stride / 64);
        let [levels, bands, strips] = self.axes;
        let (level, band, strip) =
            (levels.coordinate(key), bands.coordinate(key), strips.coordinate(key));
        let beside = [level.saturating_sub(1), (level + 1).min(layout.size.levels() - 1)];
        let offset = |other: usize| other.wrapping_sub(level).wrapping_mul(level_stride);
        let first_word = level * level_stride + band * 64 * row_stride + strip * L::WORDS;
        let (simd, first_column, columns) = (self.simd, strip * Self::STRIP, layout.size.columns());
        let below = |column: usize| {
            L::from_words(simd, |nth| low_bits(column.saturating_sub(first_column + nth * 64)))
        };
        let past_exit = self.exit.column() + 1;
        let (before, after) = sides(band * 64, self.exit.row());
        let settled = Tile {
            simd,
            open: self.grid.words(),
            reached: self.reached,
            first_word,
            row_stride,
            levels: [offset(beside[0]), offset(beside[1])],
            continues: [strip > 0, first_column + Self::STRIP < columns],
            columns: L::from_words(simd, |_| 0),
            in_row: below(columns),
            rising: below(past_exit),
            falling: (past_exit < columns.min(first_column + Self::STRIP))
                .then(|| !below(past_exit - 1)),
            origin: std::mem::replace(&mut self.origin, L::from_words(simd, |_| 0)),
            labels,
        }
        .settle(due, before, after);

        // Tiles after this one are taken in this layer, and the others in the next.
        let agenda = &mut self.agenda;
        agenda.add(key, settled.again);
        agenda.add(levels.place(key, beside[0]), settled.levels[0] * u64::from(beside[0] != level));
        agenda.add(levels.place(key, beside[1]), settled.levels[1] * u64::from(beside[1] != level));
        if settled.rows[0] & 1 != 0 {
            agenda.add(bands.place(key, band - 1), 1 << 63);
        }
        if settled.rows[1] >> 63 != 0 {
            agenda.add(bands.place(key, band + 1), 1);
        }
        if settled.words[0] != 0 {
            agenda.add(strips.place(key, strip - 1), settled.words[0]);
        }
        if settled.words[1] != 0 {
            agenda.add(strips.place(key, strip + 1), settled.words[1]);
        }
        self.touched.add(first_word, settled.visited);
        self.tiles += 1;
        self.cost += TILE_COST + WORD_COST * u64::from(settled.visited.count_ones());
        self.cells += u64::from(settled.cells);
    }
}
