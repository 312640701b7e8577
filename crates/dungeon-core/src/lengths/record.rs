//! What a search to every cell does with the lengths that it finds.

use super::arrivals::Arrivals;
use crate::geometry::step::Step;
use crate::{Error, LengthField, Position};

pub enum LengthSink<'a> {
    Field(&'a mut LengthField),
    /// For routes, with or without a field.
    Arrivals(&'a mut Arrivals, Option<&'a mut LengthField>),
    /// Sums up the cells of the first face along `axis`.
    Face {
        axis: usize,
        tally: &'a mut RunningStats,
    },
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
            Self::Field(field) => field.size().strides(),
            Self::Arrivals(arrivals, _) => arrivals.size.strides(),
            Self::Face { axis, .. } => [0, 1, 2].map(|other| usize::from(other == *axis)),
        }
    }

    /// What it writes to, by place: the field and the arrivals.
    #[inline(always)]
    pub fn memory(&self) -> (Option<&[u32]>, Option<&[u8]>) {
        match self {
            Self::Field(field) => (Some(&*field.cells), None),
            Self::Arrivals(arrivals, field) => {
                (field.as_ref().map(|field| &*field.cells), Some(&arrivals.steps))
            }
            Self::Face { .. } => (None, None),
        }
    }

    /// Whether all the cells that are wanted are there.
    #[inline]
    pub fn is_complete(&mut self) -> bool {
        if let Self::Arrivals(arrivals, None) = self { arrivals.has_all_exits() } else { false }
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
        match self {
            Self::Field(field) => return field.set_all(cells),
            Self::Arrivals(arrivals, field) => {
                arrivals.set_all(places.iter().copied().zip(steps));
                return field.as_mut().map_or(Ok(()), |field| field.set_all(cells));
            }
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
    fn add(&mut self, length: f64) {
        self.least = if self.count == 0 { length } else { self.least.min(length) };
        self.count += 1;
        let difference = length - self.mean;
        self.mean += difference / self.count as f64;
        self.squares += difference * (length - self.mean);
    }
}
