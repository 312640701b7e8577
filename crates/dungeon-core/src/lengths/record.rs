//! What a search to every cell does with the lengths that it finds.

use super::arrivals::Arrivals;
use crate::geometry::step::Step;
use crate::{Error, LengthField, Position};

pub enum LengthSink<'a> {
    /// With the arrivals, if the nearest starts are wanted.
    Field(&'a mut LengthField, Option<&'a mut Arrivals>),
    /// For routes.
    Arrivals(&'a mut Arrivals),
    /// Sums up the cells of the first face along `axis`.
    Face { axis: usize, tally: &'a mut RunningStats },
}

/// Welford's running sums, which lose no digits where the lengths are nearly equal.
#[derive(Default)]
pub struct RunningStats {
    pub count: u64,
    pub least: f64,
    pub mean: f64,
    /// Of the differences from the mean.
    pub squares: f64,
}

impl LengthSink<'_> {
    /// A cell's place is the sum of its coordinates by these.
    pub fn weights(&self) -> [usize; 3] {
        match self {
            Self::Field(field, _) => field.size().strides(),
            Self::Arrivals(arrivals) => arrivals.size.strides(),
            Self::Face { axis, .. } => [0, 1, 2].map(|other| usize::from(other == *axis)),
        }
    }

    /// What it writes to, by place: the field and the arrivals.
    #[inline(always)]
    pub fn memory(&self) -> (Option<&[u32]>, Option<&[u8]>) {
        match self {
            Self::Field(field, None) => (Some(&field.cells), None),
            Self::Field(field, Some(arrivals)) => (Some(&field.cells), Some(&arrivals.steps)),
            Self::Arrivals(arrivals) => (None, Some(&arrivals.steps)),
            Self::Face { .. } => (None, None),
        }
    }

    /// Whether all the cells that are wanted are there.
    #[inline]
    pub fn is_complete(&mut self) -> bool {
        if let Self::Arrivals(arrivals) = self { arrivals.has_all_exits() } else { false }
    }

    #[inline]
    pub fn add(&mut self, cell: Position, length: f64, arrival: Step) -> Result<(), Error> {
        let place = self.weights().iter().zip(cell.0).map(|(weight, at)| weight * at).sum();
        self.add_all(&[place], std::iter::once(length), std::iter::once(arrival))
    }

    #[inline(always)]
    pub fn add_all(
        &mut self,
        places: &[usize],
        lengths: impl Iterator<Item = f64>,
        steps: impl Iterator<Item = Step>,
    ) -> Result<(), Error> {
        let cells = places.iter().copied().zip(lengths);
        if let Self::Field(_, Some(arrivals)) | Self::Arrivals(arrivals) = self {
            arrivals.set_all(places.iter().copied().zip(steps));
        }
        match self {
            Self::Field(field, _) => field.set_all(cells)?,
            Self::Arrivals(_) => {}
            Self::Face { tally, .. } => {
                for (_, length) in cells.filter(|&(place, _)| place == 0) {
                    tally.add(length);
                }
            }
        }
        Ok(())
    }
}

impl RunningStats {
    pub fn add(&mut self, length: f64) {
        self.least = if self.count == 0 { length } else { self.least.min(length) };
        self.count += 1;
        let difference = length - self.mean;
        self.mean += difference / self.count as f64;
        self.squares += difference * (length - self.mean);
    }
}
