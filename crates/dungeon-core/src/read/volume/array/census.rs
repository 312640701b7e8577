//! The values in an array and their shares, to help someone choose the open ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem;

use super::sample::{Patterns, Value};
use super::{Array, RowSink, SampleType};
use crate::{Error, Position};

/// Wide types can have as many values as cells, so only this many are counted.
const MOST_COUNTED: usize = 1024;
const MOST_LISTED: usize = 8;

/// Types of up to this many bytes get a counter for each pattern.
const MOST_TABULATED_BYTES: usize = 2;

pub struct Census {
    array: Array,
    /// Counts by pattern.
    narrow: Vec<u64>,
    wide: BTreeMap<u64, u64>,
    /// The least and the greatest stored number, each with its pattern.
    range: Option<[(Value, u64); 2]>,
    nodata: Vec<Patterns>,
    /// Cells with no value, and all cells.
    missing: u64,
    total: u64,
}

impl Census {
    pub fn new(array: Array) -> Self {
        let bytes = array.storage.sample.bytes();
        let narrow = vec![0; if bytes <= MOST_TABULATED_BYTES { 1 << (8 * bytes) } else { 0 }];
        Self {
            array,
            narrow,
            wide: BTreeMap::new(),
            range: None,
            nodata: Vec::new(),
            missing: 0,
            total: 0,
        }
    }

    fn widen_range(&mut self, pattern: u64) {
        let value = self.array.storage.sample.value(pattern);
        if value.is_number() {
            let [low, high] = self.range.get_or_insert([(value, pattern); 2]);
            if value < low.0 {
                *low = (value, pattern);
            } else if value > high.0 {
                *high = (value, pattern);
            }
        }
    }

    /// As it is shown. A negative scale turns it round.
    fn shown_range(&self) -> Option<(Value, Value)> {
        let [one, other] = self.range?.map(|(_, pattern)| self.array.value(pattern));
        Some(if f64::from(one) <= f64::from(other) { (one, other) } else { (other, one) })
    }

    /// What was found, in words.
    pub fn describe(mut self) -> String {
        let sample = self.array.storage.sample;
        if sample == SampleType::Bool {
            let other_truths: u64 = self.narrow.drain(2..).sum();
            self.narrow[1] += other_truths;
        }
        let uncounted = self.wide.len() > MOST_COUNTED;
        let counts = (0..).zip(mem::take(&mut self.narrow)).chain(mem::take(&mut self.wide));
        let mut values: Vec<(u64, u64)> = counts.filter(|&(_, count)| count > 0).collect();
        for &(pattern, _) in &values {
            self.widen_range(pattern);
        }
        values.sort_by_key(|&(_, count)| Reverse(count));

        let percent = |count: u64| count as f64 * 100.0 / self.total as f64;
        let share = |&(pattern, count): &(u64, u64)| {
            format!("{} ({:.1}%)", self.array.value(pattern), percent(count))
        };
        let listed = values.iter().take(MOST_LISTED).map(share).collect::<Vec<_>>().join(", ");
        let found = match self.shown_range() {
            Some((low, high)) if uncounted => {
                format!("over {MOST_COUNTED} values from {low} to {high}")
            }
            Some((low, high)) if values.len() > MOST_LISTED => {
                format!("{} values from {low} to {high}, most often {listed}", values.len())
            }
            _ => listed,
        };
        match self.missing {
            0 => found,
            _ if found.is_empty() => "only its nodata value, which is always rock".to_owned(),
            count => format!("{found}, and nodata ({:.1}%), which is always rock", percent(count)),
        }
    }
}

impl RowSink for Census {
    fn add_masked(&mut self, _: Position, bytes: &[u8], hidden: &[u8]) -> Result<(), Error> {
        let sample = self.array.storage.sample;
        self.total += (bytes.len() / sample.bytes()) as u64;
        for (nth, stored) in bytes.chunks_exact(sample.bytes()).enumerate() {
            let pattern = self.array.storage.pattern(stored);
            if hidden.get(nth) == Some(&1)
                || self.nodata.iter().any(|nodata| nodata.contains(pattern, sample))
            {
                self.missing += 1;
                continue;
            }
            if sample.bytes() <= MOST_TABULATED_BYTES {
                self.narrow[pattern as usize] += 1;
                continue;
            }
            self.widen_range(pattern);
            if self.wide.len() <= MOST_COUNTED {
                *self.wide.entry(pattern).or_default() += 1;
            }
        }
        Ok(())
    }

    fn add_missing(&mut self, _: Position, count: usize) -> Result<(), Error> {
        self.total += count as u64;
        self.missing += count as u64;
        Ok(())
    }

    fn set_nodata(&mut self, nodata: &[Patterns]) {
        self.nodata = nodata.to_vec();
    }
}
