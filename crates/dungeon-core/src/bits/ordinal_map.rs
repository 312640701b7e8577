//! A map from cells' ordinals. They need no defence against chosen keys, and the standard hash would
//! take most of a batch's time for a pair.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::words::GOLDEN_FACTOR;

pub(crate) type OrdinalMap<T> = HashMap<usize, T, BuildHasherDefault<OrdinalHasher>>;

#[derive(Default)]
pub(crate) struct OrdinalHasher(u64);

impl Hasher for OrdinalHasher {
    #[inline]
    fn write_usize(&mut self, ordinal: usize) {
        self.0 = (self.0 ^ ordinal as u64).wrapping_mul(GOLDEN_FACTOR);
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    /// The map takes its slot from the low bits, and the product's high ones are the better mixed.
    #[inline]
    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 32
    }
}
