//! What a search to every cell does with the lengths that it finds.

use super::LengthField;
use crate::{Error, Position};

pub enum Record<'a> {
    Field(&'a mut LengthField),
}

impl Record<'_> {
    #[inline(always)]
    pub fn add(&mut self, cell: Position, length: f64) -> Result<(), Error> {
        match self {
            Self::Field(field) => field.set(field.size().ordinal(cell), length),
        }
    }
}
