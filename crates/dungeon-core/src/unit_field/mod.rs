//! A field of steps or of lengths in whole numbers, and what follows from it.

mod tree;
mod units;

use std::ops::Range;

pub use tree::UnitTree;
pub use units::Units;

use crate::bits::vectors::dispatch;
use crate::bits::words::union;
use crate::context::Context;
use crate::question::Setting;
use crate::threads::JOB_WEIGHT;
use crate::{Error, Field, LengthField, QuestionError};

pub struct UnitField {
    pub field: Field,
    pub units: Units,
    /// The ordinals outside these are unreached, and their memory is left alone.
    pub touched: Range<usize>,
}

impl UnitField {
    /// For a `setting` in which all moves are alike.
    pub fn of_steps(field: Field, setting: Setting) -> Self {
        let units = Units::new(setting, 1).expect("even steps");
        Self { touched: 0..field.cells.len(), field, units }
    }

    /// In the same memory.
    pub fn into_lengths(self, context: &Context) -> Result<LengthField, Error> {
        let Self { mut field, units, touched } = self;
        let set = context.instruction_set;
        let unit = units.length();
        let shares = field.cells[touched].chunks_mut(JOB_WEIGHT as usize);
        let jobs = shares
            .map(|cells| (cells.len() as u64, move || dispatch!(set, _ => convert(cells, unit))));
        if !context.threads.all(jobs) {
            return Err(QuestionError::OutOfRange.into());
        }
        Ok(LengthField::new(field.size, units.setting.moves, field.cells))
    }
}

/// Says whether every length fits an `f32`.
#[inline(always)]
fn convert(cells: &mut [u32], unit: f64) -> bool {
    /// Where this many cells are all unreached, their memory is left alone.
    const PIECE: usize = 256;
    let mut misfits = 0;
    for cells in cells.chunks_mut(PIECE) {
        if union(cells) == 0 {
            continue;
        }
        for cell in cells {
            let units = cell.wrapping_sub(1).cast_signed();
            let length = (f64::from(units) * unit) as f32;
            misfits |= u32::from((units > 0) & !length.is_normal());
            *cell = if units < 0 { 0 } else { LengthField::encode(length) };
        }
    }
    misfits == 0
}
