//! One word of cells or four side by side, so that a search is written once for both.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::bits::words::VECTOR_WORDS;

/// Words in memory order. The operators work on each word alone.
pub(super) trait Lanes<S>:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const WORDS: usize;

    fn from_words(simd: S, word: impl FnMut(usize) -> u64) -> Self;

    fn load(simd: S, words: &[u64], at: usize) -> Self;

    fn store(self, words: &mut [u64], at: usize);

    fn word(self, nth: usize) -> u64;

    fn any(self) -> bool;

    fn wrapping_add(self, other: Self) -> Self;

    fn count_ones(self) -> Self;

    /// As [`fill_up`], toward lower bits.
    fn fill_down(self, passable: Self) -> Self;

    /// In each place, the word before it; `first` comes in from outside.
    fn lower_words(self, first: u64) -> Self;

    /// In each place, the word after it; `last` comes in from outside.
    fn higher_words(self, last: u64) -> Self;
}

impl<S> Lanes<S> for u64 {
    const WORDS: usize = 1;

    #[inline(always)]
    fn from_words(_: S, mut word: impl FnMut(usize) -> u64) -> Self {
        word(0)
    }

    #[inline(always)]
    fn load(_: S, words: &[u64], at: usize) -> Self {
        words[at]
    }

    #[inline(always)]
    fn store(self, words: &mut [u64], at: usize) {
        words[at] = self;
    }

    #[inline(always)]
    fn word(self, _: usize) -> u64 {
        self
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != 0
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        u64::wrapping_add(self, other)
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        u64::count_ones(self).into()
    }

    #[inline(always)]
    fn fill_down(self, passable: Self) -> Self {
        fill_down_by_jumps::<S, _>(self, passable)
    }

    #[inline(always)]
    fn lower_words(self, first: u64) -> Self {
        first
    }

    #[inline(always)]
    fn higher_words(self, last: u64) -> Self {
        last
    }
}

impl<S: Simd> Lanes<S> for u64x4<S> {
    const WORDS: usize = VECTOR_WORDS;

    #[inline(always)]
    fn from_words(simd: S, mut word: impl FnMut(usize) -> u64) -> Self {
        Self::load_array(simd, [word(0), word(1), word(2), word(3)])
    }

    #[inline(always)]
    fn load(simd: S, words: &[u64], at: usize) -> Self {
        Self::from_slice(simd, &words[at..at + VECTOR_WORDS])
    }

    #[inline(always)]
    fn store(self, words: &mut [u64], at: usize) {
        self.store_slice(&mut words[at..at + VECTOR_WORDS]);
    }

    #[inline(always)]
    fn word(self, nth: usize) -> u64 {
        self[nth]
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.simd_eq(0).any_false()
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        SimdInt::count_ones(self)
    }

    /// The addition of [`fill_up`], on reversed bits.
    #[inline(always)]
    fn fill_down(self, passable: Self) -> Self {
        // SSE2 is slow to reverse them.
        #[cfg(target_arch = "x86_64")]
        if self.simd.level().as_avx2().is_none() {
            return fill_down_by_jumps(self, passable);
        }
        let sum = passable.reverse_bits() + (self & passable).reverse_bits();
        self | passable & !sum.reverse_bits()
    }

    #[inline(always)]
    fn lower_words(self, first: u64) -> Self {
        self.shift_elements_right::<1>(first)
    }

    #[inline(always)]
    fn higher_words(self, last: u64) -> Self {
        self.shift_elements_left::<1>(last)
    }
}

/// Extends `seeds` toward higher bits through `passable`. The carry of one addition runs
/// through each stretch of passable cells:
///
/// ```text
/// passable          0111101110
/// seeds             0000100100
/// passable + seeds  1000010010
/// result            0111101100
/// ```
#[inline(always)]
pub(super) fn fill_up<S, L: Lanes<S>>(seeds: L, passable: L) -> L {
    seeds | passable & !passable.wrapping_add(seeds & passable)
}

/// Carries only run upward, so this way takes jumps of 1, 2, 4, 8, 16 and 32 cells.
#[inline(always)]
pub(super) fn fill_down_by_jumps<S, L: Lanes<S>>(mut seeds: L, mut passable: L) -> L {
    for jump in [1, 2, 4, 8, 16, 32] {
        seeds = seeds | seeds >> jump & passable;
        passable = passable & passable >> jump;
    }
    seeds
}
