//! Vector instructions, and turning bytes into bits with them.
//!
//! ```text
//! text       . . # S . # LF
//! == '.'     1 1 0 0 1 0 0      open
//! == '#'     0 0 1 0 0 1 0      rock
//! neither    0 0 0 1 0 0 1      looked at one by one
//! ```
//!
//! The rule for `#[inline(always)]`: `dispatch!` compiles its body once for each instruction set,
//! and only code inlined into that body may use the set. So whatever a hot loop calls inside it
//! is `#[inline(always)]`, or has its body in `vectorized!`. Elsewhere the attribute is for what
//! runs once a byte or once a tiny dungeon, where a call costs as much as the work.

pub(crate) use fearless_simd::Level as InstructionSet;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

/// Runs `$body` with the instructions of `$token`, also in a function that is not inlined.
macro_rules! vectorized {
    ($token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(
            token,
            #[inline(always)]
            || $body,
        )
    }};
}
pub(crate) use vectorized;

/// As `fearless_simd::dispatch!`, but SSE4.2 runs the code for SSE2. Code of its own takes seconds
/// to compile, and is no faster except in the byte queue.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($set:expr, $simd:pat => $body:expr) => {{
        match $set {
            fearless_simd::Level::Avx512(token) => $crate::bits::vectors::vectorized!(token, $simd => $body),
            fearless_simd::Level::Avx2(token) => $crate::bits::vectors::vectorized!(token, $simd => $body),
            #[cfg(feature = "__testing")]
            fearless_simd::Level::Fallback(token) => $crate::bits::vectors::vectorized!(token, $simd => $body),
            set => $crate::bits::vectors::vectorized!(set.as_sse2().expect("x86-64 has SSE2"), $simd => $body),
        }
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// 64 bytes. Each method gives a bit for each byte.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd>(u8x64<S>);

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn load(simd: S, text: &[u8]) -> Self {
        Self(u8x64::from_slice(simd, &text[..64]))
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    pub fn same_as(self, other: Self) -> u64 {
        self.0.simd_eq(other.0).to_bitmask()
    }

    /// The bytes that have bit number `nth` set.
    #[inline(always)]
    pub fn with_bit(self, nth: usize) -> u64 {
        (self.0 & (1u8 << nth)).simd_eq(1u8 << nth).to_bitmask()
    }

    /// The bytes that are neither `.` nor `#`.
    #[inline(always)]
    pub fn other(self) -> u64 {
        !(self.0.simd_eq(b'.') | self.0.simd_eq(b'#')).to_bitmask()
    }
}

/// Puts the first lanes of all `vectors` first, then their second lanes, and so on. So a square is
/// transposed. `N` is a power of two, and each round is a perfect shuffle.
#[inline(always)]
pub(crate) fn interleave_all<S: Simd, V: SimdBase<S>, const N: usize>(vectors: &mut [V; N]) {
    for _ in 0..N.ilog2() {
        let old = *vectors;
        for nth in 0..N / 2 {
            (vectors[2 * nth], vectors[2 * nth + 1]) = old[nth].interleave(old[nth + N / 2]);
        }
    }
}

/// One round of transposing a matrix whose lines are `vectors`, and whose entries are runs of bits.
/// Each of the `lows` swaps its odd runs of `BITS` bits for the even ones of the vector `apart`
/// after it.
#[inline(always)]
pub(crate) fn trade<S: Simd, const BITS: u32>(
    vectors: &mut [u64x8<S>; 8],
    lows: &[usize],
    apart: usize,
) {
    let even_runs = u64::MAX / ((1 << BITS) + 1);
    for &low in lows {
        let traded = (vectors[low] >> BITS ^ vectors[low + apart]) & even_runs;
        vectors[low] ^= traded << BITS;
        vectors[low + apart] ^= traded;
    }
}

/// Asks for `items[nth]` to be brought into the cache. It is only a hint, so `nth` may be anything.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, items: &[T], nth: usize) {
    prefetch_address(simd, items.as_ptr().wrapping_add(nth).addr());
}

/// The same for memory that another thread may have borrowed.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch_address<S: Simd>(simd: S, address: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, std::ptr::without_provenance(address));
    }
}

/// The set bits, by a sample of the words.
pub(crate) fn ones_roughly(words: &[u64]) -> u64 {
    const SAMPLES: usize = 2048;
    // Odd, so as not to fall in step with a grid's rows.
    let stride = (words.len() / SAMPLES) | 1;
    let ones = |word: &u64| u64::from(word.count_ones());
    let count: u64 = dispatch!(InstructionSet::new(), _ => match stride {
        // Apart, so that it becomes vector code.
        1 => words.iter().map(ones).sum(),
        _ => words.iter().step_by(stride).map(ones).sum(),
    });
    count * stride as u64
}
