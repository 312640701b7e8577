//! The values in an array and their shares, to help someone choose the open ones.

use std::collections::BTreeMap;

use super::Sink;
use super::sample::Sample;
use crate::{Error, Grid, Position};

/// Wide types can have as many values as cells, so only this many are counted.
const MOST_COUNTED: usize = 1024;
const MOST_LISTED: usize = 8;

pub struct Census<T> {
    big_endian: bool,
    /// Counts by stored bytes, as a little-endian number: a table up to 16 bits, then a map.
    narrow: Vec<u64>,
    wide: BTreeMap<u64, u64>,
    uncounted: bool,
    range: Option<(T, T)>,
    total: u64,
}

impl<T: Sample> Census<T> {
    pub fn new(big_endian: bool) -> Self {
        let narrow = vec![0; if T::BYTES <= 2 { 1 << (8 * T::BYTES) } else { 0 }];
        Self { big_endian, narrow, wide: BTreeMap::new(), uncounted: false, range: None, total: 0 }
    }

    fn widen_range(&mut self, value: T) {
        if value.partial_cmp(&value).is_some() {
            let (low, high) = self.range.unwrap_or((value, value));
            self.range = Some((
                if value < low { value } else { low },
                if value > high { value } else { high },
            ));
        }
    }
}

impl<T: Sample> Sink for Census<T> {
    fn add(&mut self, _: Position, bytes: &[u8]) -> Result<(), Error> {
        self.total += (bytes.len() / T::BYTES) as u64;
        for sample in bytes.chunks_exact(T::BYTES) {
            let key = sample.iter().rfold(0, |key, &byte| key << 8 | u64::from(byte));
            if T::BYTES <= 2 {
                self.narrow[key as usize] += 1;
                continue;
            }
            self.widen_range(T::read(sample, self.big_endian));
            if !self.uncounted {
                *self.wide.entry(key).or_default() += 1;
                self.uncounted = self.wide.len() > MOST_COUNTED;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Grid, Error> {
        let counts =
            (0..).zip(std::mem::take(&mut self.narrow)).chain(std::mem::take(&mut self.wide));
        let mut values: Vec<(T, u64)> = counts
            .filter(|&(_, count)| count > 0)
            .map(|(key, count)| {
                (T::read(&u64::to_le_bytes(key)[..T::BYTES], self.big_endian), count)
            })
            .collect();
        values.iter().for_each(|&(value, _)| self.widen_range(value));
        values.sort_by_key(|&(_, count)| std::cmp::Reverse(count));

        let share = |&(value, count): &(T, u64)| {
            format!("{value} ({:.1}%)", count as f64 * 100.0 / self.total as f64)
        };
        let listed = values.iter().take(MOST_LISTED).map(share).collect::<Vec<_>>().join(", ");
        let found = match self.range {
            Some((low, high)) if self.uncounted => {
                format!("over {MOST_COUNTED} values from {low} to {high}")
            }
            Some((low, high)) if values.len() > MOST_LISTED => {
                format!("{} values from {low} to {high}, most often {listed}", values.len())
            }
            _ => listed,
        };
        Err(Error::OpenValuesNeeded { found })
    }
}
